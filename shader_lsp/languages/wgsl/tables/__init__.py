"""WGSL's built-in functions and words, as text tables, and the modules that read them."""
