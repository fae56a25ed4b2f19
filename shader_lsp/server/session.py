"""The state of one editor session: open documents, settings and analyses."""

import asyncio
import os
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Literal, TypeVar

from lsprotocol import types

from shader_lsp.api.analyzed_file import AnalyzedFile
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.server.contexts import Contexts, StoppedError
from shader_lsp.server.conversions import Positions, is_file, linked_folders, path_of, spelt_path, uri_under
from shader_lsp.server.documents import Document
from shader_lsp.server.host_headers import NotIncludedError
from shader_lsp.server.parts import Parts
from shader_lsp.server.previews import Previews
from shader_lsp.server.scheduler import Scheduler
from shader_lsp.source.problems import Diagnostic
from shader_lsp.source.text import LINE_BREAK, Location, SourceFile
from shader_lsp.workspace.files.index import Index
from shader_lsp.workspace.files.names import is_shader_name
from shader_lsp.workspace.files.store import Files
from shader_lsp.workspace.planning.language_detection import UnknownLanguageError
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.settings.projects import is_settings_file
from shader_lsp.workspace.workspace import Workspace

_T = TypeVar("_T")
_INDEX_PATIENCE = 0.3  # seconds that a first analysis may wait for the index, in which a small one is done

# Called on the analysis thread with a document's new diagnostics; or the failure; or None, for a closed document.
Listener = Callable[[Document, list[Diagnostic] | Exception | None], None]


