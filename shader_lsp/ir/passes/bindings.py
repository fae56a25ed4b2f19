"""Gives a number to each resource and override that the source left without one."""

from dataclasses import replace
from itertools import count

from shader_lsp.ir.model import Program, Space
from shader_lsp.semantics.types import Dimension, Image, innermost

_BOUND = (Space.UNIFORM, Space.STORAGE, Space.HANDLE)


def assign_bindings(program: Program) -> None:
    """In the order of declaration, each takes the lowest binding that is free in its set."""
    resources = [each for each in program.globals if each.type.space in _BOUND]
    taken = {(each.qualifiers.layout.get("set") or 0, each.qualifiers.layout.get("binding")) for each in resources}
    for variable in resources:
        layout = {"set": 0, **variable.qualifiers.layout}
        if variable.shares_binding:
            layout = {**variable.shares_binding.qualifiers.layout}
        elif layout.get("binding") is None:
            layout["binding"] = next(number for number in count() if (layout["set"] or 0, number) not in taken)
            taken.add((layout["set"] or 0, layout["binding"]))
            program.note("Resources with no binding are given the lowest free ones, in order.")
        image = innermost(variable.type.pointee)
        if isinstance(image, Image) and image.dimension is Dimension.SUBPASS:
            layout.setdefault("input_attachment_index", 0)
        variable.qualifiers = replace(variable.qualifiers, layout=layout)


def assign_override_ids(program: Program) -> None:
    taken = {each.id for each in program.overrides}
    free = (number for number in count() if number not in taken)
    for override in program.overrides:
        if override.id is None:
            override.id = next(free)
            program.note("Overrides with no id are given the lowest free ones, in order.")
