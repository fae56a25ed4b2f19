"""The built-in scalar, vector and matrix types, by name."""

from functools import cache

from shader_lsp.semantics.model import types
from shader_lsp.semantics.model.types import Kind, Scalar, Type, matrix, scalar, vector

# Without 16-bit types these take 32 bits, yet differ from `float` and `int` when overloads are chosen.
_NARROW = {
    "half": (scalar(Kind.FLOAT, 32, "half"), types.HALF),
    "min16float": (scalar(Kind.FLOAT, 32, "min16"), types.HALF),
    "min10float": (scalar(Kind.FLOAT, 32, "min10"), types.HALF),
    "min16int": (scalar(Kind.INT, 32, "min16"), types.INT16),
    "min12int": (scalar(Kind.INT, 32, "min12"), types.INT16),
    "min16uint": (scalar(Kind.UINT, 32, "min16"), types.UINT16),
}
_SIXTEEN_BIT = {"float16_t": types.HALF, "int16_t": types.INT16, "uint16_t": types.UINT16}
# Where several names mean one type, the first is the one that we write.
_ALWAYS = {
    "bool": types.BOOL,
    "int": types.INT,
    "uint": types.UINT,
    "float": types.FLOAT,
    "double": types.DOUBLE,
    "int64_t": types.INT64,
    "uint64_t": types.UINT64,
    "dword": types.UINT,
    "int32_t": types.INT,
    "uint32_t": types.UINT,
    "float32_t": types.FLOAT,
    "float64_t": types.DOUBLE,
}
_UNSHAPED: dict[str, Type] = {
    "void": types.VOID,
    "string": types.STRING,
    "uint8_t4_packed": scalar(Kind.UINT, 32, "uint8_t4_packed"),
    "int8_t4_packed": scalar(Kind.UINT, 32, "int8_t4_packed"),
}
SCALAR_NAMES: dict[Scalar, str] = {
    **{each: name for name, each in reversed({**_ALWAYS, **_SIXTEEN_BIT}.items())},
    **{wide: name for name, (wide, _) in _NARROW.items()},
    types.HALF: "half",
    types.ABSTRACT_INT: "int",
    types.ABSTRACT_FLOAT: "float",
}
_PRECISIONS = {"min10": 10, "min12": 12, "min16": 16, "half": 17}
_SIZES = range(1, 5)


@cache
def basic_types(has_16_bit_types: bool) -> dict[str, Type]:
    scalars = {**_ALWAYS, **{name: pair[has_16_bit_types] for name, pair in _NARROW.items()}}
    if has_16_bit_types:
        scalars |= _SIXTEEN_BIT
    result = {**_UNSHAPED, **scalars}
    for name, each in scalars.items():
        result |= {f"{name}{count}": vector(each, count) for count in _SIZES}
        result |= {f"{name}{rows}x{columns}": matrix(each, columns, rows) for rows in _SIZES for columns in _SIZES}
    return result


def as_unsigned(each: Scalar) -> Scalar:
    return scalar(Kind.UINT, each.bits, each.flavor.replace("min12", "min16"))


def precision(each: Scalar) -> int:
    """Orders the scalars of one kind; the more precise wins when two meet."""
    return _PRECISIONS.get(each.flavor, each.bits)
