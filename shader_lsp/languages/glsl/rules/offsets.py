"""Explicit offsets and alignments in a block."""

from shader_lsp.languages.glsl.context import Context
from shader_lsp.languages.glsl.declared import Declared
from shader_lsp.semantics.layout import Placed, layout_of
from shader_lsp.semantics.model.symbols import Block
from shader_lsp.semantics.model.types import ERROR, contains
from shader_lsp.source import codes
from shader_lsp.source.problems import Note


def check_offsets(context: Context, block: Block, declared: Declared) -> None:
    if block.driver_layout and not context.is_vulkan:
        for each in (declared, *declared.members):
            for key in filter(each.layout.__contains__, ("offset", "align")):
                message = f"'{key}' needs a block that is 'std140', 'std430' or 'scalar'"
                context.report(codes.INVALID_OFFSET, each.place_of(key), message)
        return
    written = [member.written for member in declared.members]
    if not any("offset" in each.layout for each in written) or contains(block.struct, lambda part: part is ERROR):
        return
    members = layout_of(block.struct, block.rules, block.is_row_major).members
    for position, (placed, qualifiers) in enumerate(zip(members, written, strict=True)):
        if (offset := qualifiers.layout.get("offset")) is None:
            continue
        where, name, align = qualifiers.layout_places["offset"], placed.member.name, placed.layout.align
        if offset % align:
            type_name = context.quoted(placed.member.type)
            message = f"offset {offset} is misaligned: {type_name} aligns to {align} in {block.rules.name}"
            context.report(codes.INVALID_OFFSET, where, message)
        elif other := next((each for each in members[:position] if _collides(context, each, placed)), None):
            taken = f"{other.offset} to {other.offset + other.size - 1}"
            message = f"'{name}' at offset {offset} must come after '{other.member.name}', which takes bytes {taken}"
            context.report(codes.INVALID_OFFSET, where, message, Note("declared here", other.member.span))


def _collides(context: Context, earlier: Placed, later: Placed) -> bool:
    """Vulkan takes members in any order; OpenGL needs rising offsets."""
    if later.offset >= earlier.offset + earlier.size:
        return False
    return not context.is_vulkan or later.offset + later.size > earlier.offset
