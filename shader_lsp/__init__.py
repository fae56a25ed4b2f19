"""A language server for shaders, and a small library: `shader_lsp.load("lit.frag").blocks["Camera"].dtype()`.

The stable interfaces are the command line, its JSON and the language server. Only the names in `__all__` are offered
to Python programs; every other name and module is internal and may change.
"""

__version__ = "0.2.0"
__all__ = ["Block", "Diagnostic", "Member", "Shader", "ShaderError", "__version__", "format", "load", "loads"]

TYPE_CHECKING = False  # type checkers take it as true; importing it from `typing` would cost more than all of this
if TYPE_CHECKING:
    from shader_lsp.api.library import Block, Diagnostic, Member, Shader, ShaderError, format, load, loads
else:

    def __getattr__(name):
        """The analyzer is imported when it is first needed."""
        if name not in __all__:
            raise AttributeError(f"module 'shader_lsp' has no attribute '{name}'")
        from shader_lsp.api import library

        return getattr(library, name)

    def __dir__():
        return __all__
