"""Chooses the white space, and writes it."""
