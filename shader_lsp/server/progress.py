"""Shows the progress of long work in the editor, if it can show any."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from itertools import count

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from shader_lsp.server.session import Session

_PATIENCE = 1.0  # seconds for the editor to agree
_numbers = count()


class Progress:
    def __init__(self, server: LanguageServer, token: str | None) -> None:
        self.is_cancelled = False
        self._server, self._token = server, token
        self._percentage = -1

    def report(self, done: int, total: int) -> None:
        if self._token and total and (percentage := 100 * done // total) != self._percentage:
            self._percentage = percentage
            report = types.WorkDoneProgressReport(message=f"{done} of {total}", percentage=percentage)
            self._server.work_done_progress.report(self._token, report)


@asynccontextmanager
async def progress(
    server: LanguageServer,
    session: Session,
    title: str,
    *,
    is_cancellable: bool = False,
    is_shown: bool = True,
    is_counted: bool = True,
) -> AsyncIterator[Progress]:
    """If the user cancels it, the body is left at its next `await`, and `is_cancelled` is set."""
    window, token = session.capabilities.window, None
    if is_shown and window and window.work_done_progress:
        with suppress(JsonRpcException, TimeoutError):
            async with asyncio.timeout(_PATIENCE):
                # Shielded, as pygls warns of an answer whose question has gone.
                await asyncio.shield(server.work_done_progress.create_async(name := f"shader-lsp-{next(_numbers)}"))
            token = name
    shown = Progress(server, token)
    if token is None:
        yield shown
        return
    begin = types.WorkDoneProgressBegin(title, cancellable=is_cancellable, percentage=0 if is_counted else None)
    server.work_done_progress.begin(token, begin)
    try:
        async with asyncio.timeout(None) as limit:
            if is_cancellable:
                server.work_done_progress.tokens[token].add_done_callback(lambda _: limit.reschedule(0))
            yield shown
    except TimeoutError:
        if not limit.expired():
            raise
        shown.is_cancelled = True
    finally:
        server.work_done_progress.end(token, types.WorkDoneProgressEnd())
