"""Godot's lexer. It imports no tables, so that language detection can use it cheaply."""

from shader_lsp.syntax.lexer import C_OPERATORS, Lexer

# Suffixes are taken as they come, and judged by the checker.
_NUMBER = r"(?:\d+\.\d*|\.\d+)(?:[eE][+-]?\d+)?\w*|\d+[eE][+-]?\d+\w*|\d\w*"

LEXER = Lexer(_NUMBER, C_OPERATORS)
