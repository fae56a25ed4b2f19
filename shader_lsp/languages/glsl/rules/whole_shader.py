"""The rules that look across items. They read summaries and lists of calls, never a body."""

from collections.abc import Iterator, Mapping

from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.directives import final_dialect
from shader_lsp.languages.glsl.rules import claims, continuations, feedback, interface, locations, modes, redeclarations
from shader_lsp.languages.glsl.summary import Summary
from shader_lsp.semantics.calls import call_graph, reachable, recursion_problems
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.options import Options, Stage, Target
from shader_lsp.semantics.symbols import Function, Role
from shader_lsp.semantics.types import is_error
from shader_lsp.source.problems import Problem
from shader_lsp.source.spans import Span
from shader_lsp.syntax.unit import Unit


def problems(unit: Unit, items: list[CheckedItem], state: Mapping[str, object], options: Options) -> Iterator[Problem]:
    summaries = [checked.summary for checked in items if isinstance(checked.summary, Summary)]
    if early := [function for summary in summaries for function in summary.early_functions]:
        yield from recursion_problems(call_graph(items), early)
    yield from locations.overlap_problems([claim for summary in summaries for claim in summary.locations])
    if byte_ranges := [claim for summary in summaries for claim in summary.byte_ranges]:
        yield from claims.byte_problems(byte_ranges)
        yield from feedback.stride_problems(state, byte_ranges)
    if any(summary.redeclarations for summary in summaries):
        yield from redeclarations.late_problems(summaries)
    yield from modes.final_problems(state, summaries)
    for span in [span for summary in summaries for span in summary.push_constants][1:]:
        yield Problem(glsl_codes.INVALID_BLOCK, "a shader can have only one push constant block", span)
    yield from continuations.problems(unit)
    is_whole = final_dialect(unit.final_state).is_declared and not any(each.lacks_context for each in unit.items[-1:])
    if is_whole and options.stage is Stage.FRAGMENT:
        yield from interface.mixed_output_problems(summaries)
    if is_whole and options.target is Target.VULKAN and (early or options.stage in (Stage.GEOMETRY, Stage.MESH)):
        yield from _link_problems(items, state, options)


def _link_problems(items: list[CheckedItem], state: Mapping[str, object], options: Options) -> Iterator[Problem]:
    """Only for Vulkan: OpenGL links several files into one stage, and another may have what this one lacks."""
    if any(checked.item.is_broken for checked in items):
        return
    defined = {
        mention.symbol.key: (mention.symbol, Span(checked.item.anchor, mention.start, mention.end))
        for checked in items
        for mention in checked.function_mentions
        if mention.role is Role.DEFINITION and isinstance(mention.symbol, Function)
    }
    if (main := defined.get((options.entry or "main", ()))) is None:
        return
    if options.stage:
        yield from modes.missing_layouts(state, options.stage, main[1])
    graph = call_graph(items)
    for caller in reachable(graph, [main[0]]):
        for callee, span in graph.get(caller, ()):
            if callee.key not in defined and not any(map(is_error, callee.key[1])):
                yield Problem(glsl_codes.UNDEFINED_FUNCTION, f"'{callee.name}' is declared, but has no body", span)
