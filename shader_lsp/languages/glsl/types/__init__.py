"""GLSL's types: their names, how they are written and printed, and how they convert."""
