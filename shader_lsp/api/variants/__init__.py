"""Checks one shader in all its variants and branches, and reports each fault once."""
