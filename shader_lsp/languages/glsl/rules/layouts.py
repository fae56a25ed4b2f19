"""Layout qualifiers: where each may stand, explicit offsets, and whole-shader modes such as `layout(triangles) in;`."""

from collections.abc import Iterator, Mapping

from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.checking.context import MODES, Context, Layout
from shader_lsp.languages.glsl.checking.declared import Declared, Place
from shader_lsp.languages.glsl.checking.summary import Summary
from shader_lsp.languages.glsl.rules import arrays
from shader_lsp.languages.glsl.tables import builtins
from shader_lsp.languages.glsl.tables.words import Word, layout_group, layout_qualifiers, layout_rows
from shader_lsp.semantics.layout import Placed, layout_of
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Block
from shader_lsp.semantics.model.types import ERROR, contains
from shader_lsp.source import codes
from shader_lsp.source.phrases import listed
from shader_lsp.source.problems import Note, Problem
from shader_lsp.source.spans import Span
from shader_lsp.syntax.nodes import Node

_PLACES = {place.name.lower(): place for place in Place}


def check_placement(context: Context, declared: Declared) -> None:
    """Drops the names that it reports, so that no later rule stumbles over them."""
    written = declared.written
    for key, token in list(written.layout_places.items()):
        if not _fits(context, declared, token, layout_rows()[key], written.layout[key]):
            del written.layout_places[key], written.layout[key]
            written.is_complete = False


def _fits(context: Context, declared: Declared, token: Node, rows: list[Word], value: int | None) -> bool:
    def reject(problem: str) -> bool:
        context.report(codes.INVALID_QUALIFIER, token, f"'{token.text}' {problem}")
        return False

    if rows[0].text == "set" and value == 0 and not context.is_vulkan:
        rows = layout_rows()["binding"]  # OpenGL has one set, so to speak
    in_stage = [row for row in rows if row.gate.admits_stage(context.stage)]
    if not in_stage:
        return context.require_gates(token, f"'{token.text}'", [row.gate for row in rows])
    if "format" in rows[0].tags and context.has_extension("ARB_bindless_texture"):
        return True
    placed = [row for row in in_stage if declared.place.name.lower() in row.tags["on"].split("|")]
    if not placed:
        places = dict.fromkeys(_PLACES[each].value for row in in_stage for each in row.tags["on"].split("|"))
        return reject(f"is for {listed(places)}, not {declared.place.value}")
    storage = "none" if declared.storage in (Storage.PRIVATE, Storage.LOCAL) else declared.storage.value
    fitting = [row for row in placed if storage in row.tags["for"].split("|")]
    if not fitting and storage == "none" and not declared.written.is_complete:
        return False  # a qualifier that we do not know may be the storage
    if not fitting:
        words = dict.fromkeys(f"'{each}'" for row in placed for each in row.tags["for"].split("|") if each != "none")
        return reject(f"needs {listed(list(words)[:4])} on {declared.place.value}" if words else "must stand alone")
    if (only := fitting[0].tags.get("only")) and only != declared.name.text:
        return reject(f"is only for '{only}'")
    # What a version or a limit forbids still has a clear meaning, so it is kept.
    context.require_gates(token, f"'{token.text}'" + (" here" if len(rows) > 1 else ""), [row.gate for row in fitting])
    if value is not None:
        _check_limit(context, token, fitting, value)
    return True


def _check_limit(context: Context, token: Node, rows: list[Word], value: int) -> None:
    bounds = [(name, row.tags[name]) for row in rows for name in ("max", "below") if name in row.tags]
    if not bounds:
        return
    most, source = max(
        ((int(bound) if bound.isdigit() else builtins.limit(bound)) - (name == "below"), bound)
        for name, bound in bounds
    )
    if value > most:
        message = f"'{token.text}' can be at most {most}"
        if source.isdigit():
            context.report(codes.INVALID_QUALIFIER, token, message)
        else:
            context.report(glsl_codes.RESOURCE_LIMIT, token, f"{message} (see '{source.partition('.')[0]}')")


