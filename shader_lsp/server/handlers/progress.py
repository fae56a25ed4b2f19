"""Shows the progress of a request that takes over a second, and lets the user cancel it there."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import wraps
from itertools import count
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from shader_lsp.server.requests import capability
from shader_lsp.server.session import Session

_QUIET = 1.0  # seconds
_TITLES = {
    types.WORKSPACE_SYMBOL: "Finding symbols",
    types.TEXT_DOCUMENT_REFERENCES: "Finding references",
    types.CALL_HIERARCHY_INCOMING_CALLS: "Finding callers",
    types.TEXT_DOCUMENT_RENAME: "Checking the rename",
    types.TEXT_DOCUMENT_CODE_ACTION: "Checking code actions",
    types.CODE_ACTION_RESOLVE: "Checking the edit",
    types.WORKSPACE_WILL_RENAME_FILES: "Updating includes",
    types.TEXT_DOCUMENT_FORMATTING: "Formatting",
}
_COMMAND_TITLES = dict.fromkeys(("shaderLsp.view", "shaderLsp.showView"), "Making the view")
_Handler = Callable[..., Awaitable[object]]


def register(server: LanguageServer, session: Session) -> None:
    """It wraps the other modules' handlers, so it must come after them."""
    numbers, progress = count(1), server.work_done_progress

    async def show(title: str, token: types.ProgressToken | None, request: "asyncio.Task[object]") -> None:
        """Until it is cancelled. An editor may bring a token of its own."""
        await asyncio.sleep(_QUIET)
        if token is None:
            with suppress(JsonRpcException):
                # Its answer must find the question still there.
                await asyncio.shield(progress.create_async(name := f"shader-lsp-request-{next(numbers)}"))
                token = name
        if token is not None:
            progress.begin(token, types.WorkDoneProgressBegin(title, cancellable=True))
            progress.tokens[token].add_done_callback(lambda _: request.cancel())
            try:
                await asyncio.Event().wait()
            finally:
                progress.end(token, types.WorkDoneProgressEnd())

    def with_progress(title: str, handler: _Handler) -> _Handler:
        @wraps(handler)
        async def handle(*params: Any) -> object:
            token, request = getattr(next(iter(params), None), "work_done_token", None), asyncio.current_task()
            if request is None or (token is None and not capability(session, "window.work_done_progress")):
                return await handler(*params)
            shown = asyncio.create_task(show(title, token, request))
            try:
                return await handler(*params)
            finally:
                shown.cancel()
                await asyncio.wait([shown])  # the editor's own token ends with the answer

        return handle

    features = server.protocol.fm.features
    features.update({method: with_progress(title, features[method]) for method, title in _TITLES.items()})
    commands = server.protocol.fm.commands
    commands.update({name: with_progress(title, commands[name]) for name, title in _COMMAND_TITLES.items()})
