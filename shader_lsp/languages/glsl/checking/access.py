"""Uses of variables, and access to their parts: members, swizzles, elements and lengths."""

from dataclasses import replace

from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.checking.context import MODES, Context
from shader_lsp.languages.glsl.checking.lvalues import note_not_read
from shader_lsp.languages.glsl.rules import arrays, redeclarations
from shader_lsp.languages.glsl.types import buffer_references
from shader_lsp.languages.glsl.types.cooperative_matrices import component_of
from shader_lsp.languages.glsl.types.implicit_sizes import expected_length, sizing_of_variable
from shader_lsp.languages.glsl.types.names import LongVector
from shader_lsp.languages.glsl.types.traits import is_cooperative
from shader_lsp.semantics.access import member_of, swizzle_of
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import ExposedMember, Phase, Variable
from shader_lsp.semantics.model.tree import Expression, Op
from shader_lsp.semantics.model.types import (
    ERROR,
    INT,
    Array,
    BufferReference,
    Matrix,
    Member,
    Scalar,
    Struct,
    Type,
    Vector,
    innermost,
    is_integer_scalar,
    is_opaque,
)
from shader_lsp.source import codes
from shader_lsp.source.spans import Extent
from shader_lsp.syntax.nodes import Node

SWIZZLE_SETS = ("xyzw", "rgba", "stpq")
_OUTPUT = Storage.OUTPUT


def field(context: Context, where: Extent, operand: Expression, name: Node) -> Expression:
    if isinstance(operand.type, BufferReference):
        operand = buffer_references.dereference(context, operand, operand.type)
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
        return buffer_references.stepped(context, where, Op.ADD, operand, subscript)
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
        arrays.check_index(context, operand, subscript)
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
        arrays.check_length(context, where, operand)
    note_not_read(context, operand)
    return result


def use_variable(context: Context, name: Node, variable: Variable) -> Expression:
    type_ = variable.type
    if variable.span is None or variable.qualifiers.builtin or variable.qualifiers.storage is _OUTPUT:
        redeclarations.note_use(context, name, variable)
    if isinstance(type_, Array) and type_.length is None:
        type_ = Array(type_.element, expected_length(context, sizing_of_variable(context, variable)))
    elif variable.name == "gl_WorkGroupSize":
        variable = _workgroup_size(context, name, variable)
    context.add_reference(name, variable)
    node = tree.name_of(variable, name)
    node.type = type_
    return node


def use_member(context: Context, name: Node, exposed: ExposedMember) -> Expression:
    context.add_reference(name, exposed.member)
    block = tree.Name(name.start, name.start, exposed.block.type, exposed.block)
    result = tree.Field(name.start, name.end, exposed.member.type, block, exposed.index)
    note_member_use(context, name, result, exposed.member)
    return result


def note_member_use(context: Context, name: Node, use: tree.Field, member: Member) -> None:
    if "writeonly" in member.qualifiers.flags and not is_opaque(innermost(member.type)):
        context.unwritten[use] = member
    if member.name.startswith("gl_"):
        redeclarations.require_usable(context, name)


def _workgroup_size(context: Context, name: Node, variable: Variable) -> Variable:
    modes = context.layout_state(MODES)
    if context.is_whole_shader and not any(key.startswith("local_size") for key in modes):
        message = "'gl_WorkGroupSize' has no value before 'layout(local_size_x = ...) in;'"
        context.report(glsl_codes.MISSING_LAYOUT, name, message)
    is_specialized = any(f"local_size_{axis}_id" in modes for axis in "xyz")
    size = tuple(modes.get(f"local_size_{axis}") or 1 for axis in "xyz")
    return replace(variable, phase=Phase.SPECIALIZED if is_specialized else Phase.CONSTANT, value=size)
