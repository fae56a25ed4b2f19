"""Splits WGSL into items. Each declaration must be its own item, as items are sorted before they are checked."""

from shader_lsp.syntax.item_splitter import ItemSplitter
from shader_lsp.syntax.nodes import NAME, Token

ONLY_GLOBAL = frozenset(("fn", "struct", "alias", "override", "enable", "requires"))
_STARTERS = ONLY_GLOBAL | {"var", "let", "const", "const_assert", "diagnostic"}
_CONTROL_WORDS = frozenset(("if", "for", "while", "loop", "switch"))
_BOUNDS = frozenset("{};")
_INTERRUPTING = ONLY_GLOBAL | {"{", "}"}  # a line of a body that has none of these cannot end the item


class WgslItemSplitter(ItemSplitter):
    _is_after_odd_brace = False  # one that closed the item, but is indented as if it were one too many

    def ends_at_brace(self) -> bool:
        return True

    def next_item_start(self) -> int | None:
        return None  # a keyword tells that sooner than a brace does

    def feed(self, tokens: list[Token]) -> None:
        if self._depth and not self._is_after_odd_brace and _INTERRUPTING.isdisjoint([each.text for each in tokens]):
            self.pending += tokens
            return
        for token in tokens:
            if self._is_after_odd_brace:
                self._is_after_odd_brace = False
                if token.text in _STARTERS - {"let"} or token.kind in ("@", ";"):
                    self.cut(len(self.pending))
            if token.text in _STARTERS and self._starts_item(token):
                self.cut(self._attributes_start())
            if token.kind in _BOUNDS:
                if self._depth == 0 and self._lacks_brace(token):
                    self._depth, self._opener = 1, self.pending[0]
                super().feed([token])
            else:
                self.pending.append(token)

    def _lacks_brace(self, token: Token) -> bool:
        """Whether the token ends an indented statement under the heading of a function that was never opened."""
        if token.kind == "}":
            return False
        if (heading := next((index for index, each in enumerate(self.pending) if each.text == "fn"), None)) is None:
            return False
        first = self.pending[self.lines.line_start(self.pending, len(self.pending) - 1)]
        is_indented = self.lines.indentation(first) > self.lines.indentation(self.pending[heading])
        return is_indented and (token.kind == ";" or first.text in _CONTROL_WORDS)

    def _looks_premature(self, brace: Token, opener: Token) -> bool:
        is_in_statement = self.pending[-2].kind not in _BOUNDS and not self.lines.starts_line(
            self.pending, len(self.pending) - 1
        )
        is_indented = self.lines.indentation(brace) > self.lines.indentation(opener)
        self._is_after_odd_brace = (is_in_statement and is_indented) or super()._looks_premature(brace, opener)
        return self._is_after_odd_brace

    def _starts_item(self, keyword: Token) -> bool:
        """Whether the keyword ends what is pending, which then lacks a `;` or a `}`."""
        if not self.pending or self.pending[-1].kind in ("@", "."):
            return False
        if self._depth and keyword.text not in ONLY_GLOBAL:
            return False
        tokens, start = [*self.pending, keyword], self._attributes_start()
        indentation = self.lines.indentation
        return self.lines.starts_line(tokens, start) and indentation(keyword) <= indentation(self.pending[0])

    def _attributes_start(self) -> int:
        """Where the attributes at the end of `pending` begin."""
        tokens = self.pending
        start = index = len(tokens)
        depth = 0
        while index > 0 and tokens[index - 1].kind not in _BOUNDS:
            index -= 1
            kind = tokens[index].kind
            depth += (kind == ")") - (kind == "(")
            if depth == 0 and kind == "@":
                start = index
            elif depth <= 0 and kind != "(" and not (kind == NAME and index and tokens[index - 1].kind == "@"):
                break
        return start
