"""Built-ins, modes, hints and keywords, as rows of text."""
