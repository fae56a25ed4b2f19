"""The connection to the editor: pygls's, with what a server that runs for days and answers keystrokes needs."""

import asyncio
import os
import sys
import threading
from collections.abc import Callable, Generator
from contextlib import suppress
from typing import Any, NoReturn

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.io_ import StdoutWriter, run_async
from pygls.lsp.server import LanguageServer
from pygls.protocol.language_server import LanguageServerProtocol, lsp_method

_CHUNK_BYTES = 1 << 20


class Protocol(LanguageServerProtocol):
    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> Generator[Any, Any, None]:
        """Keeps pygls from applying edits to a copy of its own, which would only cost time."""
        yield self.fm.features[types.TEXT_DOCUMENT_DID_CHANGE], (params,), None

    def structure_message(self, data: dict[str, Any]) -> Any:
        """pygls leaves a malformed request unanswered, and the editor would wait for ever."""
        try:
            return super().structure_message(data)
        except JsonRpcException:
            if "id" not in data or "method" not in data:
                raise
            error = JsonRpcInvalidParams(f"the parameters of '{data['method']}' are malformed")
            self._send_response(data["id"], error=error.to_response_error())
            return None

    def handle_message(self, message: Any) -> None:
        if message is not None:
            super().handle_message(message)

    def _execute_handler(self, msg_id: int | str, *arguments: Any, **keywords: Any) -> None:
        """pygls never drops the future of a notification, which costs 2 kB for each keystroke."""
        super()._execute_handler(msg_id, *arguments, **keywords)
        if future := self._request_futures.get(msg_id):
            future.add_done_callback(lambda _: self._request_futures.pop(msg_id, None))


def run_on_stdio(server: LanguageServer, clean_up: Callable[[], None]) -> NoReturn:
    """Until `exit`, or the end of the input. Messages that came together are handled in one go."""

    async def run() -> NoReturn:
        reader, loop = asyncio.StreamReader(_CHUNK_BYTES), asyncio.get_running_loop()
        threading.Thread(target=_feed, args=(reader, loop), name="input", daemon=True).start()
        status = 0
        try:
            with suppress(asyncio.IncompleteReadError, BrokenPipeError):
                await run_async(threading.Event(), reader, server.protocol, error_handler=server.report_server_error)
        except SystemExit as request:  # pygls's answer to `exit`
            status = 1 if request.code else 0
        clean_up()
        # The analysis thread may be anywhere in its work. Waiting for it, or tearing Python down under it, could hang.
        os._exit(status)

    server.protocol.set_writer(StdoutWriter(sys.stdout.buffer))
    asyncio.run(run())


def _feed(reader: asyncio.StreamReader, loop: asyncio.AbstractEventLoop) -> None:
    with suppress(RuntimeError):  # the loop has closed
        with suppress(OSError):
            while chunk := os.read(sys.stdin.fileno(), _CHUNK_BYTES):
                loop.call_soon_threadsafe(reader.feed_data, chunk)
        loop.call_soon_threadsafe(reader.feed_eof)
