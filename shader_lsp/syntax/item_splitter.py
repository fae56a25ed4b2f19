"""Cuts the preprocessed token stream into top-level items, without looking ahead."""

from shader_lsp.syntax.nodes import NAME, Token
from shader_lsp.syntax.parsing.indentation import Lines

_SIGNIFICANT = frozenset("{};")
_STATEMENT_WORDS = frozenset(("if", "else", "for", "while", "do", "switch", "return", "case"))


class ItemSplitter:
    """Grammars accept several declarations in one item, so a missed cut only costs time; a wrong one is an error."""

    def __init__(self, lines: Lines) -> None:
        self.lines = lines
        self.items: list[list[Token]] = []
        self.pending: list[Token] = []
        self._depth = 0
        self._opener: Token | None = None  # the outermost open brace, if its `}` ends the item

    @property
    def is_in_braces(self) -> bool:
        return self._depth > 0

    def ends_at_brace(self) -> bool:
        """Whether the item ends with the braces that `pending[-1]` opens, as a function does."""
        return len(self.pending) > 1 and self.pending[-2].kind == ")"

    def next_item_start(self) -> int | None:
        """`pending[-1]` is a `{` inside braces. If it can only open a new top-level item: where that starts."""
        tokens, index, depth = self.pending, len(self.pending) - 2, 0
        if tokens[index].kind != ")":
            return None
        while index > 2:
            kind = tokens[index].kind
            depth += (kind == ")") - (kind == "(")
            if depth == 0 or kind in _SIGNIFICANT:
                break
            index -= 1
        words = tokens[max(index - 2, 0) : index]
        if depth or len(words) < 2 or any(word.kind != NAME or word.text in _STATEMENT_WORDS for word in words):
            return None
        start = self.lines.line_start(tokens, index - 2)
        return start if start and all(token.kind == NAME for token in tokens[start:index]) else None

    def feed(self, tokens: list[Token]) -> None:
        pending = self.pending
        for token in tokens:
            pending.append(token)
            if token.kind in _SIGNIFICANT and (token.kind != ";" or not self._depth):
                self._take_boundary(token)

    def _take_boundary(self, token: Token) -> None:
        """It is the last pending token: a brace, or a `;` outside braces."""
        if token.kind == "{":
            self._open(token)
        elif token.kind == ";":
            self.cut(len(self.pending))
        elif self._depth > 1:
            self._depth -= 1
        else:
            self._close_outermost(token)

    def keeps_together(self, item: list[Token], statements: list[Token]) -> bool:
        """Whether the statements would leave the item whole, somewhere within its braces."""
        opener = next(index for index, token in enumerate(item) if token.kind == "{")
        self.pending, self._depth, self._opener = item[: opener + 1], 2, item[opener]
        self.feed(statements)
        return not self.items and self._depth == 2

    def cut(self, count: int) -> None:
        if count:
            self.items.append(self.pending[:count])
            del self.pending[:count]
        self._depth, self._opener = 0, None

    def _open(self, brace: Token) -> None:
        if self._depth and (start := self.next_item_start()) is not None:
            self._resynchronize(start)
        if self._depth == 0 and self.ends_at_brace():
            self._opener = brace
        self._depth += 1

    def _resynchronize(self, start: int) -> None:
        """Ends an item that has an unclosed brace: at `start`, or at an earlier `}` that is indented like its end."""
        tokens, lines = self.pending, self.lines
        margin = lines.indentation(tokens[0])
        for index in range(start - 1, 0, -1):
            is_lone_brace = tokens[index].kind == "}" and all(lines.starts_line(tokens, index + n) for n in (0, 1))
            if is_lone_brace and lines.indentation(tokens[index]) <= margin:
                start = index + 1
                break
        self.cut(start)

    def _close_outermost(self, brace: Token) -> None:
        if self._opener is None:
            self._depth = 0
        elif not self._looks_premature(brace, self._opener):
            self.cut(len(self.pending))

    def _looks_premature(self, brace: Token, opener: Token) -> bool:
        """A `}` indented like a statement is probably one too many; keep the rest of the function with it."""
        lines = self.lines
        if lines.is_at_margin(brace):
            return False
        margin = lines.indentation(brace) if lines.starts_line(self.pending, len(self.pending) - 1) else 0
        return margin > 0 and margin > lines.indentation(opener)
