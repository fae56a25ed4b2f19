"""The declarations in other stages that OpenGL ties to one of ours by name, and that a rename must take along."""

from collections.abc import Iterator

from shader_lsp.features.pipelines.interfaces import ORDER, Interface, Port, interfaces
from shader_lsp.features.pipelines.neighbours import Pipelines
from shader_lsp.features.subjects import Subject, place_of
from shader_lsp.semantics.options import Target
from shader_lsp.source.text import Location


def namesakes(subject: Subject, pipelines: Pipelines) -> list[Location]:
    places = set(map(place_of, subject.declarations))
    found = {
        place_of(theirs): theirs
        for own in (interfaces(subject.analysis) if subject.reach is None else ())
        if own.target is Target.OPENGL
        for pipeline in pipelines
        for ours, theirs in _ties(own, pipeline.others)
        if place_of(ours) in places and theirs.text == subject.name
    }
    return [location for place, location in found.items() if place not in places]


def _ties(own: Interface, others: tuple[Interface, ...]) -> Iterator[tuple[Location, Location]]:
    stages = sorted({each.stage for each in (own, *others)}, key=ORDER.index)
    for other in others:
        step = stages.index(other.stage) - stages.index(own.stage)
        if step == 1:
            yield from _same_names(own.outputs, other.inputs)
        elif step == -1:
            yield from _same_names(own.inputs, other.outputs)
        loose = {each.name: each.place for each in other.resources if step and each.block is None}
        yield from ((each.place, loose[each.name]) for each in own.resources if each.name in loose)


def _same_names(ours: list[Port], theirs: list[Port]) -> Iterator[tuple[Location, Location]]:
    for one in ours:
        for other in theirs:
            if one.name == other.name and None in (one.location, other.location) and not one.semantic:
                yield one.place, other.place
