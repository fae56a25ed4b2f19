"""The integer expressions of `#if`, `#elif` and `#line`, after macro expansion."""

import operator
import re
import string
from collections.abc import Callable

from shader_lsp.syntax.nodes import NAME, NUMBER, Token

_INTEGER = re.compile(r"(?:0[xX]([0-9a-fA-F]{1,32})|0[bB]([01]{1,64})|(0[0-7]{0,32})|([1-9][0-9]{0,32}))[uUlL]*")
_UNARY: dict[str, Callable[[int], int]] = {"+": operator.pos, "-": operator.neg, "~": operator.inv, "!": operator.not_}
_ESCAPES = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))


def character_value(literal: str) -> int:
    """Of a literal such as `'a'` or `'\\n'`."""
    text = literal[1:-1]
    if len(text) == 1:
        return ord(text)
    if text[1] in string.octdigits:
        return int(text[1:], 8)
    return int(text[2:], 16) if len(text) > 2 else ord(_ESCAPES.get(text[1], text[1]))


def _divide(left: int, right: int) -> int:
    quotient = abs(left) // abs(right)
    return quotient if (left < 0) == (right < 0) else -quotient


_LEVELS: list[dict[str, Callable[[int, int], int]]] = [
    {"||": lambda left, right: bool(left or right)},
    {"&&": lambda left, right: bool(left and right)},
    {"|": operator.or_},
    {"^": operator.xor},
    {"&": operator.and_},
    {"==": operator.eq, "!=": operator.ne},
    {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge},
    {"<<": lambda left, right: left << (right & 63), ">>": lambda left, right: left >> (right & 63)},
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": _divide, "%": lambda left, right: left - right * _divide(left, right)},
]
_BINARY = {kind: (level, apply) for level, row in enumerate(_LEVELS, 1) for kind, apply in row.items()}


class ConditionError(Exception):
    def __init__(self, token: Token, message: str) -> None:
        super().__init__(message)
        self.token = token


class Condition:
    """Reads expressions off `tokens`. `name_value` gives the value of a name that is no macro."""

    def __init__(self, directive: Token, tokens: list[Token], name_value: Callable[[Token], int]) -> None:
        self.rest = tokens[::-1]
        self._last = directive
        self._name_value = name_value

    def expression(self, live: bool = True) -> int:
        """`live` is False in an operand that short-circuiting leaves unevaluated."""
        value = self._binary(1, live)
        if not self._skip("?"):
            return value
        if_true = self.expression(live and bool(value))
        self._expect(":")
        if_false = self.expression(live and not value)
        return if_true if value else if_false

    def _binary(self, lowest: int, live: bool) -> int:
        value = self._operand(live)
        while self.rest and self.rest[-1].kind in _BINARY and _BINARY[self.rest[-1].kind][0] >= lowest:
            sign = self._take()
            level, apply = _BINARY[sign.kind]
            decided = (sign.kind == "&&" and not value) or (sign.kind == "||" and bool(value))
            right = self._binary(level + 1, live and not decided)
            if right or sign.kind not in ("/", "%"):
                value = (int(apply(value, right)) + 2**63) % 2**64 - 2**63
            elif live:
                raise ConditionError(sign, "division by zero in a preprocessor expression")
        return value

    def _operand(self, live: bool) -> int:
        token = self._take()
        if token.kind in _UNARY:
            return int(_UNARY[token.kind](self._operand(live)))
        if token.kind == "(":
            value = self.expression(live)
            self._expect(")")
            return value
        if token.kind == NAME:
            return self._name_value(token) if live else 0
        if token.kind == NUMBER and (match := _INTEGER.fullmatch(token.text)):
            group = match.lastindex or 0
            return int(match[group], (16, 2, 8, 10)[group - 1])
        if token.kind == NUMBER and token.text[0] == "'":
            return character_value(token.text)
        raise ConditionError(token, f"expected an integer, not '{token.text}'")

    def _take(self) -> Token:
        if not self.rest:
            raise ConditionError(self._last, f"expected an expression after '{self._last.text}'")
        self._last = self.rest.pop()
        return self._last

    def _skip(self, kind: str) -> bool:
        return bool(self.rest and self.rest[-1].kind == kind and self._take())

    def _expect(self, kind: str) -> None:
        if not self._skip(kind):
            raise ConditionError(self._last, f"expected '{kind}' after '{self._last.text}'")
