"""The vector and matrix types of the hosts' own libraries, and where each of them fits."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from shader_lsp.ide.layout.host_code.records import Definition, Field, Record, RuntimeArray
from shader_lsp.semantics.model.types import DOUBLE, FLOAT, INT, INT16, INT64, UINT, UINT16, UINT64, Scalar

_WIDTHS = (2, 3, 4)
_GLAM_SIMD = {2: (4, 16), 3: (4, 4), 4: (16, 16)}  # the alignments of Vec2 and Mat2, and so on


class LibraryType(NamedTuple):
    name: str
    scalar: Scalar
    shape: tuple[int, ...]  # in memory, with no padding
    align: int  # the most that it has in a usual build of the library
    is_row_major: bool = False


def _glm() -> Iterator[LibraryType]:
    starts = {FLOAT: "", DOUBLE: "d", INT: "i", UINT: "u", INT16: "i16", UINT16: "u16", INT64: "i64", UINT64: "u64"}
    for scalar, start in starts.items():
        for count in _WIDTHS:
            yield LibraryType(f"glm::{start}vec{count}", scalar, (count,), scalar.bits // 8)
            for rows in _WIDTHS if scalar.is_float else ():
                size = count if rows == count else f"{count}x{rows}"
                yield LibraryType(f"glm::{start}mat{size}", scalar, (count, rows), scalar.bits // 8)


def _directxmath() -> Iterator[LibraryType]:
    for scalar, word in ((FLOAT, "FLOAT"), (INT, "INT"), (UINT, "UINT")):
        yield from (LibraryType(f"DirectX::XM{word}{count}", scalar, (count,), 4) for count in _WIDTHS)
    for lines, length in ((3, 3), (4, 3), (4, 4)):
        yield LibraryType(f"DirectX::XMFLOAT{lines}X{length}", FLOAT, (lines, length), 4, is_row_major=True)
    yield LibraryType("DirectX::XMFLOAT3X4", FLOAT, (3, 4), 4)  # the one that XMStoreFloat3x4 fills by columns


def _glam() -> Iterator[LibraryType]:
    """Not Vec3A and Mat3A: some builds leave their padding uninitialized, and it would be sent to the GPU."""
    for scalar, start in ((FLOAT, ""), (DOUBLE, "D"), (INT, "I"), (UINT, "U")):
        for count in _WIDTHS:
            vector_align, matrix_align = _GLAM_SIMD[count] if scalar is FLOAT else (scalar.bits // 8,) * 2
            yield LibraryType(f"glam::{start}Vec{count}", scalar, (count,), vector_align)
            if scalar.is_float:
                yield LibraryType(f"glam::{start}Mat{count}", scalar, (count, count), matrix_align)


def _unity() -> Iterator[LibraryType]:
    yield from (LibraryType(f"UnityEngine.Vector{count}", FLOAT, (count,), 4) for count in _WIDTHS)
    yield from (LibraryType(f"UnityEngine.Vector{count}Int", INT, (count,), 4) for count in (2, 3))
    yield LibraryType("UnityEngine.Matrix4x4", FLOAT, (4, 4), 4)


_TYPES: dict[str, Callable[[], Iterable[LibraryType]]] = {
    "glm": _glm,
    "directxmath": _directxmath,
    "glam": _glam,
    "bytemuck": tuple,
    "unity": _unity,
}


def with_library_types(definitions: list[Definition], libraries: Sequence[str]) -> list[Definition]:
    """A type raises the alignment of every record around it, so it must suit each place where those lie."""
    types = [each for library in libraries for each in _TYPES[library]()]
    room: dict[Record, int] = {}

    def fitted(field: Field, around: int) -> Field:
        align = _alignment(around, field.offset)
        if isinstance(field.element, Record):
            room[field.element] = min(align, room.get(field.element, align))
            return field
        return _with_best(field, [each for each in types if each.scalar is field.element and each.align <= align])

    result: list[Definition] = []
    for each in reversed(definitions):  # users first
        if isinstance(each, RuntimeArray):
            result.append(replace(each, element=fitted(each.element, each.element.size)))
        else:
            align = 1 if each.is_packed else _alignment(each.size, room.get(each, 0))
            result.append(replace(each, fields=tuple(fitted(field, align) for field in each.fields)))
    return result[::-1]


def _alignment(first: int, second: int) -> int:
    """The largest power of two that divides both."""
    return (first | second) & -(first | second)


def _with_best(field: Field, types: list[LibraryType]) -> Field:
    for rank in range(field.rank, 0, -1):
        if found := next((each for each in types if each.shape == field.shape[-rank:]), None):
            is_turned = rank == 2 and found.is_row_major != field.is_row_major
            remark = f"{field.remark}; store it transposed" if is_turned else field.remark
            return replace(field, library_type=(found.name, field.shape[:-rank]), remark=remark)
    return field
