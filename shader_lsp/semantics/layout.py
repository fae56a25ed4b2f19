"""Where each member of a block lies. Every offset that the product shows or emits comes from `layout_of`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum
from functools import lru_cache
from typing import Literal

from shader_lsp.semantics.types import (
    FLOAT,
    Array,
    Atomic,
    BufferReference,
    Matrix,
    Member,
    Scalar,
    Struct,
    Type,
    Vector,
    scalar_or_vector,
)


@dataclass(frozen=True, slots=True)
class Rules:
    name: str
    # A vector of 2 aligns to twice its scalar, and one of 3 or 4 to four times; otherwise, to its scalar.
    aligns_vectors: bool = True
    # The least alignment of arrays, matrices and structs.
    aggregate_align: int = 1
    # Whether an array or struct takes up the padding after its last element or member.
    pads_tails: bool = True
    # A member that is a vector aligns only to its scalar, but moves on if it would cross a 16-byte boundary.
    packs_vectors: bool = False
    # Which matrices lie like vectors: those stored as "one line", or all "thin" ones, with one row or one column.
    vector_matrices: Literal["", "one line", "thin"] = ""
    # Whether a matrix of 16-bit numbers takes as much room as one of 32-bit numbers.
    widens_matrices: bool = False
    # The keys of a member's `layout` that can give its offset; the first that is present counts.
    offset_keys: tuple[str, ...] = ("offset",)
    # Whether members with no declared offset come after all that have one.
    places_declared_first: bool = False


STD140 = Rules("std140", aggregate_align=16)
STD430 = Rules("std430")
SCALAR = Rules("scalar", aligns_vectors=False, pads_tails=False)

REGISTER = 16  # bytes in one register of a constant buffer


class Cause(Enum):
    """What settled a member's offset. The values are what a hover says."""

    TYPE = "its type aligns to {align}"
    RAISED = "in {rule}, {kind} aligns to {align}"
    PACKED = "in {rule}, a vector aligns only to its scalar, {align}, as long as it crosses no 16-byte boundary"
    STRADDLE = "in {rule}, it moves on so as not to cross a 16-byte boundary"
    IN_TAIL = "in {rule}, it fits in the last 16 bytes of the member before it"
    AFTER_BASE = "it follows the base struct, which is padded to a multiple of its alignment"
    SHARED_WORD = "it is a bit-field that shares its word with the one before"
    EXPLICIT_ALIGN = "it is declared to align to {align}"
    EXPLICIT_OFFSET = "its offset is declared"


@dataclass(frozen=True, slots=True)
class Layout:
    """For an array, `matrix_stride` and `members` are those of its element. A runtime array's size is 0."""

    size: int
    align: int
    array_stride: int | None = None
    matrix_stride: int | None = None
    members: tuple[Placed, ...] = ()
    is_row_major: bool = False
    is_raised: bool = False
    element: Layout | None = None  # of an array

    @property
    def innermost(self) -> Layout:
        return self.element.innermost if self.element else self


@dataclass(frozen=True, slots=True)
class Placed:
    """A member at its offset from the start of its struct. `padding` lies before it, and is negative for an overlap."""

    member: Member
    layout: Layout
    offset: int
    size: int
    align: int
    padding: int
    cause: Cause


