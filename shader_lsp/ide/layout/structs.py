"""Finds the structs that lie in blocks, and the blocks that a selection touches."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from shader_lsp.ide.layout.table import block_layout
from shader_lsp.ide.navigation.document_symbols import flattened, outline
from shader_lsp.ide.refactoring.fixes.quick_fixes import shares_a_line
from shader_lsp.ide.symbol_facts import per_item
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.layout import Layout
from shader_lsp.semantics.model.symbols import Block, Symbol
from shader_lsp.semantics.model.types import ERROR, Struct, contains, innermost
from shader_lsp.source.text import Location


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


def blocks_at(analysis: Analysis, selection: Location) -> list[Block]:
    """Any line of a block's struct or variable counts."""
    if not analysis.blocks:
        return []
    entries = (entry for entry, _ in flattened(outline(analysis)) if shares_a_line(entry.whole, selection))
    names = {(entry.location.file.path, entry.location.start) for entry in entries}

    def is_selected(symbol: Symbol) -> bool:
        place = analysis.declaration_of(symbol)
        return place is not None and ((place.file.path, place.start) in names or shares_a_line(place, selection))

    return [block for block in analysis.blocks if any(map(is_selected, _parts(block)))]


def _parts(block: Block) -> Iterator[Symbol]:
    yield block.struct
    if block.variable:
        yield block.variable
    yield from block.gathered
    # A buffer of structs is, to its author, that struct.
    if len(members := block.struct.members) == 1 and isinstance(element := innermost(members[0].type), Struct):
        yield element
