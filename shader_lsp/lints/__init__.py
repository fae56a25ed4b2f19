"""Bugs that compile. Each lint is one module, whose docstring is its entry in docs/lints.md."""
