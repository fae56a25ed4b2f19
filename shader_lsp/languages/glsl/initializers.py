"""The value after `=` in a declaration: an expression, or a list in braces."""

from shader_lsp.languages.glsl.constructors import aggregate, completed, part_count, part_of
from shader_lsp.languages.glsl.context import Context
from shader_lsp.languages.glsl.conversions import coerce
from shader_lsp.languages.glsl.expressions import check_expression
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import ERROR, Array, Matrix, Struct, Type, Vector, is_error
from shader_lsp.source import codes
from shader_lsp.syntax.nodes import Node


def check_initializer(context: Context, node: Node, type_: Type, name: str) -> Expression:
    """The result's type is `type_` with its open array sizes filled in, or the error type."""
    if node.kind == "initializer_list" and node.children:
        context.require(node, "initializer-list")
    value = _value(context, node, type_)
    return coerce(context, value, completed(type_, value.type), f"'{name}'")


def _value(context: Context, node: Node, type_: Type) -> Expression:
    if node.kind != "initializer_list":
        return check_expression(context, node)
    if not node.children:
        if not context.require(node, "empty-initializer"):
            return context.invalid(node)
        return context.folded(tree.Construct(node.start, node.end, type_, []))
    is_composite = isinstance(type_, Array | Struct | Vector | Matrix)
    count = len(node.children) if isinstance(type_, Array) else part_count(type_) if is_composite else 0
    parts = [
        _value(context, child, part_of(type_, index)[0] if index < count else ERROR)
        for index, child in enumerate(node.children)
    ]
    if is_error(type_) or any(is_error(part.type) for part in parts[:count]):
        return context.invalid(node, *parts)
    if not is_composite:
        message = f"{context.quoted(type_)} cannot be initialized by a list"
        return context.reject(codes.INVALID_INITIALIZER, node, message, *parts)
    return aggregate(context, node, type_, parts)
