"""Finds a template's arguments by laying its syntax over a type."""

from collections.abc import Callable

from shader_lsp.languages.hlsl.checking import name_resolution
from shader_lsp.languages.hlsl.tables import objects
from shader_lsp.languages.hlsl.types.entities import ConstType, Meaning, Record, Template, TemplateArgument
from shader_lsp.semantics.model.types import Array, Image, Matrix, Scalar, Type, Vector
from shader_lsp.syntax.nodes import ABSENT, NAME, Node

Bound = dict[str, TemplateArgument]


class Deduction:
    """Adds to `bound`. A match fails if a name would stand for two things; what does not fit is left for later."""

    def __init__(self, template: Template, bound: Bound, lookup: Callable[[str], Meaning | None]) -> None:
        self.bound = bound
        self._open = set(template.names) - set(bound)
        self._lookup = lookup

    def match(self, pattern: Node, actual: TemplateArgument) -> bool:
        if pattern.kind == NAME:
            return pattern.text not in self._open or self.bound.setdefault(pattern.text, actual) == actual
        if pattern.kind == "modified":
            is_peeled = isinstance(actual, ConstType) and name_resolution.says(pattern, "const")
            return self.match(pattern.type, actual.plain if isinstance(actual, ConstType) and is_peeled else actual)
        if isinstance(actual, int):
            return True
        if pattern.kind in ("index", "unsized"):
            return self.match_array(pattern.base, [pattern.index if pattern.kind == "index" else ABSENT], actual)
        if pattern.kind != "instance":
            return True
        pairs = zip(pattern.items, self._arguments(name_resolution.last_name(pattern).text, actual), strict=False)
        return all(isinstance(each, str) or self.match(node, each) for node, each in pairs)

    def match_array(self, element: Node, sizes: list[Node], actual: Type) -> bool:
        for size in sizes:
            if not isinstance(actual, Array):
                return True
            if size is not ABSENT and actual.length is not None and not self.match(size, actual.length):
                return False
            actual = actual.element
        return self.match(element, actual)

    def _arguments(self, name: str, actual: Type) -> tuple[TemplateArgument | str, ...]:
        """Those that the template of this name was given, if it made the type. A string stands for an unknown one."""
        if name == "vector" and isinstance(actual, Scalar | Vector):
            return actual.scalar, actual.components
        if name == "matrix" and isinstance(actual, Matrix):
            return actual.scalar, actual.rows, actual.columns
        if isinstance(alias := self._lookup(name), Template) and alias.declaration.kind == "alias":
            inner = Deduction(alias, {}, lambda other: None if other == name else self._lookup(other))
            inner.match(alias.declaration.specifier.type, actual)
            return tuple(inner.bound.get(each, "") for each in alias.names)
        if isinstance(actual, Record):
            origins = (each.origin for each in actual.lineage() if each.origin)
            return next((origin.arguments for origin in origins if origin.template.name == name), ())
        row = objects.row_of(actual)
        if row is None or row.name != name:
            return ()
        return (
            (actual.texel, objects.sample_count(actual)) if isinstance(actual, Image) else objects.arguments_of(actual)
        )


def specificity(pattern: Node, open_names: set[str]) -> int:
    """Of two templates that fit, the one whose syntax says more wins."""
    own = pattern.kind in ("dimension", "unsized", "modified") or (
        pattern.kind == NAME and pattern.text not in open_names
    )
    return own + sum(specificity(child, open_names) for child in pattern.children)
