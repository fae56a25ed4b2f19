"""Automatic conversions. WGSL has them only from the abstract types of constants."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from shader_lsp.languages.wgsl.types.naga import WIDE_SCALARS
from shader_lsp.languages.wgsl.types.names import ResultStruct, result_struct
from shader_lsp.semantics.constants.arithmetic import Arithmetic, EvaluationError
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Phase
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import (
    ABSTRACT_FLOAT,
    ABSTRACT_INT,
    FLOAT,
    HALF,
    INT,
    UINT,
    Array,
    Numeric,
    Pointer,
    Scalar,
    Struct,
    Type,
    is_error,
)
from shader_lsp.semantics.model.values import Value, map_components, part_types, parts
from shader_lsp.source import codes

if TYPE_CHECKING:
    from shader_lsp.languages.wgsl.checking.context import Context

# In the order of the specification's conversion ranks.
_CONVERSIONS = (
    *((ABSTRACT_FLOAT, target) for target in (FLOAT, HALF)),
    *((ABSTRACT_INT, target) for target in (INT, UINT, ABSTRACT_FLOAT, FLOAT, HALF)),
    *((ABSTRACT_INT, target) for target in WIDE_SCALARS.values()),
    (ABSTRACT_FLOAT, WIDE_SCALARS["f64"]),
)
_RANKS = {pair: rank for rank, pair in enumerate(_CONVERSIONS, 1)}
_DEFAULTS = {ABSTRACT_INT: INT, ABSTRACT_FLOAT: FLOAT}


def scalar_of(type_: Type) -> Scalar | None:
    """The scalar type that a conversion would change."""
    while isinstance(type_, Array):
        type_ = type_.element
    if isinstance(type_, ResultStruct):
        type_ = type_.members[0].type
    return type_.scalar if isinstance(type_, Numeric) else None


def _with_scalar(type_: Type, scalar: Scalar) -> Type:
    if isinstance(type_, Array):
        return Array(_with_scalar(type_.element, scalar), type_.length)
    if isinstance(type_, ResultStruct) and isinstance(first := type_.members[0].type, Numeric):
        return result_struct(type_.function, first.with_scalar(scalar))
    return type_.with_scalar(scalar) if isinstance(type_, Numeric) else type_


def is_abstract(type_: Type) -> bool:
    return scalar_of(type_) in _DEFAULTS


def conversion_rank(source: Type, target: Type) -> int | None:
    if source == target or is_erroneous(source) or is_erroneous(target):
        return 0
    old, new = scalar_of(source), scalar_of(target)
    if old is None or new is None or (old, new) not in _RANKS or _with_scalar(source, new) != target:
        return None
    return _RANKS[old, new]


def is_erroneous(type_: Type) -> bool:
    return is_error(type_.pointee if isinstance(type_, Pointer) else type_)


def common_type(types: Iterable[Type]) -> Type | None:
    """The one among the types that all convert to."""
    result = None
    for type_ in types:
        if result is None or conversion_rank(result, type_) is not None:
            result = type_
        elif conversion_rank(type_, result) is None:
            return None
    return result


def concrete_type(type_: Type) -> Type:
    scalar = scalar_of(type_)
    return _with_scalar(type_, _DEFAULTS[scalar]) if scalar in _DEFAULTS else type_


def concrete(context: Context, expression: Expression) -> Expression:
    return converted(context, expression, concrete_type(expression.type))


def converted(context: Context, expression: Expression, target: Type) -> Expression:
    """The conversion must be possible. What it still reports is a value that does not fit."""
    source = expression.type
    if source is target or source == target or is_erroneous(source) or is_erroneous(target):
        return expression
    result = tree.Convert(expression.start, expression.end, target, expression, phase=expression.phase)
    if expression.value is not None:
        try:
            result.value = _converted_value(context.arithmetic, source, target, expression.value)
        except EvaluationError as error:
            context.report_value(expression, str(error))
    return result


def _converted_value(arithmetic: Arithmetic, source: Type, target: Type, value: Value) -> Value:
    if isinstance(source, Numeric) and isinstance(target, Numeric):
        old, new = source.scalar, target.scalar
        if isinstance(value, tuple):
            return map_components(lambda each: arithmetic.convert(old, new, each), value)
        return arithmetic.convert(old, new, value)
    return tuple(map(partial(_converted_value, arithmetic), part_types(source), part_types(target), parts(value)))


def coerced(context: Context, expression: Expression, target: Type, receiver: str) -> Expression:
    """Converts the expression, or reports that the receiver ("the condition") cannot take it."""
    if expression.type is target:
        return expression
    if conversion_rank(expression.type, target) is not None:
        return converted(context, expression, target)
    message = f"{receiver} needs {context.quoted(target)}, not {context.quoted(expression.type)}"
    if isinstance(target, Struct) and context.quoted(target) == context.quoted(expression.type):
        message += ": these are two structs of one name, from different modules"
    if isinstance(target, Pointer) and target.pointee == expression.type:
        message += "; take the address with '&'"
    return context.reject(codes.TYPE_MISMATCH, expression, message, expression)


def settled(context: Context, expression: Expression, latest: Phase, what: str) -> bool:
    """Whether the value is known by the given phase. Reports it if not."""
    if expression.phase <= latest or is_erroneous(expression.type):
        return True
    wanted = "a constant expression" if latest is Phase.CONSTANT else "a constant or override expression"
    reason = "depends on an override" if expression.phase is Phase.SPECIALIZED else "is known only at run time"
    context.report(codes.NOT_CONSTANT, expression, f"{what} must be {wanted}, but this {reason}")
    return False
