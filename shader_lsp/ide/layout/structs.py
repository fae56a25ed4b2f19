"""Every struct that lies in a block, be it the block's own or one inside it."""

from collections.abc import Iterable
from typing import NamedTuple

from shader_lsp.ide.layout.table import block_layout
from shader_lsp.ide.memo import per_item
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.layout import Layout
from shader_lsp.semantics.model.symbols import Block
from shader_lsp.semantics.model.types import ERROR, Struct, contains, innermost


class LaidOut(NamedTuple):
    struct: Struct
    layout: Layout
    block: Block
    is_row_major: bool  # for matrices whose members do not say


def structs_in(block: Block) -> list[LaidOut]:
    """Each after those that it holds, and once for each way that it is laid out."""
    found: dict[tuple[Struct, bool], LaidOut] = {}
    _collect(LaidOut(block.struct, block_layout(block), block, block.is_row_major), found)
    return list(found.values())


def _collect(use: LaidOut, found: dict[tuple[Struct, bool], LaidOut]) -> None:
    if (use.struct, use.is_row_major) in found:
        return
    for placed in use.layout.members:
        if isinstance(inner := innermost(placed.member.type), Struct):
            given = placed.member.qualifiers.layout
            by_rows = "row_major" in given or (use.is_row_major and "column_major" not in given)
            _collect(LaidOut(inner, placed.layout.innermost, use.block, by_rows), found)
    found[use.struct, use.is_row_major] = use


def is_reliable(struct: Struct) -> bool:
    return not contains(struct, lambda part: part is ERROR or (isinstance(part, Struct) and not part.is_complete))


def laid_out_structs(analysis: Analysis) -> Iterable[LaidOut]:
    """Those whose offsets no error puts in doubt."""
    return (each for checked in analysis.module.items if checked.blocks for each in _reliable(checked))


@per_item
def _reliable(checked: CheckedItem) -> list[LaidOut]:
    return [each for block in checked.blocks for each in structs_in(block) if is_reliable(each.struct)]
