"""The operators and constructors of cooperative matrices, whose `arguments` are (scalar, scope, rows, columns, use)."""

from shader_lsp.languages.glsl.checking.context import Context
from shader_lsp.languages.glsl.types.conversions import to_scalar
from shader_lsp.languages.glsl.types.names import MATRIX_TYPES
from shader_lsp.languages.glsl.types.traits import is_cooperative
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import Opaque, Scalar, Type
from shader_lsp.source import codes
from shader_lsp.source.spans import Extent


def component_of(type_: Type) -> Scalar | None:
    """The scalar of a cooperative matrix; None for any other type."""
    first = type_.arguments[0] if isinstance(type_, Opaque) and type_.name in MATRIX_TYPES and type_.arguments else None
    return first if isinstance(first, Scalar) else None


def result_of(symbol: str, left: Type, right: Type) -> Type | None:
    matrix_type = left if component_of(left) else right
    scalar = component_of(matrix_type)
    if scalar is None or scalar.flavor or symbol not in ("+", "-", "*", "/"):
        return None
    if left == right:
        is_khronos = isinstance(left, Opaque) and left.name == "coopmat"
        return left if symbol != "*" or is_khronos else None
    return matrix_type if symbol == "*" and scalar in (left, right) else None


def construct(context: Context, where: Extent, type_: Opaque, arguments: list[Expression]) -> Expression:
    given, scalar = arguments[0].type, component_of(type_)
    if len(arguments) == 1 and isinstance(given, Scalar) and scalar:
        return context.folded(tree.Construct(where.start, where.end, type_, [to_scalar(context, arguments[0], scalar)]))
    # The later extension can turn an accumulator into an operand.
    shape = slice(1, 4 if context.has_extension("NV_cooperative_matrix2") else None)
    if (
        len(arguments) == 1
        and isinstance(given, Opaque)
        and is_cooperative(given)
        and given.arguments[shape] == type_.arguments[shape]
    ):
        return tree.Convert(where.start, where.end, type_, arguments[0], is_implicit=False)
    message = f"{context.quoted(type_)} is built from one scalar, or from a matrix of the same scope, size and use"
    return context.reject(codes.INVALID_CONSTRUCTOR, where, message, *arguments)
