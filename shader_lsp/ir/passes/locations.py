"""Completes the inputs and outputs of each stage."""

import re
from dataclasses import replace
from itertools import count

from shader_lsp.ir.model import Global, Program, Space, interface_of
from shader_lsp.ir.shapes import part_count, part_type
from shader_lsp.semantics.options import Stage
from shader_lsp.semantics.types import Array, Matrix, Numeric, Struct, Type, contains, innermost

# The two ends of one link. Each has its variables in two lists, so only sorting makes them agree.
_SORTED = ((Stage.TESS_CONTROL, Space.OUTPUT), (Stage.TESS_EVALUATION, Space.INPUT))


def location_count(type_: Type) -> int:
    if isinstance(type_, Array | Matrix):
        return max(part_count(type_), 1) * location_count(part_type(type_))
    if isinstance(type_, Struct):
        return sum(location_count(member.type) for member in type_.members)
    return 2 if isinstance(type_, Numeric) and type_.scalar.bits == 64 and type_.components > 2 else 1


def _size(variable: Global) -> int:
    type_ = variable.type.pointee
    return location_count(part_type(type_) if variable.is_arrayed else type_)


def _claimed(variable: Global) -> set[int] | None:
    """The locations that it has; None if it still needs some."""
    location, block = variable.qualifiers.layout.get("location"), innermost(variable.type.pointee)
    members = block.members if isinstance(block, Struct) and variable.type.is_block else ()
    if variable.qualifiers.builtin or any(member.qualifiers.builtin for member in members):
        return set()
    if location is None and not any("location" in member.qualifiers.layout for member in members):
        return None
    claimed = set() if location is None else set(range(location, location + _size(variable)))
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
    for space in (Space.INPUT, Space.OUTPUT):  # what is left belongs to a file with no entry point
        _assign(program, [each for each in program.globals if each.type.space is space])


def _assign(program: Program, variables: list[Global]) -> None:
    taken = {location for variable in variables for location in _claimed(variable) or ()}
    for variable in variables:
        if _claimed(variable) is None:
            size = _size(variable)
            start = next(each for each in count() if taken.isdisjoint(range(each, each + size)))
            taken.update(range(start, start + size))
            variable.qualifiers = replace(variable.qualifiers, layout={**variable.qualifiers.layout, "location": start})
            program.note("Inputs and outputs with no location are given the lowest free ones, in order.")


def mark_flat(program: Program) -> None:
    """Vulkan interpolates neither integers nor doubles, and wants that said."""
    for entry in program.entries:
        for variable in interface_of(entry) if entry.stage is Stage.FRAGMENT else ():
            is_plain = variable.type.space is Space.INPUT and not variable.type.is_block and not variable.is_arrayed
            if is_plain and contains(variable.type.pointee, _is_discrete):
                variable.qualifiers = replace(variable.qualifiers, flags=variable.qualifiers.flags | {"flat"})


def _is_discrete(type_: Type) -> bool:
    return isinstance(type_, Numeric) and (type_.scalar.is_integer or type_.scalar.bits == 64)
