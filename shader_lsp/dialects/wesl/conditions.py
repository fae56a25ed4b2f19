"""The expression of an `@if` or `@elif`."""

from shader_lsp.languages.wgsl.modules.flags.conditions import FALSE, TRUE, Test, negated
from shader_lsp.source import limits
from shader_lsp.syntax.nodes import NAME, Token

_JOINERS = {"||": "any", "&&": "all"}


class ConditionError(Exception):
    def __init__(self, token: Token, message: str) -> None:
        super().__init__(message)
        self.token = token


class ConditionParser:
    """`tokens` are the attribute's parentheses and what they hold."""

    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = tokens
        self._index = 0

    def parse(self) -> Test:
        """Raises ConditionError."""
        return self._operand(0)

    def _take(self, kind: str) -> bool:
        found = self._index < len(self._tokens) and self._tokens[self._index].kind == kind
        self._index += found
        return found

    def _joined(self, signs: tuple[str, ...], depth: int) -> Test:
        if not signs:
            return self._operand(depth)
        operands = [self._joined(signs[1:], depth)]
        while self._take(signs[0]):
            operands.append(self._joined(signs[1:], depth))
        return operands[0] if len(operands) == 1 else Test(_JOINERS[signs[0]], operands=tuple(operands))

    def _operand(self, depth: int) -> Test:
        if depth > limits.IMPORT_NESTING:
            raise self._error(f"this condition is nested more than {limits.IMPORT_NESTING} deep")
        if self._take("!"):
            return negated(self._operand(depth + 1))
        if self._take(NAME):
            name = self._tokens[self._index - 1].text
            return TRUE if name == "true" else FALSE if name == "false" else Test("flag", name)
        if not self._take("("):
            raise self._error("expected a flag, 'true' or 'false'")
        test = self._joined(tuple(_JOINERS), depth + 1)
        if depth == 0:
            self._take(",")
        if not self._take(")"):
            raise self._error("expected ')'; a condition has only flags, '!', '&&' and '||'")
        return test

    def _error(self, message: str) -> ConditionError:
        return ConditionError(self._tokens[min(self._index, len(self._tokens) - 1)], message)
