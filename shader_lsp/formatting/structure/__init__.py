"""Finds what the tokens do and how they nest, in the text as written."""
