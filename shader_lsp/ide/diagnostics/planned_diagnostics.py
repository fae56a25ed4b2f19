"""A file's diagnostics as its plan wants them: with the settings' severities, and with what the plan had to guess."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

from shader_lsp import dialects, languages
from shader_lsp.ide.diagnostics.codes import ALL, all_codes
from shader_lsp.ide.diagnostics.collect import diagnostics, muted
from shader_lsp.ide.diagnostics.foreign_dialect import dialect_diagnostics
from shader_lsp.ide.diagnostics.guessed_includes import guess_diagnostics
from shader_lsp.ide.diagnostics.ignore_comments import is_ignored
from shader_lsp.ide.diagnostics.warning_pragmas import with_pragmas
from shader_lsp.ide.host_variables import with_declaring_fix
from shader_lsp.lints.runner import lint_diagnostics
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source.phrases import closest, did_you_mean
from shader_lsp.source.problems import Diagnostic, Severity
from shader_lsp.workspace import codes
from shader_lsp.workspace.planning.plan import Plan
from shader_lsp.workspace.settings.projects import Project

_HINTS = {code.name for code in ALL}


def planned_diagnostics(
    analysis: Analysis, plan: Plan, extra: Sequence[Diagnostic] = (), *, hints: bool = False
) -> list[Diagnostic]:
    """`extra` are those that the analysis cannot know of. Without `hints`, only hints with a set severity show."""
    if plan.foreign_dialect:
        return ranked(
            dialect_diagnostics(analysis, plan.foreign_dialect, is_own=plan.path == plan.root), plan.settings.severities
        )
    unwanted = frozenset[str]() if hints else _hint_codes(analysis.language.name).difference(plan.settings.severities)

    def adjust(found: list[Diagnostic]) -> list[Diagnostic]:
        guesses = guess_diagnostics(analysis, plan, with_fixes=hints)
        lints = lint_diagnostics(analysis, plan.settings.severities, hints=hints)
        if name := plan.options.dialect:
            judged = dialects.dialect_named(name).diagnostics(analysis, found, plan.settings.virtual_paths)
            found = [with_declaring_fix(analysis, each) for each in judged]
        heard = (each for each in (*extra, *guesses, *lints) if not is_ignored(each, analysis.language.syntax.lexer))
        ordered = sorted((*found, *heard), key=lambda each: (each.included_at or each.location).start)
        # A language may report under a hint's code with more weight, as WGSL does for unreachable code.
        wanted = (each for each in ordered if each.code not in unwanted or each.severity is not Severity.HINT)
        return ranked(with_pragmas(analysis, wanted), plan.settings.severities)

    return diagnostics(
        analysis, adjust, hints=not unwanted >= _HINTS, may_lack_includer=plan.may_lack_includer, omitted=plan.omitted
    )


@cache
def _hint_codes(language: str) -> frozenset[str]:
    return frozenset(code.name for code in (*ALL, *languages.codes_for(language)) if code.severity is Severity.HINT)


def ranked(found: Iterable[Diagnostic], levels: Mapping[str, str]) -> list[Diagnostic]:
    """With the severities that the settings give."""
    result: list[Diagnostic] = []
    for each in found:
        if (level := levels.get(each.code)) == "off":
            result += muted(each)
        else:
            result.append(replace(each, severity=Severity(level)) if level else each)
    return result


def settings_diagnostics(project: Project) -> list[Diagnostic]:
    """An unknown code or a missing file is only a warning, as a later release or a build may bring it."""
    doubts = [
        (f"there is no diagnostic code '{name}'{did_you_mean(closest(name, all_codes()))}", place)
        for name, place in project.named_codes
        if name not in all_codes()
    ]
    doubts += [
        (f"there is no file '{path}'", place) for path, place in project.named_files if not os.path.lexists(path)
    ]
    absent = ((path, place) for path, place in project.named_folders if not os.path.isdir(path))  # noqa: PTH112
    doubts += [(f"there is no include folder '{path}'", place) for path, place in absent]
    warnings = (Diagnostic(codes.INVALID_SETTING.name, Severity.WARNING, *each) for each in doubts)
    return sorted((*project.problems, *warnings), key=lambda each: each.location.start)
