"""Checks files in every variant. Naming a header or a module also checks the shaders that read it."""

from collections.abc import Sequence
from typing import NamedTuple

from shader_lsp.api.analyzed_file import AnalyzedFile
from shader_lsp.api.documents import document_diagnostics
from shader_lsp.api.inputs import Outcome, chosen_programs, guarded, plan_input, workspace_for
from shader_lsp.api.variants.branches import BranchCheck
from shader_lsp.api.variants.exploration import Exploration
from shader_lsp.api.variants.findings import merged
from shader_lsp.api.variants.runs import Judge, VariantRuns
from shader_lsp.ide.drift.warnings import Drift
from shader_lsp.ide.pipelines.neighbours import Neighbours
from shader_lsp.ide.pipelines.warnings import pipeline_warnings
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source.problems import Diagnostic
from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.files.importers import possible_importers
from shader_lsp.workspace.files.index import Index
from shader_lsp.workspace.files.names import is_header_name, language_from_name, stage_from_name
from shader_lsp.workspace.files.store import normal_path
from shader_lsp.workspace.planning.plan import Plan
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace


class Task(NamedTuple):
    paths: Sequence[str]  # as given, folders too
    settings: Settings
    hints: bool = False
    includers: frozenset[str] = frozenset()  # those that are checked only if they read a file that was named
    all_branches: bool = False


class InputChecker:
    """Its outcomes hold no analysis, so that they can pass between processes."""

    def __init__(self, task: Task, workspace: Workspace | None = None) -> None:
        self._runs: VariantRuns | None = None
        self._workspace = workspace or workspace_for(task.paths)
        self._task = task
        self._headers = set(map(normal_path, task.paths))
        self._neighbours = Neighbours(self._workspace, are_files_fixed=True)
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
        judge = Judge(self._warnings, self._reads_named if is_includer else lambda _: True, self._task.hints)
        if self._runs is None or (self._runs.file, self._runs.active) != (file, active):
            self._runs = VariantRuns(workspace, file, active, settings, judge)
        runs = self._runs  # kept, as the server puts a long check aside and starts it again
        exploration = Exploration(runs)
        done = exploration.run_all()
        if runs.first is None:
            return None
        found = [*exploration.notes(), *merged(done, runs.variants)]
        if self._task.all_branches and not is_includer:
            found = BranchCheck(runs, done, found, hints=self._task.hints).diagnostics()
        return runs.first, found

    def _reads_named(self, analysis: Analysis) -> bool:
        linking = analysis.linking
        return not self._headers.isdisjoint(analysis.files()) or bool(
            linking and any(map(linking.may_reach, self._headers))
        )

    def _warnings(self, analysis: Analysis, plan: Plan) -> list[Diagnostic]:
        settings = self._task.settings
        warnings = pipeline_warnings(analysis, self._neighbours.of(plan, settings))
        return warnings + self._drift.warnings(analysis, plan, settings, warnings)


def further_includers(
    workspace: Workspace, inputs: Sequence[str], named: Sequence[str], settings: Settings
) -> list[str]:
    """The shaders that may read a named file and are no inputs themselves, spelt in the manner of that file."""
    if settings.includer or settings.stage or settings.entry:  # these say how to read the file, so it has one context
        return []
    known, wanted, result = set(map(normal_path, inputs)), set(named), []
    modules: dict[tuple[Index, str], list[str]] = {}
    for given in inputs:
        path = normal_path(given)
        may_be_header = given in wanted and not stage_from_name(path) and workspace.files.get(path)
        for includer in workspace.includers(path) if may_be_header else ():
            if includer not in known and not is_header_name(includer):
                known.add(includer)
                result.append(Outcome(given, None, []).shown_path(includer))
        if may_be_header and (language := language_from_name(path)) and (index := workspace.indexes.of(path)):
            modules.setdefault((index, language), []).append(given)
    for (index, _), group in modules.items():
        for importer in possible_importers(index, workspace.files, *map(normal_path, group)):
            if importer not in known and not workspace.projects.exclude(importer):
                known.add(importer)
                result.append(Outcome(group[0], None, []).shown_path(importer))
    return result
