"""The length of a runtime-sized array, and non-uniform indices into arrays of descriptors."""

from dataclasses import replace

from shader_lsp.backend.ir.builder import Builder
from shader_lsp.backend.ir.builtins.registry import BuiltinCall, lowers
from shader_lsp.backend.ir.lowering.bounds_checks import array_length
from shader_lsp.backend.ir.lowering.places import Combined, Held, Memory, Place
from shader_lsp.backend.ir.model import Global, Space, Value
from shader_lsp.semantics.model.types import Array


@lowers("arrayLength")
def _array_length(call: BuiltinCall) -> Value:
    return array_length(call.b, call.places[0])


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
def _nonuniform(call: BuiltinCall) -> Place:
    return nonuniform(call.b, call.places[0])
