"""Where each member of a block lies. Every offset that the product shows or emits comes from `layout_of`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import lru_cache

from shader_lsp.semantics.model.types import (
    Array,
    Atomic,
    BufferReference,
    Matrix,
    Member,
    Scalar,
    Struct,
    Type,
    Vector,
)
from shader_lsp.source.immutable import immutable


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
    # The keys of a member's `layout` that can give its offset; the first that is present counts.
    offset_keys: tuple[str, ...] = ("offset",)
    # Given a member, its first bit and the next member: the bit where that one starts, if they share a word.
    packs_bits: Callable[[Member, int, Member], int | None] | None = field(default=None, repr=False)
    # Where a compiler goes its own way. It takes the arguments of `layout_of`, and gives None for the usual layout.
    departure: Callable[[Type, Rules, bool], Layout | None] | None = field(default=None, repr=False)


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
    PRECISION = "in {rule}, a `min16` type or a bool matrix shares its 16 bytes with no member of full precision"
    EMPTY = "it is empty, and takes no room"
    AFTER_BASE = "it follows the base struct, which is padded to a multiple of its alignment"
    SHARED_WORD = "it is a bit-field that shares its word with the one before"
    EXPLICIT_ALIGN = "it is declared to align to {align}"
    EXPLICIT_OFFSET = "its offset is declared"


@immutable()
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


@immutable()
class Placed:
    """A member at its offset from the start of its struct. `padding` lies before it, and is negative for an overlap."""

    member: Member
    layout: Layout
    offset: int
    size: int
    align: int
    padding: int
    cause: Cause
    bit_offset: int = 0


def round_up(offset: int, align: int) -> int:
    return -(-offset // align) * align


@lru_cache(maxsize=4096)
def layout_of(type_: Type, rules: Rules, is_row_major: bool = False) -> Layout:
    own = rules.departure(type_, rules, is_row_major) if rules.departure else None
    return own or usual_layout(type_, rules, is_row_major)


def usual_layout(type_: Type, rules: Rules, is_row_major: bool) -> Layout:
    """The rule numbers are those of the OpenGL specification, section 7.6.2.2."""
    match type_:
        case Scalar(bits=bits) | Atomic(scalar=Scalar(bits=bits)):  # rule 1
            return Layout(bits // 8, bits // 8)
        case BufferReference():
            return Layout(8, 8)
        case Vector(scalar=scalar, components=count):  # rules 2 and 3
            each = scalar.bits // 8
            return Layout(each * count, each * min(4 if count == 3 else count, 4) if rules.aligns_vectors else each)
        case Matrix():  # rules 5 and 7: an array of its columns, or of its rows
            line, count = (type_.row, type_.rows) if is_row_major else (type_.column, type_.columns)
            lines = _repeated(layout_of(line, rules), count, rules)
            stride = lines.array_stride
            return replace(lines, array_stride=None, element=None, matrix_stride=stride, is_row_major=is_row_major)
        case Array(element=element, length=length):  # rules 4, 6, 8 and 10
            return _repeated(layout_of(element, rules, is_row_major), length or 0, rules)
        case Struct():  # rule 9
            return struct_layout(type_, rules, is_row_major)
    return Layout(0, 1)  # an error, or a type that no buffer can hold


def _repeated(element: Layout, count: int, rules: Rules) -> Layout:
    align = max(element.align, rules.aggregate_align)
    stride = round_up(element.size, align)
    size = stride * count if rules.pads_tails or not count else stride * (count - 1) + element.size
    is_raised = element.is_raised or align > element.align
    return replace(element, size=size, align=align, array_stride=stride, is_raised=is_raised, element=element)


def member_layout(member: Member, rules: Rules, is_row_major: bool) -> Layout:
    given = member.qualifiers.layout
    return layout_of(member.type, rules, "row_major" in given or (is_row_major and "column_major" not in given))


def declared_offset(member: Member, rules: Rules) -> int | None:
    given = member.qualifiers.layout
    return next((given[key] for key in rules.offset_keys if key in given), None)


def place(member: Member, end: int, rules: Rules, is_row_major: bool) -> Placed:
    """Behind members that end at `end`."""
    given, type_, layout = member.qualifiers.layout, member.type, member_layout(member, rules, is_row_major)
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
    if (explicit_offset := declared_offset(member, rules)) is not None:
        offset = round_up(explicit_offset, explicit_align or 1)
        cause = Cause.EXPLICIT_OFFSET if offset == explicit_offset else Cause.EXPLICIT_ALIGN
    return Placed(member, layout, offset, max(layout.size, given.get("size") or 0), align, offset - end, cause)


def struct_layout(
    struct: Struct, rules: Rules, is_row_major: bool, placer: Callable[[Member, int, Rules, bool], Placed] = place
) -> Layout:
    """The first member that is not inherited has "after_base" in its `layout`."""
    members: list[Placed] = []
    end = extent = 0
    natural = 1
    for member in struct.members:
        given = member.qualifiers.layout
        if members and "bits" in given and (bit := _shared_bit(members[-1], member, rules)) is not None:
            members.append(replace(members[-1], member=member, padding=0, cause=Cause.SHARED_WORD, bit_offset=bit))
            continue
        is_padded = "after_base" in given and rules.pads_tails
        start = round_up(end, max(natural, rules.aggregate_align)) if is_padded else end
        placed = placer(member, start, rules, is_row_major)
        if placed.offset == start > end:
            placed = replace(placed, cause=Cause.AFTER_BASE)
        elif members and _is_in_tail(placed, members[-1], rules):
            placed = replace(placed, cause=Cause.IN_TAIL)
        members.append(placed if start == end else replace(placed, padding=placed.offset - end))
        end = placed.offset + placed.size
        extent, natural = max(extent, end), max(natural, placed.align, placed.layout.align)
    align = max(natural, rules.aggregate_align)
    size = round_up(extent, align) if rules.pads_tails and not is_runtime_sized(struct) else extent
    return Layout(size, align, members=tuple(members), is_raised=align > natural)


def _shared_bit(previous: Placed, member: Member, rules: Rules) -> int | None:
    """Under a rule that knows no bit-fields, they stay as the shader's own target packs them."""
    given = member.qualifiers.layout
    if rules.packs_bits is None:
        return given["bit_offset"] if "shares_word" in given else None
    return None if "after_base" in given else rules.packs_bits(previous.member, previous.bit_offset, member)


