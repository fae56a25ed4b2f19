"""Shows an analysis that takes over a second as progress, where the user can stop it."""

import asyncio
import time
from pathlib import PurePath

from pygls.lsp.server import LanguageServer

from shader_lsp.server.progress import progress
from shader_lsp.server.session import Session

_QUIET = 1.0  # seconds
_LOOK = 0.1  # seconds between looks at one that is shown


async def show_slow_analyses(server: LanguageServer, session: Session) -> None:
    """Runs until it is cancelled. It shows one at a time: that of the document that has waited longest."""
    loop, scheduled, waiting = asyncio.get_running_loop(), asyncio.Event(), session.waiting_since
    session.on_schedule = lambda: None if scheduled.is_set() else loop.call_soon_threadsafe(scheduled.set)
    while True:
        scheduled.clear()
        if not (times := waiting.copy()):
            await scheduled.wait()
            await asyncio.sleep(_QUIET)  # so that typing wakes it once a second, not on every keystroke
            continue
        scheduled.set()
        uri = min(times, key=times.__getitem__)
        await asyncio.sleep(times[uri] + _QUIET - time.monotonic())
        if waiting.get(uri) == times[uri] and (document := session.documents.get(uri)):
            title = f"Analysing {PurePath(document.file.path).name}"
            async with progress(server, session, title, is_cancellable=True, is_counted=False) as shown:
                while waiting.get(uri) == times[uri]:
                    await asyncio.sleep(_LOOK)
            if shown.is_cancelled:
                session.stop_analysis(uri)
