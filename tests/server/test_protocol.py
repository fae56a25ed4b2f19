"""What LSP 3.17 asks of any server, as it appears on the wire."""

import threading
from concurrent.futures import CancelledError

import pytest
from lsprotocol import types

from shader_lsp.server.scheduler import Scheduler
from shader_lsp.server.server import build_server
from tests.server.raw_editor import CAPABLE, RawEditor, actions, at, change, command, hover, opening

URI = "file:///project/a.frag"


def test_requests_before_initialize_and_after_shutdown(raw, tmp_path):
    raw.send(opening(URI, "float early;"))
    for request in hover(URI), {"method": "shutdown"}, {"method": "textDocument/hover"}:
        assert raw.ask(request)["error"]["code"] == -32002
    raw.start(tmp_path)
    assert raw.result(hover(URI)) is None
    assert raw.ask({"method": "initialize", "params": {"capabilities": {}}})["error"]["code"] == -32600
    assert raw.result({"method": "shutdown"}) is None
    raw.send(opening(URI, "float late = nope;"))
    for request in hover(URI), {"method": "shutdown"}:
        assert raw.ask(request)["error"]["code"] == -32600
    assert all("id" in each for each in raw.received)


def test_unknown_values_in_capabilities_are_ignored(raw, tmp_path):
    numbers, formats = {"valueSet": [1, 999]}, ["asciidoc", "markdown"]
    item = {"documentationFormat": formats, "tagSupport": numbers, "insertTextModeSupport": numbers}
    capabilities = {
        "general": {"positionEncodings": ["utf-7", "utf-8"]},
        "workspace": {
            "workspaceEdit": {"resourceOperations": ["copy"], "failureHandling": "retry"},
            "symbol": {"symbolKind": numbers, "tagSupport": numbers},
        },
        "textDocument": {
            "hover": {"contentFormat": formats},
            "completion": {"completionItem": item, "completionItemKind": numbers, "insertTextMode": 9},
            "signatureHelp": {"signatureInformation": {"documentationFormat": formats}},
            "documentSymbol": {"symbolKind": numbers, "tagSupport": numbers},
            "publishDiagnostics": {"tagSupport": numbers},
            "rename": {"prepareSupportDefaultBehavior": 9},
            "foldingRange": {"foldingRangeKind": {"valueSet": ["novel"]}},
            "codeAction": {
                "codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["novel"]}},
                "tagSupport": numbers,
            },
            "semanticTokens": {"requests": {}, "tokenTypes": ["x"], "tokenModifiers": [], "formats": ["absolute"]},
        },
    }
    assert raw.start(tmp_path, capabilities=capabilities)["positionEncoding"] == "utf-8"
    assert raw.serves(URI)
    assert raw.result(hover(URI))["contents"]["kind"] == "markdown"


def test_what_is_resolved_later_is_announced(raw, tmp_path):
    announced, served = raw.start(tmp_path, capabilities=CAPABLE), build_server().protocol.fm.features
    resolvers = {
        "completionProvider": types.COMPLETION_ITEM_RESOLVE,
        "codeActionProvider": types.CODE_ACTION_RESOLVE,
        "inlayHintProvider": types.INLAY_HINT_RESOLVE,
        "documentLinkProvider": types.DOCUMENT_LINK_RESOLVE,
        "workspaceSymbolProvider": types.WORKSPACE_SYMBOL_RESOLVE,
    }
    for provider, method in resolvers.items():
        assert announced[provider].get("resolveProvider", False) == (method in served), provider


def test_each_signature_marks_the_argument(raw, tmp_path):
    raw.start(tmp_path)
    raw.send(opening(URI, "float x = clamp(1.0, 2.0, 3.0);"))
    found = raw.result(at("signatureHelp", URI, 0, 22))
    assert {found["activeParameter"], *(each["activeParameter"] for each in found["signatures"])} == {1}


def test_bytes_that_are_no_text_are_not_sent_on(raw, tmp_path, write):
    write("lib.glsl", b"// caf\xe9 \xf0\x9f\x98\x80\nfloat gain;\n")
    raw.start(tmp_path)
    uri = raw.open(write("a.frag", '#include "lib.glsl"\nfloat x = gain;'))
    assert "caf\ufffd 😀" in raw.result(hover(uri, 1, 11))["contents"]["value"]


@pytest.mark.parametrize("request_", [actions(URI, 0), command("view", uri=URI, view="tree")])
def test_a_request_can_be_cancelled(raw, tmp_path, request_):
    raw.start(tmp_path, capabilities=CAPABLE)
    cancel = {"method": "$/cancelRequest", "params": {"id": "long"}}
    raw.send(opening(URI, "int gain = 0.5;"), {"id": "long", **request_}, cancel)
    assert raw.answer("long")["error"]["code"] == -32800
    assert raw.serves(URI)


def test_a_cancellation_that_comes_too_late_is_not_logged(capfd, tmp_path):
    with RawEditor() as raw:
        raw.start(tmp_path)
        raw.send(opening(URI, "int gain;"), {"method": "$/cancelRequest", "params": {"id": "answered"}})
        assert raw.serves(URI)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("request_", [actions(URI, 0), at("rename", URI, 0, 5, newName="loss")])
def test_no_edit_is_made_for_a_text_that_has_changed(raw, tmp_path, request_):
    raw.start(tmp_path, capabilities=CAPABLE)
    text = "int gain = 1, x = gian;"
    raw.send(opening(URI, text), {"id": "old", **request_}, change(URI, 1, text.replace("int", "int other = 1,")))
    assert raw.answer("old")["error"]["code"] == -32801
    assert "'version': 1" in str(raw.result(request_))


def endless(worker, started, done):
    def work():
        started.set()
        while not done:
            worker.pause()
        return done

    return work


def test_cancelling_stops_the_work():
    worker, started, stopped = Scheduler(), threading.Event(), threading.Event()

    def work():
        try:
            endless(worker, started, [])()
        finally:
            stopped.set()

    future = worker.request(work)
    assert started.wait(60)
    future.cancel()
    assert stopped.wait(60)
    assert worker.when_idle(lambda: "next").result(60) == "next"
    with pytest.raises(CancelledError):
        future.result()


def test_a_long_request_gives_way_and_then_finishes():
    worker, started, done = Scheduler(), threading.Event(), []
    long = worker.request(endless(worker, started, done), is_repeatable=True)
    assert started.wait(60)
    worker.request(lambda: done.append("hover"))
    assert long.result(60) == ["hover"]


def test_work_that_cannot_start_again_is_never_put_aside(monkeypatch):
    monkeypatch.setattr("shader_lsp.server.scheduler._LONG_REQUEST", 0)
    worker, waiting = Scheduler(), threading.Event()
    steps = (worker.pause() or "whole" for _ in [0] if waiting.wait(60))
    first = worker.request(lambda: next(steps, "lost"))
    worker.request(lambda: None)
    waiting.set()
    assert first.result(60) == "whole"
