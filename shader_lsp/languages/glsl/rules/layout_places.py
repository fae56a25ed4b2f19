"""Holds each name in `layout(...)` against its rows in tables/layout.txt."""

from shader_lsp.languages.glsl import builtins
from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.context import Context
from shader_lsp.languages.glsl.declared import Declared, Place
from shader_lsp.languages.glsl.words import Word, layout_rows
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.source import codes
from shader_lsp.source.phrases import listed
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
