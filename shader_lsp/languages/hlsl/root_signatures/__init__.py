"""Root signatures: the language inside their strings, its rules, and what they must give an entry point."""
