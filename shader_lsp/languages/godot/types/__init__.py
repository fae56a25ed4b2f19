"""Godot's types: their names, and what converts to what."""
