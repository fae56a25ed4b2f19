"""Conditions on flags, and what can be said of code while its flags are unknown."""
