"""`[[vk::offset]]`s that overlap or are misaligned. They count only in a buffer that an entry point uses."""

from collections.abc import Iterator
from itertools import pairwise

from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.declarations.attribute_places import on_vulkan
from shader_lsp.semantics.layout import REGISTER, Cause, Layout, Placed, layout_of
from shader_lsp.semantics.model.symbols import Block
from shader_lsp.semantics.model.types import Numeric, Struct, Type, Vector, contains, innermost
from shader_lsp.source import codes
from shader_lsp.source.problems import Note, Problem


def check_offsets(context: Context, block: Block) -> None:
    if not context.version.is_vulkan or not block.variable or not contains(block.struct, _has_offsets):
        return
    code = on_vulkan(context, codes.INVALID_OFFSET)
    used_in = Note(f"laid out by {block.rules.name} for this {block.kind.removesuffix('s')}", block.variable.span)
    pending, seen = [layout_of(block.struct, block.rules, block.is_row_major)], set[Type]()
    while pending:
        layout = pending.pop()
        for placed, message in _faults(layout, context.version.vulkan_layout):
            if placed.member.span:
                context.summary.if_used.append((block.variable, Problem(code, message, placed.member.span, (used_in,))))
        for placed in layout.members:
            if isinstance(inner := innermost(placed.member.type), Struct) and inner not in seen:
                seen.add(inner)
                pending.append(placed.layout)


def _has_offsets(type_: Type) -> bool:
    return isinstance(type_, Struct) and any("vulkan_offset" in each.qualifiers.layout for each in type_.members)


def _faults(layout: Layout, setting: str) -> Iterator[tuple[Placed, str]]:
    members = [each for each in layout.members if each.size and each.cause is not Cause.SHARED_WORD]
    given = {each.member for each in members if "vulkan_offset" in each.member.qualifiers.layout}
    if not given:
        return
    faults = {
        each.member: (each, text) for each in members if each.member in given and (text := _misfit(each, setting))
    }
    for earlier, later in pairwise(sorted(members, key=lambda each: each.offset)):
        if later.offset < (end := earlier.offset + earlier.size):
            taken = f"which takes bytes {earlier.offset} to {end - 1}"
            faults[later.member] = later, f"'{later.member.name}' overlaps '{earlier.member.name}', {taken}"
    yield from faults.values()


def _misfit(placed: Placed, setting: str) -> str:
    name, type_, into = placed.member.name, placed.member.type, placed.offset % REGISTER
    align = placed.align
    if setting in ("dx", "scalar"):  # both are held only to the scalar layout
        align = element.scalar.bits // 8 if isinstance(element := innermost(type_), Numeric) else 1
    elif setting == "relaxed" and isinstance(type_, Vector):
        align = type_.scalar.bits // 8
        if into and into + placed.size > REGISTER:
            return f"at offset {placed.offset}, '{name}' would cross a 16-byte boundary"
    return f"the offset of '{name}' must be a multiple of {align}, not {placed.offset}" if placed.offset % align else ""
