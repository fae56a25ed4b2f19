"""Runs `check` on the files as they are saved, one at a time, and only while the editor wants nothing else."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from itertools import chain
from pathlib import PurePath
from typing import Any

from pygls.lsp.server import LanguageServer

from shader_lsp.api.checking import InputChecker, Task
from shader_lsp.api.inputs import shaders_in
from shader_lsp.server.progress import progress
from shader_lsp.server.publishing import Publisher
from shader_lsp.server.session import Session
from shader_lsp.source import codes
from shader_lsp.source.problems import Diagnostic, Severity
from shader_lsp.workspace.files.importers import possible_importers
from shader_lsp.workspace.files.listing import is_too_wide
from shader_lsp.workspace.files.names import is_header_name
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace

_REVIEW_REST = 1.0  # seconds between looks at the files that findings rest on
_REVIEW_SHARE = 0.02  # of the time, at most

_log = logging.getLogger(__name__)


class WorkspaceChecks:
    """`rested` returns once typing has paused."""

    def __init__(
        self, server: LanguageServer, session: Session, publisher: Publisher, rested: Callable[[], Awaitable[None]]
    ) -> None:
        self._server, self._session, self._publisher, self._rested = server, session, publisher, rested
        self._saved: dict[str, None] = {}  # the files whose includers are still to be found
        self._pending: dict[str, None] = {}  # the files that are still to be checked
        self._task: asyncio.Task[None] | None = None

    def note_save(self, path: str) -> None:
        """The check that is running starts again, with what is left of it."""
        if self._session.workspace.defaults_for(path).check_on_save is not False:
            self._saved[path] = None
            self._restart()

    async def check_workspace(self, *, all_branches: bool) -> dict[str, Any]:
        faults: dict[object, Severity] = {}
        files = 0
        async with progress(self._server, self._session, "Checking shaders", is_cancellable=True) as shown:
            paths, checker = await self._all_shaders(), _Checker(self._session)
            try:
                for path in dict.fromkeys((*paths, *await self._session.when_idle(self._publisher.stored.roots))):
                    shown.report(files, len(paths))
                    for each in await self._check(checker, path, all_branches=all_branches):
                        if each.code != codes.INCLUDE_ERROR.name:
                            faults[each.location.file.path, each.location.start, each.code] = each.severity
                    files = min(files + 1, len(paths))
            finally:
                if self._task is None or self._task.done():
                    self._restart()
        totals = Counter(faults.values())
        counts = {"files": files, "errors": totals[Severity.ERROR], "warnings": totals[Severity.WARNING]}
        return {**counts, "cancelled": shown.is_cancelled}

    async def _all_shaders(self) -> list[str]:
        """The index has those behind links, and a walk those in the strings of host code."""
        session, live, walker = self._session, self._session.workspace, Workspace()
        walker.defaults, walker.folder_defaults = live.defaults, live.folder_defaults
        found = dict.fromkeys(await session.when_idle(self._indexed_shaders))
        folders = (each for each in live.indexes.folders if not is_too_wide(PurePath(each)))
        steps = chain.from_iterable(shaders_in(walker, each) for each in folders)

        def walk() -> None:
            for each in steps:  # it goes on from here after a pause
                found.update({walker.files.reach(each): None} if each else {})
                session.scheduler.pause()

        await session.when_idle(walk)
        return list(found)

    def _restart(self) -> None:
        if self._task:
            self._task.cancel()
        self._task = asyncio.create_task(self._keep_current())

    async def _keep_current(self) -> None:
        """Ends when nothing is left to check, and no finding could go out of date."""
        session, stored = self._session, self._publisher.stored
        try:
            while True:
                for path in list(self._saved):
                    self._pending = dict.fromkeys(
                        (*await session.when_idle(partial(self._affected_by, path)), *self._pending)
                    )
                    del self._saved[path]
                await self._check_pending()
                if not await session.when_idle(stored.roots):
                    return
                await self._rested()
                started = time.monotonic()
                self._pending = dict.fromkeys(
                    await session.when_idle(partial(stored.outdated, session.scheduler.pause))
                )
                if not self._pending:
                    await asyncio.sleep(max(_REVIEW_REST, min(time.monotonic() - started, 1) / _REVIEW_SHARE))
        except Exception:
            _log.exception("a background check failed")

    async def _check_pending(self) -> None:
        if not (total := len(self._pending)):
            return
        checker, title = _Checker(self._session), "Checking includers"
        async with progress(self._server, self._session, title, is_cancellable=True, is_shown=total > 1) as shown:
            for done, path in enumerate(list(self._pending)):
                shown.report(done, total)
                await self._check(checker, path)
                del self._pending[path]
        if shown.is_cancelled:  # what is known to be out of date must neither stay nor start the check again
            await self._session.when_idle(partial(self._drop, list(self._pending)))
            self._pending.clear()

    async def _check(self, checker: "_Checker", path: str, *, all_branches: bool | None = None) -> list[Diagnostic]:
        """With no `all_branches`, as it was last time."""

        def run() -> list[Diagnostic]:
            has_all = self._publisher.stored.has_all_branches(path) if all_branches is None else all_branches
            found = checker.check(path, all_branches=has_all)
            self._publisher.publish_stored(path, found, has_all_branches=has_all)
            return found

        await self._rested()
        return await self._session.when_idle(run)

    # The analysis thread

    def _drop(self, roots: Iterable[str]) -> None:
        for root in roots:
            self._publisher.publish_stored(root, [], has_all_branches=False)

    def _indexed_shaders(self) -> list[str]:
        session, workspace = self._session, self._session.workspace
        for index in (indexes := workspace.indexes.of_opened_folders()):
            session.finish_index(index)
        return [path for index in indexes for path in index.shaders() if not workspace.projects.exclude(path)]

    def _affected_by(self, path: str) -> list[str]:
        """An open file shows its active variant by itself."""
        session, stored = self._session, self._publisher.stored
        session.finish_index(index := session.workspace.indexes.of(path))

        def needs_check(root: str) -> bool:
            if (document := session.document_at(root)) is None or document.uri in session.contexts.stopped:
                return not is_header_name(root) or stored.has(root)
            plans = (session.contexts.plan(each) for each in session.parts.of(document) if not each.is_host)
            return stored.has(root) or any(len(each.variants) > 1 and each.root == each.path for each in plans)

        own = [path] if session.document_at(path) else []
        importers = possible_importers(index, session.workspace.files, path) if index else []
        return [each for each in (*own, *session.workspace.includers(path), *importers) if needs_check(each)]


class _Checker:
    """It has a workspace of its own: that sees no unsaved text, and takes no room in the open documents' caches."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._workspace = Workspace(session.scheduler.pause)
        self._checkers: dict[bool, InputChecker] = {}

    def check(self, path: str, *, all_branches: bool) -> list[Diagnostic]:
        own, live = self._workspace, self._session.workspace
        own.indexes, own.defaults, own.folder_defaults = live.indexes, live.defaults, live.folder_defaults
        if own.files.get(path) is None or live.projects.exclude(path):
            return []
        if all_branches not in self._checkers:
            self._checkers[all_branches] = InputChecker(Task((), Settings(), all_branches=all_branches), own)
        return self._checkers[all_branches].check(live.files.spelling(path)).diagnostics
