"""An editor, as far as timing needs one. It speaks raw JSON, so that its own cost stays out of the figures."""

import json
import queue
import subprocess
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self

import psutil

from benchmarks.measures import SHADER_LSP
from shader_lsp.workspace.files.names import language_from_name

Message = dict[str, Any]

_PATIENCE = 120  # seconds
_CAPABILITIES = {
    "textDocument": {"publishDiagnostics": {"versionSupport": True}, "hover": {"contentFormat": ["markdown"]}},
    "window": {"workDoneProgress": True},
}


class Editor:
    def __init__(self, folder: Path | None = None, server: Sequence[str] = (*SHADER_LSP, "serve")) -> None:
        self._server = subprocess.Popen(server, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._inbox: queue.Queue[Message] = queue.Queue()
        self._last_id = 0
        self._versions: dict[Path, int] = {}
        self.on_message: Callable[[Message], object] = lambda message: None
        threading.Thread(target=self._read, daemon=True).start()
        self._request("initialize", {"rootUri": folder and folder.as_uri(), "capabilities": _CAPABILITIES})
        self._send(method="initialized", params={})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._server.kill()
        self._server.wait()

    @property
    def megabytes(self) -> float:
        return psutil.Process(self._server.pid).memory_info().rss / 2**20

    @property
    def processor_seconds(self) -> float:
        return sum(psutil.Process(self._server.pid).cpu_times()[:2])

    def open(self, path: Path) -> list[int]:
        """Gives the lines with errors."""
        self._versions[path] = 0
        item = {"uri": path.as_uri(), "languageId": language_from_name(str(path)) or "", "version": 0}
        text = path.read_text("utf-8-sig", "replace")
        self._send(method="textDocument/didOpen", params={"textDocument": {**item, "text": text}})
        return self.error_lines(path)

    def close(self, path: Path) -> None:
        self._send(method="textDocument/didClose", params={"textDocument": {"uri": path.as_uri()}})

    def replace(self, path: Path, line: int, count: int, text: str) -> None:
        """Puts the text in place of `count` whole lines."""
        self._versions[path] += 1
        span = {"start": {"line": line, "character": 0}, "end": {"line": line + count, "character": 0}}
        document = {"uri": path.as_uri(), "version": self._versions[path]}
        changes = [{"range": span, "text": text}]
        self._send(method="textDocument/didChange", params={"textDocument": document, "contentChanges": changes})

    def error_lines(self, path: Path) -> list[int]:
        """Waits for the next diagnostics of the document's latest version."""
        wanted = {"uri": path.as_uri(), "version": self._versions[path]}.items()
        found = self._wait(lambda message: wanted <= message.get("params", {}).items())["params"]["diagnostics"]
        return [each["range"]["start"]["line"] for each in found if each["severity"] == 1]

    def ask(self, feature: str, path: Path, line: int, column: int) -> Any:
        place = {"textDocument": {"uri": path.as_uri()}, "position": {"line": line, "character": column}}
        return self._request(f"textDocument/{feature}", place)

    def format(self, path: Path, indent: int) -> Any:
        options = {"tabSize": indent, "insertSpaces": True}
        return self._request("textDocument/formatting", {"textDocument": {"uri": path.as_uri()}, "options": options})

    def begin(self, method: str, params: Message) -> int:
        """Gives the request's id. `on_message` sees the answer while another is awaited."""
        self._last_id += 1
        self._send(id=self._last_id, method=method, params=params)
        return self._last_id

    def _request(self, method: str, params: Message) -> Any:
        number = self.begin(method, params)
        return self._wait(lambda message: message.get("id") == number)["result"]

    def _send(self, **message: object) -> None:
        assert self._server.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._server.stdin.flush()

    def _wait(self, is_wanted: Callable[[Message], bool]) -> Message:
        while True:
            message = self._inbox.get(timeout=_PATIENCE)
            self.on_message(message)
            if "method" in message and "id" in message:
                self._send(id=message["id"], result=None)
            elif is_wanted(message):
                return message

    def _read(self) -> None:
        assert self._server.stdout
        length = 0
        for header in self._server.stdout:
            if header.startswith(b"Content-Length:"):
                length = int(header.partition(b":")[2])
            elif not header.strip():
                self._inbox.put(json.loads(self._server.stdout.read(length)))


def expect(is_right: object, what: str) -> None:
    """A fast wrong answer must not count."""
    if not is_right:
        raise SystemExit(f"wrong answer: expected {what}")
