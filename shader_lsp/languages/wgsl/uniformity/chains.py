"""Words each broken requirement, with the chain of causes from the built-in call back to what differs."""

from collections.abc import Iterator

from shader_lsp.languages.wgsl import codes as wgsl_codes
from shader_lsp.languages.wgsl.checking.summary import Summary
from shader_lsp.semantics.flow.uniformity_graph import (
    CALL_SITE,
    SOURCES,
    Graph,
    Requirement,
    chain_of,
)
from shader_lsp.source.problems import Problem
from shader_lsp.source.spans import Span


def uniformity_problems(summaries: dict[str, Summary]) -> Iterator[Problem]:
    for summary in summaries.values():
        if graph := summary.uniformity:
            yield from (_problem(summaries, graph, requirement) for requirement in graph.broken())


def _problem(summaries: dict[str, Summary], graph: Graph, requirement: Requirement) -> Problem:
    demand = requirement.demand
    calls, notes = chain_of(graph, requirement, lambda callee: summaries[callee.name].uniformity)
    graph, requirement = calls[-1]
    name, among = requirement.callee.name, "" if demand.forbidden == SOURCES else " within the subgroup"
    if requirement.bit == CALL_SITE:
        message = f"'{name}' must be called in control flow that is uniform{among}"
    else:
        message = f"{requirement.argument} of '{name}' must be uniform{among}"
    start, code = requirement.call.start, wgsl_codes.filtered(wgsl_codes.NON_UNIFORM, demand.severity)
    return Problem(code, message, Span(graph.anchor, start, start + len(name)), notes)
