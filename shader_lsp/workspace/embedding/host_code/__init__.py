"""Reads as much of a host's language as its strings need."""
