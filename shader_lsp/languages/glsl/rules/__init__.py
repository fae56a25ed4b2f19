"""Validation rules: each reports errors, and builds no part of the typed tree."""
