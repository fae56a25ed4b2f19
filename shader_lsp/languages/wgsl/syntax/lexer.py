"""WGSL's lexer. Detection uses it too, so it must not import the rest of the front end."""

from shader_lsp.syntax.lexer import Lexer

# Suffixes are taken as they come, and judged by the checker.
_NUMBER = (
    r"0[xX][0-9a-fA-F]*(?:\.[0-9a-fA-F]*)?(?:[pP][+-]?[0-9]+)?\w*"
    r"|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?\w*"
)
# Python's \w lacks the combining marks that a name may hold, so take too much; declaring the name judges it.
_NAME = r"(?:[^\W\d]|[\u1885\u1886\u2118\u212e])\w*(?:[^\x00-\x7f\s\w\u200e\u200f\ufeff\ufffd]\w*)*"


def _lexer(more_operators: str = "") -> Lexer:
    return Lexer(
        _NUMBER,
        f"<<= >>= ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= -> {more_operators}",
        "(){}[].,;:=+-*/%<>!~&|^@",
        name=_NAME,
        blank=r"[ \t\f\v\x85\u200e\u200f\u2028\u2029\ufeff]",
        continuation=None,
        comment_ends=r"\v\f\x85\u2028\u2029",
        nested_comments=True,
    )


LEXER = _lexer()
MODULE_LEXER = _lexer(":: #")  # for the dialects that have imports
