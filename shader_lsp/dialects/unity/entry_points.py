"""Checks a program's pragmas, and the functions that they name."""

from collections.abc import Iterator

from shader_lsp.dialects.linked_globals import declaring_items
from shader_lsp.dialects.unity import codes as unity_codes
from shader_lsp.dialects.unity.container import PRAGMA_WORDS
from shader_lsp.dialects.unity.pragmas import (
    ENTRY_STAGES,
    Argument,
    Pragma,
    is_keyword_set,
    named_functions,
    pragmas_in,
)
from shader_lsp.dialects.unity.shaderlab.words import sections
from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.effects.interfaces import interface_faults
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.detection import defines_function
from shader_lsp.semantics.model.options import Stage
from shader_lsp.source import codes
from shader_lsp.source.phrases import closest, did_you_mean, listed, slips_between
from shader_lsp.source.problems import Code, Diagnostic, Edit, Related
from shader_lsp.source.text import Location
from shader_lsp.syntax.preprocessing.preprocessor import LACKS_CONTEXT, NAMED_ENTRIES

# Unity passes any other pragma to the compiler, which ignores what it does not know.
_ALSO_KNOWN = frozenset(("warning", "once", "message", "pack_matrix", "debug", "glsl", "region", "endregion"))


def pragma_diagnostics(analysis: Analysis) -> Iterator[Diagnostic]:
    """For a program, and not for a header that is read in one."""
    active = list(_active_pragmas(analysis))
    for pragma in active:
        yield from _spelling_faults(analysis, pragma)
    yield from _missing_functions(analysis, active)
    yield from _interface_faults(analysis, active)
    if not LACKS_CONTEXT.read(analysis.unit.final_state):
        yield from _missing_pragmas(analysis, active)


def _active_pragmas(analysis: Analysis) -> Iterator[Pragma]:
    kept = {
        start + line[0].start for segment, start in analysis.own_segments.values() for line in segment.kept_directives
    }
    return (each for each in pragmas_in(analysis.file.text) if each.start in kept)


def _at(analysis: Analysis, code: Code, word: Argument, message: str, meant: str | None = None) -> Diagnostic:
    place = Location(analysis.file, word.start, word.end)
    fix = Edit(f"Change to '{meant}'", place, meant) if meant else None
    return unity_codes.diagnostic(code, place, message + did_you_mean(meant), fix=fix)


def _spelling_faults(analysis: Analysis, pragma: Pragma) -> Iterator[Diagnostic]:
    name, known = pragma.name.text, sections(PRAGMA_WORDS)["pragma"]
    if name not in known and name not in _ALSO_KNOWN and not is_keyword_set(name):
        if (meant := closest(name, known)) and slips_between(name, meant) <= 2:
            yield _at(analysis, unity_codes.INVALID_PRAGMA, pragma.name, f"Unity ignores '#pragma {name}'", meant)
    elif name in ENTRY_STAGES and not pragma.arguments:
        yield _at(analysis, unity_codes.INVALID_PRAGMA, pragma.name, f"'#pragma {name}' needs the name of a function")
    elif name == "surface" and len(pragma.arguments) < 2:
        message = "'#pragma surface' needs the name of a function, and a lighting model"
        yield _at(analysis, codes.INVALID_DIRECTIVE, pragma.name, message)


def _missing_functions(analysis: Analysis, active: list[Pragma]) -> Iterator[Diagnostic]:
    wanted = [(word, word.text) for pragma in active for word in named_functions(pragma)]
    models = [each.arguments[1] for each in active if each.name.text == "surface" and len(each.arguments) > 1]
    wanted += ((each, f"Lighting{each.text}") for each in models if each.text.isidentifier())
    entered = {each.function.name for each in analysis.module.entry_points}
    wanted = [(word, name) for word, name in wanted if name not in entered]
    if not wanted or LACKS_CONTEXT.read(analysis.unit.final_state):
        return
    declared = declaring_items(analysis, {name for _, name in wanted})
    for word, name in wanted:
        if name in declared and isinstance(declared[name].declared[name], tuple):
            continue
        if _may_be_elsewhere(analysis, name):
            continue
        prefix = name.removesuffix(word.text)
        functions = (key for each in analysis.module.items if each.function_declarations for key in each.declared)
        meant = closest(word.text, (each.removeprefix(prefix) for each in functions if each.startswith(prefix)))
        message = f"there is no function '{name}'" + " for this lighting model" * bool(prefix)
        yield _at(analysis, codes.INVALID_ENTRY_POINT, word, message, meant)


def _may_be_elsewhere(analysis: Analysis, name: str) -> bool:
    """Behind a macro, in a declaration that does not parse, or in a branch for another stage or variant."""
    unit = analysis.unit
    if name in unit.final_state or any(
        each.is_broken and name in (it.text for it in each.tokens) for each in unit.items
    ):
        return True
    skipped = (
        inclusion.file.text[base + start : base + end]
        for segment, inclusion, base in unit.placements
        for start, end in segment.inactive
    )
    # A lighting model may have only the functions for some render paths, such as `LightingToon_PrePass`.
    is_model = name.startswith("Lighting") and any(f"{name}_" in each.text for each in analysis.files().values())
    return is_model or any(name in each and defines_function(each, name) for each in skipped)


def _interface_faults(analysis: Analysis, active: list[Pragma]) -> Iterator[Diagnostic]:
    words = {(ENTRY_STAGES.get(each.name.text), word.text): word for each in active for word in named_functions(each)}
    for entry in analysis.module.entry_points:
        function, stage = entry.function, entry.stage
        if stage is None or (word := words.get((stage, function.name))) is None:
            continue
        named = Location(analysis.file, word.start, word.end)
        semantics = interface_faults(function, stage, is_direct3d_9=False)
        faults = [(hlsl_codes.INVALID_SEMANTIC, message, span) for message, span in semantics]
        if stage is Stage.COMPUTE and "local_size_x" not in entry.modes:
            faults.append((codes.INVALID_ENTRY_POINT, "a kernel needs the attribute 'numthreads'", None))
        for code, message, span in faults if faults and _is_sound(analysis, function.name) else ():
            place = (span and analysis.unit.locate(span)) or analysis.declaration_of(function)
            if place and place.file is analysis.file:
                yield unity_codes.diagnostic(code, place, message, Related("named as an entry point here", named))
            else:
                yield unity_codes.diagnostic(code, named, message, Related("declared here", place))


def _is_sound(analysis: Analysis, name: str) -> bool:
    """An unknown macro may have been meant to give a semantic or an attribute."""
    item = declaring_items(analysis, {name}).get(name)
    return not (LACKS_CONTEXT.read(analysis.unit.final_state) or item is None or item.item.is_broken)


def _missing_pragmas(analysis: Analysis, active: list[Pragma]) -> Iterator[Diagnostic]:
    macros = analysis.unit.final_state
    stages = {stage for stage, _ in NAMED_ENTRIES.read(macros) or ()}
    if "SHADER_STAGE_FRAGMENT" not in macros or any(each.name.text == "surface" for each in active):
        return
    if missing := [f"'#pragma {word}'" for word in ("vertex", "fragment") if ENTRY_STAGES[word] not in stages]:
        message = f"this program has no {listed(missing)}, so Unity leaves it out"
        yield unity_codes.diagnostic(unity_codes.INVALID_PRAGMA, Location(analysis.file, 0, 1), message)
