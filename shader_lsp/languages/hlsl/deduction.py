"""Finds a template's arguments by laying its syntax over a type."""

from shader_lsp.languages.hlsl import objects, paths
from shader_lsp.languages.hlsl.entities import Record, TemplateArgument
from shader_lsp.semantics.types import Array, Matrix, Scalar, Type, Vector
from shader_lsp.syntax.nodes import ABSENT, NAME, Node

Bound = dict[str, TemplateArgument]


def deduce(pattern: Node, actual: TemplateArgument, open_names: set[str], bound: Bound) -> bool:
    """Adds to `bound`. False if a name would stand for two things; what does not fit is left for later to find."""
    if pattern.kind == NAME:
        return pattern.text not in open_names or bound.setdefault(pattern.text, actual) == actual
    if pattern.kind == "modified":
        return deduce(pattern.children[1], actual, open_names, bound)
    if isinstance(actual, int):
        return True
    if pattern.kind == "index":
        return deduce_array(pattern.children[0], [pattern.children[1]], actual, open_names, bound)
    if pattern.kind != "instance":
        return True
    pairs = zip(pattern.children[1:], _arguments(paths.last_name(pattern).text, actual), strict=False)
    return all(isinstance(each, str) or deduce(node, each, open_names, bound) for node, each in pairs)


def deduce_array(element: Node, sizes: list[Node], actual: Type, open_names: set[str], bound: Bound) -> bool:
    for size in sizes:
        if not isinstance(actual, Array):
            return True
        if size is not ABSENT and actual.length is not None and not deduce(size, actual.length, open_names, bound):
            return False
        actual = actual.element
    return deduce(element, actual, open_names, bound)


def _arguments(template: str, actual: Type) -> tuple[TemplateArgument | str, ...]:
    if template == "vector" and isinstance(actual, Scalar | Vector):
        return actual.scalar, actual.components
    if template == "matrix" and isinstance(actual, Matrix):
        return actual.scalar, actual.rows, actual.columns
    if isinstance(actual, Record):
        origins = (each.origin for each in actual.lineage() if each.origin)
        return next((origin.arguments for origin in origins if origin.template.name == template), ())
    row = objects.row_of(actual)
    return objects.arguments_of(actual) if row and row.name == template else ()


def specificity(pattern: Node, open_names: set[str]) -> int:
    """Of two templates that fit, the one whose syntax says more wins."""
    own = pattern.kind == "dimension" or (pattern.kind == NAME and pattern.text not in open_names)
    return own + sum(specificity(child, open_names) for child in pattern.children)
