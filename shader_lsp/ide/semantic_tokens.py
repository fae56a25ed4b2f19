"""What each name in the file is, for colouring. Keywords, numbers and comments are left to the editor's grammar."""

from collections.abc import Iterator
from enum import IntFlag, auto
from typing import NamedTuple

from shader_lsp.ide.cursor import own_items
from shader_lsp.ide.inactive_branches import inactive_ranges
from shader_lsp.ide.symbol_facts import is_built_in, kind_of, per_item
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.ide_support import NameKind
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Phase, Reference, Role, Variable
from shader_lsp.source.text import Location

_READ_ONLY = (Storage.CONSTANT, Storage.UNIFORM, Storage.INPUT)


class Trait(IntFlag):
    DECLARATION = auto()
    READ_ONLY = auto()
    BUILT_IN = auto()


_PLAIN = Trait(0)


class Coloured(NamedTuple):
    """It lies on one line."""

    start: int
    end: int
    kind: NameKind | None  # None for inactive code
    traits: Trait = _PLAIN


def semantic_tokens(analysis: Analysis) -> list[Coloured]:
    """In order, and with no overlaps."""
    found = [each for region in inactive_ranges(analysis, analysis.file) for each in _dimmed(region)]
    for segment, base in analysis.unit.own_placements():
        found += [
            Coloured(base + each.span.start, base + each.span.end, NameKind.MACRO, Trait.DECLARATION)
            for each in segment.definitions
        ]
        found += [Coloured(base + use.name.start, base + use.name.end, NameKind.MACRO) for use in segment.macro_uses]
    for checked, base in own_items(analysis):
        found += [Coloured(base + start, base + end, kind, traits) for start, end, kind, traits in _names(checked)]
    result: list[Coloured] = []
    text, done = analysis.file.text, 0
    for each in sorted(found, key=lambda each: each.start):
        # A file that is included in mid-declaration lies past the end, and a continuation may split a name.
        if done <= each.start < each.end <= len(text) and (each.kind is None or text.find("\\", *each[:2]) < 0):
            result.append(each)
            done = each.end
    return result


def _dimmed(region: Location) -> Iterator[Coloured]:
    file = region.file
    for line in range(region.line, file.line_of(region.end) + 1):
        start, text = file.line_starts[line], file.line_text(line)
        if start + len(text) <= region.end and text.strip():
            yield Coloured(start, start + len(text), None)


@per_item
def _names(checked: CheckedItem) -> list[Coloured]:
    in_source = (each for each in checked.references if each.is_written)
    return [Coloured(each.start, each.end, kind_of(each.symbol), _traits(each)) for each in in_source]


def _traits(reference: Reference) -> Trait:
    symbol = reference.symbol
    traits = Trait.BUILT_IN if is_built_in(symbol) else _PLAIN
    if reference.role is not Role.USE:
        traits |= Trait.DECLARATION
    if isinstance(symbol, Variable):
        qualifiers = symbol.qualifiers
        if symbol.phase is not Phase.RUNTIME or qualifiers.storage in _READ_ONLY or "const" in qualifiers.flags:
            traits |= Trait.READ_ONLY
    return traits
