"""A language server for shaders.

The stable interfaces are the command line, its JSON and the language server. Only the names in `__all__` are offered
to Python programs; every other name and module is internal and may change.
"""

__version__ = "0.1.0"
__all__ = ["__version__"]
