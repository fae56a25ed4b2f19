"""Checks files in every variant. Naming a header also checks the shaders that include it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from shader_lsp.api.analyzed_file import AnalyzedFile, run_plan
from shader_lsp.api.documents import document_diagnostics
from shader_lsp.api.inputs import Outcome, chosen_programs, guarded, plan_input, workspace_for
from shader_lsp.ide.drift.warnings import Drift
from shader_lsp.ide.pipelines.neighbours import Neighbours
from shader_lsp.ide.pipelines.warnings import pipeline_warnings
from shader_lsp.source.phrases import listed
from shader_lsp.source.problems import Diagnostic, Related
from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.files.names import is_header_name, stage_from_name
from shader_lsp.workspace.files.store import normal_path
from shader_lsp.workspace.planning.variants import variants_named
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace


class Task(NamedTuple):
    paths: Sequence[str]  # as given, folders too
    settings: Settings
    hints: bool
    includers: frozenset[str]  # those that are checked only if they read a file that was named


class InputChecker:
    """Its outcomes hold no analysis, so that they can pass between processes."""

    def __init__(self, task: Task) -> None:
        self._workspace = workspace_for(task.paths)
        self._task = task
        self._headers = set(map(normal_path, task.paths))
        self._neighbours = Neighbours(self._workspace)
        self._drift = Drift(self._workspace)

    def check(self, given: str) -> Outcome:
        return guarded(self._workspace, given, self._check)

    def _check(self, given: str, file: SourceFile) -> Outcome:
        workspace, settings = self._workspace, self._task.settings
        cut = workspace.cut(file, settings)
        checked = (self._check_program(given, each) for each in (chosen_programs(cut, settings) if cut else [file]))
        results = list(filter(None, checked))
        if not results and given in self._task.includers:
            return Outcome(given, None, [], is_wanted=False)
        return Outcome(given, None, document_diagnostics(workspace, cut, settings, results))

    def _check_program(self, given: str, file: SourceFile) -> tuple[AnalyzedFile, list[Diagnostic]] | None:
        """One of its analyses, and the diagnostics of all its variants."""
        workspace, settings = self._workspace, self._task.settings
        active = plan_input(workspace, given, file, settings)
        is_includer = given in self._task.includers
        if is_includer and active.root != active.path:  # a header in between, which its own includers show
            return None
        names = variants_named(active.variants, settings.variant) if settings.variant else active.variants
        found: dict[str | None, list[Diagnostic]] = {}
        first = None
        for plan in [workspace.variant_plan(active, name, settings, file) for name in names] or [active]:
            analyzed = run_plan(workspace, plan, file)
            if analyzed and not (is_includer and self._headers.isdisjoint(analyzed.analysis.files())):
                warnings = pipeline_warnings(analyzed.analysis, self._neighbours.of(plan, settings))
                warnings += self._drift.warnings(analyzed.analysis, plan, settings, warnings)
                found[plan.variant] = analyzed.diagnostics(warnings, hints=self._task.hints)
                first = first or analyzed
        return (first, _merged(found)) if first else None


def _merged(by_variant: dict[str | None, list[Diagnostic]]) -> list[Diagnostic]:
    """Each diagnostic once. One that only some variants have says which."""
    if len(by_variant) == 1:
        return next(iter(by_variant.values()))
    merged: dict[object, tuple[Diagnostic, list[str]]] = {}
    for variant, found in by_variant.items():
        for each in found:
            key = each.location.file.path, each.location.start, each.code, each.message
            merged.setdefault(key, (each, []))[1].append(f"'{variant}'")
    result = []
    for each, names in merged.values():
        note = Related(f"in the variant{'s' * (len(names) > 1)} {listed(names, 'and')}", None)
        result.append(each if len(names) == len(by_variant) else replace(each, related=(*each.related, note)))
    return sorted(result, key=lambda each: (each.included_at or each.location).start)


def further_includers(
    workspace: Workspace, inputs: Sequence[str], named: Sequence[str], settings: Settings
) -> list[str]:
    """The shaders that may read a named file and are no inputs themselves, spelt in the manner of that file."""
    if settings.includer or settings.stage or settings.entry:  # these say how to read the file, so it has one context
        return []
    known, wanted, result = set(map(normal_path, inputs)), set(named), []
    for given in inputs:
        path = normal_path(given)
        may_be_header = given in wanted and not stage_from_name(path) and workspace.files.get(path)
        for includer in workspace.includers(path) if may_be_header else ():
            if includer not in known and not is_header_name(includer):
                known.add(includer)
                result.append(Outcome(given, None, []).shown_path(includer))
    return result
