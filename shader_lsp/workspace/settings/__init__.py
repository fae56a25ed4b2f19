"""The settings, and the files and editors that they come from."""
