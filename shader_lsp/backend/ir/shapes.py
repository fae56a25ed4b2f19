"""Queries on IR types. In the IR a vector has at least two components, so a matrix's column may be a scalar."""

from dataclasses import replace
from functools import lru_cache

from shader_lsp.backend.ir.model import Ptr
from shader_lsp.semantics.model.types import (
    Array,
    Matrix,
    Member,
    Numeric,
    Scalar,
    Struct,
    Type,
    Vector,
    scalar_or_vector,
)


def numeric(type_: Type) -> Numeric:
    assert isinstance(type_, Numeric), type_
    return type_


def scalar_of(type_: Type) -> Scalar:
    return numeric(type_).scalar


def width_of(type_: Type) -> int:
    return numeric(type_).components


def part_count(type_: Type) -> int:
    if isinstance(type_, Struct):
        return len(type_.members)
    if isinstance(type_, Array):
        return type_.length or 0
    if isinstance(type_, Matrix):
        return type_.columns
    return type_.components if isinstance(type_, Vector) else 0


def part_type(type_: Type, index: int = 0) -> Type:
    if isinstance(type_, Struct):
        return type_.members[index].type
    if isinstance(type_, Array):
        return type_.element
    if isinstance(type_, Matrix):
        return scalar_or_vector(type_.scalar, type_.rows)
    return scalar_of(type_)


def with_innermost(type_: Type, inner: Type) -> Type:
    return replace(type_, element=with_innermost(type_.element, inner)) if isinstance(type_, Array) else inner


def is_native(matrix: Matrix) -> bool:
    """Whether SPIR-V has such a matrix. Any other is an array of its columns."""
    return matrix.scalar.is_float and matrix.columns > 1 and matrix.rows > 1


def holds_rows(pointer: Ptr) -> bool:
    """Whether it points to a matrix that is stored as an array of rows, so that its parts are rows."""
    pointee = pointer.pointee
    return (
        isinstance(pointee, Matrix) and not is_native(pointee) and bool(pointer.layout and pointer.layout.is_row_major)
    )


def part_pointer(pointer: Ptr, index: int = 0) -> Ptr:
    pointee, layout = pointer.pointee, pointer.layout
    if isinstance(pointee, Struct):
        return Ptr(pointee.members[index].type, pointer.space, layout and layout.members[index].layout)
    if isinstance(pointee, Array):
        # An array of blocks has the layout of one block: its elements do not lie in one buffer.
        inner = layout if pointer.is_block else layout and layout.element
        return Ptr(pointee.element, pointer.space, inner, pointer.is_block)
    if isinstance(pointee, Matrix) and holds_rows(pointer):
        return replace(pointer, pointee=scalar_or_vector(pointee.scalar, pointee.columns))
    return replace(pointer, pointee=part_type(pointee))


@lru_cache(maxsize=256)
def pair(first: Type, second: Type) -> Struct:
    """The result of an operation that gives two values."""
    return Struct("pair", (Member("first", first, None), Member("second", second, None)), None)
