"""HLSL's part in lexing, preprocessing and parsing."""
