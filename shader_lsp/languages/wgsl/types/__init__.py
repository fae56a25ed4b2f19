"""WGSL's types: their names, classes, conversions and constant arithmetic, and how they are printed."""
