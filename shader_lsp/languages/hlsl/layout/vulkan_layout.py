"""Where DXC's layouts for Vulkan depart from GLSL's rules, on which they are built."""

from dataclasses import replace
from math import inf

from shader_lsp.languages.hlsl.layout import bit_fields
from shader_lsp.semantics.layout import REGISTER, STD430, Cause, Layout, Placed, Rules, layout_of, usual_layout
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
    return layout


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
