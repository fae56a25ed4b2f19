"""Builds the typed tree."""
