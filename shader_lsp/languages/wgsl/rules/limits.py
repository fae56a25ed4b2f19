"""The limits that Tint puts on a shader, and how the depth of expressions and types is measured."""

from functools import lru_cache

from shader_lsp.languages.wgsl.checking.context import Context
from shader_lsp.semantics.model.types import Array, Matrix, Struct, Type, Vector
from shader_lsp.source import codes
from shader_lsp.syntax.nodes import Node

ARRAY_ELEMENTS = 65_535  # outside the storage address space
BYTES = 0xFFFF_FFFF  # of any type
CONSTRUCTOR_ARGUMENTS = 32_767
EXPRESSION_DEPTH = 512
EXPRESSION_NESTING = 126  # in a function; one more outside
MEMBERS = 16_383
PARAMETERS = 255
STATEMENT_DEPTH = 127
TYPE_DEPTH = 255
OVERRIDE_ID = 65_535
WORKGROUP_INVOCATIONS = 0xFFFF_FFFF
CLIP_DISTANCES = 8


_OPERATIONS = frozenset(("binary", "prefix", "index", "field", "call"))
_NESTING = frozenset(("parenthesized", "prefix", "arguments", "template"))


def check_expression_depth(context: Context, root: Node) -> None:
    most_nested = EXPRESSION_NESTING + (context.function is None)
    pending = [(root, 0, 0)]
    while pending:
        node, depth, nesting = pending.pop()
        if depth > EXPRESSION_DEPTH:
            message = f"an expression may be at most {EXPRESSION_DEPTH} operations deep; split it with 'let'"
        elif nesting > most_nested:
            message = f"brackets and signs may nest at most {most_nested} deep here"
        else:
            depth, nesting = depth + (node.kind in _OPERATIONS), nesting + (node.kind in _NESTING)
            pending += [(child, depth, nesting) for child in node.children]
            continue
        context.report(codes.LIMIT_EXCEEDED, node, message)
        return


@lru_cache(maxsize=1024)
def type_depth(type_: Type) -> int:
    """A vector counts as one level, and a matrix as two."""
    if isinstance(type_, Array):
        return 1 + type_depth(type_.element)
    if isinstance(type_, Struct):
        return 1 + max([type_depth(member.type) for member in type_.members], default=0)
    return 2 if isinstance(type_, Matrix) else int(isinstance(type_, Vector))
