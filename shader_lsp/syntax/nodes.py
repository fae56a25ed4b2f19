"""Tokens and syntax trees. Offsets count from the start of the segment that holds them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any

from shader_lsp.source.spans import Span

# Token kinds. The kind of an operator or a keyword is its text.
NAME = "NAME"
NUMBER = "NUMBER"
STRING = "STRING"
BAD = "BAD"  # a character that starts no token, or the `/*` of a comment that never ends
SKIPPED = "SKIPPED"  # stands for text that error recovery passed over
END = "$END"
# Trivia, which only raw tokens have.
COMMENT = "COMMENT"
WHITE_SPACE = "WHITE_SPACE"  # within a line; also the NULs that pad a file's end
NEWLINE = "NEWLINE"
CONTINUATION = "CONTINUATION"  # a backslash and the line break that it cancels


# Where each named child lies among a node's children. The grammars give the names, in comments beside their rules.
Shape = Mapping[str, int | slice]
_UNNAMED: Shape = {}


def _named(name: str) -> Any:
    return property(lambda node: node.children[node.shape[name]])


class Node:
    """`kind` is the grammar rule or its alias. As in lark, `children` leaves out plain punctuation.

    All kinds share one class, as the interpreter's caches work best so. A child that the kind lacks is a KeyError.
    """

    __slots__ = ("children", "end", "kind", "shape", "start")
    text = ""
    spelled: Span | None = None

    annotations: Node = _named("annotations")
    arguments: Node = _named("arguments")
    attributes: Node = _named("attributes")
    base: Node = _named("base")
    bases: Node = _named("bases")
    body: Node = _named("body")
    callee: Node = _named("callee")
    condition: Node = _named("condition")
    declaration: Node = _named("declaration")
    declarator: Node = _named("declarator")
    declarators: Node = _named("declarators")
    default: Node = _named("default")
    dimensions: Node = _named("dimensions")
    expression: Node = _named("expression")
    index: Node = _named("index")
    initializer: Node = _named("initializer")
    keyword: Node = _named("keyword")
    left: Node = _named("left")
    members: Node = _named("members")
    message: Node = _named("message")
    modifiers: Node = _named("modifiers")
    name: Node = _named("name")
    operand: Node = _named("operand")
    operator: Node = _named("operator")
    otherwise: Node = _named("otherwise")
    parameters: Node = _named("parameters")
    prototype: Node = _named("prototype")
    qualifiers: Node = _named("qualifiers")
    result: Node = _named("result")
    right: Node = _named("right")
    selector: Node = _named("selector")
    size: Node = _named("size")
    specifier: Node = _named("specifier")
    step: Node = _named("step")
    template: Node = _named("template")
    then: Node = _named("then")
    trailing: Node = _named("trailing")
    type: Node = _named("type")
    value: Node = _named("value")
    items: list[Node] = _named("items")
    leading: list[Node] = _named("leading")

    def __init__(self, kind: str, children: list[Node], start: int, end: int, shape: Shape = _UNNAMED) -> None:
        self.shape = shape
        self.kind = kind
        self.children = children
        self.start = start
        self.end = end

    def __repr__(self) -> str:
        return f"{self.kind}({', '.join(map(repr, self.children))})"


_NO_CHILDREN: list[Node] = []


class Token(Node):
    """A token from a macro's body lies where the macro was used; `spelled` is its place in the definition.

    A token that error recovery made up has no text.
    """

    __slots__ = ("spelled", "text")
    children = _NO_CHILDREN

    def __init__(self, kind: str, text: str, start: int, end: int, spelled: Span | None = None) -> None:
        self.kind = kind
        self.text = text
        self.start = start
        self.end = end
        self.spelled = spelled

    def __repr__(self) -> str:
        return self.text or f"<{self.kind}>"


# Takes the place of an `[optional]` part of a rule that is not there.
ABSENT = Node("absent", _NO_CHILDREN, 0, 0)


def is_written(node: Node) -> bool:
    """Whether this is a token whose text stands in the file at its offsets."""
    return node.spelled is None and node.text != ""


def spell(tokens: Iterable[Token]) -> str:
    """The tokens as one line, with a space wherever they were not written side by side."""
    row = list(tokens)
    pieces = [token.text for token in row[:1]]
    for left, right in pairwise(row):
        pieces.append(right.text if _are_adjacent(left, right) else f" {right.text}")
    return "".join(pieces)


def _are_adjacent(left: Token, right: Token) -> bool:
    if left.spelled is None and right.spelled is None:
        return left.end == right.start
    if left.spelled and right.spelled and left.spelled[::2] == right.spelled[:2]:
        return True
    return left.kind in ("(", "[") or right.kind in (")", "]", ",", ";") or (left.kind, right.kind) == (NAME, "(")
