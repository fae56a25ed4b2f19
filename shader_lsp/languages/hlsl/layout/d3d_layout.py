"""How DXC packs a D3D constant buffer. It places the buffer's own members by other rules than those of a struct."""

from dataclasses import replace
from itertools import islice
from math import prod

from shader_lsp.languages.hlsl.layout.bit_fields import width_of
from shader_lsp.semantics.layout import (
    REGISTER,
    Cause,
    Layout,
    Placed,
    Rules,
    declared_offset,
    descend,
    layout_of,
    member_layout,
    place,
    round_up,
    struct_layout,
    usual_layout,
)
from shader_lsp.semantics.model.types import (
    BOOL,
    FLOAT,
    Array,
    Matrix,
    Member,
    Numeric,
    Struct,
    Type,
    contains,
    innermost,
)

MEMBERS_SEARCHED = 2000


def structured_departure(type_: Type, rules: Rules, is_row_major: bool) -> Layout | None:
    return struct_layout(type_, rules, is_row_major, _place) if isinstance(type_, Struct) else None


def cbuffer_departure(type_: Type, rules: Rules, is_row_major: bool, *, has_16_bit_types: bool) -> Layout | None:
    if isinstance(type_, Matrix):
        return _matrix(type_, rules, is_row_major)
    if isinstance(type_, Array):
        return _array(type_, rules, is_row_major)
    if not isinstance(type_, Struct):
        return None
    if not type_.is_block:
        return struct_layout(type_, rules, is_row_major, _place_in_struct)
    return struct_layout(type_, rules, is_row_major, _BufferPlacer(type_, rules, is_row_major, has_16_bit_types).place)


def _lines(matrix: Matrix, is_row_major: bool) -> int:
    return matrix.rows if is_row_major else matrix.columns


def _matrix(matrix: Matrix, rules: Rules, is_row_major: bool) -> Layout:
    """One of 16-bit numbers takes as much room as one of 32-bit numbers."""
    size = usual_layout(matrix.with_scalar(FLOAT) if matrix.scalar.bits == 16 else matrix, rules, is_row_major).size
    if _lines(matrix, is_row_major) == 1:
        return Layout(size, matrix.scalar.bits // 8)
    stride = 2 * REGISTER if matrix.scalar.bits == 64 else REGISTER  # as it is read, however short its lines are
    return replace(usual_layout(matrix, rules, is_row_major), size=size, matrix_stride=stride)


def _array(array: Array, rules: Rules, is_row_major: bool) -> Layout:
    """Matrices are read as if each line took one register, which is too little for those of 64-bit numbers."""
    layout, inner = usual_layout(array, rules, is_row_major), innermost(array)
    if not isinstance(inner, Matrix):
        return layout
    return replace(layout, array_stride=REGISTER * _lines(inner, is_row_major) * prod(_lengths(array.element)))


def _lengths(type_: Type) -> list[int]:
    return [type_.length or 0, *_lengths(type_.element)] if isinstance(type_, Array) else []


def misreading(struct: Struct, rules: Rules, is_row_major: bool) -> str:
    """The first matrix that DXC's code reads from bytes that DXC has not given it; empty if there is none."""
    if not contains(struct, lambda part: isinstance(part, Matrix) and (part.scalar.bits == 64 or _is_thin(part))):
        return ""
    for _, placed in islice(descend(layout_of(struct, rules, is_row_major)), MEMBERS_SEARCHED):
        type_, name, own = innermost(placed.member.type), placed.member.name, placed.layout.innermost
        if not isinstance(type_, Matrix):
            continue
        if into := placed.offset % REGISTER:
            return f"DXC places '{name}' at {placed.offset}, but its code reads it from {placed.offset - into}"
        lines = _lines(type_, own.is_row_major) if own.matrix_stride else 1
        extent = (lines - 1) * (own.matrix_stride or 0) + type_.components // lines * type_.scalar.bits // 8
        if extent > own.size:
            return f"DXC gives '{name}' {own.size} bytes, but its code reads {extent}"
        if prod(_lengths(placed.member.type)) > 1 and extent > lines * REGISTER:
            return f"DXC's code reads the elements of '{name}' so that they overlap"
    return ""


def _is_thin(matrix: Matrix) -> bool:
    return 1 in (matrix.rows, matrix.columns)


def _moved(placed: Placed, end: int, offset: int, cause: Cause) -> Placed:
    return replace(placed, offset=offset, padding=offset - end, cause=cause)


def _place(member: Member, end: int, rules: Rules, is_row_major: bool) -> Placed:
    if width_of(member) == 0:
        return Placed(member, Layout(0, 1), end, 0, 1, 0, Cause.EMPTY)
    return place(member, end, rules, is_row_major)


def _place_in_struct(member: Member, end: int, rules: Rules, is_row_major: bool) -> Placed:
    """Whether a matrix starts a register goes by the default order, whatever its own is, and by its unwidened size."""
    placed, type_ = _place(member, end, rules, is_row_major), member.type
    if not isinstance(type_, Matrix):
        return placed
    each = type_.scalar.bits // 8
    if _lines(type_, is_row_major) > 1:
        return replace(_moved(placed, end, round_up(end, REGISTER), Cause.RAISED), align=REGISTER)
    if end % REGISTER + type_.components * each > REGISTER:
        return _moved(placed, end, round_up(end, REGISTER), placed.cause if placed.layout.is_raised else Cause.STRADDLE)
    return replace(_moved(placed, end, round_up(end, each), Cause.PACKED), align=each)


class _BufferPlacer:
    """Members with no declared offset follow one another, after all that have one."""

    def __init__(self, buffer: Struct, rules: Rules, is_row_major: bool, has_16_bit_types: bool) -> None:
        self._has_16_bit_types = has_16_bit_types
        declared = ((each, declared_offset(each, rules)) for each in buffer.members)
        ends = (at + member_layout(each, rules, is_row_major).size for each, at in declared if at is not None)
        self._end = max(ends, default=0)
        self._is_minimum = False  # the precision of the register that is being filled

    def place(self, member: Member, previous_end: int, rules: Rules, is_row_major: bool) -> Placed:
        end, type_ = self._end, member.type
        placed = place(member, end, rules, is_row_major)
        if placed.cause is Cause.EXPLICIT_OFFSET:
            return replace(placed, padding=placed.offset - previous_end)
        if not placed.size:
            return replace(_moved(placed, previous_end, end, Cause.EMPTY), align=1)
        if isinstance(type_, Matrix) and placed.cause is Cause.PACKED:  # DXC forgets to align it
            fits = end % REGISTER + placed.size <= REGISTER
            placed = replace(placed, offset=end) if fits else placed
        if isinstance(type_, Struct):
            self._is_minimum = False
        elif isinstance(type_, Numeric):
            is_bool_matrix = isinstance(type_, Matrix) and type_.scalar is BOOL and not self._has_16_bit_types
            is_minimum = is_bool_matrix or type_.scalar.flavor.startswith("min")
            if is_minimum != self._is_minimum and placed.offset < round_up(end, REGISTER):
                placed = _moved(placed, end, round_up(end, REGISTER), Cause.PRECISION)
            self._is_minimum = is_minimum
        self._end = placed.offset + placed.size
        return replace(placed, padding=placed.offset - previous_end)
