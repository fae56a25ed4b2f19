"""The bytes that each scalar, vector and matrix column of a layout takes. The middle of a long array is folded away."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import inf

from shader_lsp.semantics.layout import Layout, Placed, Rules, is_runtime_sized, layout_of, round_up
from shader_lsp.semantics.model.types import Array, Matrix, Member, Struct, Type
from shader_lsp.source.phrases import counted

ROW_BYTES = 16
_LONGEST_UNFOLDED = 4  # elements
_LEAST_FOLDED = 4 * ROW_BYTES


@dataclass(frozen=True, slots=True)
class Step:
    """Where a walk has got to: a member of what `holder` reached, and then an element of it."""

    placed: Placed
    holder: Step | None
    indices: str = ""

    @property
    def path(self) -> str:
        return f"{self.holder.path + '.' if self.holder else ''}{self.placed.member.name}{self.indices}"

    @property
    def holders(self) -> tuple[Member, ...]:
        return (*self.holder.holders, self.holder.placed.member) if self.holder else ()

    def element(self, index: int) -> Step:
        return replace(self, indices=f"{self.indices}[{index}]")


@dataclass(frozen=True, slots=True)
class Piece:
    """Data with no gap in it."""

    step: Step
    type: Type
    offset: int
    size: int
    part: str = ""  # of a matrix or of a word: "column 2", "bits 4 to 7"


@dataclass(frozen=True, slots=True)
class Fold:
    """Whole rows that are left out. With no `end`, that is all the rest."""

    offset: int
    end: int | None
    text: str


def row_start(offset: int) -> int:
    return offset - offset % ROW_BYTES


def byte_ranges(layout: Layout, rules: Rules) -> Iterator[Piece | Fold]:
    """In the order of their offsets, and lazily: structs that hold structs can describe billions."""
    return _Window(rules, 0, inf).members(layout, 0, None)


@dataclass(frozen=True, slots=True)
class _Window:
    """Walks only what touches the bytes from `start` to `end`."""

    rules: Rules
    start: int
    end: float

    def members(self, layout: Layout, base: int, holder: Step | None) -> Iterator[Piece | Fold]:
        for placed in sorted(layout.members, key=lambda each: each.offset):
            type_, offset = placed.member.type, base + placed.offset
            is_open = placed is layout.members[-1] and is_runtime_sized(type_)
            if is_open or self._touches(offset, placed.layout.size):
                yield from self._value(Step(placed, holder), type_, placed.layout, offset)

    def _touches(self, offset: int, size: int) -> bool:
        return max(offset, self.start) < min(offset + size, self.end)

    def _value(self, step: Step, type_: Type, layout: Layout, offset: int) -> Iterator[Piece | Fold]:
        if isinstance(type_, Array):
            yield from self._array(step, type_, layout, offset)
        elif isinstance(type_, Struct):
            yield from self.members(layout, offset, step)
        elif isinstance(type_, Matrix) and (stride := layout.matrix_stride):  # without one, it lies as a vector
            word, line, count = (
                ("row", type_.row, type_.rows) if layout.is_row_major else ("column", type_.column, type_.columns)
            )
            size = layout_of(line, self.rules).size
            for index in range(count):
                yield Piece(step, line, offset + index * stride, size, f"{word} {index}")
        elif width := step.placed.member.qualifiers.layout.get("bits"):
            first = step.placed.bit_offset
            bits = f"bit {first}" if width == 1 else f"bits {first} to {first + width - 1}"
            yield Piece(step, type_, offset, layout.size, bits)
        else:
            yield Piece(step, type_, offset, layout.size)

    def _array(self, step: Step, array: Array, layout: Layout, base: int) -> Iterator[Piece | Fold]:
        element, stride = layout.element, layout.array_stride
        if not element or not stride:
            return

        def elements(start: int, end: int) -> Iterator[Piece | Fold]:
            window = _Window(self.rules, max(start, self.start), min(end, self.end))
            for index in range((window.start - base) // stride, round_up(int(window.end) - base, stride) // stride):
                yield from window._value(step.element(index), array.element, element, base + index * stride)

        # Two elements show the stride. They are kept, and so is the last, with whatever shares their rows.
        head_end = round_up(base + max(2 * stride, 2 * ROW_BYTES), ROW_BYTES)
        first_hidden = step.element((head_end - base) // stride).path
        if array.length is None:
            yield from elements(base, head_end)
            yield Fold(head_end, None, f"{first_hidden} onward, {counted(stride, 'byte')} each")
            return
        end, tail_start = base + array.length * stride, row_start(base + (array.length - 1) * stride)
        if array.length <= _LONGEST_UNFOLDED or tail_start - head_end < _LEAST_FOLDED:
            yield from elements(base, end)
            return
        yield from elements(base, head_end)
        if self._touches(head_end, tail_start - head_end):
            text = f"{first_hidden} to [{(tail_start - 1 - base) // stride}], {counted(stride, 'byte')} each"
            yield Fold(head_end, tail_start, text)
        yield from elements(tail_start, end)
