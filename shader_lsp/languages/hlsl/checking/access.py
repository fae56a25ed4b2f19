"""Names of variables, members, swizzles and subscripts."""

import re

from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.checking.conversions import coerce, concrete, contents, to_numeric
from shader_lsp.languages.hlsl.effects.compiler import FXC
from shader_lsp.languages.hlsl.tables import builtins, objects
from shader_lsp.languages.hlsl.types.entities import LooseUniform, Meaning, Record
from shader_lsp.languages.hlsl.types.traits import decayed, is_scoped_enum
from shader_lsp.semantics.access import swizzle_of
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import ExposedMember, Function, Parameter, Variable
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import (
    INT,
    UINT,
    Array,
    Image,
    Matrix,
    Member,
    Numeric,
    Opaque,
    Struct,
    Type,
    Vector,
    is_error,
    scalar_or_vector,
)
from shader_lsp.source import codes
from shader_lsp.source.spans import Extent
from shader_lsp.syntax.nodes import Node

SWIZZLE_LETTERS = ("xyzw", "rgba")
_ZERO_BASED, _ONE_BASED = re.compile(r"(?:_m[0-3]{2}){1,4}"), re.compile(r"(?:_[1-4]{2}){1,4}")


def use_variable(context: Context, where: Extent, name: Node, variable: Variable) -> Expression:
    context.add_reference(name, variable.member if isinstance(variable, LooseUniform) else variable)
    return tree.Name(where.start, where.end, variable.type, variable, phase=variable.phase, value=variable.value)


def use_exposed(context: Context, where: Extent, name: Node, exposed: ExposedMember) -> Expression:
    context.add_reference(name, exposed.member)
    block = tree.Name(where.start, where.start, exposed.block.type, exposed.block)
    return tree.Field(where.start, where.end, exposed.member.type, block, exposed.index)


def this_object(context: Context, where: Extent) -> Expression | None:
    this = context.body.this
    return tree.Name(where.start, where.start, this.type, this) if this else None


def use_member(context: Context, where: Extent, name: Node, member: Member, holder: Expression | None) -> Expression:
    """`holder` is None for a bare name, which needs a `this`."""
    holder = holder or this_object(context, where)
    context.add_reference(name, member)
    if holder and (route := _route(holder.type, member)):
        for index, step in route:
            holder = context.folded(tree.Field(where.start, where.end, step.type, holder, index))
        return holder
    return context.reject(
        codes.NOT_A_VALUE, name, f"'{name.text}' is a member of '{member.owner}', and needs an object"
    )


def _route(holder: Type, member: Member) -> list[tuple[int, Member]]:
    """The member with its index, after the unnamed structs that lead to it. Empty if the type does not hold it."""
    for index, each in enumerate(holder.members if isinstance(holder, Struct) else ()):
        if each is member:
            return [(index, each)]
        if not each.name and (rest := _route(each.type, member)):
            return [(index, each), *rest]
    return []


def member_named(context: Context, struct: Struct, name: Node) -> Meaning | None:
    """None once the reason has been reported."""
    found = struct.find(name.text) if isinstance(struct, Record) else None
    if found is None and (index := struct.index_of(name.text)) is not None:
        found = struct.members[index]
    if found is None and struct.is_complete:
        known = [member.name for member in struct.members]
        known += [each for scope in struct.scopes() for each in scope] if isinstance(struct, Record) else []
        context.report_unknown(
            codes.UNKNOWN_MEMBER, name, f"{context.quoted(struct)} has no member '{name.text}'", known
        )
    return found


def member_value(context: Context, where: Extent, operand: Expression, name: Node, found: Meaning | None) -> Expression:
    if isinstance(found, Member):
        return use_member(context, where, name, found, operand)
    if isinstance(found, Variable):
        return use_variable(context, where, name, found)
    if found is not None:
        what = "a method, and needs its '()'" if isinstance(found, tuple) else "a type, not a value"
        context.report(codes.NOT_A_VALUE, name, f"'{name.text}' is {what}")
    return context.invalid(where, operand)


def field(context: Context, where: Extent, operand: Expression, name: Node) -> Expression:
    operand = contents(operand)
    type_ = operand.type
    if isinstance(type_, Struct):
        return member_value(context, where, operand, name, member_named(context, type_, name))
    if is_error(type_) or not name.text:
        return context.invalid(where, operand)
    if isinstance(type_, Matrix):
        return _matrix_swizzle(context, where, operand, type_, name)
    if isinstance(type_, Numeric) and not is_scoped_enum(type_):
        if decayed(type_.scalar) is not type_.scalar:
            operand = to_numeric(context, operand, type_ := decayed(type_.scalar))
        letters = compiler.swizzle_letters if (compiler := context.version.compiler) else SWIZZLE_LETTERS
        return swizzle_of(context, where, operand, type_, name, letters)
    if name.text == "Length" and objects.tag_of(type_, "patch"):
        context.result.loose_expressions.append(operand)
        length = objects.arguments_of(type_)[1]
        assert isinstance(length, int)
        return tree.literal(where, UINT, length)
    if name.text == "Length" and context.version.compiler is FXC and (size := _size_of(where, operand)):
        return size
    if name.text in builtins.method_names(type_):
        context.report(codes.NOT_A_VALUE, name, f"'{name.text}' is a method, and needs its '()'")
    elif _plane_parameter(type_, name.text):
        context.report(codes.NOT_A_VALUE, name, f"'{name.text}' needs two subscripts")
    else:
        context.report(codes.UNKNOWN_MEMBER, name, f"{context.quoted(type_)} has no member '{name.text}'")
    return context.invalid(where, operand)


