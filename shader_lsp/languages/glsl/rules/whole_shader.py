"""The rules that look across items. They read summaries and lists of calls, never a body."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.checking.context import MODES
from shader_lsp.languages.glsl.checking.functions import DEFINED
from shader_lsp.languages.glsl.checking.summary import Summary
from shader_lsp.languages.glsl.rules import interface, layouts, locations, overlaps, redeclarations
from shader_lsp.languages.glsl.syntax.directives import final_version
from shader_lsp.languages.glsl.syntax.lexer import LEXER
from shader_lsp.languages.glsl.tables.unavailable_messages import extension_fix, refusal
from shader_lsp.languages.glsl.tables.words import constructs
from shader_lsp.languages.glsl.version import TARGET_IS_GUESSED, LanguageVersion
from shader_lsp.semantics.call_graph import bodiless_calls, call_graph, recursion_problems
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.model.options import Options, Stage, Target
from shader_lsp.semantics.model.symbols import Function, Role
from shader_lsp.semantics.model.types import VOID, is_error
from shader_lsp.semantics.stretches import summaries_of
from shader_lsp.source import codes
from shader_lsp.source.phrases import closest
from shader_lsp.source.problems import Fix, Problem, Severity
from shader_lsp.source.spans import Span
from shader_lsp.syntax.translation_unit import Unit


def problems(
    unit: Unit[LanguageVersion], items: list[CheckedItem[Summary]], state: Mapping[str, object], options: Options
) -> Iterator[Problem]:
    summaries = summaries_of(items)
    early = [function for summary in summaries for function in summary.early_functions]
    # A prototype with no body cannot be part of a cycle.
    if roots := [function for function in early if DEFINED.of(function.name).read(state)]:
        yield from recursion_problems(call_graph(items), roots)
    yield from locations.overlap_problems([claim for summary in summaries for claim in summary.locations])
    if byte_ranges := [claim for summary in summaries for claim in summary.byte_ranges]:
        yield from overlaps.byte_problems(byte_ranges)
        yield from interface.stride_problems(MODES.read(state) or {}, byte_ranges)
    if any(summary.redeclarations for summary in summaries):
        yield from redeclarations.late_problems(summaries)
    yield from layouts.final_problems(state, summaries)
    for span in [span for summary in summaries for span in summary.push_constants][1:]:
        yield Problem(glsl_codes.INVALID_BLOCK, "a shader can have only one push constant block", span)
    if not (options.host_preprocessor and options.host_preprocessor.is_lenient):
        yield from continuation_problems(unit)
        yield from _late_es_version(unit)
    is_whole = final_version(unit.final_state).is_declared and not any(each.lacks_context for each in unit.items[-1:])
    if is_whole and options.stage is Stage.FRAGMENT:
        yield from interface.mixed_output_problems(summaries)
    main = next((summary.main for summary in reversed(summaries) if summary.main), None)
    if is_whole and options.stage and not main and len(items) == len(unit.items):
        yield from _missing_main(unit, items, options)
    # OpenGL links several files into one stage, and another may have the layouts that this one lacks.
    if is_whole and options.target is Target.VULKAN and main:
        lacking = list(_undefined_calls(items, state, early, main[0]))
        lacking += layouts.missing_layouts(state, options.stage, main[1]) if options.stage else ()
        if lacking and not any(checked.item.is_broken for checked in items):
            yield from lacking
    elif is_whole and main and early and not any(checked.item.is_broken for checked in items):
        yield from _unlinked_calls(unit, list(_undefined_calls(items, state, early, main[0])), options)


def _unlinked_calls(unit: Unit[LanguageVersion], calls: list[Problem], options: Options) -> Iterator[Problem]:
    """GLSL ES has one file to a stage. Desktop OpenGL can link several, which few programs do."""
    if final_version(unit.final_state).is_es:
        yield from calls
        return
    code = glsl_codes.UNLINKED_FUNCTION
    code = replace(code, severity=Severity.WARNING) if options.switch(TARGET_IS_GUESSED) else code
    for each in calls:
        yield Problem(code, f"{each.message}; if another file is linked for it, turn '{code.name}' off", each.span)


def _late_es_version(unit: Unit[LanguageVersion]) -> Iterator[Problem]:
    """From ES 300 on, not even a comment or a blank line may stand above `#version`."""
    version = final_version(unit.final_state)
    if not version.is_es or version.number < 300 or any(p.code is glsl_codes.INVALID_VERSION for p in unit.problems):
        return
    own = [(segment, base) for segment, inclusion, base in unit.placements if inclusion.via is None]
    found = ((base, line) for segment, base in own for line in segment.kept_directives if line[1].text == "version")
    base, line = next(found, (0, None))
    text = unit.root.text
    if line and (above := text[: base + line[0].start]).strip(" \t\ufeff"):
        anchor, end = own[0][0].anchor, base + line[-1].end
        start = len(above) - len(above.lstrip("\ufeff"))
        moved = f"{text[len(above) : end]}\n{above[start:]}".replace("\r\n", "\n")
        fix = Fix("Move it to the first line", Span(anchor, start, end), text[start:end], moved)
        message = "in GLSL ES, '#version' must be on the first line, above even comments"
        yield Problem(glsl_codes.INVALID_VERSION, message, Span(anchor, len(above), end), fix=fix)


def _missing_main(
    unit: Unit[LanguageVersion], items: list[CheckedItem[Summary]], options: Options
) -> Iterator[Problem]:
    """Only for a file with a `#version` of its own, as a host that adds that line may add `main` too."""
    entry = options.entry or "main"
    versions = (
        Span(segment.anchor, line[0].start, line[-1].end)
        for segment, inclusion, _ in unit.placements
        for line in segment.kept_directives
        if inclusion.via is None and line[1].text == "version"
    )
    where = next(versions, None)
    if where is None or _may_hide(unit, entry):
        return
    called = {callee.name for checked in items for _, callee, _ in checked.calls}
    uncalled = {
        each.symbol.name: (Span(checked.item.anchor, each.start, each.end), each.symbol)
        for checked in items
        for each in checked.function_declarations
        if each.role is Role.DEFINITION and each.is_written
        if isinstance(each.symbol, Function) and each.symbol.name not in called
    }
    if "mainImage" in uncalled:  # Shadertoy and its kin supply the `main` that calls it
        return
    stand_ins = [
        name for name, (_, function) in uncalled.items() if function.result is VOID and not function.parameters
    ]
    if not stand_ins and options.target is not Target.VULKAN:  # a library, to be linked
        return
    message, fix = f"the shader has no function '{entry}'", None
    if meant := closest(entry, [name for name, (_, function) in uncalled.items() if not function.parameters]):
        where, message = uncalled[meant][0], f"{message}; is '{meant}' meant to be it?"
        fix = Fix(f"Change to '{entry}'", where, meant, entry)
    code = codes.INVALID_ENTRY_POINT if options.target is Target.VULKAN else glsl_codes.MISSING_MAIN
    yield Problem(code, message, where, fix=fix)


def _may_hide(unit: Unit[LanguageVersion], name: str) -> bool:
    """Whether a syntax error or an inactive branch may have cost it the function."""
    if any(item.is_broken for item in unit.items) or any(each.code.severity == "error" for each in unit.problems):
        return True
    definition = re.compile(rf"\b{re.escape(name)}\s*\(")
    return any(
        definition.search(inclusion.file.text, base + start, base + end)
        for segment, inclusion, base in unit.placements
        for start, end in segment.inactive
    )


def _undefined_calls(
    items: list[CheckedItem[Summary]], state: Mapping[str, object], declared: list[Function], main: Function
) -> Iterator[Problem]:
    def has_body(function: Function) -> bool:
        bodies = DEFINED.of(function.name).read(state) or ()
        return any(body.key == function.key for body in bodies)

    bodiless = {each.key for each in declared if not has_body(each) and not any(map(is_error, each.key[1]))}
    if bodiless:
        yield from bodiless_calls(call_graph(items), [main], bodiless)


def continuation_problems(unit: Unit[LanguageVersion]) -> Iterator[Problem]:
    """A backslash at the end of a line joins it to the next only from GLSL 420 and ES 300 on."""
    version, (description, gates) = final_version(unit.final_state), constructs()["line-continuation"]
    if any(gate.admits_version(version) for gate in gates) or "\\" not in unit.file.text:
        return
    reason = refusal(description, gates, version, None, None)
    for segment, inclusion, base in unit.placements:
        if inclusion.via is not None:
            continue
        for offset in LEXER.continuations(unit.file.text, base, base + segment.length):
            start = offset - base
            if not any(first <= start < last for first, last in segment.inactive):
                span, fix = Span(segment.anchor, start, start + 1), extension_fix(reason.extension)
                yield Problem(codes.UNAVAILABLE_FEATURE, reason.message, span, fix=fix)
