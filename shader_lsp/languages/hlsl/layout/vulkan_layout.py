"""Where DXC's layouts for Vulkan depart from GLSL's rules, on which they are built."""

from dataclasses import replace
from itertools import chain, islice
from math import inf

from shader_lsp.languages.hlsl.layout import bit_fields
from shader_lsp.languages.hlsl.layout.d3d_layout import MEMBERS_SEARCHED
from shader_lsp.semantics.layout import (
    REGISTER,
    STD430,
    Cause,
    Layout,
    Placed,
    Rules,
    descend,
    layout_of,
    round_up,
    usual_layout,
)
from shader_lsp.semantics.model.types import Array, Matrix, Struct, Type, contains, scalar_or_vector

GLOBALS = "$Globals"


def vulkan_departure(type_: Type, rules: Rules, is_row_major: bool) -> Layout | None:
    if isinstance(type_, Matrix) and 1 in (type_.rows, type_.columns):
        return layout_of(scalar_or_vector(type_.scalar, type_.components), rules)
    if isinstance(type_, Array):
        return _array(type_, rules, is_row_major)
    if isinstance(type_, Struct):
        return (_globals if type_.name == GLOBALS else _struct)(type_, rules, is_row_major)
    return None


def dx_cbuffer_departure(type_: Type, rules: Rules, is_row_major: bool) -> Layout | None:
    if not isinstance(type_, Matrix) or (type_.rows if is_row_major else type_.columns) == 1:
        return vulkan_departure(type_, rules, is_row_major)
    layout = usual_layout(type_, rules, is_row_major)
    line, count = (type_.row, type_.rows) if is_row_major else (type_.column, type_.columns)
    size = REGISTER * (count - 1) + layout_of(line, rules).size
    return replace(layout, size=size, align=layout.matrix_stride or REGISTER)


def _array(array: Array, rules: Rules, is_row_major: bool) -> Layout:
    layout, count = usual_layout(array, rules, is_row_major), array.length or 0
    size = layout.element.size if layout.element else 0
    if rules.aggregate_align == REGISTER:
        return layout if size else replace(layout, array_stride=layout.align, size=layout.align * count)
    return layout if rules.aligns_vectors else replace(layout, array_stride=size, size=size * count)


def _struct(struct: Struct, rules: Rules, is_row_major: bool) -> Layout:
    if not struct.members:
        return Layout(0, 1)
    layout = usual_layout(struct, rules, is_row_major)
    if rules.packs_bits is bit_fields.on_vulkan and any(map(bit_fields.width_of, struct.members)):
        sized = layout_of(struct, replace(rules, packs_bits=bit_fields.in_vulkan_size), is_row_major)
        return replace(layout, size=sized.size)
    if struct.is_block or not _has_declared_offsets(struct):
        return layout
    # It ends with the member that is declared last, even if another is placed further on.
    end = _end(layout.members[-1])
    return replace(layout, size=round_up(end, layout.align) if rules.pads_tails else end)


def _end(placed: Placed) -> int:
    return placed.offset + placed.size


def _is_cut_short(layout: Layout) -> bool:
    return any(_end(each) > layout.size for each in layout.members)


def with_whole_size(buffer: Struct, rules: Rules, is_row_major: bool) -> Rules:
    """For a struct that nothing follows: the host must give room to all its members."""
    if not _is_cut_short(layout_of(buffer, rules, is_row_major)):
        return rules

    def departure(type_: Type, own: Rules, by_rows: bool) -> Layout | None:
        return None if type_ is buffer or not rules.departure else rules.departure(type_, own, by_rows)

    return replace(rules, departure=departure)


def cut_short(buffer: Struct, rules: Rules, is_row_major: bool) -> str:
    """The first struct that DXC gives too little room for its members; empty if there is none."""
    if not contains(buffer, lambda part: isinstance(part, Struct) and _has_declared_offsets(part)):
        return ""
    whole = layout_of(buffer, rules, is_row_major)
    inner = ((each.member.name, each.layout.innermost) for _, each in islice(descend(whole), MEMBERS_SEARCHED))
    for name, layout in chain([(buffer.name, whole)], inner):
        if _is_cut_short(layout):
            return f"DXC gives '{name}' {layout.size} bytes, but its members reach to {max(map(_end, layout.members))}"
    return ""


def _has_declared_offsets(struct: Struct) -> bool:
    return any("vulkan_offset" in each.qualifiers.layout for each in struct.members)


def _globals(buffer: Struct, rules: Rules, is_row_major: bool) -> Layout:
    """DXC leaves out members that hold nothing. Those with a `register(c...)` come first."""
    kept = [each for each in buffer.members if contains(each.type, lambda part: not isinstance(part, Struct | Array))]
    kept.sort(key=lambda each: offset if (offset := each.qualifiers.layout.get("offset")) is not None else inf)
    layout = usual_layout(replace(buffer, members=(*kept,)), rules, is_row_major)
    found, members, end = {placed.member: placed for placed in layout.members}, [], 0
    for member in buffer.members:
        placed = found.get(member) or Placed(member, layout_of(member.type, STD430), end, 0, 1, 0, Cause.EMPTY)
        members.append(placed)
        end = placed.offset + placed.size
    return replace(layout, members=tuple(members))
