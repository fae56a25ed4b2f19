"""What a file is analysed as, and why."""

from collections.abc import Callable, Sequence
from pathlib import PurePath
from typing import Any

from shader_lsp import dialects, languages
from shader_lsp.api.analyzed_file import AnalyzedFile
from shader_lsp.ide.diagnostics.guessed_includes import guessed_includes
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model.symbols import Function, Role
from shader_lsp.source.text import Location


def context_report(file: AnalyzedFile, includers: Sequence[str], show: Callable[[str], str]) -> dict[str, Any]:
    """`show` turns a path into what the reader knows the file by."""
    analysis, plan = file.analysis, file.plan
    options, reasons, project = analysis.options, dict(plan.reasons), plan.settings_files.project
    stages = {entry.stage for entry in analysis.module.entry_points}
    stage = options.stage or (next(iter(stages)) if len(stages) == 1 else None)
    if not plan.options.stage and (stage or any(stages)):
        reasons["stage"] = "the entry point shows it" if stage else "each entry point has its own"
    reasons.setdefault("target", "it is the one that fits what the code uses")
    coverage, why_not = file.coverage()
    if why_not:
        reasons["checked"] = why_not
    guessed = {(each.request.name, each.candidates[0]): None for each in guessed_includes(analysis)}
    macros = dialects.dialect_named(options.dialect).options(analysis) if options.dialect else {}
    picks = (f"{name}={value}" for name, values in macros.items() for value in values)
    # Of the preludes that we make, a host's is named, and the version line has a reason of its own.
    preludes = [
        path if is_sought and not PurePath(path).is_absolute() else show(path) if text is None else PurePath(path).stem
        for path, text, is_sought in plan.preludes
        if path[0] != "<"
    ]
    root = Location(analysis.unit.root, 0, 0).in_document.file.path
    return {
        "language": options.language,
        "dialect": options.dialect,
        "stage": stage,
        "target": options.target,
        "targets": list(languages.detection_for(options.language).targets),
        "entry": options.entry,
        "entries": _entry_candidates(analysis),
        "variant": plan.variant,
        "variants": list(dict.fromkeys((*plan.variants, *picks))),
        "includer": show(root) if plan.root != plan.path else None,
        "includers": list(map(show, includers)),
        "preludes": preludes,
        "settingsFile": show(project.file.path) if project else None,
        "guessedIncludes": [{"name": name, "path": show(path)} for name, path in guessed],
        "checked": coverage,
        "reasons": reasons,
    }


def _entry_candidates(analysis: Analysis) -> list[str]:
    """The entry points, and where none need be marked, the functions of the shader itself that nothing calls."""
    module, unit = analysis.module, analysis.unit
    names = [entry.function.name for entry in module.entry_points]
    if languages.detection_for(analysis.options.language).has_unmarked_entries:
        called = {callee.name for checked in module.items for _, callee, _ in checked.calls}
        own = {segment.anchor for segment, inclusion, _ in unit.placements if inclusion.via is None}
        names += [
            each.symbol.name
            for checked in module.items
            if checked.item.anchor in own
            for each in checked.function_declarations
            if each.role is Role.DEFINITION and isinstance(each.symbol, Function) and each.symbol.name not in called
        ]
    return list(dict.fromkeys(names))
