"""Background work for when typing pauses: indexing, polling the disk, and refreshing plans and pipelines."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import product
from typing import TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from shader_lsp.server.contexts import StoppedError
from shader_lsp.server.file_watching import ClientWatcher
from shader_lsp.server.progress import progress
from shader_lsp.server.session import Session
from shader_lsp.server.slow_analyses import show_slow_analyses
from shader_lsp.workspace.files.index import Index

INCLUDED_FILES = "shaderLsp/includedFiles"

_T = TypeVar("_T")
_REST = 0.2  # seconds with no edit
_POLL = 1.0  # seconds between looks at files that the client does not watch
_RECHECK = 60.0  # the same for those that it does: a user may exclude folders from its watcher, and it does not say
_BATCH = 0.1  # seconds of indexing between reports of progress
_SCAN_SHARE = 0.02  # of the time, for passes over a folder that is already indexed
_LONGEST_REST = 60.0  # seconds between those passes

_log = logging.getLogger(__name__)


def refresh_decorations(server: LanguageServer, session: Session) -> None:
    """For when a document's context has changed and its text has not."""
    workspace, drawn = session.capabilities.workspace or types.WorkspaceClientCapabilities(), session.decorations
    if "inlay hints" in drawn and workspace.inlay_hint and workspace.inlay_hint.refresh_support:
        server.workspace_inlay_hint_refresh(None)
    if "semantic tokens" in drawn and workspace.semantic_tokens and workspace.semantic_tokens.refresh_support:
        server.workspace_semantic_tokens_refresh(None)


class BackgroundTasks:
    def __init__(self, server: LanguageServer, session: Session) -> None:
        self.after_review: Callable[[], None] = lambda: None  # runs on the analysis thread
        self._server = server
        self._session = session
        self._watcher = ClientWatcher(server, session)
        self._changed_at = 0.0
        self._wake = asyncio.Event()
        self._rescan = asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []
        self._next_scan: dict[Index, float] = {}
        self._unchanged_until: dict[Index, float] = {}  # trusted only if the client watches the index's folders
        self._included: set[str] | None = None

    def start(self) -> None:
        slow = show_slow_analyses(self._server, self._session)
        work = self._keep_reviewing(), self._keep_indexing(), self._start_watching(), slow
        self._tasks = [asyncio.create_task(each) for each in work]

    def note_change(self) -> None:
        self._changed_at = time.monotonic()
        self._wake.set()

    def note_disk_change(self, *, is_urgent: bool = True) -> None:
        """Unless it is urgent, indexing keeps to its share of the time: a build may write files without end."""
        self._unchanged_until.clear()
        if is_urgent:
            self._next_scan.clear()
        self._rescan.set()
        self._wake.set()

    async def _start_watching(self) -> None:
        await self._watcher.register()
        self.note_disk_change(is_urgent=False)  # for what changed before the watcher was there

    async def rested(self) -> None:
        """Returns once typing has paused."""
        while (remaining := self._changed_at + _REST - time.monotonic()) > 0:
            await asyncio.sleep(remaining)

    async def _keep_reviewing(self) -> None:
        session, is_watched = self._session, False
        while True:
            await _wait(self._wake, _RECHECK if is_watched else _POLL)
            await self.rested()
            session.review_buffers()
            await session.when_idle(session.workspace.projects.look_again)
            is_changed = False
            for uri in list(session.documents):
                await self.rested()
                is_changed |= bool(await self._guarded(partial(self._review_plan, uri)))
                await self._guarded(partial(self._review_pipelines, uri))
            if is_changed:
                refresh_decorations(self._server, session)
            await self._guarded(self.after_review)
            if session.initialization_options.get("includedFiles") is True:
                self._announce_included(await self._guarded(session.contexts.host_headers))
            for uri, work in product(list(session.documents), session.work_ahead):
                await self.rested()
                await self._guarded(partial(work, uri))
            is_watched = bool(await self._guarded(self._are_documents_watched))

    def _are_documents_watched(self) -> bool:
        opened = [each.file.path for each in self._session.all_documents()]
        return self._watcher.covers(opened) and self._watcher.covers(self._session.contexts.dependencies())

    def _is_scan_due(self, index: Index) -> bool:
        now, listing = time.monotonic(), index.listing
        if now < self._next_scan.get(index, 0):
            return False
        is_trusted = now < self._unchanged_until.get(index, 0)
        return not (is_trusted and self._watcher.covers((*listing.folders, *listing.links)))

    def _announce_included(self, paths: set[str] | None) -> None:
        if paths is not None and paths != self._included:
            self._included = paths
            self._server.protocol.notify(INCLUDED_FILES, {"uris": [*map(self._session.uri_of, sorted(paths))]})

    async def _guarded(self, work: Callable[[], _T]) -> _T | None:
        try:
            return await self._session.when_idle(work)
        except StoppedError:
            return None
        except Exception:
            _log.exception("background work failed")
            return None

    def _review_plan(self, uri: str) -> bool:
        session = self._session
        if (document := session.documents.get(uri)) is None:
            return False
        # A host's file, such as a system header, is no reason to index its folder.
        if not document.is_host and (index := session.workspace.indexes.of(document.file.path)):
            index.update(document.file.path)
        if is_changed := session.review_plan(document):
            session.schedule(uri)
        return is_changed

    def _review_pipelines(self, uri: str) -> None:
        if (document := self._session.documents.get(uri)) and self._session.review_pipelines(document):
            self._session.schedule(uri)

    async def _keep_indexing(self) -> None:
        while True:
            for index in await self._session.when_idle(self._session.workspace.indexes.in_use):
                if self._is_scan_due(index):
                    await self.rested()
                    self._unchanged_until[index] = time.monotonic() + _RECHECK
                    version, spent = index.version, index.seconds_spent
                    await self._scan(index)
                    rest = min((index.seconds_spent - spent) / _SCAN_SHARE, _LONGEST_REST)
                    self._next_scan[index] = time.monotonic() + rest
                    if index.version != version:
                        self._wake.set()
            await _wait(self._rescan)

    async def _scan(self, index: Index) -> None:
        async with progress(self._server, self._session, "Indexing shaders", is_shown=not index.is_read) as shown:
            while await self._guarded(partial(self._scan_awhile, index)):
                shown.report(*index.progress)

    def _scan_awhile(self, index: Index) -> bool:
        """Whether there is more to do."""
        ends = time.monotonic() + _BATCH
        while index.step():
            self._session.scheduler.pause()
            if time.monotonic() > ends:
                return True
        return False


async def _wait(event: asyncio.Event, seconds: float = _POLL) -> None:
    """Until the event, or for that long at most."""
    # Python 3.11's `wait_for` can swallow a cancellation, and the server would then never exit.
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    event.clear()
