"""The `folder` and `editor` fixtures: a project on disk, used through the command line or a real server."""

import asyncio
import json
import os

import pytest
import pytest_lsp
from lsprotocol import types

from shader_lsp.cli.main import main
from tests.support.client import SERVER, command, open_document, start
from tests.support.snippets import tidy

_PATIENCE = 60


class Folder:
    """A project on disk, and the command line in it."""

    def __init__(self, root, capsys):
        self.root = root
        self._capsys = capsys

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(text if isinstance(text, bytes) else tidy(text).encode())

    def run(self, *arguments):
        return main(arguments), self._capsys.readouterr().out

    def check(self, *arguments):
        """The diagnostics of all inputs, whose paths have slashes on Windows too."""
        entries = json.loads(self.run("check", "--format", "json", *arguments)[1])
        found = (diagnostic for entry in entries for diagnostic in entry["diagnostics"])
        return [{**each, "path": each["path"].replace(os.sep, "/")} for each in found]

    def codes(self, *arguments):
        return [diagnostic["code"] for diagnostic in self.check(*arguments)]

    def context(self, *arguments):
        return json.loads(self.run("context", "--format", "json", *arguments)[1])[0]


class Editor:
    """A real server, opened on the folder. Files go by their names in it."""

    def __init__(self, client, folder):
        self.client = client
        self.folder = folder
        self._version = 1

    def uri(self, name):
        return (self.folder.root / name).as_uri()

    async def start(self, files, **options):
        self.folder.write(files)
        await start(self.client, root=self.folder.root, **options)

    async def open(self, name, language="glsl"):
        await open_document(self.client, self.uri(name), (self.folder.root / name).read_text("utf-8"), language)

    def type(self, name, text):
        """Replaces the buffer's text, and does not save it."""
        self._version += 1
        identifier = types.VersionedTextDocumentIdentifier(self._version, self.uri(name))
        change = types.TextDocumentContentChangeWholeDocument(tidy(text))
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(identifier, [change]))

    def close(self, name):
        identifier = types.TextDocumentIdentifier(self.uri(name))
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(identifier))

    def shown(self, name):
        found = self.client.diagnostics.get(self.uri(name), ())
        return [each for each in found if each.severity != types.DiagnosticSeverity.Hint]

    async def expect(self, name, *codes):
        """Waits until the file shows just these diagnostics, hints aside."""
        for _ in range(_PATIENCE * 100):
            if self.uri(name) in self.client.diagnostics and [each.code for each in self.shown(name)] == list(codes):
                return self.shown(name)
            await asyncio.sleep(0.01)
        pytest.fail(f"{name} shows {[(each.code, each.message) for each in self.shown(name)]}, not {codes}")

    async def context(self, name, **more):
        return await command(self.client, "shaderLsp.context", uri=self.uri(name), **more)


@pytest.fixture
def folder(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return Folder(tmp_path, capsys)


@pytest_lsp.fixture(config=SERVER)
async def client(lsp_client: pytest_lsp.LanguageClient):
    yield
    if lsp_client.capabilities is None:  # the test ended first, and the client would wait for the server for ever
        lsp_client.exit(None)
    await lsp_client.shutdown_session()


@pytest.fixture
def editor(client, folder):
    return Editor(client, folder)
