"""The rules that look across items. They read summaries and lists of calls, never a body."""

from collections.abc import Iterator, Mapping

from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.context import MODES, layout_in
from shader_lsp.languages.glsl.directives import final_dialect
from shader_lsp.languages.glsl.functions import defined_key
from shader_lsp.languages.glsl.rules import claims, continuations, feedback, interface, locations, modes, redeclarations
from shader_lsp.languages.glsl.summary import Summary
from shader_lsp.semantics.calls import bodiless_calls, call_graph, recursion_problems
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.options import Options, Stage, Target
from shader_lsp.semantics.symbols import Function
from shader_lsp.semantics.types import is_error
from shader_lsp.source.problems import Problem
from shader_lsp.syntax.unit import Unit


def problems(unit: Unit, items: list[CheckedItem], state: Mapping[str, object], options: Options) -> Iterator[Problem]:
    summaries = [checked.summary for checked in items if isinstance(checked.summary, Summary)]
    early = [function for summary in summaries for function in summary.early_functions]
    # A prototype with no body cannot be part of a cycle.
    if roots := [function for function in early if defined_key(function.name) in state]:
        yield from recursion_problems(call_graph(items), roots)
    yield from locations.overlap_problems([claim for summary in summaries for claim in summary.locations])
    if byte_ranges := [claim for summary in summaries for claim in summary.byte_ranges]:
        yield from claims.byte_problems(byte_ranges)
        yield from feedback.stride_problems(layout_in(state.get(MODES)), byte_ranges)
    if any(summary.redeclarations for summary in summaries):
        yield from redeclarations.late_problems(summaries)
    yield from modes.final_problems(state, summaries)
    for span in [span for summary in summaries for span in summary.push_constants][1:]:
        yield Problem(glsl_codes.INVALID_BLOCK, "a shader can have only one push constant block", span)
    yield from continuations.problems(unit)
    is_whole = final_dialect(unit.final_state).is_declared and not any(each.lacks_context for each in unit.items[-1:])
    if is_whole and options.stage is Stage.FRAGMENT:
        yield from interface.mixed_output_problems(summaries)
    main = next((summary.main for summary in reversed(summaries) if summary.main), None)
    # OpenGL links several files into one stage, and another may have what this one lacks.
    if is_whole and options.target is Target.VULKAN and main:
        lacking = list(_undefined_calls(items, state, early, main[0]))
        lacking += modes.missing_layouts(state, options.stage, main[1]) if options.stage else ()
        if lacking and not any(checked.item.is_broken for checked in items):
            yield from lacking


def _undefined_calls(
    items: list[CheckedItem], state: Mapping[str, object], declared: list[Function], main: Function
) -> Iterator[Problem]:
    def has_body(function: Function) -> bool:
        bodies = state.get(defined_key(function.name))
        return isinstance(bodies, tuple) and any(body.key == function.key for body in bodies)

    bodiless = {each.key for each in declared if not has_body(each) and not any(map(is_error, each.key[1]))}
    if bodiless:
        yield from bodiless_calls(call_graph(items), [main], bodiless)
