"""GLSL for a browser, with no framework that we know more of."""
