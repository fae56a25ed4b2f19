"""Where the language needs a constant integer: array sizes, labels, widths, the arguments of templates."""

from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.checking.conversions import coerce, concrete
from shader_lsp.languages.hlsl.types.entities import LooseUniform
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Phase
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import ERROR, INT, VOID, Array, Scalar, Type
from shader_lsp.source import codes
from shader_lsp.syntax.nodes import ABSENT, Node

_MOST_DIMENSIONS = 32


def integer_value(context: Context, value: Expression, what: str) -> int | None:
    """None once the reason has been reported."""
    value = concrete(context, value)
    context.result.loose_expressions.append(value)
    if value.type is ERROR:
        return None
    is_fxc = context.version.compiler is not None
    if is_fxc and isinstance(value.type, Scalar) and value.type.is_float:
        value = coerce(context, value, INT, what)
    if not isinstance(value.type, Scalar) or value.type.is_float:
        context.report(codes.TYPE_MISMATCH, value, f"{what} must be an integer, not {context.quoted(value.type)}")
        return None
    if value.phase is not Phase.CONSTANT:
        context.report(codes.NOT_CONSTANT, value, f"{what} must be a constant expression{_static_hint(value)}")
    elif not is_fxc and (part := _picked_part(value)):
        message = f"{what} cannot come from part of a vector, array or struct; give the number a constant of its own"
        context.report(codes.NOT_CONSTANT, part, message)
    return int(value.constant) if isinstance(value.constant, int) else None


def _picked_part(value: Expression) -> Expression | None:
    """DXC works out only scalars where it needs a constant."""
    pending = [value]
    while pending:
        node = pending.pop()
        if isinstance(node, tree.Swizzle | tree.Index | tree.Field):
            return node
        pending += node.children() if isinstance(node, tree.Binary | tree.Unary | tree.Convert) else ()
    return None


def _static_hint(value: Expression) -> str:
    for node in tree.walk(value):
        if isinstance(node, tree.Name) and isinstance(node.variable, LooseUniform):
            return f"; '{node.variable.name}' is a uniform, as it is not 'static const'"
    return ""


def array_of(context: Context, element: Type, sizes: list[Node]) -> Type:
    """`sizes` go from the outermost dimension in; ABSENT leaves one open."""
    inner, dimensions = element, len(sizes)
    while isinstance(inner, Array):
        inner, dimensions = inner.element, dimensions + 1
    if dimensions > _MOST_DIMENSIONS:
        context.report(codes.LIMIT_EXCEEDED, sizes[-1], f"an array has more than {_MOST_DIMENSIONS} dimensions here")
        return ERROR
    for node in reversed(sizes):
        if element is VOID:
            return element
        if node is ABSENT:
            element = Array(element, None)
            continue
        length = integer_value(context, context.expression(node), "an array's size")
        if length is not None and length < 0:
            context.report(codes.INVALID_ARRAY_SIZE, node, f"an array's size cannot be negative, as {length} is")
        element = ERROR if length is None or length < 0 else Array(element, length)
    return element
