import asyncio

from lsprotocol import types

from shader_lsp.server.handlers import progress
from shader_lsp.server.server import build_server
from shader_lsp.server.session import Session


async def test_a_long_request_shows_progress_and_is_cancelled_there(monkeypatch):
    """The request never ends by itself, so no clock decides."""
    monkeypatch.setattr(progress, "_QUIET", 0)
    session, sent = Session(), asyncio.Queue()
    monkeypatch.setattr(session, "shader_paths", asyncio.Event().wait)
    server = build_server(session)
    monkeypatch.setattr(server.protocol, "_send_data", sent.put_nowait)
    server.protocol._handle_request(7, types.WORKSPACE_SYMBOL, types.WorkspaceSymbolParams("a", work_done_token="t"))
    begin = (await sent.get()).params
    assert (begin.token, begin.value.kind, begin.value.cancellable) == ("t", "begin", True)
    server.protocol._handle_notification(
        types.WINDOW_WORK_DONE_PROGRESS_CANCEL, types.WorkDoneProgressCancelParams("t")
    )
    assert (await sent.get()).params.value.kind == "end"
    answer = await sent.get()
    assert (answer.id, answer.error.code) == (7, types.LSPErrorCodes.RequestCancelled)
