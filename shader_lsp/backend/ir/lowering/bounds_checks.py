"""Keeps an index inside what it indexes, for a language that promises so."""

from shader_lsp.backend.ir.builder import Builder, known_integer, uint
from shader_lsp.backend.ir.builtins.arrays import array_length
from shader_lsp.backend.ir.lowering.places import Place
from shader_lsp.backend.ir.model import SpecializedArray, Value
from shader_lsp.backend.ir.shapes import part_count
from shader_lsp.semantics.model.types import UINT


def below(b: Builder, index: Value, count: Value) -> Value:
    """Unsigned, so a negative index becomes the last one."""
    index, known, length = b.cast(index, UINT), known_integer(index), known_integer(count)
    if length is None:
        return b.apply("min", index, b.apply("sub", count, 1))
    if known is None:
        return b.apply("min", index, length - 1)
    return uint(known if 0 <= known < length else length - 1)


def clamped(b: Builder, whole: Place, index: Value) -> Value:
    known, type_ = known_integer(index), whole.type
    if known == 0:  # nothing is empty, not even a buffer's last array
        return index
    if isinstance(type_, SpecializedArray) and type_.size:
        return below(b, index, b.cast(type_.size, UINT))
    if count := part_count(type_):
        return index if known is not None and 0 <= known < count else below(b, index, uint(count))
    return below(b, index, array_length(b, whole))
