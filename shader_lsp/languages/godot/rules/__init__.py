"""Errors that Godot gives, and that add nothing to the typed tree."""
