"""The workspace: owns the files, settings, indexes and analyzers, and makes and runs plans."""

import re
from collections import OrderedDict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from itertools import islice
from pathlib import PurePath

from shader_lsp import dialects, languages
from shader_lsp.dialects.programs import Cutter
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.analyzer import Analyzer, Pause
from shader_lsp.source import limits
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.language import Syntax
from shader_lsp.syntax.segments import IncludeRequest, IncludeResolver
from shader_lsp.syntax.translation_unit import NO_PRELUDES, Preludes, SegmentCache, Unit
from shader_lsp.workspace.files.importers import importers_naming
from shader_lsp.workspace.files.includes import Includes
from shader_lsp.workspace.files.index import distance
from shader_lsp.workspace.files.indexes import Indexes
from shader_lsp.workspace.files.names import is_header_name
from shader_lsp.workspace.files.paths import path_below
from shader_lsp.workspace.files.programs import Cut
from shader_lsp.workspace.files.store import Files
from shader_lsp.workspace.planning.containers import cutter_for
from shader_lsp.workspace.planning.language_detection import UnknownLanguageError, code_of
from shader_lsp.workspace.planning.plan import Plan
from shader_lsp.workspace.planning.planner import Planner, Trials
from shader_lsp.workspace.settings.model import NO_INCLUDER, Settings
from shader_lsp.workspace.settings.projects import Projects

_ANALYZERS_KEPT = 64
_INCLUDERS_TRIED = 8  # an `#include` may be inactive, or find another file of the same name
_RELEASED_KEPT = 8
_NOTHING_GIVEN = Settings()

# Gives the file to read in place of an included one. Only asked for a language that has prototypes.
OnHeader = Callable[[Syntax, SourceFile], SourceFile]


