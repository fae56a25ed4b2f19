"""The declarations that a GLSL linker ties by name to those of another stage, and that a rename must take along."""

from collections.abc import Iterator
from typing import NamedTuple

from shader_lsp.ide.pipelines.interfaces import ORDER
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.types import Struct, Type, innermost
from shader_lsp.source.spans import Span
from shader_lsp.source.text import Location

_SHARED = (Storage.UNIFORM, Storage.BUFFER)
_TYPE_NAME = ""  # in a path, before the name of a struct


class LinkedName(NamedTuple):
    variable: Variable
    path: tuple[str, ...]  # the variable's or block's name, and then those of members
    place: Location


def linked_names(analysis: Analysis) -> list[LinkedName]:
    nodes = (node for checked in analysis.module.items for node in checked.nodes)
    variables = (node.variable for node in nodes if isinstance(node, tree.Declare))
    return [
        LinkedName(variable, path, place)
        for variable in variables
        if variable.qualifiers.storage in (*_SHARED, Storage.INPUT, Storage.OUTPUT)
        for path, span in _names_of(variable)
        if span and (place := analysis.unit.locate(span))
    ]


def _names_of(variable: Variable) -> Iterator[tuple[tuple[str, ...], Span | None]]:
    type_ = innermost(variable.type)
    named = type_ if isinstance(type_, Struct) and type_.is_block else variable
    yield (named.name,), named.span
    yield from _names_in(type_, (named.name,), set())


def _names_in(type_: Type, path: tuple[str, ...], seen: set[Struct]) -> Iterator[tuple[tuple[str, ...], Span | None]]:
    if isinstance(type_, Struct) and type_ not in seen:
        seen.add(type_)
        if not type_.is_block:
            yield (*path, _TYPE_NAME, type_.name), type_.span
        for member in type_.members:
            yield (*path, member.name), member.span
            yield from _names_in(innermost(member.type), (*path, member.name), seen)


def stages_of(analysis: Analysis) -> set[Stage]:
    """Those that are linked into a program with others."""
    return {entry.stage for entry in analysis.module.entry_points if entry.stage and entry.stage in ORDER}


def counterparts(name: LinkedName, own: Analysis, other: Analysis, stages: set[Stage]) -> Iterator[LinkedName]:
    """The names of the other unit that are matched against this one, whatever they are. `stages` are the pipeline's."""
    order = sorted(stages | stages_of(own) | stages_of(other), key=ORDER.index)
    steps = {order.index(theirs) - order.index(ours) for ours in stages_of(own) for theirs in stages_of(other)}
    storage, targets = name.variable.qualifiers.storage, {own.options.target, other.options.target}
    if storage in _SHARED:
        wanted = storage if steps - {0} else None
    elif storage is Storage.OUTPUT:
        wanted = Storage.INPUT if 1 in steps else None
    else:
        wanted = Storage.OUTPUT if -1 in steps else None
    for each in linked_names(other) if wanted and targets <= {Target.OPENGL, Target.VULKAN} else ():
        is_beside = each.variable.qualifiers.storage is wanted and each.path[:-1] == name.path[:-1]
        if is_beside and _goes_by_name(name, each, is_vulkan=Target.VULKAN in targets):
            yield each


def _goes_by_name(one: LinkedName, other: LinkedName, *, is_vulkan: bool) -> bool:
    first, second = one.variable.qualifiers.layout, other.variable.qualifiers.layout
    is_inner = len(one.path) > 1
    if one.variable.qualifiers.storage not in _SHARED:
        return is_inner or "location" not in first or "location" not in second
    # Vulkan goes by binding, but glslang holds two blocks of one name against each other.
    return not is_vulkan or (is_inner and all(first.get(key, 0) == second.get(key, 0) for key in ("set", "binding")))
