"""What the server knows of one editor: its documents, its settings, and the analyses of both."""

import asyncio
import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from lsprotocol import types
from pygls import uris

from shader_lsp.semantics.analysis import Analysis
from shader_lsp.server.documents import Document
from shader_lsp.server.positions import Positions
from shader_lsp.server.worker import Worker
from shader_lsp.source.text import Location
from shader_lsp.workspace.file_names import language_from_name
from shader_lsp.workspace.files import normal_path
from shader_lsp.workspace.settings import Settings
from shader_lsp.workspace.workspace import UnknownLanguageError, Workspace

_T = TypeVar("_T")

# Called on the analysis thread with each new result; the failure instead, if there is none; None for a closed document.
Listener = Callable[[Document, Analysis | Exception | None], None]


class Session:
    """Methods run on the event loop, except those marked as the analysis thread's."""

    def __init__(self) -> None:
        self.positions = Positions()
        self.capabilities = types.ClientCapabilities()
        self.root: str | None = None
        self.documents: dict[str, Document] = {}
        self.workspace = Workspace()
        self.worker = Worker()
        self.listeners: list[Listener] = []
        self._settings = Settings()
        self._latest: dict[str, tuple[Document, Settings, Analysis]] = {}

    def update(self, document: Document) -> None:
        """Takes a new version, and reanalyses it and then the open documents that include it."""
        self.documents[document.uri] = document
        self.workspace.files.buffers[document.file.path] = document.file
        self._schedule(document.uri, urgent=True)
        self.files_changed([document.file.path])

    def close(self, uri: str) -> None:
        if (document := self.documents.pop(uri, None)) is None:
            return
        self.workspace.files.buffers.pop(document.file.path, None)

        def forget() -> None:
            self._latest.pop(uri, None)
            self.workspace.forget(document.file.path)
            self._announce(document, None)

        self.worker.request(forget)
        self.files_changed([document.file.path])

    def configure(self, settings: Settings) -> None:
        """Include folders are taken from the workspace's root."""
        folders = (normal_path(Path(self.root or "", os.path.expanduser(each))) for each in settings.include_dirs)  # noqa: PTH111
        self._settings = replace(settings, include_dirs=tuple(folders))
        for uri in self.documents:
            self._schedule(uri)

    def files_changed(self, paths: Iterable[str]) -> None:
        changed = set(paths)

        def refresh_dependents() -> None:
            for uri, (document, _, analysis) in list(self._latest.items()):
                others = changed - {document.file.path}
                # A missing include might be any of them.
                if others and any(file is None or file.path in others for _, file in analysis.unit.includes):
                    del self._latest[uri]
                    self._schedule(uri)

        if len(self.documents) > 1 or not changed <= self.workspace.files.buffers.keys():
            self.worker.request(refresh_dependents)

    async def ask(self, uri: str, compute: Callable[[Analysis], _T]) -> _T | None:
        """Runs a feature on the document's newest analysis. None if it is not open, or in no language of ours."""

        def run() -> _T | None:
            try:
                return compute(self._analysis(document)) if (document := self.documents.get(uri)) else None
            except UnknownLanguageError:
                return None

        return await asyncio.wrap_future(self.worker.request(run))

    def uri_of(self, path: str) -> str:
        """The editor's own spelling, if it has the file open."""
        known = (document.uri for document in list(self.documents.values()) if document.file.path == path)
        return next(known, None) or uris.from_fs_path(path) or path

    def location(self, location: Location) -> types.Location:
        return types.Location(self.uri_of(location.file.path), self.positions.range(location))

    def _schedule(self, uri: str, *, urgent: bool = False) -> None:
        self.worker.schedule(uri, lambda: self._refresh(uri), urgent=urgent)

    # The analysis thread

    def _analysis(self, document: Document) -> Analysis:
        settings, latest = self._settings, self._latest.get(document.uri)
        if latest and latest[0] is document and latest[1] is settings:
            return latest[2]
        # The editor has asked us about it, so it is a shader even if its name does not say so.
        language = document.language or language_from_name(document.file.path) or "glsl"
        analysis = self.workspace.analyze(
            document.file, settings.overridden_by(document.chosen), language, self.worker.pause
        )
        self._latest[document.uri] = document, settings, analysis
        return analysis

    def _refresh(self, uri: str) -> None:
        if document := self.documents.get(uri):
            try:
                self._announce(document, self._analysis(document))
            except Exception as failure:
                self._announce(document, failure)

    def _announce(self, document: Document, result: Analysis | Exception | None) -> None:
        for listener in self.listeners:
            listener(document, result)
