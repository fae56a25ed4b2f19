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
from shader_lsp.server.upkeep import Upkeep, refresh_decorations
from shader_lsp.workspace.editor_settings import read_editor_settings
from shader_lsp.workspace.settings import Settings

SECTION = "shaderLsp"


def register(server: LanguageServer, session: Session) -> None:
    upkeep, settings = Upkeep(server, session), _EditorSettings(server, session)
    session.on_change = upkeep.note_change

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        loop = asyncio.get_running_loop()

        def send(diagnostics: types.PublishDiagnosticsParams) -> None:
            loop.call_soon_threadsafe(server.text_document_publish_diagnostics, diagnostics)

        publisher = Publisher(session, send)
        session.listeners.append(publisher)
        upkeep.after_review = publisher.publish_settings_faults
        session.capabilities = params.capabilities
        session.positions = Positions(server.workspace.position_encoding or "utf-16")
        session.set_folders([folder.uri for folder in params.workspace_folders or ()] or [params.root_uri or ""])
        if isinstance(params.initialization_options, Mapping):
            session.initialization_options = params.initialization_options
        settings.start()
        gc.freeze()  # what has been imported stays for good, so the collector need never walk it

    @server.feature(types.INITIALIZED)
    async def initialized(params: types.InitializedParams) -> None:
        upkeep.start()
        await settings.pull()

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    async def did_change_configuration(params: types.DidChangeConfigurationParams) -> None:
        if isinstance(params.settings, Mapping) and SECTION in params.settings:
            settings.apply(params.settings)
        else:
            await settings.pull()

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def did_change_folders(params: types.DidChangeWorkspaceFoldersParams) -> None:
        removed = {path_of(folder.uri) for folder in params.event.removed}
        kept = [uri for path, uri in session.folders.items() if path not in removed]
        session.set_folders([*kept, *(folder.uri for folder in params.event.added)])
        upkeep.note_disk_change()

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def did_change_files(params: types.DidChangeWatchedFilesParams) -> None:
        upkeep.note_disk_change()

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        session.open(Document.opened(params.text_document))

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        if document := session.opened(params.text_document.uri):
            session.update(document.changed(params.text_document.version, params.content_changes, session.positions))

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        session.close(params.text_document.uri)


class _EditorSettings:
    """They come with `initialize`, are pushed on a change, or are pulled. The later two add to the first."""

    def __init__(self, server: LanguageServer, session: Session) -> None:
        self._server = server
        self._session = session
        self._initial = Settings()

    def start(self) -> None:
        self._initial = self._read(self._session.initialization_options)
        self._session.configure(self._initial)

    def apply(self, data: Any) -> None:
        before = self._session.settings
        self._session.configure(self._initial.overridden_by(self._read(data)))
        if self._session.documents and self._session.settings != before:
            refresh_decorations(self._server, self._session)

    async def pull(self) -> None:
        workspace = self._session.capabilities.workspace
        if workspace and workspace.configuration:
            request = types.ConfigurationParams([types.ConfigurationItem(section=SECTION)])
            try:
                answers = await self._server.workspace_configuration_async(request)
            except JsonRpcException:
                return
            self.apply(answers[0] if answers else None)

    def _read(self, data: Any) -> Settings:
        settings, complaints = read_editor_settings(data.get(SECTION, data) if isinstance(data, Mapping) else None)
        for complaint in complaints:
            message = types.ShowMessageParams(types.MessageType.Warning, f"shader-lsp: {complaint}")
            self._server.window_show_message(message)
        return settings
