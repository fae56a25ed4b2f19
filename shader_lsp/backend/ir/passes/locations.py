"""Gives a location to each input and output that the source left without one."""

import re
from dataclasses import replace
from itertools import count

from shader_lsp.backend.ir.model import Global, Program, Space, UnsupportedError, interface_of
from shader_lsp.backend.ir.shapes import part_count, part_type
from shader_lsp.semantics.constants.folding import component_count
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.types import Array, Matrix, Numeric, Struct, Type, innermost

# The two ends of one link. Each has its variables in two lists, so only sorting makes them agree.
_SORTED = ((Stage.TESS_CONTROL, Space.OUTPUT), (Stage.TESS_EVALUATION, Space.INPUT))
_MOST_COMPONENTS = 1 << 14  # far above any device's


def location_count(type_: Type) -> int:
    if isinstance(type_, Array | Matrix):
        return max(part_count(type_), 1) * location_count(part_type(type_))
    if isinstance(type_, Struct):
        return sum(location_count(member.type) for member in type_.members)
    return 2 if isinstance(type_, Numeric) and type_.scalar.bits == 64 and type_.components > 2 else 1


def locations_needed(variable: Global) -> int:
    type_ = part_type(variable.type.pointee) if variable.is_arrayed else variable.type.pointee
    if component_count(type_, _MOST_COMPONENTS) > _MOST_COMPONENTS:
        raise UnsupportedError(f"an input or output of more than {_MOST_COMPONENTS:,} components", variable.source)
    return location_count(type_)


def _check_apart(variables: list[Global]) -> None:
    owners: dict[tuple[object, ...], Global] = {}
    for variable in variables:
        layout = variable.qualifiers.layout
        for location in locations_of(variable) or ():
            place = (
                location,
                layout.get("component") or 0,
                layout.get("index") or 0,
                "patch" in variable.qualifiers.flags,
            )
            if (owner := owners.setdefault(place, variable)) is not variable:
                what = f"'{variable.name}', which shares location {location} with '{owner.name}'"
                raise UnsupportedError(what, variable.source)


def locations_of(variable: Global) -> set[int] | None:
    """The locations that it has; None if it still needs some."""
    location, block = variable.qualifiers.layout.get("location"), innermost(variable.type.pointee)
    members = block.members if isinstance(block, Struct) and variable.type.is_block else ()
    is_builtin = variable.qualifiers.builtin or "builtin_number" in variable.qualifiers.layout
    if is_builtin or any(member.qualifiers.builtin for member in members):
        return set()
    if location is None and not any("location" in member.qualifiers.layout for member in members):
        return None
    claimed = set() if location is None else set(range(location, location + locations_needed(variable)))
    for member in members:
        if (start := member.qualifiers.layout.get("location")) is not None:
            claimed.update(range(start, start + location_count(member.type)))
    return claimed


def _semantic_order(variable: Global) -> str:
    return re.sub(r"(?<!\d)$", "0", variable.qualifiers.semantic.upper())


def assign_locations(program: Program) -> None:
    order = {variable: position for position, variable in enumerate(program.globals)}
    for entry in program.entries:
        used = sorted(interface_of(entry), key=order.__getitem__)
        for space in (Space.INPUT, Space.OUTPUT):
            variables = [each for each in used if each.type.space is space]
            _assign(program, sorted(variables, key=_semantic_order) if (entry.stage, space) in _SORTED else variables)
            _check_apart(variables)
    for space in (Space.INPUT, Space.OUTPUT):  # what is left belongs to a file with no entry point
        _assign(program, [each for each in program.globals if each.type.space is space])


def _assign(program: Program, variables: list[Global]) -> None:
    taken = {location for variable in variables for location in locations_of(variable) or ()}
    for variable in variables:
        if locations_of(variable) is None:
            size = locations_needed(variable)
            start = next(each for each in count() if taken.isdisjoint(range(each, each + size)))
            taken.update(range(start, start + size))
            variable.qualifiers = replace(variable.qualifiers, layout={**variable.qualifiers.layout, "location": start})
            program.note("Inputs and outputs with no location are given the lowest free ones, in order.")
