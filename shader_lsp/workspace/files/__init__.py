"""Files: their identity, their text, where includes are found, and which file includes which."""
