"""Words each broken requirement, with the chain of causes from the built-in call back to what differs."""

from collections.abc import Iterator

from shader_lsp.languages.wgsl import codes as wgsl_codes
from shader_lsp.languages.wgsl.checking.summary import Summary
from shader_lsp.semantics.flow.uniformity_graph import (
    CALL_SITE,
    SOURCES,
    Graph,
    Requirement,
    causes,
    contents_bit,
    value_bit,
)
from shader_lsp.source.problems import Note, Problem
from shader_lsp.source.spans import Extent, Span

_NOTES_SHOWN = 12


def uniformity_problems(summaries: dict[str, Summary]) -> Iterator[Problem]:
    for summary in summaries.values():
        if graph := summary.uniformity:
            broken = [each for each in graph.requirements if each.node.mask & each.demand.forbidden]
            # In non-uniform control flow every argument is non-uniform too; the first of a call says it all.
            for requirement in {(id(each.call), each.demand): each for each in reversed(broken)}.values():
                yield _problem(summaries, graph, requirement)


def _span(graph: Graph, where: Extent) -> Span:
    return Span(graph.anchor, where.start, where.end)


def _notes(graph: Graph, requirement: Requirement, bits: int) -> list[Note]:
    return [Note(cause.text, _span(graph, cause.where)) for cause in causes(requirement.node, bits)]


def _argument(requirement: Requirement) -> str:
    position, name = next(
        (position, parameter.name)
        for position, parameter in enumerate(requirement.callee.parameters)
        if requirement.bit in (value_bit(position), contents_bit(position))
    )
    return f"'{name}'" if requirement.bit == value_bit(position) else f"what '{name}' points to"


def _problem(summaries: dict[str, Summary], graph: Graph, requirement: Requirement) -> Problem:
    demand = requirement.demand
    notes = _notes(graph, requirement, demand.forbidden)
    while not requirement.callee.operation and (inner := summaries[requirement.callee.name].uniformity):
        name, bit = requirement.callee.name, requirement.bit
        text = f"'{name}' is called here" if bit == CALL_SITE else f"{_argument(requirement)} of '{name}' is given here"
        call = Note(text, _span(graph, requirement.call))
        graph, requirement = (
            inner,
            next(
                each
                for each in inner.requirements
                if each.demand == demand and each.node.mask & bit and not each.node.mask & demand.forbidden
            ),
        )
        notes = [*(_notes(graph, requirement, bit) if bit != CALL_SITE else []), call, *notes]
    if len(notes) > _NOTES_SHOWN:
        notes = notes[: _NOTES_SHOWN // 2] + notes[-_NOTES_SHOWN // 2 :]
    name, among = requirement.callee.name, "" if demand.forbidden == SOURCES else " within the subgroup"
    if requirement.bit == CALL_SITE:
        message = f"'{name}' must be called in control flow that is uniform{among}"
    else:
        message = f"{_argument(requirement)} of '{name}' must be uniform{among}"
    start, code = requirement.call.start, wgsl_codes.filtered(wgsl_codes.NON_UNIFORM, demand.severity)
    return Problem(code, message, Span(graph.anchor, start, start + len(name)), tuple(notes))
