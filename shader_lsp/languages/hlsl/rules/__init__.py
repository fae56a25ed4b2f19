"""Validation beyond type checking: entry points, stage interfaces, availability and control flow."""