def _size_of(where: Extent, operand: Expression) -> Expression | None:
    """FXC's `Length`: of an array, or of a texture or buffer in each of its dimensions."""
    type_, row = operand.type, objects.row_of(operand.type)
    if isinstance(type_, Array) and isinstance(type_.length, int):
        return tree.literal(where, UINT, type_.length)
    if not (row and "index" in row.tags):
        return None
    size = scalar_or_vector(UINT, row.coordinates if isinstance(type_, Image) else 1)
    function = Function("Length", (Parameter("image", type_),), size, None, "textureSize")
    return tree.Call(where.start, where.end, size, [operand], function)


def _matrix_swizzle(context: Context, where: Extent, operand: Expression, type_: Matrix, name: Node) -> Expression:
    text = name.text
    if not (_ZERO_BASED.fullmatch(text) or _ONE_BASED.fullmatch(text)):
        message = f"a matrix has no member '{text}'; name up to four components, all like '_m00' or all like '_11'"
        context.report(codes.INVALID_SWIZZLE, name, message)
        return context.invalid(where, operand)
    base, indices = int("m" not in text), []
    for piece in text.split("_")[1:]:
        row, column = int(piece[-2]) - base, int(piece[-1]) - base
        if row >= type_.rows or column >= type_.columns:
            context.report(codes.INVALID_SWIZZLE, name, f"{context.quoted(type_)} has no component '_{piece}'")
            return context.invalid(where, operand)
        indices.append(column * type_.rows + row)
    result = scalar_or_vector(type_.scalar, len(indices))
    return context.folded(tree.Swizzle(where.start, where.end, result, operand, tuple(indices)))


def _subscript(context: Context, value: Expression, count: int = 1) -> Expression:
    """A float is converted, but a vector is neither cut down nor filled."""
    type_ = value.type
    if isinstance(type_, Numeric) and type_.components == count and not is_scoped_enum(type_):
        value = concrete(context, value) if count == 1 else value
        assert isinstance(value.type, Numeric)
        scalar = decayed(value.type.scalar)
        keeps = scalar.is_integer and (count == 1 or scalar is INT)
        return to_numeric(context, value, scalar_or_vector(scalar if keeps else UINT, count))
    if is_error(type_):
        return context.invalid(value, value)
    message = f"this index must be {context.quoted(scalar_or_vector(UINT, count))}, not {context.quoted(type_)}"
    return context.reject(codes.INVALID_INDEX, value, message, value)


def index(context: Context, where: Extent, operand: Expression, subscript: Expression) -> Expression:
    type_ = operand.type
    if isinstance(type_, Array | Vector | Matrix):
        return _part(context, where, operand, type_, _subscript(context, subscript))
    if isinstance(type_, Opaque) and type_ in objects.HEAPS:
        return tree.Index(where.start, where.end, objects.HEAPS[type_], operand, _subscript(context, subscript))
    row = objects.row_of(type_)
    if row and "index" in row.tags:
        subscript = _subscript(context, subscript, row.coordinates if row.tags["index"] == "C" else 1)
        element = objects.element_of(type_)
        if "yields" in row.tags or element is None:
            element = Opaque(row.tags["yields"], objects.arguments_of(type_))
        return tree.Index(where.start, where.end, element, operand, subscript)
    if not is_error(type_):
        context.report(codes.INVALID_INDEX, operand, f"{context.quoted(type_)} cannot be indexed")
    return context.invalid(where, operand, subscript)


def _part(
    context: Context, where: Extent, operand: Expression, type_: Array | Vector | Matrix, subscript: Expression
) -> Expression:
    if subscript.value is None:
        operand = concrete(context, operand)
        assert isinstance(operand.type, Array | Vector | Matrix)
        type_ = operand.type
    element: Type
    if isinstance(type_, Array):
        element, length = type_.element, type_.length
    else:
        element, length = (type_.row, type_.rows) if isinstance(type_, Matrix) else (type_.scalar, type_.components)
    position = subscript.constant
    node = tree.Index(where.start, where.end, element, operand, subscript, isinstance(type_, Matrix))
    if isinstance(position, int) and (position < 0 or (length and position >= length)):
        if context.function and not isinstance(type_, Vector):
            context.body.overruns.append(node)
        else:
            report_overrun(context, node)
    return context.folded(node)


def report_overrun(context: Context, node: tree.Index) -> None:
    message = f"index {node.index.constant} is out of range for {context.quoted(node.operand.type)}"
    context.report(codes.INDEX_OUT_OF_RANGE, node.index, message)


def _plane_parameter(type_: Type, word: str) -> str:
    """What the first subscript of `texture.mips[i][coord]` or `texture.sample[i][coord]` selects."""
    if word == "mips" and "loadMip" in objects.tag_of(type_, "methods"):
        return "lod"
    return "sample" if word == "sample" and "loadSample" in objects.tag_of(type_, "methods") else ""


def plane_texel(
    context: Context, where: Extent, image: Expression, word: str, plane: Expression, coord: Expression
) -> Expression | None:
    type_, row = image.type, objects.row_of(image.type)
    if not (isinstance(type_, Image) and row and (parameter := _plane_parameter(type_, word))):
        return None
    position = coerce(context, _subscript(context, coord, row.coordinates), scalar_or_vector(INT, row.coordinates), "")
    operands = [image, position, coerce(context, _subscript(context, plane), INT, "")]
    parameters = tuple(map(Parameter, ("image", "coord", parameter), (each.type for each in operands)))
    tags = {"place": "true"} if "writable" in row.tags else {}
    function = Function(word, parameters, type_.texel, None, "texelFetch", tags)
    return tree.Call(where.start, where.end, type_.texel, operands, function)
