"""GLSL for Godot's RenderingDevice, split at `#[compute]`, `#[vertex]` and the like."""
