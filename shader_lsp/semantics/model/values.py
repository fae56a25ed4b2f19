"""Constant values, and the rounding and wrapping of each scalar type.

A scalar is a Python bool, int or float. A vector is a tuple of scalars, a matrix a tuple of columns, and an array or
struct a tuple of its parts.
"""

from __future__ import annotations

import math
import struct
from collections.abc import Callable, Iterator
from typing import TypeAlias, cast

from shader_lsp.semantics.model.types import Array, Kind, Matrix, Numeric, Scalar, Struct, Type, Vector

Number: TypeAlias = bool | int | float
Value: TypeAlias = Number | tuple["Value", ...]

_FLOAT_FORMATS = {16: struct.Struct("<e"), 32: struct.Struct("<f"), 64: struct.Struct("<d")}


def parts(value: Value) -> tuple[Value, ...]:
    assert isinstance(value, tuple)
    return value


def number(value: Value) -> Number:
    assert not isinstance(value, tuple)
    return value


def components(value: Value) -> list[Number]:
    """All scalars in order; a matrix goes column by column."""
    if not isinstance(value, tuple):
        return [value]
    return [each for part in value for each in components(part)]


def shaped(type_: Numeric, numbers: list[Number]) -> Value:
    if isinstance(type_, Matrix):
        return tuple(tuple(numbers[at : at + type_.rows]) for at in range(0, type_.components, type_.rows))
    return tuple(numbers) if isinstance(type_, Vector) else numbers[0]


def map_components(function: Callable[..., Number], *values: Value) -> Value:
    """Applies the function component by component; a scalar pairs with every component of the others."""
    size = next((len(value) for value in values if isinstance(value, tuple)), None)
    if size is None:
        return function(*values)
    rows = zip(*(value if isinstance(value, tuple) else (value,) * size for value in values), strict=True)
    return tuple([map_components(function, *row) for row in rows])


def typed_components(type_: Type, value: Value) -> Iterator[tuple[Scalar, Number]]:
    if isinstance(type_, Numeric):
        yield from ((type_.scalar, each) for each in components(value))
    else:
        for part_type, part in zip(part_types(type_), parts(value), strict=False):
            yield from typed_components(part_type, part)


def part_types(type_: Type) -> list[Type]:
    """The types of the parts of a composite value."""
    if isinstance(type_, Struct):
        return [member.type for member in type_.members]
    if isinstance(type_, Array):
        return [type_.element] * (type_.length or 0)
    if isinstance(type_, Matrix):
        return [type_.column] * type_.columns
    return [type_.scalar] * type_.components if isinstance(type_, Vector) else []


def integer_range(scalar: Scalar) -> range:
    low = -(1 << (scalar.bits - 1)) if scalar.kind is Kind.INT else 0
    return range(low, low + (1 << scalar.bits))


def wrap(scalar: Scalar, exact: int) -> int:
    low = integer_range(scalar).start
    return (exact - low) % (1 << scalar.bits) + low


def round_float(scalar: Scalar, exact: float) -> float:
    """To the nearest value of the type, or infinity. Types that Python cannot pack round as `float` does."""
    packer = _FLOAT_FORMATS.get(32 if scalar.flavor and scalar.bits < 32 else scalar.bits, _FLOAT_FORMATS[32])
    try:
        return cast(float, packer.unpack(packer.pack(float(exact)))[0])
    except OverflowError:
        return math.copysign(math.inf, exact)


def to_bits(scalar: Scalar, value: Number) -> int:
    if scalar.is_float:
        return int.from_bytes(_FLOAT_FORMATS[scalar.bits].pack(round_float(scalar, value)), "little")
    return int(value) % (1 << scalar.bits)


def from_bits(scalar: Scalar, bits: int) -> Number:
    if scalar.is_float:
        data = (bits % (1 << scalar.bits)).to_bytes(scalar.bits // 8, "little")
        return cast(float, _FLOAT_FORMATS[scalar.bits].unpack(data)[0])
    return wrap(scalar, bits)


def format_float(scalar: Scalar, value: float) -> str:
    """The shortest decimal that reads back as the same value of the type."""
    if not math.isfinite(value):
        return str(value)
    shortest = next(
        (text for digits in range(17) if round_float(scalar, float(text := f"{value:.{digits}e}")) == value), value
    )
    return repr(float(shortest))
