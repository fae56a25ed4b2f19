"""The expression of an `#if`, which Godot reads as GDScript: with fractions, strings, `true`, `and`, `or`, `not`."""

from collections.abc import Callable
from typing import cast

from shader_lsp.languages.godot.syntax.literals import read_number
from shader_lsp.syntax.nodes import NUMBER, STRING, Token
from shader_lsp.syntax.preprocessing.conditions import Condition

_WORDS = {"and": ("&&", "&&"), "or": ("||", "||"), "true": (NUMBER, "1"), "false": (NUMBER, "0")}
_ABOVE_AND = 3  # the level of the operators that bind tighter than `&&`


class GodotCondition(Condition):
    def __init__(self, directive: Token, tokens: list[Token], name_value: Callable[[Token], int]) -> None:
        respelt = [
            Token(*_WORDS[each.text], each.start, each.end, each.spelled) if each.text in _WORDS else each
            for each in tokens
        ]
        super().__init__(directive, respelt, name_value)

    def _operand(self, live: bool) -> int:
        token = self.rest[-1] if self.rest else None
        if token and token.text in ("not", "!"):
            self._take()
            return int(not self._binary(_ABOVE_AND, live))
        if token and token.kind == NUMBER and not isinstance(literal := read_number(token.text), str):
            self._take()
            return cast("int", literal[1])
        if token and token.kind == STRING:  # a number that is equal just when the text is
            return int.from_bytes(self._take().text[1:-1].encode(errors="replace"))
        return super()._operand(live)
