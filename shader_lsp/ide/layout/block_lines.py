"""Which blocks are declared on the lines of a selection."""

from collections.abc import Iterator

from shader_lsp.ide.navigation.document_symbols import flattened, outline
from shader_lsp.ide.refactoring.quick_fixes import shares_a_line
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model.symbols import Block, Symbol
from shader_lsp.semantics.model.types import Struct, innermost
from shader_lsp.source.text import Location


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
