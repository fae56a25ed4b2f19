"""Arrays that a buffer or a descriptor set sizes."""

from dataclasses import replace

from shader_lsp.backend.ir.builder import Builder, known_integer
from shader_lsp.backend.ir.builtins.registry import Use, lowers
from shader_lsp.backend.ir.lowering.places import Combined, Held, Memory, Place, memory_of
from shader_lsp.backend.ir.model import Global, Space, UnsupportedError, Value
from shader_lsp.semantics.model.types import UINT, Array, Struct


def array_length(b: Builder, place: Place) -> Value:
    array = memory_of(place, "asking for a length")
    block: Memory = Memory.at(array.root)
    for step in array.path[:-1]:
        block = block.part(b, step)
    member = known_integer(array.path[-1]) if array.path else None
    if member is None or not isinstance(block.type, Struct) or array.pointer_type.space is Space.PHYSICAL:
        raise UnsupportedError("the length of an array that is not the last member of a bound buffer")
    return b.emit("arrayLength", UINT, block.pointer(b), detail=(member,))


@lowers("arrayLength")
def _array_length(use: Use) -> Value:
    return array_length(use.b, use.places[0])


def nonuniform(b: Builder, place: Place) -> Place:
    """Marks a value, or the index that picked a resource, as differing between invocations."""
    if isinstance(place, Combined):
        return Combined(place.type, nonuniform(b, place.image), nonuniform(b, place.sampler))
    if isinstance(place, Memory) and place.pointer_type.space is Space.HANDLE:
        if not place.path or not isinstance(place.root, Global) or not isinstance(place.root.type.pointee, Array):
            return place
        return replace(place, path=(b.apply("nonuniform", place.path[0]), *place.path[1:]))
    return Held.of(b.emit("nonuniform", place.type, place.load(b)))


@lowers("nonuniform")
def _nonuniform(use: Use) -> Place:
    return nonuniform(use.b, use.places[0])
