"""Takes a file from text to an `Analysis`, keeping what makes the next version cheap."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache, partial

from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.checker import OPTIONS
from shader_lsp.semantics.language import CheckRun, Language
from shader_lsp.semantics.options import Options
from shader_lsp.source import limits
from shader_lsp.source.environment import History
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.language import predefine
from shader_lsp.syntax.macros import POSITION_MACROS
from shader_lsp.syntax.segments import IncludeRequest, IncludeResolver
from shader_lsp.syntax.unit import SegmentCache, Unit, UnitReader

Pause = Callable[[], None]

_HISTORIES_KEPT = 4


@lru_cache(maxsize=64)
def _initial_macros(language: Language, options: Options) -> Mapping[str, object]:
    syntax = language.syntax
    if not syntax.has_preprocessor:
        return {}
    definitions = (*language.predefined_macros(options).items(), *options.defines)
    macros = (predefine(syntax.lexer, name, value) for name, value in definitions)
    return {**POSITION_MACROS, **{macro.name: macro for macro in macros}}


class Analyzer:
    """For one file in one context. Results never depend on what it analysed before; only the time does."""

    def __init__(self, language: Language, cache: SegmentCache) -> None:
        self.language = language
        self._cache = cache
        self._histories: list[History] = []

    def analyze(
        self, file: SourceFile, options: Options, resolve: IncludeResolver, pause: Pause = lambda: None
    ) -> Analysis:
        # Since Python 3.11, calls between Python functions use no C stack, so a deep limit is safe.
        sys.setrecursionlimit(max(sys.getrecursionlimit(), limits.CALL_DEPTH))
        macros = _initial_macros(self.language, options)
        unit = self._read(file, macros, resolve, pause)
        options = self.language.infer(unit, options)
        # What was inferred may predefine a macro, such as VULKAN, that the text tests.
        inferred = _initial_macros(self.language, options)
        changed = {name for name, _ in macros.items() ^ inferred.items()}
        if changed and unit.depends_on(changed):
            unit = self._read(file, inferred, resolve, pause)
        run = CheckRun(self._history({OPTIONS: replace(options, defines=())}), pause)
        module, with_files = self.language.check(unit, options, run), partial(self._with_files, file, options, resolve)
        return Analysis(self.language, options, unit, module, run.rechecked, with_files)

    def _with_files(
        self, file: SourceFile, options: Options, resolve: IncludeResolver, changed: Mapping[str, SourceFile]
    ) -> Analysis:
        def resolve_changed(request: IncludeRequest, includer: SourceFile) -> SourceFile | None:
            found = resolve(request, includer)
            return found and changed.get(found.path, found)

        return self.analyze(changed.get(file.path, file), options, resolve_changed)

    def _read(self, file: SourceFile, macros: Mapping[str, object], resolve: IncludeResolver, pause: Pause) -> Unit:
        return UnitReader(self.language.syntax, self._cache, resolve, self._history(macros), pause).read(file)

    def _history(self, initial: Mapping[str, object]) -> History:
        history = next((each for each in self._histories if each.initial == initial), None) or History(initial)
        self._histories = [history, *(each for each in self._histories if each is not history)][:_HISTORIES_KEPT]
        return history