class Workspace:
    """`given` settings are those of the command line, or chosen for one document. They win over all others."""

    def __init__(self, pause: Pause = lambda: None) -> None:
        self.files = Files()
        self.projects = Projects(self.files)
        self.indexes = Indexes(self.files, self.projects)
        self.defaults = Settings()  # the editor's, for files outside the folders below
        self.folder_defaults: Mapping[str, Settings] = {}  # the editor's, by the identity of an opened folder
        self.pause = pause
        self._segments = SegmentCache()
        self._released: deque[str] = deque()
        self._analyzers: OrderedDict[tuple[str, str], Analyzer] = OrderedDict()
        self._on_header: OnHeader | None = None
        self._lacks_bodies = False

    def for_preview(self, without_bodies: OnHeader) -> "Workspace":
        """One with the same files and settings, and caches of its own."""
        other = copy(self)
        other._segments, other._released, other._analyzers = SegmentCache(), deque(), OrderedDict()
        other._on_header, other._lacks_bodies = without_bodies, True
        return other

    @contextmanager
    def watching_headers(self, on_header: OnHeader) -> Iterator[None]:
        """`on_header` must give each file as it is, but may raise."""
        self._on_header = on_header
        try:
            yield
        finally:
            self._on_header = None

    def analyze(self, file: SourceFile, given: Settings, editor_language: str | None = None) -> Analysis:
        """Plans and runs, from the files as they are now."""
        self.projects.look_again()
        analysis = self.run(self.plan(file, given, editor_language), file)
        assert analysis, "the plan was made for a unit that reads the file"
        return analysis

    def defaults_for(self, path: str) -> Settings:
        """Those of the innermost opened folder that holds the file."""
        by_folder = self.folder_defaults
        return by_folder[folder] if (folder := self._innermost(by_folder, path)) else self.defaults

    def _innermost(self, folders: Iterable[str], path: str) -> str | None:
        """It touches no disk for a file that was not reached through a link."""
        if (spelling := self.files.spelling(path)) == path:
            holders = (folder for folder in folders if PurePath(path).is_relative_to(folder))
        else:
            holders = (folder for folder in folders if path_below(folder, spelling))
        return max(holders, key=len, default=None)

    def settings_for(self, file: SourceFile, given: Settings) -> Settings:
        return self._planner(file, given).settings

    # Programs

    def cutter(self, file: SourceFile, given: Settings, *, is_host: bool = False) -> Cutter | None:
        """It reads all the text and may touch the disk, so a keystroke reuses the answer."""
        if file.path in self.files.programs.documents or len(file.text) > limits.FILE_BYTES:
            return None
        name = self.files.spelling(file.path)
        named = file if name == file.path else SourceFile(name, file.text)
        return cutter_for(named, self.settings_for(file, given), is_host=is_host)

    def cut(self, file: SourceFile, given: Settings) -> Cut | None:
        """None for a plain file."""
        return self.files.programs.cut(file, cutter) if (cutter := self.cutter(file, given)) else None

    # Plans

    def plan(
        self, file: SourceFile, given: Settings, editor_language: str | None = None, last_root: str | None = None
    ) -> Plan:
        """A header is put in an includer: `last_root` if that still reads it. Raises UnknownLanguageError."""
        if file.path in self.files.programs.documents:
            return self._plan_alone(file, given, editor_language)
        planner, last_root = self._planner(file, given), last_root and self.files.programs.document_of(last_root)
        if given.includer is None and (given.stage or given.entry or self._is_whole(file, planner, editor_language)):
            return self._plan_alone(file, given, editor_language)
        includers = [] if given.includer == NO_INCLUDER else self.includers(file.path)
        includers.sort(key=lambda path: (path != last_root, is_header_name(path), path not in self.files.buffers))
        if given.includer and given.includer != NO_INCLUDER:
            includers.insert(0, given.includer)
        for path in islice(includers, _INCLUDERS_TRIED):
            if plan := self._plan_inside(file.path, path, given):
                why = "you chose it" if path == given.includer else f"it reads {PurePath(file.path).name}"
                return replace(plan, reasons={**plan.reasons, "includer": why})
        plan, index = self._plan_alone(file, given, editor_language), self.indexes.of(file.path)
        if given.includer == NO_INCLUDER:
            return replace(plan, reasons={**plan.reasons, "includer": "you chose to check it by itself"})
        return replace(plan, may_lack_includer=bool(index and not index.is_read))

    def variant_plan(self, plan: Plan, variant: str, given: Settings, root: SourceFile | None = None) -> Plan:
        """The plan for another of its variants. `root` is for a file that is neither open nor on disk."""
        return plan if variant == plan.variant else self.replanned(plan, replace(given, variant=variant), root)

    def replanned(self, plan: Plan, given: Settings, root: SourceFile | None = None) -> Plan:
        """The plan for the same file and includer under other settings."""
        root = root if root and root.path == plan.root else self.files.read(plan.root)
        return replace(self._plan_alone(root, given, plan.options.language), path=plan.path)

    def plans_of(self, root: str, given: Settings = _NOTHING_GIVEN, language: str | None = None) -> list[Plan]:
        """The file by itself, in each variant, the active one first. Empty if it is unreadable, or no shader.

        For a document that holds programs, those of each.
        """
        try:
            file = self.files.read(self.files.meet(root))
            if cut := self.cut(file, given):
                return [plan for path in cut.parts for plan in self.plans_of(path, given)]
            plan = self._plan_alone(file, given, language)
            return [plan, *(self.variant_plan(plan, name, given) for name in plan.variants if name != plan.variant)]
        except (OSError, ValueError, UnknownLanguageError):
            return []

    def includers(self, path: str) -> list[str]:
        """The shaders that may read the file, through `#include` or as a prelude; the likeliest first."""
        if (index := self.indexes.of(path)) is None:
            return []
        found = dict.fromkeys((*index.includers(path), *self.prelude_users(path)))
        return [each for each in found if not self.projects.exclude(each)]

    def prelude_users(self, path: str) -> list[str]:
        """The shaders that have the file as a prelude, excluded ones too."""
        if not self._is_prelude(path) or (index := self.indexes.of(path)) is None:
            return [each for name in dialects.NAMES for each in dialects.detector_for(name).prelude_users(path)]
        users = [each for each in index.shaders() if each != path and path in self._preludes_of(each)]
        # A prelude comes before other preludes too, but only a shader proper sees them all.
        return sorted(users, key=lambda each: (self._is_prelude(each), distance(path, each)))

    def includers_naming(self, path: str, name: str) -> list[str]:
        """Just enough of the file's includers to read each file that has the name, in a few contexts."""
        users, index = self.includers(path), self.indexes.of(path)
        known, kept = set(users), set[str]()
        word = re.compile(rf"{re.escape(name)}\b(?<!\w{re.escape(name)})")
        for other in index.paths() if index else ():
            if (file := self.files.get(other)) and word.search(file.text):
                readers = (each for each in (other, *self.includers(other)) if each in known)
                kept.update(islice(readers, _INCLUDERS_TRIED))
        importers = importers_naming([index] if index else [], self.files, path, name)
        return [*(each for each in users if each in kept), *importers]

    def _is_prelude(self, path: str) -> bool:
        project = self.projects.of(path).project
        is_editors = any(path in (each.preludes or ()) for each in (self.defaults, *self.folder_defaults.values()))
        return is_editors or (project is not None and project.has_prelude(path))

    def _preludes_of(self, path: str) -> tuple[str, ...]:
        return self._planner(SourceFile(path, ""), _NOTHING_GIVEN).settings.preludes or ()

    def _planner(self, file: SourceFile, given: Settings) -> Planner:
        return Planner(file, self.files, self.projects.of(file.path), self.defaults_for(file.path), given)

    def _is_whole(self, file: SourceFile, planner: Planner, editor_language: str | None) -> bool:
        chosen = planner.language(editor_language)
        if chosen is None or self._is_prelude(file.path):
            return False
        if planner.builds:
            return True
        entry = None if is_header_name(self.files.spelling(file.path)) else planner.settings.entry or "main"
        return languages.detection_for(chosen[0]).is_whole(code_of(file), entry)

    def _plan_alone(self, file: SourceFile, given: Settings, editor_language: str | None) -> Plan:
        trials = Trials(lambda plan: self._read(plan, file), lambda plan: self.run(plan, file))
        plan = self._planner(file, given).plan(editor_language, trials)
        return replace(plan, workspace_folder=self._innermost(self.indexes.folders, file.path))

    def _plan_inside(self, path: str, includer: str, given: Settings) -> Plan | None:
        """In the active variant if that reads the file, else in the first that does."""
        plans = self.plans_of(includer, given)
        for plan in plans:
            root = self.files.get(plan.root)
            if root and any(file and file.path == path for _, file in self._read(plan, root).includes):
                reasons = (
                    {} if plan is plans[0] or not plan.variant else {"variant": "it is the first that reads this file"}
                )
                return replace(plan, path=path, reasons={**plan.reasons, **reasons})
        return None

    # Analyses

    def includes_for(self, plan: Plan) -> Includes:
        return Includes(self.files, plan, lambda: self.indexes.of(plan.root))

    def run(self, plan: Plan, file: SourceFile | None = None, includes: Includes | None = None) -> Analysis | None:
        """None if the root has gone, or does not read the file in focus. Keep `includes` to stay off the disk."""
        includes = includes or self.includes_for(plan)
        if (root := file if file and file.path == plan.root else includes.root()) is None:
            return None
        analyzer = self._analyzer(plan)
        analysis = analyzer.analyze(
            root, plan.options, self._resolver(plan, includes), self.pause, _preludes(plan, root)
        )
        return replace(analysis, guessed_includes=includes.guesses).focused_on(plan.path)

    def forget(self, path: str) -> None:
        """Frees what was kept to make the file's next analysis cheap."""
        document_of = self.files.programs.document_of
        self._segments.forget(path)
        for key in [key for key in self._analyzers if path in (key[0], document_of(key[0]))]:
            self._segments.forget(key[0])
            self._analyzers.pop(key).retire()

    def release(self, path: str) -> None:
        """For work on many files: forgets the file soon, as the next few may be stages of its pipeline."""
        if not is_header_name(path) or self.files.programs.latest(path):
            self._released.append(path)
        if len(self._released) > _RELEASED_KEPT and (oldest := self._released.popleft()) not in self.files.buffers:
            self.forget(oldest)

    def _read(self, plan: Plan, root: SourceFile) -> Unit:
        resolve = self._resolver(plan, self.includes_for(plan))
        return self._analyzer(plan).read(root, plan.options, resolve, self.pause, _preludes(plan, root))[0]

    def _resolver(self, plan: Plan, includes: Includes) -> IncludeResolver:
        def resolve(request: IncludeRequest, includer: SourceFile) -> SourceFile | None:
            file = includes.resolve(request, includer)
            return self._on_header(syntax, file) if file and self._on_header else file

        syntax = languages.language_named(plan.options.language).syntax
        return resolve if self._on_header and syntax.has_prototypes else includes.resolve

    def _analyzer(self, plan: Plan) -> Analyzer:
        key = plan.root, plan.options.language
        if key not in self._analyzers:
            language = languages.language_named(plan.options.language)
            self._analyzers[key] = Analyzer(language, self._segments, lacks_bodies=self._lacks_bodies)
            if len(self._analyzers) > _ANALYZERS_KEPT:
                self._analyzers.popitem(last=False)[1].retire()
        self._analyzers.move_to_end(key)
        return self._analyzers[key]


def _preludes(plan: Plan, root: SourceFile) -> Preludes:
    if not plan.preludes:
        return NO_PRELUDES
    offset = languages.detection_for(plan.options.language).preamble_end(root.text)
    return Preludes(tuple(each.path for each in plan.preludes), offset)
