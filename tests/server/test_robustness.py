"""Whatever an editor sends, and whatever happens on disk, the server goes on serving."""

import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from pygls.io_ import StdoutWriter
from pygls.uris import to_fs_path

from shader_lsp.server.server import build_server

URI = "file:///project/a.frag"


def framed(message):
    body = message if isinstance(message, bytes) else json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def opening(uri, text):
    item = {"uri": uri, "languageId": "glsl", "version": 0, "text": text}
    return {"method": "textDocument/didOpen", "params": {"textDocument": item}}


def change(uri, version, text):
    params = {"textDocument": {"uri": uri, "version": version}, "contentChanges": [{"text": text}]}
    return {"method": "textDocument/didChange", "params": params}


def hover(uri, line=0, character=7):
    params = {"textDocument": {"uri": uri}, "position": {"line": line, "character": character}}
    return {"method": "textDocument/hover", "params": params}


class RawEditor:
    """pytest-lsp can send only what is well formed."""

    def __init__(self, root, environment=None):
        command = [sys.executable, "-m", "shader_lsp", "serve"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
        self.received = []
        self.ask({"method": "initialize", "params": {"capabilities": {}, "rootUri": root.as_uri()}})
        self.send({"method": "initialized", "params": {}})

    def send(self, *messages):
        os.write(self.process.stdin.fileno(), b"".join(map(framed, messages)))

    def wait(self, is_wanted):
        while True:
            headers = b"".join(iter(lambda: self.process.stdout.readline().strip(), b""))
            assert headers, "the server has ended"
            self.received.append(json.loads(self.process.stdout.read(int(headers[15:].partition(b"Content")[0]))))
            if is_wanted(self.received[-1]):
                return self.received[-1]

    def ask(self, message):
        number = len(self.received) + 1
        self.send({"id": number, **message})
        return self.wait(lambda answer: answer.get("id") == number)

    def codes(self, uri, version=0):
        wanted = {"uri": uri, "version": version}.items()
        found = self.wait(lambda message: wanted <= message.get("params", {}).items())
        return [each["code"] for each in found["params"]["diagnostics"]]

    def serves(self, uri):
        self.send(opening(uri, "float gain = nope;"))
        return self.codes(uri) == ["undeclared-name"] and "float gain" in str(self.ask(hover(uri)))


@pytest.fixture
def editor(tmp_path):
    editor = RawEditor(tmp_path)
    with editor.process:
        yield editor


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
        "file://server/share/a.frag",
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
    shutil.rmtree(tmp_path)
    assert editor.codes(uri) == ["missing-include"]
    assert editor.serves((tmp_path / "b.frag").as_uri())


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, no variable moves the cache folder")
def test_a_damaged_cache(tmp_path):
    for _ in range(2):
        editor = RawEditor(tmp_path, {**os.environ, "XDG_CACHE_HOME": str(tmp_path)})
        with editor.process:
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
    protocol.handle_message(protocol.structure_message({"jsonrpc": "2.0", **change(URI, 1, "")}))
    assert protocol._request_futures == {}
