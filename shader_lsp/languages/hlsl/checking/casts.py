"""Casts, constructors and initializer lists. All three may take values apart and fill a type with the pieces."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.checking.conversions import coerce, concrete, contents, converted, to_numeric, to_scalar
from shader_lsp.languages.hlsl.types.entities import Enumeration
from shader_lsp.languages.hlsl.types.promotion import conversion_cost, reshapes
from shader_lsp.languages.hlsl.types.traits import holds_numbers, is_unknown
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Phase
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import (
    ERROR,
    STRING,
    VOID,
    Array,
    Matrix,
    Numeric,
    Scalar,
    Struct,
    Type,
    Vector,
    contains,
    innermost,
    is_opaque,
)
from shader_lsp.semantics.model.values import part_types
from shader_lsp.source import codes
from shader_lsp.source.phrases import counted
from shader_lsp.source.problems import Code
from shader_lsp.source.spans import Extent
from shader_lsp.syntax.nodes import Node


class _List(NamedTuple):
    start: int
    end: int
    entries: list[Expression | _List]


@lru_cache(maxsize=1024)
def _leaf_count(type_: Type) -> int:
    """How many scalars and handles it holds."""
    if isinstance(type_, Array):
        return (type_.length or 0) * _leaf_count(type_.element)
    if isinstance(type_, Struct):
        return sum(_leaf_count(member.type) for member in type_.members)
    return type_.components if isinstance(type_, Numeric) else int(type_ is not VOID)


def _is_handle(type_: Type) -> bool:
    return is_opaque(type_) or type_ is STRING


def cast(context: Context, where: Extent, target: Type, value: Expression) -> Expression:
    source = value.type
    if target is VOID:
        return tree.Comma(where.start, where.end, VOID, [concrete(context, value)])
    if source == target:
        return value
    result = _cast(context, target, value)
    if result is None:
        if is_unknown(source) or is_unknown(target):
            return context.invalid(where, value)
        message = f"cannot cast {context.quoted(source)} to {context.quoted(target)}"
        return context.reject(hlsl_codes.INVALID_CAST, where, message, value)
    if result is not value:
        result.start, result.end = where.start, where.end
    return result


def _cast(context: Context, target: Type, value: Expression) -> Expression | None:
    source = value.type
    if isinstance(source, Numeric) and isinstance(target, Numeric):
        if isinstance(source, Vector) and isinstance(target, Vector) and source.scalar is target.scalar:
            kept = tuple(range(target.components))
            if 1 < len(kept) < source.components:  # as a swizzle, it can be assigned to
                return context.folded(tree.Swizzle(value.start, value.end, target, value, kept))
        return to_numeric(context, value, target, implicit=False) if reshapes(source, target) else None
    if conversion_cost(source, target) is not None:
        return converted(context, value, target)
    value = concrete(context, contents(value))
    source = value.type
    if _is_handle(source) or _is_handle(target) or source is VOID or is_unknown(source) or is_unknown(target):
        return None
    if isinstance(target, Array) and target.length is None:
        return None
    if isinstance(source, Numeric) and contains(target, is_opaque):
        return None
    if isinstance(source, Numeric) and source.components == 1:
        if value.constant == 0:
            return context.folded(tree.Construct(value.start, value.end, target, []))
    elif _leaf_count(source) < _leaf_count(target):
        return None
    return context.folded(tree.Flatten(value.start, value.end, target, [value]))


def construct(context: Context, where: Extent, target: Type, arguments: list[Expression]) -> Expression:
    if target is ERROR or any(is_unknown(argument.type) for argument in arguments):
        return tree.Invalid(where.start, where.end, target, arguments, phase=Phase.CONSTANT)
    if isinstance(target, Numeric) and not isinstance(target, Enumeration):
        return _filled(context, where, target, arguments, codes.INVALID_CONSTRUCTOR)
    only = arguments[0] if len(arguments) == 1 else None
    if only and (isinstance(target, Enumeration) or conversion_cost(only.type, target) is not None):
        return cast(context, where, target, only)
    message = f"{context.quoted(target)} has no constructor; use an initializer list or a cast"
    return context.reject(codes.INVALID_CONSTRUCTOR, where, message, *arguments)


def initializer(context: Context, node: Node, target: Type, name: str) -> Expression:
    """If the target is an array with no size, the result has the size that the list gives it."""
    if node.kind != "initializer_list":
        return coerce(context, context.expression(node), target, f"'{name}'")
    entries = _checked_list(context, node)
    values = list(_flat(entries))
    if is_unknown(target) or any(is_unknown(value.type) for value in values):
        return context.invalid(node, *values)
    if isinstance(target, Array) and target.length is None:
        each = max(_leaf_count(target.element), 1)
        target = Array(target.element, -(-sum(_leaf_count(value.type) for value in values) // each))
    return _from_list(context, entries, target)


def _checked_list(context: Context, node: Node) -> _List:
    entries = [
        _checked_list(context, each) if each.kind == node.kind else context.expression(each) for each in node.children
    ]
    return _List(node.start, node.end, entries)


def _flat(entry: Expression | _List) -> Iterator[Expression]:
    if isinstance(entry, _List):
        for each in entry.entries:
            yield from _flat(each)
    else:
        yield entry


def _from_list(context: Context, entry: Expression | _List, target: Type) -> Expression:
    """Braces mean nothing in HLSL. Where they do follow the type's structure, the tree follows it too."""
    if isinstance(entry, _List) and isinstance(target, Array | Struct):
        length = target.length if isinstance(target, Array) else len(target.members)
        pairs = list(zip(entry.entries, part_types(target), strict=True)) if len(entry.entries) == length else []
        if pairs and all(sum(_leaf_count(v.type) for v in _flat(each)) == _leaf_count(part) for each, part in pairs):
            operands = [_from_list(context, each, part) for each, part in pairs]
            return context.folded(tree.Construct(entry.start, entry.end, target, operands))
    values = list(_flat(entry))
    if len(values) == 1 and _leaf_count(values[0].type) == _leaf_count(target):
        if _is_handle(target):
            return coerce(context, values[0], target, "this entry")
        if result := converted(context, values[0], target):
            return result
    return _filled(context, entry, target, values, codes.INVALID_INITIALIZER)


