"""Gives an expression its phase and value, from those of its operands."""

from collections.abc import Iterator
from functools import partial
from itertools import cycle

from shader_lsp.semantics.constants.arithmetic import Arithmetic, transposed
from shader_lsp.semantics.constants.builtin_values import can_evaluate, evaluate_builtin
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Phase
from shader_lsp.semantics.model.tree import Expression, Op
from shader_lsp.semantics.model.types import Array, Matrix, Numeric, Scalar, Struct, Type, Vector, is_error
from shader_lsp.semantics.model.values import (
    Number,
    Value,
    components,
    map_components,
    number,
    part_types,
    parts,
    shaped,
)
from shader_lsp.source import limits

_CONSTANT, _RUNTIME = Phase.CONSTANT, Phase.RUNTIME  # looking a member up in its enum is slow


def fold(node: Expression, arithmetic: Arithmetic) -> None:
    """Raises `EvaluationError` with the phase set and the value left unknown."""
    operands, phase, values = node.children(), _CONSTANT, []
    for operand in operands:
        if operand.phase is not _CONSTANT and (phase := operand.phase) is _RUNTIME:
            return
        if operand.value is not None:
            values.append(operand.value)
    if isinstance(node, tree.Call) and not can_evaluate(node.function.operation):
        return
    node.phase = phase
    if len(values) == len(operands):
        node.value = _evaluate(node, values, arithmetic)


def _evaluate(node: Expression, values: list[Value], arithmetic: Arithmetic) -> Value | None:
    # The commonest two come first, as patterns with attributes are slow.
    if type(node) is tree.Construct:
        return _construct(node, values)
    if type(node) is tree.Convert and isinstance(node.type, Numeric) and isinstance(node.operand.type, Numeric):
        return map_components(partial(arithmetic.convert, node.operand.type.scalar, node.type.scalar), values[0])
    match node:
        case tree.Flatten() if component_count(node.type) <= limits.CONSTANT_COMPONENTS:
            return flattened(node.type, [operand.type for operand in node.operands], values, arithmetic)
        case tree.Binary(type=Numeric(scalar=scalar)):
            return _binary(node, scalar, values[0], values[1], arithmetic)
        case tree.Unary(type=Numeric(scalar=scalar)):
            return arithmetic.unary(node.op, scalar, values[0])
        case tree.Swizzle(type=Numeric() as result):
            available = components(values[0])
            return shaped(result, [available[index] for index in node.indices])
        case tree.Field():
            return parts(values[0])[node.index]
        case tree.Index():
            choices, index = transposed(values[0]) if node.selects_row else parts(values[0]), int(number(values[1]))
            return choices[index] if 0 <= index < len(choices) else None
        case tree.Conditional():
            return values[1] if values[0] else values[2]
        case tree.Comma():
            return values[-1]
        case tree.Call(type=result):
            types = [operand.type for operand in node.operands]
            return evaluate_builtin(node.function.operation, result, types, values, arithmetic)
    return None


def _binary(node: tree.Binary, scalar: Scalar, left: Value, right: Value, arithmetic: Arithmetic) -> Value:
    if node.op is Op.MATRIX_MULTIPLY:
        return arithmetic.matrix_product(scalar, node.left.type, left, node.right.type, right)
    if node.op in (Op.EQUAL, Op.NOT_EQUAL) and node.type is scalar:
        # Not `left == right`: Python takes a NaN inside a tuple to equal itself.
        is_equal = all(a == b for a, b in zip(components(left), components(right), strict=False))
        return is_equal == (node.op is Op.EQUAL)
    return arithmetic.binary(node.op, scalar, left, right)


def _construct(node: tree.Construct, values: list[Value]) -> Value | None:
    result = node.type
    if type(result) is Vector and len(values) == 1 and type(node.operands[0].type) is Scalar:
        return (values[0],) * result.components
    if component_count(result) > limits.CONSTANT_COMPONENTS:
        return None
    if not values:
        return zero_value(result)
    if not isinstance(result, Numeric):
        parts_given = [result.element] if isinstance(result, Array) else part_types(result)
        return tuple(values) if isinstance(result, Array | Struct) and not any(map(is_error, parts_given)) else None
    only = node.operands[0].type if len(values) == 1 else None
    if isinstance(result, Matrix) and isinstance(only, Scalar | Matrix):
        return _matrix_from_one(result, values[0])
    numbers = components(tuple(values))
    return shaped(result, numbers * result.components if isinstance(only, Scalar) else numbers[: result.components])


def _matrix_from_one(result: Matrix, source: Value) -> Value:
    def entry(column: int, row: int) -> Value:
        if not isinstance(source, tuple):
            return source if column == row else _scalar_value(result.scalar, 0)
        if column < len(source) and row < len(parts(source[column])):
            return parts(source[column])[row]
        return _scalar_value(result.scalar, column == row)

    return tuple(tuple(entry(column, row) for row in range(result.rows)) for column in range(result.columns))


def _scalar_value(scalar: Scalar, value: int) -> Value:
    return float(value) if scalar.is_float else int(value) if scalar.is_integer else bool(value)


def component_count(type_: Type, budget: int = limits.CONSTANT_COMPONENTS) -> int:
    """How many scalars the type holds. Counting stops once it is past the budget."""
    if isinstance(type_, Array):
        return (type_.length or 0) * component_count(type_.element, budget)
    if not isinstance(type_, Struct):
        return type_.components if isinstance(type_, Numeric) else 1
    total = 0
    for member in type_.members:
        total += max(component_count(member.type, budget - total), 1)
        if total > budget:
            break
    return total


def zero_value(type_: Type) -> Value | None:
    if isinstance(type_, Scalar):
        return _scalar_value(type_, 0)
    if isinstance(type_, Array):
        element = zero_value(type_.element)
        return None if element is None or type_.length is None else (element,) * type_.length
    zeros = [zero_value(part) for part in part_types(type_)]
    return tuple(zero for zero in zeros if zero is not None) if zeros and None not in zeros else None


_Leaves = Iterator[tuple[Scalar, Number]]


def flattened(result: Type, types: list[Type], values: list[Value], arithmetic: Arithmetic) -> Value | None:
    leaves = [leaf for type_, value in zip(types, values, strict=True) for leaf in _leaves(type_, value)]
    return _filled(result, cycle(leaves), arithmetic) if leaves else None


def _leaves(type_: Type, value: Value) -> _Leaves:
    if isinstance(type_, Scalar):
        yield type_, number(value)
    elif isinstance(type_, Matrix):
        yield from ((type_.scalar, number(each)) for row in transposed(value) for each in parts(row))
    else:
        for part_type, part in zip(part_types(type_), parts(value), strict=True):
            yield from _leaves(part_type, part)


def _filled(type_: Type, leaves: _Leaves, arithmetic: Arithmetic) -> Value | None:
    if isinstance(type_, Scalar):
        source, value = next(leaves)
        return arithmetic.convert(source, type_, value)
    types = [type_.row] * type_.rows if isinstance(type_, Matrix) else part_types(type_)
    filled = tuple(part for each in types if (part := _filled(each, leaves, arithmetic)) is not None)
    if not filled or len(filled) < len(types):
        return None
    return transposed(filled) if isinstance(type_, Matrix) else filled
