"""What the server knows of one editor: its documents, its settings, and the analyses of both."""

import asyncio
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Literal, TypeVar

from lsprotocol import types
from pygls import uris

from shader_lsp.semantics.analysis import Analysis
from shader_lsp.server.contexts import Contexts
from shader_lsp.server.documents import Document
from shader_lsp.server.positions import Positions
from shader_lsp.server.worker import Worker
from shader_lsp.source.text import Location
from shader_lsp.workspace.clues import UnknownLanguageError
from shader_lsp.workspace.files import normal_path
from shader_lsp.workspace.index import Index
from shader_lsp.workspace.projects import is_settings_file
from shader_lsp.workspace.settings import Settings
from shader_lsp.workspace.workspace import Workspace

_T = TypeVar("_T")
_INDEX_PATIENCE = 0.3  # seconds that a first analysis may wait for the index, in which a small one is done

# Called on the analysis thread with each new result; the failure instead, if there is none; None for a closed document.
Listener = Callable[[Document, Analysis | Exception | None], None]


class Session:
    """Methods run on the event loop, except those marked as the analysis thread's."""

    def __init__(self) -> None:
        self.positions = Positions()
        self.capabilities = types.ClientCapabilities()
        self.initialization_options: Mapping[str, Any] = {}
        self.decorations: set[Literal["inlay hints", "semantic tokens"]] = set()  # those that the editor has asked for
        self.documents: dict[str, Document] = {}  # the shaders; an open settings file is only a buffer
        self.settings_documents: dict[str, Document] = {}
        self.worker = Worker()
        self.workspace = Workspace(self.worker.pause)
        self.workspace.indexes.patience = _INDEX_PATIENCE
        self.contexts = Contexts(self.workspace)
        self.listeners: list[Listener] = []
        self.on_change: Callable[[], None] = lambda: None  # of a document or the settings

    @property
    def settings(self) -> Settings:
        """The editor's."""
        return self.workspace.defaults

    @property
    def root(self) -> str | None:
        return next(iter(self.workspace.indexes.folders), None)

    def update(self, document: Document) -> None:
        """Takes a new version, and reanalyses it and then the open documents that include it."""
        path = document.file.path
        self.workspace.files.buffers[path] = document.file
        if document.uri not in self.documents and is_settings_file(path):
            self.settings_documents[document.uri] = document
        else:
            self.documents[document.uri] = document
            # After the messages that came with this one, so that a burst of edits is analysed once.
            asyncio.get_running_loop().call_soon(partial(self.schedule, document.uri, urgent=True))
            if len(self.documents) > 1:
                self.worker.request(partial(self._refresh_users_of, path))
        self.on_change()

    def close(self, uri: str) -> None:
        if (document := self.documents.pop(uri, None) or self.settings_documents.pop(uri, None)) is None:
            return
        path = document.file.path
        self.workspace.files.buffers.pop(path, None)

        def forget() -> None:
            self.contexts.forget(uri)
            self.workspace.forget(path)
            if not is_settings_file(path):
                self._announce(document, None)
                self._refresh_users_of(path)

        self.worker.request(forget)
        self.on_change()

    def configure(self, settings: Settings) -> None:
        """Paths are taken from the workspace's root."""
        self.workspace.defaults = settings.based_at(normal_path(self.root or ""))
        for uri in self.documents:
            self.schedule(uri)
        self.on_change()

    def schedule(self, uri: str, *, urgent: bool = False) -> None:
        """Has the document analysed if need be, and the listeners told. Either thread may call it."""
        self.worker.schedule(uri, lambda: self._refresh(uri), urgent=urgent)

    async def ask(self, uri: str, compute: Callable[[Analysis], _T]) -> _T | None:
        """Runs a feature on the document's newest analysis. None if it is not open, or in no language of ours."""

        def run() -> _T | None:
            try:
                return compute(self.contexts.analysis(document)) if (document := self.documents.get(uri)) else None
            except UnknownLanguageError:
                return None

        return await asyncio.wrap_future(self.worker.request(run))

    async def when_idle(self, compute: Callable[[], _T]) -> _T:
        """For bulk work, which gives way to typing. It may be started more than once."""
        return await asyncio.wrap_future(self.worker.when_idle(compute))

    async def ask_units_with(self, path: str, compute: Callable[[Analysis], _T], naming: str = "") -> list[_T]:
        """Runs a feature on every unit that reads the file, in each variant, with the file in focus.

        With `naming`, only on enough of them to see each place where that name is written.
        """

        def roots() -> list[str]:
            self._finish(self.workspace.indexes.of(path))
            workspace = self.workspace
            return [path, *(workspace.includers_naming(path, naming) if naming else workspace.includers(path))]

        results: list[_T] = []
        for root in await self.when_idle(roots):
            results += await self.when_idle(partial(self._ask_variants, root, path, compute))
        return results

    async def ask_file(self, path: str, compute: Callable[[Analysis], _T]) -> _T | None:
        """Runs a feature on a file by itself, open or not."""
        return next(iter(await self.when_idle(partial(self._ask_variants, path, path, compute, 1))), None)

    async def shader_paths(self) -> list[str]:
        """The shaders and headers of the workspace, and the open documents."""

        def run() -> list[str]:
            found = {document.file.path for document in list(self.documents.values())}
            for index in self.workspace.indexes.of_opened_folders():
                self._finish(index)
                found.update(path for path in index.shaders() if not self.workspace.projects.exclude(path))
            return sorted(found)

        return await self.when_idle(run)

    def uri_of(self, path: str) -> str:
        """The editor's own spelling, if it has the file open."""
        document = self._document_at(path)
        return document.uri if document else uris.from_fs_path(path) or path

    def location(self, location: Location) -> types.Location:
        return types.Location(self.uri_of(location.file.path), self.positions.range(location))

    def _document_at(self, path: str) -> Document | None:
        documents = (*list(self.documents.values()), *list(self.settings_documents.values()))
        return next((document for document in documents if document.file.path == path), None)

    # The analysis thread

    def include_folders(self, analysis: Analysis) -> tuple[str, ...]:
        """The configured ones, for an open document's analysis."""
        document = self._document_at(analysis.file.path)
        return self.contexts.plan(document).settings.include_dirs if document else ()

    def _finish(self, index: Index | None) -> None:
        while index and not index.is_read:
            index.step()
            self.worker.pause()

    def _ask_variants(
        self, root: str, path: str, compute: Callable[[Analysis], _T], most: int | None = None
    ) -> list[_T]:
        document = self._document_at(root)
        given, language = (document.chosen, document.language) if document else (Settings(), None)
        plans = self.workspace.plans_of(root, given, language)[:most]
        analyses = (analysis.focused_on(path) for plan in plans if (analysis := self.workspace.run(plan)))
        results = [compute(analysis) for analysis in analyses if analysis]
        self.workspace.release(root)
        return results

    def _refresh_users_of(self, path: str) -> None:
        for uri in self.contexts.outdate_users_of(path):
            self.schedule(uri)

    def _refresh(self, uri: str) -> None:
        if document := self.documents.get(uri):
            try:
                self._announce(document, self.contexts.analysis(document))
            except Exception as failure:
                self._announce(document, failure)

    def _announce(self, document: Document, result: Analysis | Exception | None) -> None:
        for listener in self.listeners:
            listener(document, result)
