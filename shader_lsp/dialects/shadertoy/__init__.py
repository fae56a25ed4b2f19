"""Shadertoy, whose shaders have `mainImage` in place of `main`."""
