"""Analyses files, for the server and the command line alike."""

import os
from collections import OrderedDict

from shader_lsp import languages
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.analyzer import Analyzer, Pause
from shader_lsp.semantics.options import Options
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.segments import IncludeRequest, IncludeResolver
from shader_lsp.syntax.unit import SegmentCache
from shader_lsp.workspace.file_names import language_from_name, stage_from_name
from shader_lsp.workspace.files import Files
from shader_lsp.workspace.settings import Settings

_ANALYZERS_KEPT = 64


class UnknownLanguageError(Exception):
    """The message is for the user."""


class Workspace:
    def __init__(self) -> None:
        self.files = Files()
        self._segments = SegmentCache()
        self._analyzers: OrderedDict[tuple[str, str], Analyzer] = OrderedDict()

    def analyze(
        self, file: SourceFile, settings: Settings, editor_language: str | None = None, pause: Pause = lambda: None
    ) -> Analysis:
        options = options_for(file, settings, editor_language)
        key = file.path, options.language
        if key not in self._analyzers:
            self._analyzers[key] = Analyzer(languages.language_named(options.language), self._segments)
            if len(self._analyzers) > _ANALYZERS_KEPT:
                self._analyzers.popitem(last=False)
        self._analyzers.move_to_end(key)
        return self._analyzers[key].analyze(file, options, self._resolver(file, settings), pause)

    def forget(self, path: str) -> None:
        """Frees what was kept to make the file's next analysis cheap."""
        self._segments.forget(path)
        for key in [key for key in self._analyzers if key[0] == path]:
            del self._analyzers[key]

    def _resolver(self, root: SourceFile, settings: Settings) -> IncludeResolver:
        found: dict[tuple[str, bool, str], SourceFile | None] = {}

        def resolve(request: IncludeRequest, includer: SourceFile) -> SourceFile | None:
            key = request.name, request.is_system, _folder(includer)
            if key not in found:
                nearby, configured = [_folder(includer), _folder(root)], settings.include_dirs
                folders = [*configured, *nearby] if request.is_system else [*nearby, *configured]
                found[key] = self.files.find(request.name, folders)
            return found[key]

        return resolve


def _folder(file: SourceFile) -> str:
    return os.path.dirname(file.path)  # noqa: PTH120 - on every keystroke for every include, where Path is slow


def options_for(file: SourceFile, settings: Settings, editor_language: str | None = None) -> Options:
    language = settings.language or editor_language or language_from_name(file.path)
    if language is None:
        raise UnknownLanguageError("its name does not tell which language it is in; set the language")
    if language not in languages.NAMES:
        raise UnknownLanguageError(f"{language.upper()} is not supported yet")
    stage = settings.stage or stage_from_name(file.path)
    return Options(
        language, stage, settings.target, settings.entry, tuple(settings.defines.items()), settings.switches()
    )
