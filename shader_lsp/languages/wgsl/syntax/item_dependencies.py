"""What an item declares and which globals it may use, from its syntax alone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import copy
from functools import cached_property

from shader_lsp.syntax.nodes import NAME, Node
from shader_lsp.syntax.segments import Item

DIRECTIVES = ("enable", "requires", "diagnostic")
IMPORT = "import"  # the kind of node that a dialect makes of one

_VARIABLES = ("var", "let", "const", "override")
_DECLARATIONS = frozenset(("function", "struct", "alias", *_VARIABLES))
_ATTRIBUTES_OF_WORDS = ("builtin", "interpolate", "diagnostic")


class ItemDependencies:
    # Only in a program of modules:
    prefix = ""  # of the names that it declares
    links: Mapping[str, str] = {}  # for each name that it uses, the one in the table of globals; empty if unknown
    imported: Sequence[tuple[str, Node, Node | None]] = ()  # each name that it brings in, its last segment and alias

    def __init__(self, item: Item[ItemDependencies]) -> None:
        self._nodes = nodes = item.tree.children
        names = [node.name for node in nodes if node.kind in _DECLARATIONS]
        self.declared = {name.text: name for name in names if name.text}
        self.skipped_names = _skipped_globals(item)  # globals that a syntax error may have kept it from declaring
        self.kind = nodes[0].kind if nodes else ""
        self.words: set[str]  # a cheap superset of `used`
        if (last := item.predecessor) and len(last.state.words) < len(item.tokens):
            self.words = last.state.words | {token.text for token in last.added}
        else:
            first = names[0] if names else None
            self.words = {token.text for token in item.tokens if token is not first}

    @cached_property
    def used(self) -> dict[str, Node]:
        """The first use of each name that no local declaration hides."""
        finder = _FreeNames()
        for node in self._nodes:
            if node.kind in _VARIABLES:
                finder.visit(_without_name(node))
            elif node.kind not in DIRECTIVES:
                finder.visit([node])
        return finder.used

    def linked(self, prefix: str, links: Mapping[str, str]) -> ItemDependencies:
        other = copy(self)
        other.prefix, other.links = prefix, links
        return other


def _skipped_globals(item: Item[ItemDependencies]) -> frozenset[str]:
    if not item.is_broken:
        return frozenset()
    kinds = [token.kind for token in item.tokens]
    if kinds.count("{") != kinds.count("}"):  # it may have swallowed the declarations after it
        return frozenset(token.text for token in item.tokens if token.kind == NAME)
    heading = item.tokens[: kinds.index("{")] if "{" in kinds else item.tokens
    nodes, end = item.tree.children, heading[-1].end if heading else 0
    is_one_function = [(node.kind, node.start) for node in nodes] == [("function", item.tokens[0].start)]
    if is_one_function and nodes[0].body.start >= end and all(start >= end for start, _ in item.recovered_ranges):
        return frozenset()  # all that was skipped is in its body
    return frozenset(item.skipped_names.intersection(token.text for token in heading))


class _FreeNames:
    def __init__(self) -> None:
        self.used: dict[str, Node] = {}
        self._locals: dict[str, None] = {}  # in the order of their declarations

    def visit(self, nodes: list[Node]) -> None:
        for node in nodes:
            kind = node.kind
            if kind == NAME:
                if node.text not in self._locals and node.text not in self.used:
                    self.used[node.text] = node
            elif kind == "field":
                self.visit([node.base])
            elif kind in _SPECIAL:
                self._visit_special(node)
            elif node.children:
                self.visit(node.children)

    def _visit_special(self, node: Node) -> None:
        kind = node.kind
        if kind in _VARIABLES:
            self.visit(_without_name(node))
            self._locals[node.name.text] = None
        elif kind in ("compound", "for"):
            outer = len(self._locals)
            self.visit(node.children)
            while len(self._locals) > outer:
                self._locals.popitem()
        elif kind == "function":
            self.visit([node.attributes, node.parameters, node.result])
            self._locals = {parameter.name.text: None for parameter in node.parameters.children}
            self.visit([node.body])
            self._locals = {}
        elif kind != "attribute" or node.name.text not in _ATTRIBUTES_OF_WORDS:
            self.visit(_without_name(node))


def _without_name(node: Node) -> list[Node]:
    name = node.name
    return [child for child in node.children if child is not name]


_SPECIAL = frozenset(("compound", "for", "typed_name", "struct", "function", "alias", "attribute", *_VARIABLES))
