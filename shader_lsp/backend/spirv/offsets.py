"""Offsets that Vulkan refuses. Direct3D, for one, packs a member into the last register of a matrix."""

from collections.abc import Sequence
from itertools import pairwise

from shader_lsp.backend.ir.model import UnsupportedError
from shader_lsp.backend.ir.shapes import is_native
from shader_lsp.semantics.layout import Layout, Placed
from shader_lsp.semantics.model.types import Array, Matrix, Numeric, Struct, Type, innermost


def check_offsets(struct: Struct, placed: Sequence[Placed]) -> None:
    for each, member in zip(placed, struct.members, strict=False):
        if isinstance(inner := innermost(member.type), Numeric) and each.offset % (size := inner.scalar.bits // 8):
            raise UnsupportedError(
                f"'{member.name}' at offset {each.offset}, which is no multiple of {size}", member.span
            )
    in_order = sorted(zip(placed, struct.members, strict=False), key=lambda each: each[0].offset)
    for (earlier, owner), (later, member) in pairwise(in_order):
        if later.offset < earlier.offset + _extent(owner.type, earlier.layout):
            what = f"'{member.name}' at offset {later.offset}: for Vulkan, those bytes belong to '{owner.name}'"
            raise UnsupportedError(what, member.span)


def _extent(type_: Type, layout: Layout) -> int:
    """Without the padding after an array's last element or a struct's last member."""
    if isinstance(type_, Array) and type_.length and layout.element:
        return (type_.length - 1) * (layout.array_stride or 0) + _extent(type_.element, layout.element)
    if isinstance(type_, Struct) and layout.members:
        return layout.members[-1].offset + _extent(type_.members[-1].type, layout.members[-1].layout)
    if isinstance(type_, Matrix) and layout.matrix_stride:
        lines, length = (type_.rows, type_.columns) if layout.is_row_major else (type_.columns, type_.rows)
        is_whole = is_native(type_) and not layout.is_row_major
        return (lines - 1) * layout.matrix_stride + (
            layout.matrix_stride if is_whole else length * type_.scalar.bits // 8
        )
    return layout.size
