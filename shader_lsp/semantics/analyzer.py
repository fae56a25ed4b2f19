"""Takes a file from text to an `Analysis`, keeping what makes the next version cheap."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache, partial

from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.checker import OPTIONS
from shader_lsp.semantics.language import Language
from shader_lsp.semantics.model.options import Options
from shader_lsp.semantics.modules import Linker, ModuleSystem
from shader_lsp.semantics.rereading import RereadingRun
from shader_lsp.source.environment import History
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.language import predefine
from shader_lsp.syntax.preprocessing.hooks import HOST_PREPROCESSOR
from shader_lsp.syntax.preprocessing.macros import POSITION_MACROS
from shader_lsp.syntax.segments import IncludeRequest, IncludeResolver
from shader_lsp.syntax.translation_unit import NO_PRELUDES, Preludes, SegmentCache, Unit, UnitReader

Pause = Callable[[], None]

_HISTORIES_KEPT = 4


@lru_cache(maxsize=64)
def _initial_macros(language: Language, options: Options) -> Mapping[str, object]:
    syntax = language.syntax
    if not syntax.has_preprocessor:
        return {}
    definitions = (*language.predefined_macros(options).items(), *options.defines)
    macros = (predefine(syntax.lexer, name, value) for name, value in definitions)
    state = {HOST_PREPROCESSOR.name: options.host_preprocessor} if options.host_preprocessor else {}
    positions = POSITION_MACROS if syntax.counts_lines else {}
    return {**positions, **{macro.name: macro for macro in macros}, **state, **language.syntax_state(options)}


class Analyzer:
    """For one file in one context. Results never depend on what it analysed before; only the time does."""

    def __init__(self, language: Language, cache: SegmentCache, *, lacks_bodies: bool = False) -> None:
        self.language = language
        self._lacks_bodies = lacks_bodies
        self._cache = cache
        self._histories: list[History] = []
        self._histories_kept = _HISTORIES_KEPT
        self._linker: tuple[ModuleSystem, Linker] | None = None

    def analyze(
        self,
        file: SourceFile,
        options: Options,
        resolve: IncludeResolver,
        pause: Pause = lambda: None,
        preludes: Preludes = NO_PRELUDES,
    ) -> Analysis:
        if linker := self._linker_for(file, options, preludes):
            return linker.analyze(file, options, resolve, pause, preludes.paths)
        unit, options = self.read(file, options, resolve, pause, preludes)
        run = RereadingRun(
            self._history({OPTIONS.name: replace(options, defines=())}), pause, self.language.syntax, unit
        )
        run.lacks_bodies = self._lacks_bodies
        module = self.language.check(unit, options, run)
        if self._lacks_bodies:
            module.problems = []
        if run.cut_short:  # the rules across items have not seen them all
            module.problems = [run.cut_short]
        with_files = partial(self._with_files, file, options, resolve, pause, preludes)
        return Analysis(
            self.language, options, unit, module, run.rechecked, with_files, lacks_bodies=self._lacks_bodies
        )

    def read(
        self, file: SourceFile, options: Options, resolve: IncludeResolver, pause: Pause, preludes: Preludes
    ) -> tuple[Unit, Options]:
        """The parsed unit, and the options with what the language infers from it."""
        if linker := self._linker_for(file, options, preludes):
            analysis = linker.analyze(file, options, resolve, pause, preludes.paths)
            return analysis.unit, analysis.options

        def read_with(macros: Mapping[str, object]) -> Unit:
            reader = UnitReader(self.language.syntax, self._cache, resolve, self._history(macros), pause)
            return reader.read(file, preludes)

        macros = _initial_macros(self.language, options)
        unit = read_with(macros)
        options = self.language.infer(unit, options)
        # What was inferred may predefine a macro, such as VULKAN, that the text tests.
        inferred = _initial_macros(self.language, options)
        changed = {name for name, _ in macros.items() ^ inferred.items()}
        return read_with(inferred) if changed and unit.depends_on(changed) else unit, options

    def retire(self) -> None:
        """It keeps nothing from now on, though its analyses may still ask it to try edits."""
        self._histories, self._histories_kept = [], 0

    def _linker_for(self, file: SourceFile, options: Options, preludes: Preludes) -> Linker | None:
        """A file that has preludes and imports nothing is joined to them as text."""
        system = options.overlay
        if not isinstance(system, ModuleSystem) or (preludes.paths and not system.is_used_in(file.text)):
            return None
        if self._linker is None or (self._linker[0] is not system and self._linker[0] != system):
            self._linker = system, system.new_linker(self._cache)
        return self._linker[1]

    def _with_files(
        self,
        file: SourceFile,
        options: Options,
        resolve: IncludeResolver,
        pause: Pause,
        preludes: Preludes,
        changed: Mapping[str, SourceFile],
    ) -> Analysis:
        def resolve_changed(request: IncludeRequest, includer: SourceFile) -> SourceFile | None:
            found = resolve(request, includer)
            return found and changed.get(found.path, found)

        return self.analyze(changed.get(file.path, file), options, resolve_changed, pause, preludes)

    def _history(self, initial: Mapping[str, object]) -> History:
        history = next((each for each in self._histories if each.initial == initial), None) or History(initial)
        self._histories = [history, *(each for each in self._histories if each is not history)][: self._histories_kept]
        return history