class Session:
    """Methods run on the event loop, except those marked as the analysis thread's."""

    def __init__(self, scheduler: Scheduler | None = None) -> None:
        self.positions = Positions()
        self.capabilities = types.ClientCapabilities()
        self.initialization_options: Mapping[str, Any] = {}
        self.decorations: set[Literal["inlay hints", "semantic tokens"]] = set()  # those that the editor has asked for
        self.documents: dict[str, Document] = {}  # shaders and host code; a settings file is only a buffer
        self.settings_documents: dict[str, Document] = {}
        self.scheduler = scheduler or Scheduler()
        self.making_view = asyncio.Lock()
        self.workspace = Workspace(self.scheduler.pause)
        self.workspace.indexes.patience = _INDEX_PATIENCE
        self.contexts = Contexts(self.workspace, self.scheduler.pause)
        self.parts = Parts(self.workspace, self.contexts)
        self.previews = Previews(self.workspace, self.parts, self._show_preview)
        self.listeners: list[Listener] = []
        self.on_change: Callable[[], None] = lambda: None  # of a document or the settings
        self.waiting_since: dict[str, float] = {}  # for the documents whose diagnostics are due
        self.on_schedule: Callable[[], object] = lambda: None  # of an analysis, from either thread
        self.work_ahead: list[Callable[[str], None]] = []  # for each document, on the analysis thread, at a rest
        self.folders: dict[str, str] = {}  # the workspace's: by path, the editor's URI
        self._seen_folders: dict[str, str] = {}  # the same for the folders that documents were reached through
        self._choices: dict[str, Settings] = {}  # by path; they outlast the document
        self._saved: dict[str, SourceFile] = {}  # by URI, the last version that was seen to equal the disk
        self._disk = Files()
        self._put_off: set[str] = set()  # the documents whose whole analysis is idle work, behind a preview
        self._analysed: set[str] = set()  # the documents that had a plan when the listeners were last told

    @property
    def root(self) -> str | None:
        return next(iter(self.workspace.indexes.folders), None)

    def set_folders(self, uris: Iterable[str]) -> None:
        self.folders = {path_of(uri): uri for uri in uris if is_file(uri)}
        self.workspace.indexes.folders = tuple(self.folders)

    def opened(self, uri: str) -> Document | None:
        return self.documents.get(uri) or self.settings_documents.get(uri)

    def is_host(self, uri: str) -> bool:
        return (document := self.documents.get(uri)) is not None and document.is_host

    def open(self, document: Document) -> None:
        self.close(document.uri)  # an editor may open it again in another language
        uri, path = document.uri, document.file.path
        if spelt := spelt_path(uri):
            self.workspace.files.reach(spelt)
            self._seen_folders.update(linked_folders(uri))
        twin = self.workspace.files.buffers.get(path)
        self._note_if_saved(document)
        # A second tab that only shows the disk must not hide what is unsaved in the first.
        takes_over = twin is None or twin.text == document.file.text or uri not in self._saved
        self.update(replace(document, chosen=self._choices.get(path, document.chosen)), is_buffer=takes_over)

    def choose(self, document: Document, chosen: Settings) -> Document:
        if is_file(document.uri):  # the name of an untitled document is soon given to another
            self._choices[document.file.path] = chosen
        self.update(document := replace(document, chosen=chosen), is_buffer=False)
        return document

    def update(self, document: Document, *, is_buffer: bool = True) -> None:
        """Takes a new version, and reanalyses it and then the open documents that include it."""
        path = document.file.path
        if is_buffer:
            self.workspace.files.buffers[path] = document.file
        if document.uri not in self.documents and is_settings_file(path):
            self.settings_documents[document.uri] = document
        else:
            self.documents[document.uri] = document
            self.contexts.stopped.discard(document.uri)
            # After the messages that came with this one, so that a burst of edits is analysed once.
            asyncio.get_running_loop().call_soon(partial(self.schedule, document.uri, urgent=True))
            if len(self.documents) > 1:
                self.scheduler.request(partial(self._refresh_users_of, path))
        self.on_change()

    def close(self, uri: str) -> None:
        if (document := self.documents.pop(uri, None) or self.settings_documents.pop(uri, None)) is None:
            return
        path = document.file.path
        self._saved.pop(uri, None)
        self.contexts.stopped.discard(uri)
        if twin := self.document_at(path):
            self.workspace.files.buffers[path] = twin.file
        else:
            self.workspace.files.buffers.pop(path, None)

        def forget() -> None:
            self.parts.forget(uri)
            self.previews.forget(uri)
            self.workspace.forget(path)
            if not is_settings_file(path):
                self._announce(document, None)
                self._refresh_users_of(path)

        self.scheduler.request(forget)
        self.on_change()

    def review_buffers(self) -> None:
        """An unchanged tab does not keep a removed file alive for its includers, as a build would not find it."""
        buffers = self.workspace.files.buffers
        for document in self.all_documents():
            self._note_if_saved(document)
            path = document.file.path
            if self._saved.get(document.uri) is not document.file or os.path.lexists(path):
                buffers.setdefault(path, document.file)
            elif buffers.get(path) is document.file:
                del buffers[path]

    def _note_if_saved(self, document: Document) -> None:
        if self._saved.get(document.uri) is not document.file and is_file(document.uri):
            on_disk = self._disk.get(document.file.path)
            text = document.file.text
            if on_disk and (on_disk.text == text or _lines(on_disk.text) == _lines(text)):
                self._saved[document.uri] = document.file

    def configure(self, defaults: Settings, by_folder: Mapping[str, Settings]) -> None:
        self.workspace.defaults, self.workspace.folder_defaults = defaults, by_folder
        self.scheduler.request(self.previews.start_again)
        for uri in self.documents:
            self.schedule(uri)
        self.on_change()

    def schedule(self, uri: str, *, urgent: bool = False) -> None:
        """Has the document analysed if need be, and the listeners told. Either thread may call it."""
        self._note_waiting(uri)
        self.scheduler.schedule(uri, lambda: self._refresh(uri), urgent=urgent)

    def _note_waiting(self, uri: str) -> None:
        self.waiting_since.setdefault(uri, time.monotonic())
        self.on_schedule()

    def stop_analysis(self, uri: str) -> None:
        """Until the document changes. The listeners are told so."""
        if self.waiting_since.pop(uri, None) is not None:
            self.contexts.stopped.add(uri)
            self.schedule(uri, urgent=True)

    async def ask(self, uri: str, compute: Callable[[Analysis], _T], at: types.Position | None = None) -> _T | None:
        """Runs a feature on the document's newest analysis. None if it is not open, or in no language of ours."""
        return await self.ask_analyzed(uri, lambda analyzed: compute(analyzed.analysis), at)

    async def ask_analyzed(
        self, uri: str, compute: Callable[[AnalyzedFile], _T], at: types.Position | None = None
    ) -> _T | None:
        """As `ask`, for a feature that needs the plan too."""
        return await self.ask_part(uri, lambda part: compute(self.contexts.analyzed(part)), at)

    async def ask_part(
        self,
        uri: str,
        compute: Callable[[Document], _T],
        at: types.Position | None,
        *,
        needs_includer: bool = True,
        may_preview: bool = False,
    ) -> _T | None:
        """The first answer of the programs at the position. With no position, that of the one that is meant."""

        def run(document: Document) -> _T | None:
            source = self.previews.parts_for(uri) if may_preview else self.parts
            parts = source.at(document, at, self.positions) if at else filter(None, [source.meant(document)])
            answer = None
            for part in parts:
                if answer := compute(part):
                    break
            return answer

        return await self.ask_document(uri, run, needs_includer=needs_includer)

    async def ask_each(self, uri: str, compute: Callable[[Analysis], _T]) -> list[_T] | None:
        """Runs a feature on every program of the document. None for a host's file, which is left to its own server."""

        def run(document: Document) -> list[_T] | None:
            parts = self.parts.of(document)
            return None if any(each.is_host for each in parts) else [*map(compute, map(self.contexts.analysis, parts))]

        return await self.ask_document(uri, run, needs_includer=False)

    async def ask_document(
        self, uri: str, compute: Callable[[Document], _T], *, needs_includer: bool = True
    ) -> _T | None:
        """Runs on the analysis thread, with the newest version."""

        def run() -> _T | None:
            if (document := self.documents.get(uri)) is None:
                return None
            is_header = needs_includer and document.is_host and not self.parts.cut(document)
            for index in self.workspace.indexes.of_opened_folders() if is_header else ():
                self.finish_index(index)  # only it can tell whether the file is ours
            self.previews.prepare(document)
            try:
                return compute(document)
            except (UnknownLanguageError, StoppedError):
                return None

        if document := self.documents.get(uri):
            buffer = self.workspace.files.buffers.get(document.file.path)
            if buffer and buffer is not document.file and buffer.text == document.file.text:
                self.update(document)  # of two tabs of one file, answers name the one in use
        return await asyncio.wrap_future(self.scheduler.request(run, is_repeatable=True))

    async def when_idle(self, compute: Callable[[], _T]) -> _T:
        """For bulk work, which gives way to typing. It may be started more than once."""
        return await asyncio.wrap_future(self.scheduler.when_idle(compute))

    async def ask_units_with(self, path: str, compute: Callable[[Analysis], _T], naming: str = "") -> list[_T]:
        """Runs a feature on every unit that reads the file, in each variant, with the file in focus.

        With `naming`, only on enough of them to see each place where that name is written.
        """

        def roots() -> list[str]:
            workspace = self.workspace
            if path in workspace.files.programs.documents:
                return [path]
            self.finish_index(workspace.indexes.of(path))
            includers = workspace.includers_naming(path, naming) if naming else workspace.includers(path)
            document = self.document_at(path)
            return includers if document and document.is_host else [path, *includers]

        results: list[_T] = []
        for root in await self.when_idle(roots):
            results += await self.when_idle(partial(self.ask_variants, root, path, compute))
        return results

    async def ask_file(self, path: str, compute: Callable[[Analysis], _T]) -> _T | None:
        """Runs a feature on a file, open or not: by itself, or in an includer if it is no shader."""

        def run() -> _T | None:
            document = self.document_at(path)
            is_shader = not document.is_host if document else is_shader_name(path)
            if is_shader or path in self.workspace.files.programs.documents:
                return next(iter(self.ask_variants(path, path, compute, 1)), None)
            try:
                plan = self.contexts.includer_plan(self.workspace.files.read(path), Settings())
            except (OSError, NotIncludedError):
                return None
            analysis = self.workspace.run(plan)
            return compute(analysis) if analysis else None

        return await self.when_idle(run)

    def programs_in(self, path: str) -> list[str]:
        """For the analysis thread: the paths of a document's programs, open or not; for a plain file, its own."""
        document, file = self.document_at(path), self.workspace.files.get(path)
        cut = self.parts.cut(document) if document else file and self.workspace.cut(file, Settings())
        return list(cut.parts) if cut else [path]

    async def shader_paths(self) -> list[str]:
        """The open documents, and then the other shaders and headers of the workspace."""

        def run() -> list[str]:
            found = set()
            for index in self.workspace.indexes.of_opened_folders():
                self.finish_index(index)
                found.update(index.shaders())
            documents, headers = list(self.documents.values()), self.contexts.host_headers()
            found -= {each.file.path for each in documents}
            opened = [each.file.path for each in documents if not each.is_host or each.file.path in headers]
            others = sorted(path for path in found | headers if not self.workspace.projects.exclude(path))
            return list(dict.fromkeys([*opened, *others]))

        return await self.when_idle(run)

    def uri_of(self, path: str) -> str:
        """The editor's own spelling: that of the file's tab, or else of a folder that holds it."""
        if document := self.document_at(path):
            return document.uri
        path = self.workspace.files.programs.document_of(path)
        return uri_under(path, (*self.folders.items(), *self._seen_folders.copy().items()))

    def location(self, location: Location) -> types.Location:
        location = location.in_document
        document = self.document_with(location.file)
        uri = document.uri if document else self.uri_of(location.file.path)
        return types.Location(uri, self.positions.range(location))

    def document_at(self, path: str) -> Document | None:
        """Of two tabs of one file, the one whose text counts. For a program, its document's."""
        path = self.workspace.files.programs.document_of(path)
        found = [each for each in self.all_documents() if each.file.path == path]
        buffer = self.workspace.files.buffers.get(path)
        return next((each for each in found if each.file is buffer), found[0] if found else None)

    def document_with(self, file: SourceFile) -> Document | None:
        """The tab that the text came from, or else any of that file."""
        return next((each for each in self.all_documents() if each.file is file), None) or self.document_at(file.path)

    def all_documents(self) -> list[Document]:
        return [*list(self.documents.values()), *list(self.settings_documents.values())]

    # The analysis thread

    def include_folders(self, analysis: Analysis) -> tuple[str, ...]:
        """The configured ones, for an open document's analysis."""
        document = self.document_at(analysis.file.path)
        if document is None:
            return ()
        source = self.previews.parts_for(document.uri)
        parts = (each for each in source.of(document) if each.file.path == analysis.file.path)
        return next((source.contexts.plan(each).settings.include_dirs for each in parts), ())

    def review_plan(self, document: Document) -> bool:
        """Whether the document's context is no longer the one that the listeners were told of."""
        if self.parts.review(document):
            return True
        reviews = [self.contexts.review_plan(each) for each in self.parts.of(document)]
        is_planned = self.contexts.has_plan_for(document.uri)
        return any(reviews) or (document.is_host and is_planned != (document.uri in self._analysed))

    def review_pipelines(self, document: Document) -> bool:
        """Whether its warnings have changed."""
        reviews = [self.contexts.review_pipelines(each) for each in self.parts.of(document)]
        return any(reviews)

    def finish_index(self, index: Index | None) -> None:
        while index and not index.is_read:
            index.step()
            self.scheduler.pause()

    def ask_variants(
        self, root: str, path: str, compute: Callable[[Analysis], _T], most: int | None = None
    ) -> list[_T]:
        document = self.document_at(root)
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
            self._note_waiting(uri)  # again, as the last version's job may have ended since
            self.previews.prepare(document)
        if not self.previews.serves(uri):
            self._refresh_whole(uri)
        elif uri not in self._put_off:  # it must not hold up the edits that the preview can answer
            self._put_off.add(uri)
            self.scheduler.when_idle(partial(self._refresh_whole, uri))

    def _refresh_whole(self, uri: str) -> None:
        if document := self.documents.get(uri):
            try:
                self._announce(document, self.parts.diagnostics(document))
            except Exception as failure:
                self._announce(document, failure)
            self.previews.end(uri)
        self._put_off.discard(uri)
        self.waiting_since.pop(uri, None)

    def _show_preview(self, document: Document, found: list[Diagnostic]) -> None:
        self._announce(document, found)
        self.scheduler.retry_requests()

    def _announce(self, document: Document, result: list[Diagnostic] | Exception | None) -> None:
        if self.contexts.has_plan_for(document.uri):
            self._analysed.add(document.uri)
        else:
            self._analysed.discard(document.uri)
        for listener in self.listeners:
            listener(document, result)


def _lines(text: str) -> list[str]:
    """Editors make line breaks uniform, and some add one at the end."""
    return LINE_BREAK.split(text.lstrip("\ufeff").rstrip("\r\n"))