def round_up(offset: int, align: int) -> int:
    return -(-offset // align) * align


@lru_cache(maxsize=4096)
def layout_of(type_: Type, rules: Rules, is_row_major: bool = False) -> Layout:
    """The rule numbers are those of the OpenGL specification, section 7.6.2.2."""
    match type_:
        case Scalar(bits=bits) | Atomic(scalar=Scalar(bits=bits)):  # rule 1
            return Layout(bits // 8, bits // 8)
        case BufferReference():
            return Layout(8, 8)
        case Vector(scalar=scalar, components=count):  # rules 2 and 3
            each = scalar.bits // 8
            return Layout(each * count, each * min(4 if count == 3 else count, 4) if rules.aligns_vectors else each)
        case Matrix(scalar=Scalar(bits=16)) if rules.widens_matrices:
            narrow = layout_of(type_, replace(rules, widens_matrices=False), is_row_major)
            return replace(narrow, size=layout_of(type_.with_scalar(FLOAT), rules, is_row_major).size)
        case Matrix() if _lies_like_vector(type_, rules, is_row_major):
            return layout_of(scalar_or_vector(type_.scalar, type_.components), rules)
        case Matrix():  # rules 5 and 7: an array of its columns, or of its rows
            line, count = (type_.row, type_.rows) if is_row_major else (type_.column, type_.columns)
            lines = _repeated(layout_of(line, rules), count, rules)
            stride = lines.array_stride
            return replace(lines, array_stride=None, element=None, matrix_stride=stride, is_row_major=is_row_major)
        case Array(element=element, length=length):  # rules 4, 6, 8 and 10
            return _repeated(layout_of(element, rules, is_row_major), length or 0, rules)
        case Struct():  # rule 9
            return _struct(type_, rules, is_row_major)
    return Layout(0, 1)  # an error, or a type that no buffer can hold


def _lies_like_vector(type_: Matrix, rules: Rules, is_row_major: bool) -> bool:
    if rules.vector_matrices == "one line":
        return (type_.rows if is_row_major else type_.columns) == 1
    return rules.vector_matrices == "thin" and 1 in (type_.rows, type_.columns)


def _repeated(element: Layout, count: int, rules: Rules) -> Layout:
    align = max(element.align, rules.aggregate_align)
    stride = round_up(element.size, align)
    size = stride * count if rules.pads_tails or not count else stride * (count - 1) + element.size
    is_raised = element.is_raised or align > element.align
    return replace(element, size=size, align=align, array_stride=stride, is_raised=is_raised, element=element)


def _struct(struct: Struct, rules: Rules, is_row_major: bool) -> Layout:
    """A member's `layout` may also hold "bit_offset", for a bit-field, and "after_base", for the first own member."""
    members: list[Placed] = []
    end = extent = 0
    natural = 1
    declared_end = _declared_end(struct, rules, is_row_major) if rules.places_declared_first else 0
    for member in struct.members:
        given = member.qualifiers.layout
        if given.get("bit_offset") and members:
            members.append(replace(members[-1], member=member, padding=0, cause=Cause.SHARED_WORD))
            continue
        start = max(end, declared_end)
        if "after_base" in given and rules.pads_tails:
            start = round_up(start, max(natural, rules.aggregate_align))
        placed = _place(member, start, rules, is_row_major)
        if placed.offset == start > end and "after_base" in given:
            placed = replace(placed, cause=Cause.AFTER_BASE)
        elif members and _is_in_tail(placed, members[-1], rules):
            placed = replace(placed, cause=Cause.IN_TAIL)
        members.append(placed if start == end else replace(placed, padding=placed.offset - end))
        end = placed.offset + placed.size
        extent, natural = max(extent, end), max(natural, placed.align, placed.layout.align)
    align = max(natural, rules.aggregate_align)
    size = round_up(extent, align) if rules.pads_tails and not is_runtime_sized(struct) else extent
    return Layout(size, align, members=tuple(members), is_raised=align > natural)


def _declared_offset(member: Member, rules: Rules) -> int | None:
    given = member.qualifiers.layout
    return next((given[key] for key in rules.offset_keys if key in given), None)


def _declared_end(struct: Struct, rules: Rules, is_row_major: bool) -> int:
    declared = (member for member in struct.members if _declared_offset(member, rules) is not None)
    return max((each.offset + each.size for each in (_place(m, 0, rules, is_row_major) for m in declared)), default=0)


def _is_in_tail(placed: Placed, previous: Placed, rules: Rules) -> bool:
    follows_aggregate = previous.layout.is_raised and rules.aggregate_align == REGISTER
    return follows_aggregate and placed.offset % REGISTER > 0 and placed.cause in (Cause.TYPE, Cause.PACKED)


def _place(member: Member, end: int, rules: Rules, is_row_major: bool) -> Placed:
    given, type_ = member.qualifiers.layout, member.type
    layout = layout_of(type_, rules, "row_major" in given or (is_row_major and "column_major" not in given))
    align, cause = layout.align, Cause.RAISED if layout.is_raised else Cause.TYPE
    start = end
    if rules.packs_vectors and isinstance(type_, Vector | Matrix) and layout.matrix_stride is None:
        if type_.scalar.bits <= 32 or not rules.aligns_vectors:
            align, cause = type_.scalar.bits // 8, Cause.PACKED
        if (into := round_up(end, align) % REGISTER) and into + layout.size > REGISTER:
            start, cause = round_up(end, REGISTER), Cause.STRADDLE
    if (explicit_align := given.get("align") or 0) > align:
        align, cause = explicit_align, Cause.EXPLICIT_ALIGN
    offset = round_up(start, align)
    if (explicit_offset := _declared_offset(member, rules)) is not None:
        offset = round_up(explicit_offset, explicit_align or 1)
        cause = Cause.EXPLICIT_OFFSET if offset == explicit_offset else Cause.EXPLICIT_ALIGN
    return Placed(member, layout, offset, max(layout.size, given.get("size") or 0), align, offset - end, cause)


def is_runtime_sized(type_: Type) -> bool:
    if isinstance(type_, Struct):
        return bool(type_.members) and is_runtime_sized(type_.members[-1].type)
    return isinstance(type_, Array) and type_.length is None


def descend(
    layout: Layout, base: int = 0, path: tuple[Member, ...] = ()
) -> Iterator[tuple[tuple[Member, ...], Placed]]:
    """Every member at any depth, with the members that lead to it and its offset counted from the outermost start."""
    for placed in layout.members:
        yield path, replace(placed, offset=base + placed.offset)
        yield from descend(placed.layout, base + placed.offset, (*path, placed.member))
