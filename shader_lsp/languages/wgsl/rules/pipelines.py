"""What each entry point may reach through its calls: functions and variables of its stage, and distinct bindings."""

from collections.abc import Iterator

from shader_lsp.languages.wgsl import codes as wgsl_codes
from shader_lsp.languages.wgsl.checking.summary import StageLimit, Summary
from shader_lsp.semantics.checker import declared_here
from shader_lsp.semantics.language import EntryPoint
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.types import Image
from shader_lsp.source import codes
from shader_lsp.source.phrases import listed
from shader_lsp.source.problems import Note, Problem
from shader_lsp.source.spans import Span

# For each function that is reached: its caller and the call. The entry point has None.
_Routes = dict[str, tuple[str, Span] | None]


def pipeline_problems(summaries: dict[str, Summary], *, is_naga: bool) -> Iterator[Problem]:
    for summary in summaries.values():
        if summary.entry_point:
            routes = _routes(summaries, summary.entry_point.function.name)
            yield from _stage_problems(summaries, summary.entry_point, routes, is_naga=is_naga)
            yield from _binding_problems(summaries, summary.entry_point, routes)


def _routes(summaries: dict[str, Summary], entry: str) -> _Routes:
    routes: _Routes = {entry: None}
    reached = [entry]
    for caller in reached:
        for callee, span in summaries[caller].callees.items():
            if callee not in routes:
                routes[callee] = caller, span
                reached.append(callee)
    return routes


def _route_notes(routes: _Routes, name: str) -> Iterator[Note]:
    while step := routes[name]:
        yield Note(f"'{step[0]}' calls '{name}' here", step[1])
        name = step[0]


def _variable_limit(variable: Variable, span: Span) -> StageLimit | None:
    storage, name = variable.qualifiers.storage, variable.name
    if storage is Storage.WORKGROUP:
        return StageLimit(f"the workgroup variable '{name}'", "comp", span)
    if storage is Storage.BUFFER and "readonly" not in variable.qualifiers.flags:
        return StageLimit(f"the writable storage buffer '{name}'", "frag|comp", span)
    if isinstance(variable.type, Image) and "write" in variable.type.access:
        return StageLimit(f"the writable storage texture '{name}'", "frag|comp", span)
    return None


def _stage_problems(
    summaries: dict[str, Summary], entry: EntryPoint, routes: _Routes, *, is_naga: bool
) -> Iterator[Problem]:
    """wgpu has a feature that lets a vertex shader write to buffers and textures."""
    assert entry.stage
    for name in routes:
        summary = summaries[name]
        of_variables = () if is_naga else map(_variable_limit, summary.variables, summary.variables.values())
        for limit in (*summary.stage_limits, *of_variables):
            is_lifted = is_naga and limit and limit.what.startswith("'atomic")
            if limit and entry.stage.value not in limit.stages and not is_lifted:
                allowed = listed([Stage(each).words for each in limit.stages.split("|")], "and")
                actual = f"'{entry.function.name}' is a {entry.stage.words} shader"
                message = f"{limit.what} is only for {allowed} shaders, but {actual}"
                yield Problem(codes.WRONG_STAGE, message, limit.span, tuple(_route_notes(routes, name)))


def _binding_problems(summaries: dict[str, Summary], entry: EntryPoint, routes: _Routes) -> Iterator[Problem]:
    taken: dict[tuple[int | None, int | None], Variable] = {}
    for variable in {variable: None for name in routes for variable in summaries[name].variables}:
        layout = variable.qualifiers.layout
        slot = layout.get("set"), layout.get("binding")
        if None in slot and "push_constant" not in layout:
            continue
        if (first := taken.setdefault(slot, variable)) is not variable and variable.span:
            shared = (
                "are both immediate" if "push_constant" in layout else f"share @group({slot[0]}) @binding({slot[1]})"
            )
            message = f"'{entry.function.name}' uses '{first.name}' and '{variable.name}', which {shared}"
            notes = declared_here(first, f"'{first.name}' is declared here")
            yield Problem(wgsl_codes.INVALID_BINDING, message, variable.span, tuple(notes))
