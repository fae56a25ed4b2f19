"""Implicit conversions, as nodes of the typed tree."""

from dataclasses import replace

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.tables import objects
from shader_lsp.languages.hlsl.types.promotion import conversion_cost
from shader_lsp.languages.hlsl.types.traits import DEFAULTS
from shader_lsp.languages.hlsl.warnings.conversions import check_constant, check_narrowing
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import (
    ABSTRACT_INT,
    BOOL,
    INT,
    INT64,
    UINT,
    Array,
    Matrix,
    Numeric,
    Scalar,
    Struct,
    Type,
    Vector,
    innermost,
    is_error,
    is_opaque,
)
from shader_lsp.semantics.model.values import components, integer_range, number
from shader_lsp.source import codes
from shader_lsp.source.problems import Note


def to_scalar(context: Context, value: Expression, scalar: Scalar, *, implicit: bool = True) -> Expression:
    """The value with the same shape and this scalar type. Whether that is allowed is the caller's business."""
    source = value.type
    if not isinstance(source, Numeric) or source.scalar is scalar:
        return value
    if implicit and source in DEFAULTS and isinstance(value, tree.Literal) and value.value is not None:
        exact = context.arithmetic.convert(source.scalar, scalar, number(value.value))
        if exact != value.value and scalar.is_integer:
            check_constant(context, value, scalar, exact)
        return tree.literal(value, scalar, exact)
    if value in context.literal_choices and source.scalar.is_float and scalar.is_float and scalar not in DEFAULTS:
        return _retyped(context, value, scalar)
    result = context.folded(tree.Convert(value.start, value.end, source.with_scalar(scalar), value, implicit))
    if implicit and result.value != value.value and scalar.is_integer:
        check_constant(context, value, scalar, result.value)
    return result


def literal_type(context: Context, value: Expression) -> Type:
    """Its type; but for `c ? 1.0 : 0.5` that of a literal, which takes the type of what it meets."""
    return context.literal_choices.get(value, value).type


def _retyped(context: Context, value: Expression, scalar: Scalar) -> Expression:
    """So that `double d = c ? 0.1 : 0.2` loses no digits on the way through a float."""
    origin = replace(context.literal_choices[value], start=value.start, end=value.end, type=scalar)
    if isinstance(origin, tree.Binary):
        origin.left, origin.right = to_scalar(context, origin.left, scalar), to_scalar(context, origin.right, scalar)
    else:
        origin.operands = [origin.operands[0], *(to_scalar(context, each, scalar) for each in origin.operands[1:])]
    return origin


def concrete(context: Context, value: Expression) -> Expression:
    """Gives literals that met no other type their usual one."""
    if not isinstance(value.type, Numeric) or value.type.scalar not in DEFAULTS:
        return value
    scalar = DEFAULTS[value.type.scalar]
    if value.type.scalar is ABSTRACT_INT and value.value is not None:
        numbers = components(value.value)
        scalar = next((each for each in (INT, UINT) if all(n in integer_range(each) for n in numbers)), INT64)
    return to_scalar(context, value, scalar)


def to_shape(context: Context, value: Expression, shape: Numeric) -> Expression:
    """The value with its own scalar type in that shape."""
    source = value.type
    assert isinstance(source, Numeric)
    target = shape.with_scalar(source.scalar)
    if target is source:
        return value
    is_plain = not isinstance(source, Matrix) and not isinstance(target, Matrix)
    if is_plain and (source.components >= target.components or isinstance(source, Scalar)):
        return context.folded(tree.Construct(value.start, value.end, target, [value]))
    keeps_places = isinstance(source, Matrix) and isinstance(target, Matrix) and source.components > target.components
    return context.folded((tree.Construct if keeps_places else tree.Flatten)(value.start, value.end, target, [value]))


def to_numeric(context: Context, value: Expression, target: Numeric, *, implicit: bool = True) -> Expression:
    source = value.type
    assert isinstance(source, Numeric)
    if source.components > target.components:
        if implicit:
            message = f"{context.quoted(source)} is cut down to {context.quoted(target)}"
            context.report(hlsl_codes.IMPLICIT_TRUNCATION, value, message)
        value = to_shape(context, value, target)
    return to_shape(context, to_scalar(context, value, target.scalar, implicit=implicit), target)


def contents(value: Expression) -> Expression:
    """The struct of a `ConstantBuffer`; any other value as it is."""
    element = objects.element_of(value.type) if objects.tag_of(value.type, "memory") == "constant" else None
    return tree.Dereference(value.start, value.end, element, value) if element else value


def converted(context: Context, value: Expression, target: Type) -> Expression | None:
    source = value.type
    if source is target or source == target:
        return value
    if conversion_cost(source, target) is None:
        return None
    if is_error(source) or is_error(target):
        return context.invalid(value, value)
    if isinstance(target, Numeric):
        if value.value is None and isinstance(source, Numeric) and target.scalar.bits < source.scalar.bits:
            check_narrowing(context, value, source, target)
        return to_numeric(context, value, target)
    if source in objects.HEAPS.values():
        return tree.Convert(value.start, value.end, target, value)
    if isinstance(target, Struct):
        value = contents(value)
    is_open = isinstance(target, Array) and target.length is None
    if value.type is target or is_open or is_opaque(innermost(target)):
        return value
    return context.folded(tree.Flatten(value.start, value.end, target, [value]))


def coerce(context: Context, value: Expression, target: Type, purpose: str, *notes: Note) -> Expression:
    """The value as the target type. `purpose` names what needs it, for the message."""
    if (result := converted(context, value, target)) is not None:
        return result
    message = f"{purpose} needs {context.quoted(target)}, not {context.quoted(value.type)}"
    context.report(codes.TYPE_MISMATCH, value, message, *notes)
    return context.invalid(value, value)


def condition(context: Context, value: Expression, remedy: str = "'any' or 'all'") -> Expression:
    if isinstance(value.type, Vector | Matrix) and value.type.components > 1:
        message = f"a condition must be a scalar, not {context.quoted(value.type)}; use {remedy}"
        return context.reject(codes.TYPE_MISMATCH, value, message, value)
    return coerce(context, value, BOOL, "a condition")
