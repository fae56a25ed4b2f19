"""Reordering the members of a struct or block, in every copy of it."""
