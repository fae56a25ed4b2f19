"""OpenGL matches one stage's outputs with the next one's inputs by name, and Vulkan by location.

Outputs take the locations that they share with other stages, and then the lowest free ones, in the order of their
names. Inputs follow the stage that writes them.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import count
from typing import NamedTuple, Protocol

from shader_lsp.backend.ir.model import Entry, Global, Program, Space, UnsupportedError, interface_of
from shader_lsp.backend.ir.passes.locations import locations_needed, locations_of
from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.semantics.model.types import Struct, innermost

_READ_AS = {"gl_FrontColor": "gl_Color", "gl_FrontSecondaryColor": "gl_SecondaryColor"}

Locations = Mapping[str, set[int]]  # by name


class Varying(NamedTuple):
    size: int
    stated: set[int] | None


class Varyings(NamedTuple):
    """Of one stage, by name, as its source leaves them."""

    inputs: dict[str, Varying]
    outputs: dict[str, Varying]


class Outputs(NamedTuple):
    file: str  # for people
    locations: Locations


class Linker(Protocol):
    def earlier(self, stage: Stage, names: Collection[str], /) -> Outputs | None:
        """The stage before one that reads these names. May raise `UnsupportedError`."""

    def shared(self) -> Locations:
        """Where the outputs must lie that other stages write too, for the same readers."""


def varyings_of(program: Program) -> Varyings:
    """Before `link_varyings`."""
    inputs, outputs = (
        _described([each for entry in program.entries for each in _varyings(entry, space)])
        for space in (Space.INPUT, Space.OUTPUT)
    )
    return Varyings(inputs, outputs)


def lowest_free(size: int, taken: set[int]) -> set[int]:
    start = next(at for at in count() if taken.isdisjoint(range(at, at + size)))
    return set(range(start, start + size))


def placed(varyings: Mapping[str, Varying], given: Locations) -> dict[str, set[int]]:
    """Those that state no location take the `given` one, or else one that nothing is given."""
    result = {name: each.stated for name, each in varyings.items() if each.stated}
    taken = set[int]().union(*given.values(), *result.values())
    for name in sorted(varyings.keys() - result.keys()):
        size = varyings[name].size
        result[name] = set(sorted(given[name])[:size]) if name in given else lowest_free(size, taken)
        taken |= result[name]
    return result


def placed_outputs(outputs: Mapping[str, Varying], shared: Locations) -> dict[str, set[int]]:
    stated = set[int]().union(*(each.stated or () for each in outputs.values()))
    usable = (name for name, each in outputs.items() if name in shared and each.size <= len(shared[name]))
    return placed(outputs, {name: shared[name] for name in usable if stated.isdisjoint(shared[name])})


def link_varyings(program: Program, linker: Linker | None) -> None:
    for entry in program.entries if program.native_api is Target.OPENGL else ():
        outputs = _varyings(entry, Space.OUTPUT) if entry.stage is not Stage.FRAGMENT else []
        if not all(map(locations_of, outputs)):
            locations = placed_outputs(_described(outputs), linker.shared() if linker else {})
            program.note(f"Outputs with no location are given these: {_assign(outputs, locations)}.")
        inputs = _varyings(entry, Space.INPUT) if entry.stage is not Stage.VERTEX else []
        if not all(map(locations_of, inputs)):
            earlier = linker.earlier(entry.stage, [_name(each) for each in inputs]) if linker else None
            chosen = _assign(inputs, placed(_described(inputs), earlier.locations if earlier else {}))
            program.note(
                f"Inputs with no location take those of the outputs of {earlier.file}: {chosen}."
                if earlier
                else f"Inputs with no location are given these, as no stage before was linked. It must agree: {chosen}."
            )


def _varyings(entry: Entry, space: Space) -> list[Global]:
    found = (each for each in interface_of(entry) if each.type.space is space and locations_of(each) != set())
    return sorted(found, key=_name)


def _described(variables: list[Global]) -> dict[str, Varying]:
    return {_name(each): Varying(locations_needed(each), locations_of(each)) for each in variables}


def _name(variable: Global) -> str:
    inner = innermost(variable.type.pointee)
    return (
        inner.name
        if variable.type.is_block and isinstance(inner, Struct)
        else _READ_AS.get(variable.name, variable.name)
    )


def _assign(variables: list[Global], locations: Locations) -> str:
    """Says what it gave to those that had none."""
    open_ = {each: locations[_name(each)] for each in variables if locations_of(each) is None}
    for variable, own in open_.items():
        if locations_needed(variable) > len(own):
            raise UnsupportedError(f"'{_name(variable)}', which is larger than in the stage before", variable.source)
        layout = {**variable.qualifiers.layout, "location": min(own)}
        variable.qualifiers = replace(variable.qualifiers, layout=layout)
    return ", ".join(f"{_name(variable)} {min(own)}" for variable, own in open_.items())
