"""Edits that we offer: quick fixes and refactorings. Each is verified by analysing again."""
