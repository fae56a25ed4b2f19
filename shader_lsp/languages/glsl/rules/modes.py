"""The layouts that describe the shader as a whole, such as `layout(triangles) in;`."""

from collections.abc import Iterator, Mapping

from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.context import MODES, Context, Layout, layout_in
from shader_lsp.languages.glsl.rules import array_sizes
from shader_lsp.languages.glsl.summary import Summary
from shader_lsp.languages.glsl.words import layout_group, layout_qualifiers
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.source import codes
from shader_lsp.source.problems import Problem
from shader_lsp.source.spans import Span
from shader_lsp.syntax.nodes import Node

# What a stage cannot be linked without: layout names or groups of them, with the storage that they stand on.
_NEEDED = {
    Stage.GEOMETRY: (("in", "primitive"), ("out", "primitive"), ("out", "max_vertices")),
    Stage.MESH: (("out", "primitive"), ("out", "max_vertices"), ("out", "max_primitives")),
}


def _derivative_group(modes: Layout) -> str | None:
    return next((key for key in modes if key.startswith("derivative_group")), None)


def set_mode(context: Context, storage: Storage, key: str, value: int | None, where: Node) -> None:
    # A geometry shader names a primitive for each direction, so each has a state of its own too.
    directed = f"{MODES} {storage.value}"
    if problem := _conflict(context.layout_state(directed), key, value):
        context.report(codes.INVALID_QUALIFIER, where, f"'{where.text}' {problem}")
        return
    for state in (MODES, directed):
        context.environment.set(state, {**context.layout_state(state), key: value})
    context.summary.modes[key] = context.span(where)
    if layout_group(key) == "primitive" and storage is Storage.INPUT:
        array_sizes.check_earlier_arrays(context, where, "primitive")
    elif key in ("vertices", "max_vertices", "max_primitives"):
        array_sizes.check_earlier_arrays(context, where, key)


def _conflict(modes: Layout, key: str, value: int | None) -> str:
    if modes.get(key, value) != value:
        return f"is already set to {modes[key]}"
    group = layout_group(key)
    rival = next((each for each in modes if group and layout_group(each) == group), None)
    if key.startswith("derivative_group"):
        rival = _derivative_group(modes)
    return f"contradicts the earlier '{layout_qualifiers()[rival].text}'" if rival and rival != key else ""


def final_problems(state: Mapping[str, object], summaries: list[Summary]) -> Iterator[Problem]:
    modes = layout_in(state.get(MODES))
    group = _derivative_group(modes)
    if group is None:
        message = "this needs 'layout(derivative_group_quadsKHR) in;' or 'layout(derivative_group_linearKHR) in;'"
        yield from (
            Problem(glsl_codes.MISSING_LAYOUT, message, span) for each in summaries for span in each.derivatives
        )
    if group is None or any(key.endswith("_id") for key in modes):
        return
    x, y, z = (modes.get(f"local_size_{axis}") or 1 for axis in "xyz")
    span = next(summary.modes[group] for summary in summaries if group in summary.modes)
    if "quads" in group and (x % 2 or y % 2):
        yield Problem(codes.INVALID_QUALIFIER, "quads need even values of 'local_size_x' and 'local_size_y'", span)
    elif x * y * z % 4:
        yield Problem(codes.INVALID_QUALIFIER, "derivatives need a work group whose size is a multiple of 4", span)


def missing_layouts(state: Mapping[str, object], stage: Stage, main: Span) -> Iterator[Problem]:
    for storage, needed in _NEEDED.get(stage, ()):
        if not any(needed in (key, layout_group(key)) for key in layout_in(state.get(f"{MODES} {storage}"))):
            what = f"a primitive for '{storage}'" if needed == "primitive" else f"'layout({needed} = ...) {storage};'"
            yield Problem(glsl_codes.MISSING_LAYOUT, f"a {stage.words} shader needs {what}", main)