def _is_in_tail(placed: Placed, previous: Placed, rules: Rules) -> bool:
    follows_aggregate = previous.layout.is_raised and previous.size > 0 and rules.aggregate_align == REGISTER
    return follows_aggregate and placed.offset % REGISTER > 0 and placed.cause in (Cause.TYPE, Cause.PACKED)


def by_words(layout: Layout, known: dict[int, Layout] | None = None) -> Layout:
    """With only the first of the bit-fields that share a word, at any depth."""
    known = {} if known is None else known
    if id(layout) not in known:
        element = layout.element and by_words(layout.element, known)
        kept = (each for each in layout.members if each.cause is not Cause.SHARED_WORD)
        members = tuple(replace(each, layout=by_words(each.layout, known)) for each in kept)
        known[id(layout)] = replace(layout, element=element, members=members)
    return known[id(layout)]


def is_runtime_sized(type_: Type) -> bool:
    if isinstance(type_, Struct):
        return bool(type_.members) and is_runtime_sized(type_.members[-1].type)
    return isinstance(type_, Array) and type_.length is None


def descend(
    layout: Layout, base: int = 0, path: tuple[Member, ...] = ()
) -> Iterator[tuple[tuple[Member, ...], Placed]]:
    """Every member at any depth, with the members that lead to it and its offset counted from the outermost start."""
    for placed in layout.members:
        yield path, replace(placed, offset=base + placed.offset) if base else placed
        yield from descend(placed.layout, base + placed.offset, (*path, placed.member))
