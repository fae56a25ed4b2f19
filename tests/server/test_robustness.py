"""Whatever an editor sends, and whatever happens on disk, the server goes on serving."""

import io
import os
import shutil
import sys
import time
from pathlib import Path

import pytest
from pygls.io_ import StdoutWriter
from pygls.uris import to_fs_path

from shader_lsp.server.server import build_server
from tests.server.raw_editor import RawEditor, change, hover, opening

URI = "file:///project/a.frag"


@pytest.fixture
def editor(raw, tmp_path):
    raw.start(tmp_path)
    return raw


def test_malformed_messages(editor):
    editor.send(b"{not json", b"[]", b"\xff\xfe", b'{"id": 1}', {"method": "textDocument/didOpen", "params": {}})
    editor.send({"method": "textDocument/didClose", "params": {"textDocument": {"uri": "file:///never-opened"}}})
    editor.send({"method": "$/cancelRequest", "params": {"id": 99}}, {"id": "unasked", "result": None})
    for request in hover(URI, line=-1), hover(URI, line="first"), {"method": "textDocument/hover"}:
        assert editor.ask(request)["error"]["code"] == -32602
    assert editor.ask({"method": "no/such", "params": {}})["error"]["code"] == -32601
    assert editor.serves(URI)
    assert editor.ask(hover(URI, 2**31 - 1, 2**31 - 1))["result"] is None


def test_odd_uris(editor):
    for uri in (
        "file:///my%20project/a%20b.frag",
        "file:///my project/é.frag",
        "file:///c%3A/Users/A/a.frag",
        "file:///C:/Users/A/b.frag",
        *["file://server/share/a.frag"] * (sys.platform != "win32"),  # Windows would ask the network for it
        "file:///nul%00.frag",
        "file:///" + "long/" * 2000 + "a.frag",
        "file:",
        "untitled:Untitled-1",
        "git:/project/a.frag?%7B%22ref%22%3A%22HEAD%22%7D",
        "vscode-notebook-cell:/a.ipynb#W0sZmlsZQ%3D%3D",
    ):
        assert editor.serves(uri), uri


def test_half_a_surrogate_pair(editor):
    editor.send(opening(URI, "/*\ud83d*/ float x = nope;"))
    assert editor.codes(URI) == ["undeclared-name"]
    assert "float x" in str(editor.ask(hover(URI, 0, 12)))


def test_a_deleted_folder(editor, tmp_path):
    (tmp_path / "lib.glsl").write_text("float gain;")
    uri = (tmp_path / "a.frag").as_uri()
    editor.send(opening(uri, '#include "lib.glsl"\nfloat x = gain;'))
    assert editor.codes(uri) == []
    for _ in range(100):  # Windows refuses while the server happens to be looking at a file
        shutil.rmtree(tmp_path, ignore_errors=True)
        if not tmp_path.exists():
            break
        time.sleep(0.1)
    assert not tmp_path.exists()
    assert editor.codes(uri) == ["missing-include"]
    assert editor.serves((tmp_path / "b.frag").as_uri())


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, no variable moves the cache folder")
def test_a_damaged_cache(tmp_path):
    for _ in range(2):
        with RawEditor({**os.environ, "XDG_CACHE_HOME": str(tmp_path)}) as editor:
            editor.start(tmp_path)
            assert editor.serves(URI)
        (cached,) = (tmp_path / "shader-lsp").iterdir()
        cached.write_bytes(cached.read_bytes()[:1000])


def test_a_burst_of_edits_is_analysed_once(editor):
    assert editor.serves(URI)
    before = len(editor.received)
    editor.send(*(change(URI, version, f"float x = {version};") for version in range(1, 21)))  # one atomic write
    assert editor.codes(URI, 20) == []
    assert [each["params"]["version"] for each in editor.received[before:]] == [20]


@pytest.mark.parametrize(("is_shut_down", "status"), [(True, 0), (False, 1)])
def test_the_exit_status(editor, is_shut_down, status):
    if is_shut_down:
        editor.ask({"method": "shutdown"})
    editor.send({"method": "exit"})
    assert editor.process.wait(60) == status


def test_shown_files_go_with_the_server(editor):
    assert editor.serves(URI)
    params = {"command": "shaderLsp.showView", "arguments": [{"uri": URI, "view": "tree"}]}
    editor.send({"id": "show", "method": "workspace/executeCommand", "params": params})
    shown = Path(to_fs_path(editor.wait(lambda each: each.get("method") == "window/showDocument")["params"]["uri"]))
    assert shown.exists()
    editor.process.stdin.close()
    assert (editor.process.wait(60), shown.exists()) == (0, False)


async def test_a_notification_leaves_nothing_behind():
    protocol = build_server().protocol
    protocol.set_writer(StdoutWriter(io.BytesIO()))
    for message in {"id": 1, "method": "initialize", "params": {"capabilities": {}}}, change(URI, 1, ""):
        protocol.handle_message(protocol.structure_message({"jsonrpc": "2.0", **message}))
    assert protocol._request_futures == {}
