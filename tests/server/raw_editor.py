"""A client that speaks plain JSON-RPC to a real server process, so that tests see just what an editor is sent."""

import json
import os
import queue
import subprocess
import sys
import threading
from itertools import count

_PATIENCE = 90
CAPABLE = {
    "workspace": {
        "configuration": True,
        "workspaceEdit": {"documentChanges": True, "resourceOperations": ["create"], "changeAnnotationSupport": {}},
    },
    "textDocument": {"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}}},
    "window": {"showDocument": {"support": True}},
}


def framed(message):
    body = message if isinstance(message, bytes) else json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def opening(uri, text, language="glsl", version=0):
    item = {"uri": uri, "languageId": language, "version": version, "text": text}
    return {"method": "textDocument/didOpen", "params": {"textDocument": item}}


def change(uri, version, text):
    params = {"textDocument": {"uri": uri, "version": version}, "contentChanges": [{"text": text}]}
    return {"method": "textDocument/didChange", "params": params}


def closing(uri):
    return {"method": "textDocument/didClose", "params": {"textDocument": {"uri": uri}}}


def about(method, uri, **params):
    return {"method": f"textDocument/{method}", "params": {"textDocument": {"uri": uri}, **params}}


def at(method, uri, line, character, **params):
    return about(method, uri, position={"line": line, "character": character}, **params)


def hover(uri, line=0, character=7):
    return at("hover", uri, line, character)


def lines(first, last):
    return {"start": {"line": first, "character": 0}, "end": {"line": last, "character": 0}}


def actions(uri, first, last=None):
    return about("codeAction", uri, range=lines(first, last or first), context={"diagnostics": []})


def command(name, **argument):
    return {"method": "workspace/executeCommand", "params": {"command": f"shaderLsp.{name}", "arguments": [argument]}}


class RawEditor:
    """pytest-lsp can send only what is well formed, and does not tell null from absent."""

    def __init__(self, environment=None):
        arguments = [sys.executable, "-m", "shader_lsp", "serve"]
        self.process = subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
        self.received = []
        self.settings = {}  # by the URI of a folder
        self._numbers = count(1)
        self._incoming = queue.Queue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.process.stdin.close()
        self.process.wait(_PATIENCE)
        self._reader.join()
        self.process.stdout.close()

    def _read(self):
        while headers := b"".join(iter(lambda: self.process.stdout.readline().strip(), b"")):
            self._incoming.put(json.loads(self.process.stdout.read(int(headers[15:].partition(b"Content")[0]))))
        self._incoming.put(None)

    def start(self, *folders, capabilities=None, **options):
        params = {
            "capabilities": capabilities or {},
            "workspaceFolders": [{"uri": each.as_uri(), "name": each.name} for each in folders],
            "initializationOptions": options,
        }
        result = self.result({"method": "initialize", "params": params})
        self.send({"method": "initialized", "params": {}})
        return result["capabilities"]

    def send(self, *messages):
        os.write(self.process.stdin.fileno(), b"".join(map(framed, messages)))

    def wait(self, is_wanted):
        while True:
            message = self._incoming.get(timeout=_PATIENCE)
            assert message, "the server has ended"
            self.received.append(message)
            if message.get("method") == "workspace/configuration":
                answers = [self.settings.get(each.get("scopeUri")) for each in message["params"]["items"]]
                self.send({"id": message["id"], "result": answers})
            elif message.get("method") == "window/showDocument":
                self.send({"id": message["id"], "result": {"success": True}})
            if is_wanted(message):
                return message

    def answer(self, number):
        return self.wait(lambda answer: answer.get("id") == number)

    def ask(self, message):
        self.send({"id": (number := next(self._numbers)), **message})
        return self.answer(number)

    def result(self, message):
        answer = self.ask(message)
        assert "error" not in answer
        return answer["result"]

    def sent(self, method):
        return [each["params"] for each in self.received if each.get("method") == method]

    def codes(self, uri, version=0):
        wanted = {"uri": uri, "version": version}.items()
        found = self.wait(lambda message: wanted <= message.get("params", {}).items())
        return [each["code"] for each in found["params"]["diagnostics"]]

    def expect(self, uri, *codes):
        """Waits until the file shows just these errors."""

        def is_shown(message=None):
            published = [each for each in self.sent("textDocument/publishDiagnostics") if each["uri"] == uri][-1:]
            shown = [[each["code"] for each in last["diagnostics"] if each["severity"] == 1] for last in published]
            return shown == [list(codes)]

        if not is_shown():
            self.wait(is_shown)

    def open(self, path, language="glsl", text=None, version=0):
        self.send(opening(path.as_uri(), path.read_text("utf-8") if text is None else text, language, version))
        return path.as_uri()

    def serves(self, uri):
        self.send(opening(uri, "float gain = nope;"))
        return self.codes(uri) == ["undeclared-name"] and "float gain" in str(self.ask(hover(uri)))
