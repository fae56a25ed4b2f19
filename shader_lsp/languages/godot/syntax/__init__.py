"""Tokens, and the hooks into the shared preprocessor and parser."""
