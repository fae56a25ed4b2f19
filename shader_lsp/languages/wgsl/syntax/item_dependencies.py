"""What an item declares and which globals it may use, from its syntax alone."""

from functools import cached_property

from shader_lsp.syntax.nodes import NAME, Node
from shader_lsp.syntax.segments import Item

DIRECTIVES = ("enable", "requires", "diagnostic")

_VARIABLES = ("var", "let", "const", "override")
_NAME_POSITIONS = {"function": 1, "struct": 1, "alias": 0, **dict.fromkeys(_VARIABLES, -3)}
_ATTRIBUTES_OF_WORDS = ("builtin", "interpolate", "diagnostic")


class Outline:
    def __init__(self, item: Item) -> None:
        self._nodes = nodes = item.tree.children
        names = [node.children[_NAME_POSITIONS[node.kind]] for node in nodes if node.kind in _NAME_POSITIONS]
        self.declared = {name.text: name for name in names if name.text}
        self.lost = _lost_globals(item)  # globals that a syntax error may have kept it from declaring
        self.kind = nodes[0].kind if nodes else ""
        first = names[0] if names else None
        self.words = {token.text for token in item.tokens if token is not first}  # `used`, and more, found quickly

    @cached_property
    def used(self) -> dict[str, Node]:
        """The first use of each name that no local declaration hides."""
        finder = _FreeNames()
        for node in self._nodes:
            if node.kind in _VARIABLES:
                finder.visit([*node.children[:-3], *node.children[-2:]])
            elif node.kind not in DIRECTIVES:
                finder.visit([node])
        return finder.used


def outline_in(item: Item) -> Outline:
    assert isinstance(item.state, Outline)
    return item.state


def _lost_globals(item: Item) -> frozenset[str]:
    if not item.is_broken:
        return frozenset()
    kinds = [token.kind for token in item.tokens]
    if kinds.count("{") != kinds.count("}"):  # it may have swallowed the declarations after it
        return frozenset(token.text for token in item.tokens if token.kind == NAME)
    heading = item.tokens[: kinds.index("{")] if "{" in kinds else item.tokens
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
                self.visit(node.children[:1])
            elif kind in _SPECIAL:
                self._visit_special(kind, node.children)
            elif node.children:
                self.visit(node.children)

    def _visit_special(self, kind: str, parts: list[Node]) -> None:
        if kind in _VARIABLES:
            self.visit([*parts[:-3], *parts[-2:]])
            self._locals[parts[-3].text] = None
        elif kind in ("compound", "for"):
            outer = len(self._locals)
            self.visit(parts)
            while len(self._locals) > outer:
                self._locals.popitem()
        elif kind in ("typed_name", "struct"):
            self.visit([parts[0], *parts[2:]])
        elif kind == "function":
            self.visit([parts[0], *parts[2:4]])
            self._locals = {parameter.children[1].text: None for parameter in parts[2].children}
            self.visit(parts[4:])
            self._locals = {}
        elif kind == "alias" or parts[0].text not in _ATTRIBUTES_OF_WORDS:
            self.visit(parts[1:])


_SPECIAL = frozenset(("compound", "for", "typed_name", "struct", "function", "alias", "attribute", *_VARIABLES))
