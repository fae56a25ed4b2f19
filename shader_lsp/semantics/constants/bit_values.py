"""Built-in functions that depend on how numbers are stored, on constants: bit fields, casts and packing."""

from collections.abc import Callable
from functools import partial

from shader_lsp.semantics.model.types import HALF, INT8, INT16, UINT8, UINT16, Kind, Numeric, Scalar
from shader_lsp.semantics.model.values import (
    Number,
    Value,
    components,
    from_bits,
    integer_range,
    map_components,
    shaped,
    to_bits,
    wrap,
)

# (result type, first argument's type, arguments...) -> value
_Operation = Callable[..., Value]


def _joined(scalar: Scalar, numbers: list[Number]) -> int:
    """The first component takes the lowest bits."""
    return sum(to_bits(scalar, each) << (index * scalar.bits) for index, each in enumerate(numbers))


def _split(scalar: Scalar, count: int, bits: int) -> list[Number]:
    return [from_bits(scalar, bits >> (index * scalar.bits)) for index in range(count)]


def _bitcast(result: Numeric, source: Numeric, value: Value) -> Value:
    return shaped(result, _split(result.scalar, result.components, _joined(source.scalar, components(value))))


def _pack_normalized(field: Scalar, result: Numeric, source: Numeric, value: Value) -> Value:
    top, lowest = integer_range(field).stop - 1, -1.0 if field.kind is Kind.INT else 0.0
    return _joined(field, [int((min(1.0, max(lowest, each)) * top + 0.5) // 1) for each in components(value)])


def _unpack_normalized(field: Scalar, result: Numeric, source: Numeric, value: int) -> Value:
    top = integer_range(field).stop - 1
    return tuple(max(each / top, -1.0) for each in _split(field, result.components, value))


def _each(function: Callable[..., int]) -> _Operation:
    """`function` takes the argument's scalar type, then one component of each argument."""
    return lambda result, source, *values: map_components(partial(function, source.scalar), *values)


def _field(scalar: Scalar, offset: int, count: int) -> tuple[int, int]:
    offset = min(max(offset, 0), scalar.bits)
    return offset, min(max(count, 0), scalar.bits - offset)


def _extract(scalar: Scalar, value: int, offset: int, count: int) -> int:
    offset, count = _field(scalar, offset, count)
    bits = (value >> offset) & ((1 << count) - 1)
    is_negative = scalar.kind is Kind.INT and count > 0 and bits >> (count - 1)
    return bits - (1 << count) if is_negative else bits


def _insert(scalar: Scalar, base: int, inserted: int, offset: int, count: int) -> int:
    offset, count = _field(scalar, offset, count)
    mask = ((1 << count) - 1) << offset
    return wrap(scalar, (base & ~mask) | ((inserted << offset) & mask))


def _index_or_none(function: Callable[[int], int]) -> _Operation:
    """`function` gives a bit's index plus one. "None" is all ones, in an unsigned result too."""
    return lambda result, source, value: map_components(lambda each: wrap(result.scalar, function(each) - 1), value)


_NORMALIZED = {"Unorm2x16": UINT16, "Snorm2x16": INT16, "Unorm4x8": UINT8, "Snorm4x8": INT8}

OPERATIONS: dict[str, _Operation] = {
    "bitcast": _bitcast,  # any reading of the same bits as another type: floatBitsToInt, packDouble2x32, unpack8
    "packHalf2x16": lambda result, source, value: _joined(HALF, components(value)),
    "unpackHalf2x16": lambda result, source, value: tuple(_split(HALF, 2, value)),
    **{f"pack{name}": partial(_pack_normalized, field) for name, field in _NORMALIZED.items()},
    **{f"unpack{name}": partial(_unpack_normalized, field) for name, field in _NORMALIZED.items()},
    "bitfieldExtract": _each(_extract),
    "bitfieldInsert": _each(_insert),
    "bitfieldReverse": _each(lambda scalar, x: wrap(scalar, int(f"{to_bits(scalar, x):0{scalar.bits}b}"[::-1], 2))),
    "bitCount": _each(lambda scalar, x: to_bits(scalar, x).bit_count()),
    "findLSB": _index_or_none(lambda x: (x & -x).bit_length()),
    "findMSB": _index_or_none(lambda x: (~x if x < 0 else x).bit_length()),
    "countLeadingZeros": _each(lambda scalar, x: scalar.bits - to_bits(scalar, x).bit_length()),
    "countTrailingZeros": _each(lambda scalar, x: (x & -x).bit_length() - 1 if x else scalar.bits),
}
