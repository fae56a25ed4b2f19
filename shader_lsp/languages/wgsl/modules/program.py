"""Analyses a root file with the modules that it reaches, keeping what makes the next version cheap."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from shader_lsp.languages.wgsl.modules.checking import Checked, check_linked, findings_of
from shader_lsp.languages.wgsl.modules.flags.conditions import Values, holds
from shader_lsp.languages.wgsl.modules.flags.verdicts import Judge, Trial, Verdict, key_of, may_hide_others
from shader_lsp.languages.wgsl.modules.linking import Binder, Finding, Linked, Order, Setting, Sorter
from shader_lsp.languages.wgsl.modules.project import Project
from shader_lsp.languages.wgsl.modules.resolution import ROOT, Loaded, Modules
from shader_lsp.languages.wgsl.modules.syntax.chunks import Chunk
from shader_lsp.languages.wgsl.modules.syntax.sources import source_of
from shader_lsp.semantics.checker import OPTIONS
from shader_lsp.semantics.model.options import Options, Target
from shader_lsp.semantics.rereading import RereadingRun
from shader_lsp.source.environment import History
from shader_lsp.source.problems import Problem
from shader_lsp.source.spans import Anchor
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.segments import IncludeResolver
from shader_lsp.syntax.translation_unit import Inclusion, SegmentCache, Unit

_MEMOS_KEPT = 3
_SETTINGS_KEPT = 64
_CLEAN_KEPT = 256
_STAGES = ("@vertex", "@fragment", "@compute")


@dataclass(eq=False)
class Memo:
    """What stays good while only the bodies of the root's functions change."""

    grounds: object
    history: History
    loaded: Loaded = field(default_factory=Loaded)
    settings: dict[Hashable, Setting] = field(default_factory=dict)
    verdicts: WeakKeyDictionary[Chunk, tuple[frozenset[str], Verdict]] = field(default_factory=WeakKeyDictionary)
    sound: dict[Hashable, bool] = field(default_factory=dict)  # reductions with no problems, and their `has_mended`
    clean: dict[Hashable, None] = field(default_factory=dict)  # the trials that found nothing, by their tokens
    of_imports: tuple[object, Sequence[Problem]] = None, ()  # with what else they rest on
    certain: dict[Checked, list[Problem]] = field(default_factory=dict)  # of the other modules' items with problems


class Outcome(NamedTuple):
    """Of checking some of the root's chunks under one setting."""

    binder: Binder
    order: Order
    results: list[tuple[Linked, Checked]]
    run: RereadingRun
    unit: Unit  # of those chunks alone


