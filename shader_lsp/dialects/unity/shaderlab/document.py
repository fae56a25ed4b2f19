"""A ShaderLab file: its blocks of code, and the parse of the text around them."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from shader_lsp.dialects.unity.shaderlab.lexer import DIRECTIVE, INCLUDE, code_blocks, tokens_of
from shader_lsp.dialects.unity.shaderlab.parser import parse
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.syntax.nodes import COMMENT, NAME, Node, Token

_SCOPES = ("shader", "category", "subshader", "pass")
_HOLDERS = (*_SCOPES, "properties", "grab_pass", "tags")


class Property(NamedTuple):
    name: Token
    type: str  # in lower case
    node: Node


def unquoted(token: Node) -> str:
    return token.text.strip('"')


class Frame:
    """The text around the code, in which each block's code is one space. An edit to code leaves it as it is."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = [each for each in tokens_of(text) if each.text]
        self.parsed = parse([each for each in self.tokens if each.kind not in (COMMENT, INCLUDE, DIRECTIVE)], text)
        self.nodes = list(_walk(self.parsed.tree))

    def nodes_of(self, *kinds: str) -> list[Node]:
        return [each for each in self.nodes if each.kind in kinds]

    @cached_property
    def _scopes(self) -> list[Node]:
        return self.nodes_of(*_SCOPES)

    def scopes_at(self, offset: int) -> list[Node]:
        """The outermost first."""
        return [each for each in self._scopes if each.start <= offset < each.end]

    @cached_property
    def properties(self) -> list[Property]:
        found = []
        for node in self.nodes_of("property"):
            name = node.name
            assert isinstance(name, Token)
            found.append(Property(name, node.type.text.lower() or "range", node))
        return found

    @cached_property
    def references(self) -> list[Token]:
        """The names in brackets that stand for a value."""
        tokens = self.parsed.tokens
        attributes = {each.name.start for node in self.nodes_of("property") for each in node.attributes.children}
        named = (after for before, after in pairwise(tokens) if before.kind == "[")
        return [each for each in named if each.kind == NAME and each.start not in attributes]

    @cached_property
    def labels(self) -> dict[Node, str]:
        """Of the subshaders and the passes. Passes count from 0 in each subshader, as scripts count them."""
        labels = {}
        for number, subshader in enumerate(self.nodes_of("subshader")):
            labels[subshader] = f"SubShader {number}"
            passes = (each for each in subshader.items if each.kind.endswith("pass"))
            for index, node in enumerate(passes):
                names = (unquoted(each.value) for each in node.children if each.kind == "name")
                labels[node] = next(filter(str.strip, names), f"Pass {index}")
        return labels


def tag_value(scopes: list[Node], name: str) -> str:
    """The innermost scope's wins."""
    tags = (tag for scope in reversed(scopes) for each in scope.items if each.kind == "tags" for tag in each.items)
    return next(
        (unquoted(each.value) for each in tags if each.kind == "tag" and unquoted(each.name).lower() == name), ""
    )


def _walk(node: Node) -> Iterator[Node]:
    pending = node.children[::-1]
    while pending:
        yield (node := pending.pop())
        pending += node.items[::-1] if node.kind in _HOLDERS else ()


_frame_of = lru_cache(maxsize=16)(Frame)


class Document:
    """Converts between the offsets of the file and those of its frame."""

    def __init__(self, file: SourceFile) -> None:
        self.file = file
        self.blocks = list(code_blocks(file.text))
        self._file_starts, self._frame_starts, pieces = [0], [0], []  # of each piece of the frame
        for block in self.blocks:
            pieces.append(file.text[self._file_starts[-1] : block.code_start] + " ")
            self._frame_starts.append(self._frame_starts[-1] + len(pieces[-1]))
            self._file_starts.append(block.code_end)
        self.frame = _frame_of("".join(pieces) + file.text[self._file_starts[-1] :])

    def to_file(self, offset: int) -> int:
        index = bisect_right(self._frame_starts, offset) - 1
        return offset - self._frame_starts[index] + self._file_starts[index]

    def to_frame(self, offset: int) -> int:
        """For an offset outside the code."""
        index = bisect_right(self._file_starts, offset) - 1
        return offset - self._file_starts[index] + self._frame_starts[index]

    def range(self, start: int, end: int) -> tuple[int, int]:
        return self.to_file(start), self.to_file(end)

    def location(self, start: int, end: int) -> Location:
        return Location(self.file, *self.range(start, end))
