"""Where HLSL's top-level items end. This sees tokens before keywords have their kinds."""

from shader_lsp.languages.hlsl.syntax.effects import annotations_end, is_technique, opens_annotations
from shader_lsp.languages.hlsl.syntax.keywords import KINDS
from shader_lsp.syntax.item_splitter import ItemSplitter
from shader_lsp.syntax.nodes import NAME, Token

_BOUNDARIES = frozenset("{};")
_ENDING_AT_BRACE = frozenset(("cbuffer", "tbuffer"))
_HOLDING_FUNCTIONS = frozenset(("struct", "class", "interface", "cbuffer", "tbuffer", "namespace"))
_OPENERS = {")": "(", "]": "["}


class HlslItemSplitter(ItemSplitter):
    _last_annotation: tuple[int, Token | None] = 0, None  # its `;`, so that a long list is searched once

    def _take_boundary(self, token: Token) -> None:
        if not self._depth:
            self.pending.pop()
            if self._takes_at_top(token):
                return
            self.pending.append(token)
        super()._take_boundary(token)

    def _takes_at_top(self, token: Token) -> bool:
        """Each end of a namespace is an item, and a `;` within effect annotations ends nothing."""
        pending = self.pending
        if token.kind == ";":
            if not self._is_inside_annotations():
                return False
            self._last_annotation = len(pending), token
            pending.append(token)
            return True
        if token.kind == "}":
            self.cut(len(pending))
        elif not any(each.text == "namespace" for each in pending[-2:]):
            return False
        pending.append(token)
        self.cut(len(pending))
        return True

    def _is_inside_annotations(self) -> bool:
        tokens, (last, semicolon) = self.pending, self._last_annotation
        if last < len(tokens) and tokens[last] is semicolon and all(each.kind != ">" for each in tokens[last:]):
            return True
        for index in range(len(tokens) - 1, 0, -1):
            kind = tokens[index].kind
            if kind == ">" and (tokens[index - 1].kind == ";" or index == len(tokens) - 1):
                return False
            if kind == "<" and tokens[index - 1].text != "template" and opens_annotations(tokens, index):
                return annotations_end(tokens, index) is None
        return False

    def ends_at_brace(self) -> bool:
        brace = len(self.pending) - 1
        if self._function_name(brace) is not None:
            return True
        if is_technique(self.pending[0].text):
            return self.pending[brace - 1].kind != "="  # which is in an annotation
        head = self._head(brace)
        return not _ENDING_AT_BRACE.isdisjoint(head) and "struct" not in head  # below a half-typed `cbuffer`

    def next_item_start(self) -> int | None:
        """A function that is indented like the one still open. A deeper one was meant to be nested."""
        tokens, brace = self.pending, len(self.pending) - 1
        name = self._function_name(brace) if self._opener else None
        if self._opener is None or name is None or tokens[name - 1].kind not in (NAME, ">"):
            return None
        start = self.lines.line_start(tokens, name - 1)
        if not start or tokens[start].text in KINDS or any(each.kind in _BOUNDARIES for each in tokens[start:name]):
            return None
        if self.lines.indentation(tokens[start]) > self.lines.indentation(self._opener) or self._is_member(brace):
            return None
        first = brace - len(self._head(brace))
        while tokens[start - 1].kind == "]" and tokens[above := self.lines.line_start(tokens, start - 1)].kind == "[":
            start = above
        return first if tokens[first].text in ("[", "template") else start

    def _head(self, brace: int) -> list[str]:
        """The words before the brace, back to the previous statement."""
        start = brace
        while start and self.pending[start - 1].kind not in _BOUNDARIES:
            start -= 1
        return [token.text for token in self.pending[start:brace]]

    def _is_member(self, index: int) -> bool:
        depth = 0
        while depth >= 0 and index > 0:
            index -= 1
            depth += (self.pending[index].kind == "}") - (self.pending[index].kind == "{")
        return self._function_name(index) is None and not _HOLDING_FUNCTIONS.isdisjoint(self._head(index))

    def _function_name(self, brace: int) -> int | None:
        """If the brace opens a function's body: the index of the token before its parameters."""
        tokens, index = self.pending, brace - 1
        while index > 2:
            kind = tokens[index].kind
            if kind == NAME and tokens[index - 1].kind == ":":
                index -= 2
                continue
            if kind not in _OPENERS:
                return None
            index = self._opening(index) - 1
            if kind == ")" and index > 0 and tokens[index - 1].kind != ":":
                return None if tokens[index].text in KINDS else index
        return None

    def _opening(self, closer: int) -> int:
        tokens, depth = self.pending, 0
        for index in range(closer, -1, -1):
            kind = tokens[index].kind
            depth += (kind == tokens[closer].kind) - (kind == _OPENERS[tokens[closer].kind])
            if depth == 0:
                return index
            if kind in _BOUNDARIES:
                break
        return 0
