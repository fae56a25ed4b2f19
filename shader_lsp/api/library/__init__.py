"""What `shader_lsp.__all__` offers to Python programs. docs/python.md is its manual."""

from shader_lsp.api.library.formatting import format
from shader_lsp.api.library.loading import load, loads
from shader_lsp.api.library.shader import Block, Diagnostic, Member, Shader, ShaderError

__all__ = ["Block", "Diagnostic", "Member", "Shader", "ShaderError", "format", "load", "loads"]
