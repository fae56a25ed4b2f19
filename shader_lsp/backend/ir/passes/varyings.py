"""OpenGL matches one stage's outputs with the next one's inputs by name, and Vulkan by location.

Outputs take locations in the order of their names, whatever reads them. Inputs follow the stage that writes them.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from shader_lsp.backend.ir.model import Entry, Global, Program, Space, UnsupportedError, interface_of
from shader_lsp.backend.ir.passes.locations import locations_needed, locations_of
from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.semantics.model.types import Struct, innermost

_READ_AS = {"gl_FrontColor": "gl_Color", "gl_FrontSecondaryColor": "gl_SecondaryColor"}


class Outputs(NamedTuple):
    file: str  # for people
    locations: Mapping[str, set[int]]  # by name


# Finds the stage before one that reads these names. May raise `UnsupportedError`.
Linker = Callable[[Stage, Collection[str]], Outputs | None]


def output_locations(program: Program) -> dict[str, set[int]]:
    outputs = (each for entry in program.entries for each in _varyings(entry, Space.OUTPUT))
    return {_name(each): locations_of(each) or set() for each in outputs}


def link_varyings(program: Program, linker: Linker | None) -> None:
    for entry in program.entries if program.native_api is Target.OPENGL else ():
        if entry.stage is not Stage.FRAGMENT and _place(_varyings(entry, Space.OUTPUT), {}):
            program.note("Outputs with no location are given the lowest free ones, in the order of their names.")
        inputs = _varyings(entry, Space.INPUT) if entry.stage is not Stage.VERTEX else []
        if all(locations_of(each) for each in inputs):
            continue
        earlier = linker(entry.stage, [_name(each) for each in inputs]) if linker else None
        _place(inputs, earlier.locations if earlier else {})
        program.note(
            f"Inputs with no location take those of the outputs of {earlier.file}."
            if earlier
            else "Inputs with no location are numbered in the order of their names. No stage before this one was "
            "linked, so they fit only one that has just these outputs."
        )


def _varyings(entry: Entry, space: Space) -> list[Global]:
    found = (each for each in interface_of(entry) if each.type.space is space and locations_of(each) != set())
    return sorted(found, key=_name)


def _name(variable: Global) -> str:
    inner = innermost(variable.type.pointee)
    return (
        inner.name
        if variable.type.is_block and isinstance(inner, Struct)
        else _READ_AS.get(variable.name, variable.name)
    )


def _place(variables: list[Global], given: Mapping[str, set[int]]) -> bool:
    """Whether any needed a location."""
    taken = set[int]().union(*given.values(), *(locations_of(each) or () for each in variables))
    open_ = [each for each in variables if locations_of(each) is None]
    for variable in open_:
        size, written = locations_needed(variable), given.get(_name(variable))
        if written and size > len(written):
            raise UnsupportedError(f"'{_name(variable)}', which is larger than in the stage before", variable.source)
        start = min(written) if written else next(at for at in count() if taken.isdisjoint(range(at, at + size)))
        taken.update(range(start, start + size))
        variable.qualifiers = replace(variable.qualifiers, layout={**variable.qualifiers.layout, "location": start})
    return bool(open_)
