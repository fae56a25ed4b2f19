"""Where tokens lie on their lines: the hints that people give, and that error recovery takes."""

from bisect import bisect_left
from collections.abc import Iterator
from operator import attrgetter

from shader_lsp.source.text import LINE_BREAK
from shader_lsp.syntax.nodes import Token


class Lines:
    """`text` is the file, and `base` the offset in it that the tokens' offsets count from."""

    def __init__(self, text: str, base: int) -> None:
        self._text = text
        self._base = base

    def starts_line(self, tokens: list[Token], index: int) -> bool:
        if index == 0 or index >= len(tokens):
            return True
        return bool(LINE_BREAK.search(self._text, self._base + tokens[index - 1].end, self._base + tokens[index].start))

    def line_start(self, tokens: list[Token], index: int) -> int:
        """The index of the first token on the line of `tokens[index]`."""
        while not self.starts_line(tokens, index):
            index -= 1
        return index

    def line_starts(self, tokens: list[Token]) -> Iterator[int]:
        """The indices of the tokens that start a line, but for the first. It takes a step per line, not per token."""
        index, key = 0, attrgetter("start")
        while index < len(tokens) and (found := LINE_BREAK.search(self._text, self._base + tokens[index].end)):
            index = bisect_left(tokens, found.end() - self._base, index + 1, key=key)
            if index < len(tokens):
                yield index

    def indentation(self, token: Token) -> int:
        offset = self._base + token.start
        start = self._text.rfind("\n", 0, offset) + 1
        before = self._text[self._text.rfind("\r", start, offset) + 1 or start : offset].expandtabs(4)
        return len(before) - len(before.lstrip(" "))
