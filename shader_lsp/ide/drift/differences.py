"""The first place where two layouts of one struct part. The other layout may be C++'s or another shader's."""

import re
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum
from typing import NamedTuple

from shader_lsp.ide.layout.structs import is_reliable, structs_in
from shader_lsp.ide.symbol_facts import per_item
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.layout import Layout, Placed, layout_of
from shader_lsp.semantics.model.symbols import Block
from shader_lsp.semantics.model.types import Array, Member, Struct, Type, innermost

STRUCTURED_BUFFER = "structured buffer"  # its block describes one element
_PADDING = re.compile(
    r"(?:^|_)(?:pad|padding|unused|dummy|reserved)(?![a-z])|(?:Pad|Padding|Unused|PAD|PADDING)[\d_]*$"
)


class Measure(Enum):
    """The values word a difference, given the two sides and their numbers."""

    OFFSET = "{0} puts '{name}' at {ours}, {1} at {theirs}"
    STRIDE = "{0} puts the elements of '{name}' {ours} bytes apart, {1} {theirs}"
    COLUMNS = "{0} puts the columns of '{name}' {ours} bytes apart, {1} {theirs}"
    ROWS = "{0} puts the rows of '{name}' {ours} bytes apart, {1} {theirs}"
    ELEMENT = "in an array, {0} puts each '{name}' {ours} bytes after the last, {1} {theirs}"


class Difference(NamedTuple):
    measure: Measure
    name: str  # of the member; for ELEMENT, of the struct
    ours: int
    theirs: int

    def words(self, our_side: str, their_side: str) -> str:
        return self.measure.value.format(our_side, their_side, name=self.name, ours=self.ours, theirs=self.theirs)


class Use(NamedTuple):
    """A struct as it lies in one block."""

    struct: Struct
    layout: Layout
    block: Block
    stride: int | None  # if it is the element of an array there

    def member(self, name: str) -> Member | None:
        index = self.struct.index_of(name)
        return None if index is None else self.struct.members[index]


def is_padding(name: str) -> bool:
    return _PADDING.search(name) is not None


def dimensions(placed: Placed) -> Iterator[tuple[int | None, int]]:
    """The length and stride of each, outermost first."""
    type_: Type = placed.member.type
    layout = placed.layout
    while isinstance(type_, Array) and layout.element:
        yield type_.length, layout.array_stride or 0
        type_, layout = type_.element, layout.element


def uses_in(block: Block) -> list[Use]:
    """Each after those that it holds."""
    structs, strides = structs_in(block), dict[Type, int]()
    if block.kind == STRUCTURED_BUFFER:
        strides[block.struct] = layout_of(Array(block.struct, 2), block.rules, block.is_row_major).array_stride or 0
    for placed in (placed for each in structs for placed in each.layout.members):
        if placed.layout.element and (found := list(dimensions(placed))) and any(length != 1 for length, _ in found):
            strides[innermost(placed.member.type)] = found[-1][1]
    return [Use(each.struct, each.layout, block, strides.get(each.struct)) for each in structs]


@per_item
def _certain_uses(checked: CheckedItem) -> list[Use]:
    """Those whose offsets neither an error nor the driver puts in doubt."""
    blocks = (each for each in checked.blocks if not (each.driver_layout or each.defect) and is_reliable(each.struct))
    return [use for block in blocks for use in uses_in(block)]


def uses_of(analysis: Analysis) -> Iterator[Use]:
    return (use for checked in analysis.module.items if checked.blocks for use in _certain_uses(checked))


def on_other_target(use: Use) -> list[Use]:
    """If the target is a guess: the same use under the other one."""
    other = use.block.other_target
    others = uses_in(replace(use.block, rules=other.rules)) if other and other.rules else []
    return [each for each in others if each.struct is use.struct][:1]
