"""The names that a file seems to declare, from its raw tokens alone. It picks the files that are worth analysing."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from shader_lsp.syntax.nodes import NAME, Token
from shader_lsp.syntax.raw_tokens import Line, directive_of

_AFTER_DECLARED = frozenset("(;,=[:{}")
_BEFORE_DECLARED = frozenset((">", ">>", "]", ",", "{", "}"))


class Declared(NamedTuple):
    token: Token
    is_global: bool


def declared_names(lines: list[Line]) -> Iterator[Declared]:
    """Macros, and names outside functions and parentheses that stand where a declarator can. It gives too many."""
    scopes: list[str] = []  # of the open brackets: "(" for any that holds no declarations, else what opened it
    before, opener = ";", ""
    code = [token for line in lines if line[0].text != "#" for token in line]
    yield from (Declared(line[2], True) for line in lines if directive_of(line) == "define" and len(line) > 2)
    for token, following in pairwise(code):
        text, is_open = token.text, "(" not in scopes
        if text in ("(", "[", "{"):
            is_code = text != "{" or before == "=" or (opener == "function")
            opener = "function" if text == "(" and is_open and not opener else opener
            scopes.append("(" if is_code else opener)
            opener = "" if text == "{" else opener
        elif text in (")", "]", "}"):
            del scopes[-1:]
        elif text == ";" and is_open:
            opener = ""
        elif token.kind == NAME and is_open:
            if text in ("struct", "class", "cbuffer", "tbuffer", "uniform", "buffer", "namespace", "enum"):
                opener = text
            if following.text in _AFTER_DECLARED and (before.isidentifier() or before in _BEFORE_DECLARED):
                yield Declared(token, "struct" not in scopes and "class" not in scopes)
        before = text
