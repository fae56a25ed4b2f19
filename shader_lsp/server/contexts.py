"""The plan and latest analysis of each open document. All of it belongs to the analysis thread."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePath

from shader_lsp.api.analyzed_file import AnalyzedFile, run_plan
from shader_lsp.ide.drift.warnings import Drift, following_edits
from shader_lsp.ide.pipelines.neighbours import Neighbours, Pipelines
from shader_lsp.ide.pipelines.warnings import pipeline_warnings
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.server.documents import Document
from shader_lsp.server.host_headers import HostHeaders, NotIncludedError
from shader_lsp.source.problems import Diagnostic
from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.files.includes import Includes
from shader_lsp.workspace.files.names import is_shader_name
from shader_lsp.workspace.planning.language_detection import choose_language
from shader_lsp.workspace.planning.plan import Plan
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace

_INCLUDERS_WATCHED = 8
_DRIFT_SHARE = 0.05  # of the time, for looking at other files while no buffer changes
_FREE_SECONDS = 0.05


class StoppedError(Exception):
    """The user has stopped the document's analysis."""


@dataclass(slots=True)
class Context:
    plan: Plan
    includes: Includes
    planned_for: Document
    defaults: object  # the editor's settings
    grounds: tuple[object, ...]  # what else the plan was made from
    latest: tuple[SourceFile, AnalyzedFile] | None = None
    includers: list[str] | None = None
    pipelines: Pipelines = ()
    reviewed: Analysis | None = None  # the last to be held against the pipelines
    warnings: list[Diagnostic] = field(default_factory=list)  # of the pipelines
    drift: list[Diagnostic] = field(default_factory=list)  # as of the last review
    shown: tuple[AnalyzedFile, list[Diagnostic], list[Diagnostic]] | None = None  # the last two: extra, and all
    drift_rests: tuple[list[SourceFile], float] | None = None  # while the buffers are these, until that time

    def drop_analysis(self) -> None:
        """Once nothing holds it, the next can take over the statements of the edited function."""
        self.latest = self.shown = self.reviewed = None


