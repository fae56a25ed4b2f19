"""Start-up, settings, and keeping our copies of the documents in step with the editor's."""

import asyncio
import gc
from collections.abc import Mapping
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from shader_lsp.server.documents import Document, path_of
from shader_lsp.server.positions import Positions
from shader_lsp.server.publishing import Publisher
from shader_lsp.server.session import Session
from shader_lsp.workspace.editor_settings import read_editor_settings
from shader_lsp.workspace.settings import Settings

SECTION = "shaderLsp"


def register(server: LanguageServer, session: Session) -> None:
    _register_settings(server, session)

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        session.update(Document.opened(params.text_document))

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        if document := session.documents.get(params.text_document.uri):
            session.update(document.changed(params.text_document.version, params.content_changes, session.positions))

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        session.close(params.text_document.uri)

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def did_change_files(params: types.DidChangeWatchedFilesParams) -> None:
        session.files_changed(path_of(change.uri) for change in params.changes)


def _register_settings(server: LanguageServer, session: Session) -> None:
    """Settings come with `initialize`, are pushed on a change, or are pulled. The later two add to the first."""
    initial = Settings()

    def read(data: Any) -> Settings:
        settings, complaints = read_editor_settings(data.get(SECTION, data) if isinstance(data, Mapping) else None)
        for complaint in complaints:
            server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, f"shader-lsp: {complaint}"))
        return settings

    async def pull() -> None:
        workspace = session.capabilities.workspace
        if workspace and workspace.configuration:
            request = types.ConfigurationParams([types.ConfigurationItem(section=SECTION)])
            try:
                answers = await server.workspace_configuration_async(request)
            except JsonRpcException:
                return
            session.configure(initial.overridden_by(read(answers[0] if answers else None)))

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        nonlocal initial
        loop = asyncio.get_running_loop()

        def send(diagnostics: types.PublishDiagnosticsParams) -> None:
            loop.call_soon_threadsafe(server.text_document_publish_diagnostics, diagnostics)

        session.listeners.append(Publisher(session, send))
        session.capabilities = params.capabilities
        session.positions = Positions(server.workspace.position_encoding or "utf-16")
        root = params.workspace_folders[0].uri if params.workspace_folders else params.root_uri
        session.root = path_of(root) if root else None
        initial = read(params.initialization_options)
        session.configure(initial)
        gc.freeze()  # what has been imported stays for good, so the collector need never walk it

    @server.feature(types.INITIALIZED)
    async def initialized(params: types.InitializedParams) -> None:
        await pull()

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    async def did_change_configuration(params: types.DidChangeConfigurationParams) -> None:
        if isinstance(params.settings, Mapping) and SECTION in params.settings:
            session.configure(initial.overridden_by(read(params.settings)))
        else:
            await pull()