class Program:
    """One version of the files."""

    def __init__(
        self,
        project: Project,
        cache: SegmentCache,
        memos: list[Memo],
        file: SourceFile,
        options: Options,
        resolve: IncludeResolver,
        pause: Callable[[], None],
        preludes: Sequence[str],
    ) -> None:
        self.options = replace(options, target=Target.WEBGPU)
        self.root = source_of(file, project.language.syntax, cache, pause)
        self.modules = modules = Modules(project, self.root, cache, resolve, pause, preludes)
        self._context = cache, memos, resolve, preludes
        defines = {name: value for chunk in self.root.chunks for name, value in chunk.defines.items()}
        self.known: Values = {**dict.fromkeys(options.undefined), **dict(options.defines), **defines}
        self.usual: Values = {**project.usual_flags, **self.known}
        modules.constants = {**project.usual_constants, **self.known}
        grounds = options, tuple(preludes), self.root.interface
        memo = next((each for each in memos if each.grounds == grounds and modules.is_current(each.loaded)), None)
        if memo is None:
            initial = {OPTIONS.name: replace(self.options, defines=(), undefined=(), overlay=None)}
            is_same = memos and memos[0].history.initial == initial
            memo = Memo(grounds, memos[0].history if is_same else History(initial))
        memos[:] = [memo, *(each for each in memos if each is not memo)][:_MEMOS_KEPT]
        self.memo, modules.loaded = memo, memo.loaded

    def with_files(self, changed: Mapping[str, SourceFile]) -> Program:
        cache, memos, resolve, preludes = self._context

        def resolve_changed(*request: object) -> SourceFile | None:
            found = resolve(*request)  # type: ignore[arg-type]
            return found and changed.get(found.path, found)

        file, modules = changed.get(self.root.file.path, self.root.file), self.modules
        return Program(modules.project, cache, memos, file, self.options, resolve_changed, modules.pause, preludes)

    def binder(self, values: Values, *, is_main: bool = False) -> Binder:
        settings, key = self.memo.settings, None if is_main else key_of(values)
        setting = settings.pop(key, None) or Setting(values, is_main=is_main)
        if len(settings) == _SETTINGS_KEPT:
            del settings[next(each for each in settings if each is not None)]
        settings[key] = setting
        return Binder(self.modules, setting)

    @cached_property
    def skipped_names(self) -> frozenset[str]:
        binder = self.binder(self.usual, is_main=True)
        items = (each.item for chunk in self.root.chunks for each in binder.linked(ROOT, chunk)[1])
        return frozenset().union(*(item.state.skipped_names for item in items if item.is_broken))

    @cached_property
    def _names(self) -> frozenset[str]:
        return frozenset((*self.root.exports, *self.root.imports))

    def check(self, binder: Binder, chunks: Collection[Chunk], *, in_outline: bool) -> Outcome:
        order, root = Sorter(binder, chunks, in_outline=in_outline).sort(), self.root
        inclusion, history = Inclusion(root.file, None), self.memo.history
        unit: Unit = Unit(root.file)
        for chunk in chunks:
            segment = binder.linked(ROOT, chunk)[0].segment
            unit.placements.append((segment, inclusion, root.placed[chunk.anchor][1]))
            unit.problems += segment.problems
        history = history if binder.setting.is_main else History(history.initial)
        run = RereadingRun(history, self.modules.pause, self.modules.syntax, unit)
        is_library = not any(stage in root.file.text for stage in _STAGES)
        results = check_linked(order, run, self.modules.project, self._names, self.skipped_names, is_library=is_library)
        return Outcome(binder, order, results, run, unit)

    def trials(self, outcome: Outcome, chunks: Collection[Chunk]) -> dict[Chunk, Trial]:
        values, found = outcome.binder.setting.values, dict[Anchor, Trial]()
        for chunk in chunks:
            problems = outcome.binder.linked(ROOT, chunk)[0].segment.problems
            found[chunk.anchor] = Trial(values, [Finding(each, each.span.start) for each in problems], [])
        faulty: set[Anchor] = set()
        for linked, checked in outcome.results:
            trial = found.get(linked.item.anchor)
            if trial:
                trial.items.append(checked)
            if checked.problems or linked.findings:
                findings = list(findings_of(linked, checked))
                if any(map(may_hide_others, findings)):
                    faulty.add(linked.item.anchor)
                if trial:
                    trial.findings += findings
        for anchor, trial in found.items():
            trial.uses_errors = len(faulty) > (anchor in faulty)
        return {chunk: found[chunk.anchor] for chunk in chunks}

    def judge(self, chunk: Chunk, first: Trial) -> Judge:
        def run(values: Values) -> Trial:
            kept = tuple([token.text for part in chunk.parts if holds(part.guard, values) for token in part.tokens])
            clean, key = self.memo.clean, (self.root.index_of(chunk), key_of(values), kept, self.skipped_names)
            if key in clean:
                return Trial(values, [], [])
            trial = self.trials(self.check(self.binder(values), [chunk], in_outline=True), [chunk])[chunk]
            if not (trial.findings or trial.uses_errors or chunk.gaps):
                if len(clean) == _CLEAN_KEPT:
                    del clean[next(iter(clean))]
                clean[key] = None
            return trial

        return Judge(self.modules, chunk, self.known, first, run)
