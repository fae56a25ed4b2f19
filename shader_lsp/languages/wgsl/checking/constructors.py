"""Value constructors, given their checked arguments."""

from shader_lsp.languages.wgsl.checking.context import Context
from shader_lsp.languages.wgsl.rules import limits
from shader_lsp.languages.wgsl.rules.address_spaces import check_value_size
from shader_lsp.languages.wgsl.types.conversions import coerced, common_type, conversion_rank, converted, is_erroneous
from shader_lsp.languages.wgsl.types.names import MATRICES, VECTORS
from shader_lsp.languages.wgsl.types.traits import is_constructible
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import (
    ABSTRACT_FLOAT,
    ABSTRACT_INT,
    ERROR,
    Array,
    Matrix,
    Numeric,
    Scalar,
    Struct,
    Type,
    Vector,
    matrix,
    vector,
)
from shader_lsp.source import codes
from shader_lsp.source.phrases import counted
from shader_lsp.source.spans import Extent

INFERRING = frozenset((*VECTORS, *MATRICES, "array"))


def inferred_type(context: Context, where: Extent, name: str, arguments: list[Expression]) -> Type:
    """The type that `vec3(...)`, `mat2x2(...)` or `array(...)` builds."""
    types = [argument.type for argument in arguments]
    if any(map(is_erroneous, types)):
        return ERROR
    if name == "array":
        if (element := common_type(types)) and is_constructible(element):
            return Array(element, len(types))
    else:
        scalar = common_type([ABSTRACT_INT if name in VECTORS else ABSTRACT_FLOAT, *map(_scalar_or_whole, types)])
        if scalar is None and name in VECTORS:
            scalar = common_type(map(_scalar_or_whole, types))  # booleans
        if isinstance(scalar, Scalar) and name in VECTORS:
            return vector(scalar, VECTORS[name])
        if isinstance(scalar, Scalar) and types:
            return matrix(scalar, *MATRICES[name])
    message = f"'{name}' cannot take its element type from ({', '.join(map(context.printer.type, types))})"
    context.report(codes.INVALID_CONSTRUCTOR, where, message)
    return ERROR


def _scalar_or_whole(type_: Type) -> Type:
    return type_.scalar if isinstance(type_, Numeric) else type_


def construct(context: Context, where: Extent, type_: Type, arguments: list[Expression]) -> Expression:
    if type_ is ERROR:
        return context.invalid(where, *arguments)
    operands: list[Expression] | str
    if isinstance(type_, Numeric) and arguments:
        if len(arguments) == 1 and _is_conversion(arguments[0].type, type_):
            return context.folded(tree.Convert(where.start, where.end, type_, arguments[0], is_implicit=False))
        operands = _components(context, type_, arguments)
    elif not is_constructible(type_):
        return context.reject(
            codes.INVALID_CONSTRUCTOR, where, f"{context.quoted(type_)} has no constructor", *arguments
        )
    else:
        check_value_size(context, where, type_)
        operands = _parts(context, type_, arguments) if arguments else []
    if isinstance(operands, str):
        if not any(is_erroneous(argument.type) for argument in arguments):
            context.report(codes.INVALID_CONSTRUCTOR, where, operands)
        return context.invalid(where, *arguments)
    return context.folded(tree.Construct(where.start, where.end, type_, operands))


def _is_conversion(source: Type, target: Numeric) -> bool:
    return isinstance(source, Numeric) and source is not target and source.with_scalar(target.scalar) is target


def _components(context: Context, type_: Numeric, arguments: list[Expression]) -> list[Expression] | str:
    """The operands of a scalar, vector or matrix, or what is wrong with them."""
    scalar = type_.scalar
    if [each.type for each in arguments] == [scalar] * type_.components:
        return arguments
    shapes = [each.type.with_scalar(scalar) for each in arguments if isinstance(each.type, Numeric)]
    if (
        len(shapes) < len(arguments)
        or (not isinstance(type_, Vector) and not _fills(type_, shapes))
        or (isinstance(type_, Vector) and any(isinstance(shape, Matrix) for shape in shapes))
    ):
        given = ", ".join(context.printer.type(argument.type) for argument in arguments)
        return f"{context.quoted(type_)} cannot be built from ({given}){_recipe(context, type_)}"
    count = sum([shape.components for shape in shapes])
    if count not in (1, type_.components):
        return f"{context.quoted(type_)} needs {type_.components} components, not {count}"
    for argument, shape in zip(arguments, shapes, strict=True):
        if argument.type is not shape and conversion_rank(argument.type, shape) is None:
            given, wanted = context.quoted(argument.type), context.printer.type(shape)
            return f"{context.quoted(type_)} cannot take {given} as components; convert it with '{wanted}(...)'"
    return [converted(context, argument, shape) for argument, shape in zip(arguments, shapes, strict=True)]


def _fills(type_: Numeric, shapes: list[Numeric]) -> bool:
    if isinstance(type_, Matrix) and shapes in ([type_.column] * type_.columns, [type_.scalar] * type_.components):
        return True
    return shapes == [type_]


def _recipe(context: Context, type_: Numeric) -> str:
    if not isinstance(type_, Matrix):
        return ""
    return f"; give {type_.columns} columns of {context.quoted(type_.column)}, or {type_.components} scalars"


def _parts(context: Context, type_: Type, arguments: list[Expression]) -> list[Expression] | str:
    """The operands of an array or struct, or what is wrong with them."""
    if isinstance(type_, Struct):
        if len(arguments) != len(type_.members):
            if not type_.is_complete:
                return [context.invalid(each, each) for each in arguments]
            return f"{context.quoted(type_)} has {counted(len(type_.members), 'member')}, not {len(arguments)}"
        pairs = zip(arguments, type_.members, strict=True)
        return [coerced(context, argument, member.type, f"member '{member.name}'") for argument, member in pairs]
    assert isinstance(type_, Array)
    if len(arguments) != type_.length:
        return f"{context.quoted(type_)} has {counted(type_.length or 0, 'element')}, not {len(arguments)}"
    if len(arguments) > limits.CONSTRUCTOR_ARGUMENTS:
        return f"a constructor takes at most {limits.CONSTRUCTOR_ARGUMENTS:,} elements"
    return [coerced(context, argument, type_.element, "an element") for argument in arguments]
