"""Edits that we offer: quick fixes, rename and reorder. Each is verified by analysing again."""
