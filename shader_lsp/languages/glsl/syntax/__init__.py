"""GLSL's part in lexing, preprocessing and parsing."""
