"""Constructors, given their checked arguments. They neither drop components nor convert several arguments."""

from shader_lsp.languages.godot.checking.context import Context
from shader_lsp.languages.godot.types.conversions import NO_MIXING, coerce, passed
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import Array, Matrix, Numeric, Scalar, Struct, Type, Vector, is_error
from shader_lsp.source import codes
from shader_lsp.source.phrases import counted
from shader_lsp.source.spans import Extent


def construct(context: Context, where: Extent, type_: Type, arguments: list[Expression]) -> Expression:
    if is_error(type_) or any(is_error(argument.type) for argument in arguments):
        return context.invalid(where, *arguments)
    result: Expression | str
    if not arguments:
        result = "cannot be built from nothing"
    elif isinstance(type_, Matrix):
        result = _matrix(context, where, type_, arguments)
    elif isinstance(type_, Scalar | Vector):
        result = _vector(context, where, type_, arguments)
    elif isinstance(type_, Struct | Array):
        result = _aggregate(context, where, type_, arguments)
    else:
        result = "has no constructor"
    if not isinstance(result, str):
        return context.folded(result)
    if isinstance(type_, Struct) and not type_.is_complete:
        return context.invalid(where, *arguments)
    return context.reject(codes.INVALID_CONSTRUCTOR, where, f"{context.quoted(type_)} {result}", *arguments)


def _matrix(context: Context, where: Extent, type_: Matrix, arguments: list[Expression]) -> Expression | str:
    first = arguments[0]
    if len(arguments) == 1 and (diagonal := passed(context, first, type_.scalar)):
        return tree.Construct(where.start, where.end, type_, [diagonal])
    is_resized = len(arguments) == 1 and isinstance(first.type, Matrix) and first.type is not type_
    if is_resized or [each.type for each in arguments] == [type_.column] * type_.columns:
        return tree.Construct(where.start, where.end, type_, arguments)
    columns = f"{type_.columns} columns of type {context.quoted(type_.column)}"
    return f"is built from {columns}, one 'float', or a matrix of another size"


def _vector(context: Context, where: Extent, type_: Scalar | Vector, arguments: list[Expression]) -> Expression | str:
    only = arguments[0].type if len(arguments) == 1 else None
    if isinstance(only, Numeric) and only is not type_ and only.with_scalar(type_.scalar) is type_:
        return tree.Convert(where.start, where.end, type_, arguments[0], is_implicit=False)
    operands, total = [], 0
    for argument in arguments:
        given = argument.type
        if not isinstance(given, Scalar | Vector):
            return f"cannot be built from {context.quoted(given)}"
        if (operand := passed(context, argument, given.with_scalar(type_.scalar))) is None:
            return f"cannot be built from {context.quoted(given)} here{NO_MIXING}"
        operands.append(operand)
        total += given.components
    if total not in (1, type_.components):
        advice = "; drop the rest with a swizzle" if only else ""
        is_too_many = total > type_.components
        return f"needs {counted(type_.components, 'component')}, but gets {total}{advice * is_too_many}"
    return tree.Construct(where.start, where.end, type_, operands)


def _aggregate(context: Context, where: Extent, type_: Struct | Array, parts: list[Expression]) -> Expression | str:
    if isinstance(type_, Struct):
        noun, wanted = "member", [(each.type, f"member '{each.name}'") for each in type_.members]
        count = len(wanted)
    else:
        noun, wanted, count = "element", [(type_.element, "an element")] * len(parts), type_.length or len(parts)
        type_ = Array(type_.element, count)
    if count != len(parts):
        return f"has {counted(count, noun)}, but gets {len(parts)}"
    operands = [coerce(context, part, *each) for part, each in zip(parts, wanted, strict=True)]
    return tree.Construct(where.start, where.end, type_, operands)
