"""The JSON-RPC connection over standard input and output, built on pygls."""

import asyncio
import json
import os
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from enum import EnumType
from types import UnionType
from typing import Any, NoReturn, Union, get_args, get_origin

from cattrs import Converter
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams, JsonRpcInvalidRequest
from pygls.io_ import StdoutWriter, run_async
from pygls.lsp.server import LanguageServer
from pygls.protocol import default_converter
from pygls.protocol.language_server import LanguageServerProtocol, lsp_method

from shader_lsp.server.edits import OutdatedError
from shader_lsp.source.text import well_formed

_CHUNK_BYTES = 1 << 20
_EDITING = (types.TEXT_DOCUMENT_RENAME, types.TEXT_DOCUMENT_CODE_ACTION)


def tolerant_converter() -> Converter:
    """Leaves out the values of an enumeration that a later protocol has added, as LSP asks."""

    def holds_enum(type_: Any, *origins: object) -> bool:
        held = [each for each in get_args(type_) if each is not type(None)]
        return get_origin(type_) in origins and len(held) == 1 and isinstance(held[0], EnumType)

    def known(values: Any, type_: Any) -> list[Any]:
        members = [each.value for each in get_args(type_)[0]]
        return [get_args(type_)[0](value) for value in values if value in members]

    converter: Converter = default_converter()  # type: ignore[no-untyped-call]
    converter.register_structure_hook_func(lambda type_: holds_enum(type_, Sequence), known)
    converter.register_structure_hook_func(
        lambda type_: holds_enum(type_, Union, UnionType), lambda value, type_: next(iter(known([value], type_)), None)
    )
    return converter


class Protocol(LanguageServerProtocol):
    def __init__(self, server: LanguageServer, converter: Converter) -> None:
        super().__init__(server, converter)
        self._editing: dict[int | str, str] = {}  # the pending requests for an edit, with their documents
        self._outdated: set[int | str] = set()

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> Generator[Any, Any, None]:
        """Keeps pygls from applying edits to a copy of its own, which would only cost time."""
        for number, uri in self._editing.items():
            # Its position is one in the old text.
            if uri == params.text_document.uri and (future := self._request_futures.get(number)) and future.cancel():
                self._outdated.add(number)
        yield self.fm.features[types.TEXT_DOCUMENT_DID_CHANGE], (params,), None

    @lsp_method(types.WORKSPACE_EXECUTE_COMMAND)
    async def lsp_workspace__execute_command(self, params: types.ExecuteCommandParams) -> Any:  # type: ignore[override]
        """pygls's own goes on with a command that has been cancelled."""
        if (command := self.fm.commands.get(params.command)) is None:
            raise JsonRpcInvalidParams(f"there is no command '{params.command}'")
        return await command(*params.arguments or ())

    def structure_message(self, data: dict[str, Any]) -> Any:
        """pygls leaves a malformed request unanswered, and the editor would wait for ever."""
        try:
            return super().structure_message(data)
        except JsonRpcException:
            if "id" not in data or "method" not in data:
                raise
            malformed = JsonRpcInvalidParams(f"the parameters of '{data['method']}' are malformed")
            error = self._untimely(data["method"]) or malformed
            self._send_response(data["id"], error=error.to_response_error())
            return None

    def handle_message(self, message: Any) -> None:
        method = getattr(message, "method", None)
        if method and (error := self._untimely(method)):
            if hasattr(message, "id"):
                self._send_response(message.id, error=error.to_response_error())
        elif method == types.TEXT_DOCUMENT_DID_CHANGE and not hasattr(message, "id"):
            self._handle_notification(method, message.params)  # pygls takes a fifth of a millisecond to tell its kind
        elif message is not None:
            if method in _EDITING and hasattr(message, "id"):
                self._editing[message.id] = message.params.text_document.uri
            super().handle_message(message)

    def _untimely(self, method: object) -> JsonRpcException | None:
        if method == types.EXIT:
            return None
        if self._shutdown:
            return JsonRpcInvalidRequest("the server has been shut down")
        if method == types.INITIALIZE:
            return JsonRpcInvalidRequest("the server is already initialized") if self._workspace else None
        if self._workspace is None:
            return JsonRpcException("'initialize' must come first", types.ErrorCodes.ServerNotInitialized)
        return None

    def _handle_cancel_notification(self, msg_id: int | str) -> None:
        """It may cross the answer on its way. pygls would warn of that, which editors show as an error."""
        if msg_id in self._request_futures:
            super()._handle_cancel_notification(msg_id)

    def _send_handler_result(self, future: "Future[Any]", *, msg_id: int | str) -> None:
        """pygls would log each refusal with a traceback, as if it were a fault."""
        self._editing.pop(msg_id, None)
        error = OutdatedError() if msg_id in self._outdated else None if future.cancelled() else future.exception()
        self._outdated.discard(msg_id)
        if isinstance(error, JsonRpcException):
            self._send_response(msg_id, error=error.to_response_error())
        else:
            super()._send_handler_result(future, msg_id=msg_id)

    def _execute_handler(self, msg_id: int | str, *arguments: Any, **keywords: Any) -> None:
        """pygls never drops the future of a notification, which costs 2 kB for each keystroke."""
        super()._execute_handler(msg_id, *arguments, **keywords)
        if future := self._request_futures.get(msg_id):
            future.add_done_callback(lambda _: self._request_futures.pop(msg_id, None))


class _Writer:
    def __init__(self, send: Callable[[bytes], object]) -> None:
        self._send = send

    def write(self, data: bytes) -> None:
        if b"\\ud" in data:  # perhaps a byte that was no text, for which Neovim would refuse the whole message
            data = well_formed(json.dumps(json.loads(data), ensure_ascii=False)).encode()
        self._send(b"Content-Length: %d\r\n\r\n%s" % (len(data), data))

    def close(self) -> None:
        pass  # the stream is the process's, and ends with it


async def converse(server: LanguageServer, reader: asyncio.StreamReader, send: Callable[[bytes], object]) -> int:
    """Gives the status at `exit`, or at the end of the input. Messages that came together are handled in one go."""
    server.protocol.set_writer(_Writer(send), include_headers=False)
    try:
        with suppress(asyncio.IncompleteReadError, BrokenPipeError):
            await run_async(threading.Event(), reader, server.protocol, error_handler=server.report_server_error)
    except SystemExit as request:  # pygls's answer to `exit`
        return 1 if request.code else 0
    return 0


def run_on_stdio(server: LanguageServer, clean_up: Callable[[], None]) -> NoReturn:
    async def run() -> NoReturn:
        reader, loop = asyncio.StreamReader(_CHUNK_BYTES), asyncio.get_running_loop()
        threading.Thread(target=_feed, args=(reader, loop), name="input", daemon=True).start()
        status = await converse(server, reader, StdoutWriter(sys.stdout.buffer).write)
        clean_up()
        # The analysis thread may be anywhere in its work. Waiting for it, or tearing Python down under it, could hang.
        os._exit(status)

    asyncio.run(run())


def _feed(reader: asyncio.StreamReader, loop: asyncio.AbstractEventLoop) -> None:
    with suppress(RuntimeError):  # the loop has closed
        with suppress(OSError):
            while chunk := os.read(sys.stdin.fileno(), _CHUNK_BYTES):
                loop.call_soon_threadsafe(reader.feed_data, chunk)
        loop.call_soon_threadsafe(reader.feed_eof)
