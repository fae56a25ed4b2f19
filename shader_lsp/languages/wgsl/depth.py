"""Tint's limits on how deep expressions and types go."""

from functools import lru_cache

from shader_lsp.languages.wgsl import limits
from shader_lsp.languages.wgsl.context import Context
from shader_lsp.semantics.model.types import Array, Matrix, Struct, Type, Vector
from shader_lsp.source import codes
from shader_lsp.syntax.nodes import Node

_OPERATIONS = frozenset(("binary", "prefix", "index", "field", "call"))
_NESTING = frozenset(("parenthesized", "prefix", "arguments", "template"))


def check_expression_depth(context: Context, root: Node) -> None:
    most_nested = limits.EXPRESSION_NESTING + (context.function is None)
    pending = [(root, 0, 0)]
    while pending:
        node, depth, nesting = pending.pop()
        if depth > limits.EXPRESSION_DEPTH:
            message = f"an expression may be at most {limits.EXPRESSION_DEPTH} operations deep; split it with 'let'"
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
