"""The length of a runtime-sized array, and the clamping of indices for a language that guarantees in-bounds access."""

from shader_lsp.backend.ir.builder import Builder, known_integer, uint
from shader_lsp.backend.ir.lowering.places import Memory, Place, memory_of
from shader_lsp.backend.ir.model import Space, SpecializedArray, UnsupportedError, Value
from shader_lsp.backend.ir.shapes import part_count
from shader_lsp.semantics.model.types import UINT, Struct


def array_length(b: Builder, place: Place) -> Value:
    array = memory_of(place, "asking for a length")
    block: Memory = Memory.at(array.root)
    for step in array.path[:-1]:
        block = block.part(b, step)
    member = known_integer(array.path[-1]) if array.path else None
    if member is None or not isinstance(block.type, Struct) or array.pointer_type.space is Space.PHYSICAL:
        raise UnsupportedError("the length of an array that is not the last member of a bound buffer")
    return b.emit("arrayLength", UINT, block.pointer(b), detail=(member,))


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
