"""Refactorings that move code within a shader: extract a variable or a function, and inline a variable."""
