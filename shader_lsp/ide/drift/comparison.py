"""Holds a shader's struct against the layouts that C++ may give it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from shader_lsp.ide.drift.cpp.layout import USUAL_VECTORS, Layouter, RecordLayout, Slot
from shader_lsp.ide.drift.cpp.model import Record
from shader_lsp.ide.drift.differences import Difference, Measure, Use, dimensions, is_padding
from shader_lsp.ide.drift.readings import Reading
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.layout import Placed
from shader_lsp.semantics.model.types import Matrix, Numeric, Struct, contains, innermost


class HostLayout(NamedTuple):
    record: Record
    layout: RecordLayout


@dataclass(frozen=True, slots=True)
class HostLayouts:
    """All that C++ may make of one struct, the likeliest first."""

    choices: list[HostLayout]
    guessed: list[str]  # the types whose declarations were not seen
    has_glm: bool

    def differences(self, use: Use) -> list[Difference | None]:
        return [first_difference(use, each.layout) for each in self.choices]


def host_layouts(
    struct: Struct, analysis: Analysis, readings: Sequence[Reading], *, trusts_glm: bool = True
) -> HostLayouts | None:
    """None if C++ does not see the struct."""
    choices, guessed, has_glm = [], set[str](), False
    for reading in readings:
        record = _record_for(struct, analysis, reading)
        for vectors in USUAL_VECTORS if record else ():
            assert record
            layouter = Layouter(vectors, trusts_glm=trusts_glm and not reading.aligns_glm)
            choices.append(HostLayout(record, layouter.record(record, struct)))
            guessed |= layouter.guessed
            has_glm |= layouter.has_met_glm
            if not layouter.guessed:
                break
    return HostLayouts(choices, sorted(guessed), has_glm) if choices else None


def _record_for(struct: Struct, analysis: Analysis, reading: Reading) -> Record | None:
    """The one that is written at the same place, or else the only one of its name in that file."""
    if (place := analysis.declaration_of(struct)) is None:
        return None
    records, name = reading.records.get(place.file.path, []), struct.name.rpartition("::")[2]
    named = [each for each in records if each.name == name]
    if len(named) == 1:
        return named[0]
    members = {(each.name, at.start) for each in struct.members if (at := analysis.declaration_of(each))}
    for record in named or records:
        if any(each.place and (each.name, each.place.start) in members for each in record.fields):
            return record
    return None


def first_difference(use: Use, host: RecordLayout) -> Difference | None:
    """Members go by name, as each side may have padding of its own. That counts only if it moves something."""
    in_padding = None
    for placed in use.layout.members:
        slot = host.slots.get(placed.member.name)
        if not (slot and slot.size == placed.size) and contains(placed.member.type, _has_unsure_size):
            return None
        if slot and (found := _member_difference(placed, slot)):
            if not is_padding(found.name):
                return in_padding or found
            in_padding = in_padding or found
    if use.stride and host.whole and host.whole.size != use.stride:
        return in_padding or Difference(Measure.ELEMENT, use.struct.name, use.stride, host.whole.size)
    return None


def _has_unsure_size(type_: object) -> bool:
    """Such as `half`, which a compiler's flag makes smaller."""
    return isinstance(type_, Numeric) and bool(type_.scalar.flavor)


def _member_difference(placed: Placed, slot: Slot) -> Difference | None:
    if placed.offset != slot.offset:
        return Difference(Measure.OFFSET, placed.member.name, placed.offset, slot.offset)
    if placed.size == slot.size:
        return None
    name, element, ours = placed.member.name, innermost(placed.member.type), list(dimensions(placed))
    # C++ may well spell `float4 a[2]` as `float a[8]`.
    if len(ours) != len(slot.strides) or any(a[0] != b[0] for a, b in zip(ours, slot.strides, strict=True)):
        return None
    size = slot.strides[-1][1] if ours else slot.size
    if isinstance(element, Matrix) and (stride := placed.layout.matrix_stride):
        is_row_major, scalar = placed.layout.is_row_major, element.scalar.bits // 8
        lines = element.rows if is_row_major else element.columns
        if lines > 1 and size == element.components * scalar != stride * lines:
            return Difference(Measure.ROWS if is_row_major else Measure.COLUMNS, name, stride, size // lines)
    if size and any(length != 1 for length, _ in ours) and size != ours[-1][1]:
        return Difference(Measure.STRIDE, name, ours[-1][1], size)
    return None
