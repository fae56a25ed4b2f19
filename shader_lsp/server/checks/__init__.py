"""Checks of files that need not be open: after a save, and of the whole workspace."""