def check_offsets(context: Context, block: Block, declared: Declared) -> None:
    if block.driver_layout and not context.is_vulkan:
        for each in (declared, *declared.members):
            for key in filter(each.layout.__contains__, ("offset", "align")):
                message = f"'{key}' needs a block that is 'std140', 'std430' or 'scalar'"
                context.report(codes.INVALID_OFFSET, each.place_of(key), message)
        return
    written = [member.written for member in declared.members]
    if not any("offset" in each.layout for each in written) or contains(block.struct, lambda part: part is ERROR):
        return
    members = layout_of(block.struct, block.rules, block.is_row_major).members
    for position, (placed, qualifiers) in enumerate(zip(members, written, strict=True)):
        if (offset := qualifiers.layout.get("offset")) is None:
            continue
        where, name, align = qualifiers.layout_places["offset"], placed.member.name, placed.layout.align
        if offset % align:
            type_name = context.quoted(placed.member.type)
            message = f"offset {offset} is misaligned: {type_name} aligns to {align} in {block.rules.name}"
            context.report(codes.INVALID_OFFSET, where, message)
        elif other := next((each for each in members[:position] if _collides(context, each, placed)), None):
            taken = f"{other.offset} to {other.offset + other.size - 1}"
            message = f"'{name}' at offset {offset} must come after '{other.member.name}', which takes bytes {taken}"
            context.report(codes.INVALID_OFFSET, where, message, Note("declared here", other.member.span))


def _collides(context: Context, earlier: Placed, later: Placed) -> bool:
    """Vulkan takes members in any order; OpenGL needs rising offsets."""
    if later.offset >= earlier.offset + earlier.size:
        return False
    return not context.is_vulkan or later.offset + later.size > earlier.offset


# What a stage cannot be linked without: layout names or groups of them, with the storage that they stand on.
_NEEDED = {
    Stage.GEOMETRY: (("in", "primitive"), ("out", "primitive"), ("out", "max_vertices")),
    Stage.MESH: (("out", "primitive"), ("out", "max_vertices"), ("out", "max_primitives")),
}


def _derivative_group(modes: Layout) -> str | None:
    return next((key for key in modes if key.startswith("derivative_group")), None)


def set_mode(context: Context, storage: Storage, key: str, value: int | None, where: Node) -> None:
    # A geometry shader names a primitive for each direction, so each has a state of its own too.
    directed = MODES.of(storage.value)
    if problem := _conflict(context.layout_state(directed), key, value):
        context.report(codes.INVALID_QUALIFIER, where, f"'{where.text}' {problem}")
        return
    for state in (MODES, directed):
        context.environment.set_state(state, {**context.layout_state(state), key: value})
    context.summary.modes[key] = context.span(where)
    if layout_group(key) == "primitive" and storage is Storage.INPUT:
        arrays.check_earlier_arrays(context, where, "primitive")
    elif key in ("vertices", "max_vertices", "max_primitives"):
        arrays.check_earlier_arrays(context, where, key)


def _conflict(modes: Layout, key: str, value: int | None) -> str:
    if modes.get(key, value) != value:
        return f"is already set to {modes[key]}"
    group = layout_group(key)
    rival = next((each for each in modes if group and layout_group(each) == group), None)
    if key.startswith("derivative_group"):
        rival = _derivative_group(modes)
    return f"contradicts the earlier '{layout_qualifiers()[rival].text}'" if rival and rival != key else ""


def final_problems(state: Mapping[str, object], summaries: list[Summary]) -> Iterator[Problem]:
    modes = MODES.read(state) or {}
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
        if not any(needed in (key, layout_group(key)) for key in MODES.of(storage).read(state) or {}):
            what = f"a primitive for '{storage}'" if needed == "primitive" else f"'layout({needed} = ...) {storage};'"
            yield Problem(glsl_codes.MISSING_LAYOUT, f"a {stage.words} shader needs {what}", main)
