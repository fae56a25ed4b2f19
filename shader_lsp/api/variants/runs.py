"""Analyses one file in variant after variant. Those that differ only in macros that it never reads share one."""

from collections import OrderedDict
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

from shader_lsp.api.analyzed_file import AnalyzedFile, run_plan
from shader_lsp.ide.inactive_branches import inactive_ranges
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source import codes
from shader_lsp.source.problems import Diagnostic
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.workspace.planning.plan import Plan
from shader_lsp.workspace.planning.variants import Configuration, settings_for
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace

_ANALYSES_KEPT = 32


class Run(NamedTuple):
    """It holds no analysis, as there may be thousands."""

    configuration: Configuration
    diagnostics: list[Diagnostic]
    inactive: list[Location]  # in the file in focus
    meets_error: bool  # an `#error` directive


@dataclass(slots=True)
class _Shared:
    analysis: Analysis
    inactive: list[Location]
    latest: tuple[list[Diagnostic], list[Diagnostic]] | None = None  # the warnings from outside, and all with them


class Judge(NamedTuple):
    warnings: Callable[[Analysis, Plan], list[Diagnostic]]  # those that compare it with other files
    is_wanted: Callable[[Analysis], bool]
    hints: bool


class VariantRuns:
    def __init__(self, workspace: Workspace, file: SourceFile, active: Plan, given: Settings, judge: Judge) -> None:
        self.workspace, self.file, self.active, self.given = workspace, file, active, given
        self.variants = active.variant_set
        self.first: AnalyzedFile | None = None
        self.read_macros: set[str] = set()  # of those that vary, the ones that some analysis has depended on
        self._judge = judge
        self._runs: dict[str, Run | None] = {}
        self._varying = frozenset(self.variants.varying_macros)
        self._shared: OrderedDict[object, _Shared] = OrderedDict()
        self._read_sets: dict[frozenset[str], None] = {}

    def done(self) -> list[Run]:
        return [each for each in self._runs.values() if each]

    def __len__(self) -> int:
        return len(self._runs)

    def run(self, configuration: Configuration) -> Run | None:
        """None if that variant does not read the file."""
        if configuration.name not in self._runs:
            self._runs[configuration.name] = self._run(configuration, self.plan(configuration))
        return self._runs[configuration.name]

    def plan(self, configuration: Configuration) -> Plan:
        if not configuration.name:
            return self.active
        return self.workspace.variant_plan(self.active, configuration.name, self.given, self.file)

    def changed_plan(self, configuration: Configuration, changes: Settings) -> Plan:
        """As if the changes were options too."""
        given = settings_for(configuration.macros).overridden_by(self.given).overridden_by(changes)
        return self.workspace.replanned(self.active, replace(given, variant=configuration.name or None), self.file)

    def _run(self, configuration: Configuration, plan: Plan) -> Run | None:
        shared = self._analysed(plan)
        if shared is None or not self._judge.is_wanted(shared.analysis):
            return None
        analyzed, warnings = AnalyzedFile(shared.analysis, plan), self._judge.warnings(shared.analysis, plan)
        self.first = self.first or analyzed
        if shared.latest is None or shared.latest[0] != warnings:
            shared.latest = warnings, analyzed.diagnostics(warnings, hints=self._judge.hints)
        return Run(configuration, shared.latest[1], shared.inactive, meets_error(shared.analysis))

    def _analysed(self, plan: Plan) -> _Shared | None:
        for key in (self._key(plan, each) for each in self._read_sets):
            if key in self._shared:
                self._shared.move_to_end(key)
                return self._shared[key]
        if (analyzed := run_plan(self.workspace, plan, self.file)) is None:
            return None
        analysis = analyzed.analysis
        shared = _Shared(analysis, inactive_ranges(analysis, analysis.file))
        if self._varying:
            read = frozenset(_macros_read(analysis, self._varying))
            self.read_macros |= read
            self._read_sets = dict.fromkeys([read, *self._read_sets][:_ANALYSES_KEPT])
            self._shared[self._key(plan, read)] = shared
            if len(self._shared) > _ANALYSES_KEPT:
                self._shared.popitem(last=False)
        return shared

    def _key(self, plan: Plan, read: frozenset[str]) -> object:
        unread = self._varying - read
        defines = frozenset(each for each in plan.options.defines if each[0] not in unread)
        undefined = tuple(each for each in plan.options.undefined if each not in unread)
        options = replace(plan.options, defines=(), undefined=undefined)
        return read, defines, options, plan.preludes, plan.settings.include_dirs


def meets_error(analysis: Analysis) -> bool:
    return any(each.code is codes.ERROR_DIRECTIVE for each in analysis.unit.problems)


def _macros_read(analysis: Analysis, macros: Collection[str]) -> set[str]:
    """The text is searched too, for the languages whose conditions are not the preprocessor's."""
    names, texts = set(macros), [each.text for each in analysis.files().values()]
    found = {name for name in names if "(" in name or any(name in text for text in texts)}
    rest = names - found  # another macro's value may name it, or `##` may make its name
    return found | (
        {name for name in rest if analysis.unit.depends_on({name})} if analysis.unit.depends_on(rest) else set()
    )
