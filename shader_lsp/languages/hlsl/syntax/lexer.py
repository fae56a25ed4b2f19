"""HLSL's lexer, apart from the parser so that language detection can load it cheaply."""

from shader_lsp.syntax.lexer import C_OPERATORS, Lexer

_NUMBER = "|".join(
    [
        r"0[xX][0-9a-fA-F]*(?:\.[0-9a-fA-F]*)?[pP][+-]?\d+\w*",
        r"\d+(?=\.(?:[xyzw]{1,4}|[rgba]{1,4})\b)",  # the 1 of `1.xxx`
        r"(?:\d+\.\d*|\.\d+)(?:#INF|[eE][+-]?\d+)?\w*",
        r"\d+[eE][+-]?\d+\w*",
        r"\d\w*",
        r"'(?:\\x[0-9a-fA-F]{1,2}|\\[0-7]{1,3}|\\.|[^'\\\r\n])'",
    ]
)

LEXER = Lexer(_NUMBER, f"{C_OPERATORS} ::", continuation=r"\\[ \t\f\v]*+")