def _components_in(values: list[Expression]) -> int | None:
    """None unless all are scalars or vectors."""
    total = 0
    for value in values:
        if not isinstance(value.type, (Scalar, Vector)):
            return None
        total += value.type.components
    return total


def _filled(context: Context, where: Extent, target: Type, values: list[Expression], code: Code) -> Expression:
    if type(target) is Vector and _components_in(values) == target.components:  # the usual constructor
        values = [to_scalar(context, value, target.scalar) for value in values]
        return context.folded(tree.Construct(where.start, where.end, target, values))
    values = [contents(value) if not contains(target, is_opaque) else value for value in values]
    for value in values:
        fits = contains(target, _is_handle) if _is_handle(value.type) else value.type is not VOID
        if not fits or (holds_numbers(value.type) and not holds_numbers(target)):
            message = f"{context.quoted(value.type)} cannot be part of {context.quoted(target)}"
            return context.reject(code, value, message, *values)
    given, needed = sum(_leaf_count(value.type) for value in values), _leaf_count(target)
    if given != needed:
        message = f"{context.quoted(target)} needs {counted(needed, 'component')}, not {given}"
        totals = accumulate(_leaf_count(value.type) for value in values)
        surplus = next((value for value, total in zip(values, totals, strict=True) if total > needed), where)
        context.report(code, surplus, message)
        return tree.Invalid(where.start, where.end, target, values, phase=Phase.CONSTANT)
    element = innermost(target)
    if isinstance(element, Numeric):
        values = [to_scalar(context, value, element.scalar) for value in values]
    else:
        values = [concrete(context, value) for value in values]
    is_plain = not any(isinstance(each, Matrix | Array | Struct) for each in (target, *(v.type for v in values)))
    return context.folded(
        (tree.Construct if is_plain or not values else tree.Flatten)(where.start, where.end, target, values)
    )
