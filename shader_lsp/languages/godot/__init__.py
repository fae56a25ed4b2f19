"""The front end for Godot 4's shading language."""
