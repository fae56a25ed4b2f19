"""The LALR parser, and its recovery from syntax errors."""
