"""Parts of a value: members, swizzles, elements and lengths."""

from shader_lsp.languages.glsl import references
from shader_lsp.languages.glsl.context import Context
from shader_lsp.languages.glsl.cooperative_matrices import component_of
from shader_lsp.languages.glsl.lvalues import note_not_read
from shader_lsp.languages.glsl.rules import indexing
from shader_lsp.languages.glsl.type_names import LongVector
from shader_lsp.languages.glsl.type_traits import is_cooperative
from shader_lsp.languages.glsl.variables import note_member_use
from shader_lsp.semantics.access import member_of, swizzle_of
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Phase
from shader_lsp.semantics.model.tree import Expression, Op
from shader_lsp.semantics.model.types import (
    ERROR,
    INT,
    Array,
    BufferReference,
    Matrix,
    Scalar,
    Struct,
    Type,
    Vector,
    is_integer_scalar,
)
from shader_lsp.source import codes
from shader_lsp.source.spans import Extent
from shader_lsp.syntax.nodes import Node

SWIZZLE_SETS = ("xyzw", "rgba", "stpq")


def field(context: Context, where: Extent, operand: Expression, name: Node) -> Expression:
    if isinstance(operand.type, BufferReference):
        operand = references.dereference(context, operand, operand.type)
    type_ = operand.type
    if type_ is ERROR or not name.text:
        return context.invalid(where, operand)
    if isinstance(type_, Struct):
        result = member_of(context, where, operand, type_, name)
        if isinstance(result, tree.Field):
            note_member_use(context, name, result, type_.members[result.index])
        return result
    if name.text == "length" and isinstance(type_, Array | Vector | Matrix):
        return context.reject(codes.UNKNOWN_MEMBER, name, "'length' is a method: write 'length()'", operand)
    if not isinstance(type_, Scalar | Vector) or (isinstance(type_, LongVector) and type_.family != "vector"):
        context.report(codes.UNKNOWN_MEMBER, name, f"{context.quoted(type_)} has no members")
        return context.invalid(where, operand)
    result = swizzle_of(context, where, operand, type_, name, SWIZZLE_SETS)
    if isinstance(type_, Scalar) and result.type is not ERROR:
        context.require(name, "scalar-swizzle")
    return result


def _parts(type_: Type) -> tuple[Type, int | None] | None:
    """The type and number of what indexing selects."""
    if isinstance(type_, Array):
        return type_.element, type_.length
    if scalar := component_of(type_):
        return scalar, None
    if isinstance(type_, Matrix):
        return type_.column, type_.columns
    return (type_.scalar, type_.components) if isinstance(type_, Vector) else None


def _is_specialized(type_: Type) -> bool:
    if isinstance(type_, Array):
        return type_.specialized_length is not None
    return isinstance(type_, LongVector) and type_.is_specialized


def index(context: Context, where: Extent, operand: Expression, subscript: Expression) -> Expression:
    type_ = operand.type
    if subscript.type is not ERROR and not is_integer_scalar(subscript.type):
        message = f"an index must be an integer, not {context.quoted(subscript.type)}"
        subscript = context.reject(codes.INVALID_INDEX, subscript, message, subscript)
    if isinstance(type_, BufferReference):
        return references.stepped(context, where, Op.ADD, operand, subscript)
    parts = _parts(type_)
    if parts is None:
        if type_ is not ERROR:
            context.report(codes.INVALID_INDEX, operand, f"{context.quoted(type_)} cannot be indexed")
        return context.invalid(where, operand, subscript)
    element, count = parts
    position = subscript.constant
    # A specialization constant on its own counts with its default value, as a shader must be valid as it stands.
    size = type_.specialized_length if isinstance(type_, Array) else None
    is_specialized = _is_specialized(type_) and not isinstance(size, tree.Name)
    if isinstance(position, int) and (position < 0 or (count and position >= count and not is_specialized)):
        context.report(codes.INDEX_OUT_OF_RANGE, subscript, f"index {position} is outside {context.quoted(type_)}")
    elif isinstance(type_, Array):
        indexing.check_index(context, operand, subscript)
    return context.folded(tree.Index(where.start, where.end, element, operand, subscript))


def length(context: Context, where: Extent, operand: Expression) -> Expression:
    type_ = operand.type
    parts = _parts(type_)
    if parts is None:
        if type_ is not ERROR:
            context.report(codes.UNKNOWN_MEMBER, where, f"{context.quoted(type_)} has no 'length()'")
        return context.invalid(where, operand)
    if isinstance(type_, Array):
        context.require(where, "array-length")
    else:
        context.require(where, "vector-length")
    result = tree.Length(where.start, where.end, INT, operand)
    if parts[1] is not None:
        result.phase, result.value = Phase.SPECIALIZED if _is_specialized(type_) else Phase.CONSTANT, parts[1]
    elif is_cooperative(type_):
        result.phase = Phase.SPECIALIZED  # the driver decides
    else:
        indexing.check_length(context, where, operand)
    note_not_read(context, operand)
    return result
