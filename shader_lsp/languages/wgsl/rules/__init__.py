"""Validation beyond typing: attributes, address spaces, entry points, aliasing and limits."""
