"""Makes an `Analysis` of a program, and answers what features ask of it besides."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice

from shader_lsp.languages.wgsl.language import module_of, program_problems
from shader_lsp.languages.wgsl.modules import assists
from shader_lsp.languages.wgsl.modules.checking import findings_of
from shader_lsp.languages.wgsl.modules.flags.conditions import (
    ON,
    Guard,
    Values,
    choices_in,
    holds,
    opposite,
    satisfying,
)
from shader_lsp.languages.wgsl.modules.flags.relevance import relevant_guards
from shader_lsp.languages.wgsl.modules.flags.verdicts import Trial, key_of
from shader_lsp.languages.wgsl.modules.linked_text import linked_lines
from shader_lsp.languages.wgsl.modules.linking import Finding, Linked
from shader_lsp.languages.wgsl.modules.program import Memo, Program
from shader_lsp.languages.wgsl.modules.project import ModuleFile, Project
from shader_lsp.languages.wgsl.modules.reports import certain_problems, once_each, verdict_of
from shader_lsp.languages.wgsl.modules.resolution import CONSTANTS, ROOT, Global
from shader_lsp.languages.wgsl.modules.syntax.chunks import Chunk
from shader_lsp.languages.wgsl.modules.syntax.readings import hole_names, reading_of
from shader_lsp.languages.wgsl.modules.syntax.sources import source_of
from shader_lsp.languages.wgsl.rules.directives import late_directives
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.ide_support import CompletionCandidate
from shader_lsp.semantics.model.options import Options
from shader_lsp.semantics.model.types import Struct
from shader_lsp.semantics.modules import Linker, Linking
from shader_lsp.source.problems import Edit, Problem, Severity
from shader_lsp.source.spans import Anchor
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.syntax.preprocessing.macros import NOWHERE
from shader_lsp.syntax.segments import IncludeRequest, IncludeResolver, Segment
from shader_lsp.syntax.translation_unit import Inclusion, SegmentCache, Unit

_PROGRAMS_TRIED = 40  # in the search for a setting that compiles
_FLIPS_TRIED = 6  # for one error


class WgslLinker(Linker):
    def __init__(self, project: Project, cache: SegmentCache) -> None:
        self._project = project
        self._cache = cache
        self._memos: list[Memo] = []

    def analyze(
        self,
        file: SourceFile,
        options: Options,
        resolve: IncludeResolver,
        pause: Callable[[], None],
        preludes: Sequence[str],
    ) -> Analysis:
        program = Program(self._project, self._cache, self._memos, file, options, resolve, pause, preludes)
        return _Linking(program, None).analysis()


def parsed_alone(file: SourceFile, project: Project) -> Unit:
    syntax = project.language.syntax
    source, inclusion = source_of(file, syntax, SegmentCache(), lambda: None), Inclusion(file, None)
    values = None if syntax.parses_all_branches else project.usual_flags
    segments = [reading_of(chunk, syntax, values, {}).segment for chunk in source.chunks]
    for item in (item for each in segments if not each.problems for item in each.items if item.recovered_ranges):
        item.is_broken = False  # it only has a gap for its host's code
    return Unit(file, [(segment, inclusion, offset) for segment, offset in zip(segments, source.offsets, strict=True)])


class _Linking(Linking):
    """With no `values` it is the main one: made under the usual setting, and judged under all."""

    def __init__(self, program: Program, values: Values | None, *, in_outline: bool = False) -> None:
        self._program = program
        self._given, self._in_outline = values, in_outline
        self._values = program.usual if values is None else values
        self._binder = program.binder(self._values, is_main=values is None)
        self._outcome = program.check(self._binder, program.root.chunks, in_outline=in_outline)
        self._items = [checked for _, checked in self._outcome.results]
        self._unit = self._placed()
        self._shown: dict[object, Analysis] = {}

    def analysis(self) -> Analysis:
        program, run = self._program, self._outcome.run
        module = module_of(self._unit, program.options, self._items, [], run.environment)
        language = program.modules.project.language
        return Analysis(language, program.options, self._unit, module, run.rechecked, self._with_files, linking=self)

    def _with_files(self, changed: Mapping[str, SourceFile]) -> Analysis:
        return _Linking(self._program.with_files(changed), self._given, in_outline=self._in_outline).analysis()

    def _placed(self) -> Unit:
        program, modules = self._program, self._program.modules
        unit: Unit = Unit(program.root.file, list(self._outcome.unit.placements))
        unit.items = [item for segment, _, _ in unit.placements for item in segment.items]
        unit.problems = self._outcome.unit.problems
        by_module: dict[ModuleFile, dict[Anchor, Segment]] = {}
        for linked, _ in self._outcome.results:
            if linked.module is not ROOT:
                by_module.setdefault(linked.module, {})[linked.item.anchor] = linked.reading.segment
        for module, segments in by_module.items():
            if source := modules.source(module):
                inclusion = Inclusion(source.file, self._outcome.order.reached.get(module, NOWHERE))
                placements = [(segment, inclusion, source.placed[anchor][1]) for anchor, segment in segments.items()]
                unit.placements += sorted(placements, key=lambda each: each[2])
                unit.includes.append((IncludeRequest(source.file.path, False, NOWHERE), source.file))
        for via in (each for found in program.root.imports.values() for each in found):
            path = modules.project.absolute(modules.project.own, via.leaf.segments) or ()
            index = 1 if modules.module_at(path) else 2
            named = modules.module_at(path[: len(path) + 1 - index])
            if named and named not in (ROOT, CONSTANTS) and (source := modules.source(named)):
                request = IncludeRequest(source.file.path, False, via.span(len(via.leaf.path) - index))
                unit.includes.append((request, source.file))
        return unit

    # Problems

    @cached_property
    def _trials(self) -> dict[Chunk, Trial]:
        return self._program.trials(self._outcome, self._program.root.chunks)

    @cached_property
    def _across(self) -> list[Problem]:
        if cut_short := self._outcome.run.cut_short:  # the rules across items have not seen them all
            return [cut_short]
        across = [] if self._in_outline else program_problems(self._items, self._program.options)
        return [*self._outcome.order.problems, *across]

    @cached_property
    def _problems(self) -> list[Problem]:
        program, outcome = self._program, self._outcome
        if self._given is None:
            late = late_directives(outcome.unit)
            return [*certain_problems(program, outcome, self._trials, self._across), *late]
        structural = (each for chunk in program.root.chunks for each in chunk.problems)
        findings = (finding.problem for _, finding in self._findings())
        return once_each([*program.root.problems, *structural, *findings, *self._across])

    def problems(self) -> list[Problem]:
        return self._problems

    def _findings(self) -> Iterator[tuple[Linked, Finding]]:
        """All in the program, under this setting."""
        order = self._outcome.order
        for linked, checked in self._outcome.results[: len(order.directives) + order.used]:
            of_syntax = (Finding(each, each.span.start) for each in linked.reading.segment.problems)
            yield from ((linked, each) for each in (*of_syntax, *findings_of(linked, checked)))

    # Other settings

    def _stretches(self, is_wanted: Callable[[Guard], bool]) -> list[Location]:
        root, found = self._program.root, list[Location]()
        for chunk, offset in zip(root.chunks, root.offsets, strict=True):
            for guard, start, end in chunk.stretches():
                if guard and is_wanted(guard):
                    is_joined = found and found[-1].end == offset + start
                    found.append(Location(root.file, found.pop().start if is_joined else offset + start, offset + end))
        return found

    def hidden(self) -> list[Location]:
        root, found = self._program.root, self._stretches(lambda guard: not holds(guard, self._values))
        for chunk, trial in self._trials.items():
            if trial.errors() and (self._given is not None or verdict_of(self._program, chunk, trial).has_mended):
                offset = root.placed[chunk.anchor][1]
                known = {each.end for checked in trial.items for each in checked.references}
                first = min(each.site for each in trial.errors())
                unknown = (each for each in chunk.tokens if each.start >= first and each.end not in known)
                found += (Location(root.file, offset + each.start, offset + each.end) for each in unknown)
        return found

    def excluded(self) -> list[Location]:
        return self._stretches(lambda guard: satisfying(guard, self._program.known) is None)

    def showing(self, offset: int) -> Analysis | None:
        program = self._program
        chunk, within = program.root.chunk_at(offset) or (None, 0)
        if chunk is None:
            return None
        values = program.judge(chunk, self._trials[chunk]).showing(within)
        if chunk.statements and not chunk.tokens:
            values = self._declaring_import(chunk, within, values)
        if (key := key_of(values)) == key_of(self._values):
            return None
        if key not in self._shown:
            self._shown[key] = _Linking(program, values, in_outline=True).analysis()
        return self._shown[key]

    def _declaring_import(self, chunk: Chunk, offset: int, values: Values) -> Values:
        """The imported name may exist only under further flags."""
        modules = self._program.modules
        for via in (each for found in self._program.root.imports.values() for each in found if each.chunk is chunk):
            is_here = via.leaf.path[-1].start <= offset <= via.leaf.name.end
            for guard, target, _ in modules.imported(ROOT, via) if is_here else ():
                source = isinstance(target, Global) and modules.source(target.module)
                if source and isinstance(target, Global) and not self._program.binder(values).declaring_chunk(target):
                    declarer = source.exports[target.name][0]
                    guard += declarer.token_guards[declarer.declarations[target.name][0].at]
                    return {**values, **(satisfying(guard, self._program.known) or {})}
        return values

    def compilable(self) -> Analysis:
        return self._compilable if self._given is None else self.analysis()

    @cached_property
    def _compilable(self) -> Analysis:
        """It goes on from the setting with the fewest errors, as one flag may bring in code that needs another."""
        best = _Linking(self._program, self._values)
        tried, unfinished = {key_of(self._values)}, [(best, best._flips())]
        while best._errors and unfinished and len(tried) < _PROGRAMS_TRIED:
            entry = min(unfinished, key=lambda each: len(each[0]._errors))
            if (values := next(entry[1], None)) is None:
                unfinished.remove(entry)
            elif key_of(values) not in tried:
                tried.add(key_of(values))
                other = _Linking(self._program, values)
                unfinished.append((other, other._flips()))
                best = min(best, other, key=lambda each: len(each._errors))
        return best.analysis()

    @cached_property
    def _errors(self) -> list[tuple[Linked, Finding]]:
        return [each for each in self._findings() if each[1].problem.code.severity is Severity.ERROR]

    def _flips(self) -> Iterator[Values]:
        program = self._program
        for linked, finding in self._errors:
            source = program.modules.source(linked.module)
            assert source
            chunk = source.placed[linked.item.anchor][0]
            guards = [*relevant_guards(program.modules, linked.module, chunk, finding), chunk.guard_at(finding.site)]
            for guard in islice((each for each in guards if choices_in([each], program.known)), _FLIPS_TRIED):
                if chosen := satisfying(opposite(guard) if holds(guard, self._values) else guard, program.known):
                    yield {**self._values, **chosen}

    def assumptions(self) -> list[str]:
        modules, chunks, constants = self._program.modules, list[Chunk](), list[str]()
        for linked, _ in self._outcome.results:
            if linked.module is CONSTANTS:
                constants += linked.item.state.declared
            elif source := modules.source(linked.module):
                chunks.append(source.placed[linked.item.anchor][0])
        guards = (guard for chunk in (*self._program.root.chunks, *chunks) for guard in chunk.guards)
        found = {name: self._values.get(name) for name in choices_in(guards, self._program.known)}
        kept = (hole for chunk in chunks for hole in chunk.holes if holds(chunk.guard_at(hole.start), self._values))
        constants += (name for hole in kept for name in hole_names(hole))
        found |= {name: modules.constants.get(name) for name in constants if name not in self._program.known}
        return [name if value == ON else f"{name}={value}" for name, value in sorted(found.items()) if value]

    # Features

    def text(self) -> list[tuple[str, Location | None]]:
        order = self._outcome.order
        return list(linked_lines(self._unit, self._items[: len(order.directives) + order.used]))

    def may_reach(self, path: str) -> bool:
        modules, pending = self._program.modules, [ROOT]
        for module in pending:
            if (source := modules.source(module)) and source.file.path == path:
                return True
            pending += (each for each in modules.named_in(module) if each not in pending)
        return False

    def is_installed(self, path: str) -> bool:
        loaded = self._program.modules.loaded.sources.items()
        return any(module.is_installed for module, source in loaded if source and source.file.path == path)

    def qualified(self, name: str) -> str:
        meaning = self._binder.meaning(ROOT, name) if name else None
        return self._binder.key_of(meaning.target) if meaning and isinstance(meaning.target, Global) else name

    def module_named(self, offset: int) -> SourceFile | None:
        return assists.module_named(self._program, offset)

    def completions(self, offset: int) -> tuple[int, list[CompletionCandidate]] | None:
        return assists.completions(self._program, offset)

    def further_names(self, struct: Struct | None) -> list[CompletionCandidate]:
        return list(assists.members_of(self._program, struct) if struct else assists.names_in_scope(self._program))

    def import_edits(self, offset: int) -> list[Edit]:
        return list(assists.import_edits(self._program, offset))