class Contexts:
    """A keystroke reuses the plan. `review` catches up with what the new text or the disk says, when typing rests."""

    def __init__(self, workspace: Workspace, pause: Callable[[], None] = lambda: None) -> None:
        self.drift = Drift(workspace, pause)
        self.stopped: set[str] = set()  # URIs, until their next version. The event loop changes it.
        self._workspace = workspace
        self._neighbours = Neighbours(workspace)
        self._by_key: dict[str, Context] = {}
        self._host_headers = HostHeaders(workspace)
        self._not_included: dict[str, object] = {}  # by URI, what that was concluded from

    def plan(self, document: Document) -> Plan:
        return self._context(document).plan

    def analysis(self, document: Document) -> Analysis:
        return self.analyzed(document).analysis

    def analyzed(self, document: Document) -> AnalyzedFile:
        context = self._context(document)
        if context.latest and context.latest[0] is document.file:
            return context.latest[1]
        context.drop_analysis()
        analyzed = run_plan(self._workspace, context.plan, document.file, context.includes)
        while analyzed is None:  # the includer no longer reads this header; a new plan finds one that does, or none
            context = self._by_key[document.key] = self._planned(document)
            analyzed = run_plan(self._workspace, context.plan, document.file, context.includes)
        if analyzed.analysis.file is not document.file:  # the includer read a newer version, or another tab of it
            analyzed = AnalyzedFile(analyzed.analysis.with_files({document.file.path: document.file}), context.plan)
        context.latest = document.file, analyzed
        return analyzed

    def diagnostics(self, document: Document) -> list[Diagnostic]:
        analyzed, context = self.analyzed(document), self._context(document)
        if context.warnings:  # new ones can wait for the review, but these must follow the text
            context.warnings = pipeline_warnings(analyzed.analysis, context.pipelines)
        context.drift = following_edits(context.drift, analyzed.analysis)
        extra = [*context.warnings, *context.drift]
        # A program's stay while another is edited. A plain file is only asked again when something has changed.
        if not (document.program and context.shown and context.shown[0] is analyzed and context.shown[1] == extra):
            context.shown = analyzed, extra, analyzed.diagnostics(extra, hints=True)
        return context.shown[2]

    def includers(self, document: Document) -> list[str]:
        """Remembered, as editors ask for the context after every keystroke."""
        context = self._context(document)
        if context.includers is None:
            context.includers = self._workspace.includers(document.file.path)
        return context.includers

    def pipelines(self, document: Document) -> Pipelines:
        """As the files are now."""
        return self._neighbours.of(self.plan(document), document.chosen)

    def headers_of(self, uri: str) -> set[str]:
        """The paths of those that the document's analyses have read."""
        latest = (each.latest for each in self._by_key.values() if each.planned_for.uri == uri)
        return {file.path for each in latest if each for _, file in each[1].analysis.unit.includes if file}

    def host_headers(self) -> set[str]:
        """The included files that are not named as shaders: those of the workspace, and of the open documents."""
        units = (context.latest[1].analysis.unit for context in self._by_key.values() if context.latest)
        read = (file.path for unit in units for _, file in unit.includes if file)
        unnamed = {path for path in set(read) if PurePath(path).is_absolute() and not is_shader_name(path)}
        return unnamed | self._host_headers.indexed()

    def includer_plan(self, file: SourceFile, given: Settings, last_root: str | None = None) -> Plan:
        """For a file in a host's language. Raises NotIncludedError."""
        return self._host_headers.plan(file, given, self._readers(file.path), last_root)

    def dependencies(self) -> list[str] | None:
        """The files and folders that the open documents' diagnostics rest on. None while an include is missing."""
        paths: list[str] = []
        for context in self._by_key.values():
            plan, included = context.plan, context.includes.paths()
            if included is None:
                return None
            project = plan.settings_files.project
            stages = (each for stages in (project.pipelines if project else ()) for each in stages)
            paths += map(self._workspace.files.programs.document_of, (plan.path, plan.root, *included))
            paths += (*stages, *plan.settings.include_dirs)
            paths += (each.file.path for each in plan.settings_files.all)
        return paths

    def forget(self, uri: str) -> None:
        self.keep_only(uri, ())
        self._not_included.pop(uri, None)

    def keep_only(self, uri: str, parts: Sequence[Document]) -> None:
        """Drops the contexts of the programs that a document no longer has."""
        kept = {each.key for each in parts}
        for key in [key for key, each in self._by_key.items() if each.planned_for.uri == uri and key not in kept]:
            del self._by_key[key]

    def outdate_users_of(self, path: str) -> list[str]:
        """Drops the analyses of the other documents that read the file, and returns their URIs."""
        uris = []
        for context in self._by_key.values():
            if context.plan.path != path and context.includes.has_read(path):
                context.drop_analysis()
                uris.append(context.planned_for.uri)
        return list(dict.fromkeys(uris))

    def review_plan(self, document: Document) -> bool:
        """Whether its context has changed. A host's file may also gain or lose one: see `has_plan_for`."""
        old = self._by_key.get(document.key)
        with suppress(NotIncludedError):
            if old:
                return self._review(document, old)
            if document.is_host:
                self._context(document)
        return False

    def has_plan_for(self, uri: str) -> bool:
        return any(each.planned_for.uri == uri for each in self._by_key.values())

    def _review(self, document: Document, old: Context) -> bool:
        is_stale = old.includes.is_stale()
        if not is_stale and old.planned_for.file is document.file and old.grounds == self._grounds(old.plan):
            return False
        new = self._planned(document)
        if is_stale or new.plan != old.plan:
            self._by_key[document.key] = new
            return True
        known, old.planned_for, old.grounds, old.includers = old.includers, document, new.grounds, None
        return known is not None and known != self.includers(document)

    def review_pipelines(self, document: Document) -> bool:
        """Whether its warnings have changed."""
        if (context := self._by_key.get(document.key)) is None:
            return False
        analysis, pipelines = self.analysis(document), self._neighbours.of(context.plan, document.chosen)
        is_reviewed = pipelines == context.pipelines and context.reviewed is analysis
        warnings = context.warnings if is_reviewed else pipeline_warnings(analysis, pipelines)
        before = context.warnings, context.drift
        buffers, rests, started = list(self._workspace.files.buffers.values()), context.drift_rests, time.thread_time()
        if not (is_reviewed and rests and rests[0] == buffers and time.monotonic() < rests[1]):
            context.drift = self._drift_warnings(analysis, context.plan, document.chosen, warnings)
            # Only a look that found all as it was tells what the next will cost.
            spent = time.thread_time() - started if is_reviewed and context.drift == before[1] else 0
            context.drift_rests = (buffers, time.monotonic() + spent / _DRIFT_SHARE) if spent > _FREE_SECONDS else None
        context.warnings, context.pipelines, context.reviewed = warnings, pipelines, analysis
        return before != (context.warnings, context.drift)

    def _drift_warnings(
        self, analysis: Analysis, plan: Plan, given: Settings, said: list[Diagnostic]
    ) -> list[Diagnostic]:
        self.drift.look_again()
        found = self.drift.warnings(analysis, plan, given, said)
        taken = {each.location.start for each in found}
        others = self.drift.through_other_includers(analysis, plan, given)
        return following_edits([*found, *(each for each in others if each.location.start not in taken)], analysis)

    def _context(self, document: Document) -> Context:
        if document.uri in self.stopped:
            raise StoppedError
        context = self._by_key.get(document.key)
        before = context.planned_for if context and context.defaults == self._defaults() else None
        if not (context and before and before.chosen is document.chosen and before.program == document.program):
            context = self._by_key[document.key] = self._planned(document)
        return context

    def _planned(self, document: Document) -> Context:
        if document.uri in self.stopped:
            raise StoppedError
        self._workspace.projects.look_again()
        old, defaults = self._by_key.get(document.key), self._defaults()
        if document.is_host:
            plan = self._host_plan(document, old.plan.root if old else None)
        else:
            # The editor has asked us about it, so it is a shader even if nothing says so.
            language = document.language or (None if choose_language(document.file, None) else "glsl")
            plan = self._workspace.plan(document.file, document.chosen, language, old.plan.root if old else None)
        context = Context(plan, self._workspace.includes_for(plan), document, defaults, self._grounds(plan))
        if old:
            context.warnings, context.pipelines, context.drift = old.warnings, old.pipelines, old.drift
        return context

    def _host_plan(self, document: Document, last_root: str | None) -> Plan:
        """A failure is remembered, so that typing in C++ costs no analysis."""
        workspace, path = self._workspace, document.file.path
        readers = self._readers(path)
        includers = workspace.includers(path) if path in self._host_headers.indexed() else []
        texts = [*map(workspace.files.get, includers[:_INCLUDERS_WATCHED])]
        grounds = readers, includers, texts, document.chosen, self._defaults(), workspace.projects.of(path)
        try:
            if self._not_included.get(document.uri) == grounds:
                raise NotIncludedError
            plan = self._host_headers.plan(document.file, document.chosen, readers, last_root)
        except NotIncludedError:
            self._by_key.pop(document.uri, None)
            self._not_included[document.uri] = grounds
            raise
        self._not_included.pop(document.uri, None)
        return plan

    def _readers(self, path: str) -> list[str]:
        """The open shaders that read the file. The index may not know them, as a macro can name a header."""
        contexts = (each for each in self._by_key.values() if not each.planned_for.is_host)
        return [each.plan.root for each in contexts if each.plan.root != path and each.includes.has_read(path)]

    def _defaults(self) -> object:
        return self._workspace.defaults, self._workspace.folder_defaults

    def _grounds(self, plan: Plan) -> tuple[object, ...]:
        workspace = self._workspace
        index = workspace.indexes.of(plan.path)
        files = map(workspace.files.get, (plan.root, *(each.path for each in plan.preludes)))
        return index and index.version, workspace.projects.of(plan.path), workspace.projects.of(plan.root), *files
