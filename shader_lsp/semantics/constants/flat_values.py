"""The value of a `Flatten`."""

from collections.abc import Iterator
from itertools import cycle

from shader_lsp.semantics.constants.arithmetic import Arithmetic, transposed
from shader_lsp.semantics.model.types import Matrix, Scalar, Type
from shader_lsp.semantics.model.values import Number, Value, number, part_types, parts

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
