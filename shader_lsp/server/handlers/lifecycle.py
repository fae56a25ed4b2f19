"""Initialization, document synchronization, and notifications about the workspace."""

import asyncio
from collections.abc import Mapping
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from shader_lsp.server.background_tasks import BackgroundTasks
from shader_lsp.server.checks.workspace_checks import WorkspaceChecks
from shader_lsp.server.configuration import Configuration
from shader_lsp.server.conversions import Positions, path_of
from shader_lsp.server.documents import Document
from shader_lsp.server.publishing import Publisher
from shader_lsp.server.session import Session
from shader_lsp.workspace.files.names import is_shader_name


def register(server: LanguageServer, session: Session) -> None:
    background, settings = BackgroundTasks(server, session), Configuration(server, session)
    loop: asyncio.AbstractEventLoop

    def send(diagnostics: types.PublishDiagnosticsParams) -> None:
        loop.call_soon_threadsafe(server.text_document_publish_diagnostics, diagnostics)

    publisher = Publisher(session, send)
    checks = WorkspaceChecks(server, session, publisher, background.rested)
    session.on_change = background.note_change
    session.listeners.append(publisher)
    background.after_review = publisher.publish_settings_errors

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        nonlocal loop
        loop = asyncio.get_running_loop()
        session.capabilities = params.capabilities
        session.positions = Positions(server.workspace.position_encoding or "utf-16")
        session.set_folders([folder.uri for folder in params.workspace_folders or ()] or [params.root_uri or ""])
        if isinstance(params.initialization_options, Mapping):
            session.initialization_options = params.initialization_options
        settings.apply()

    @server.feature(types.INITIALIZED)
    async def initialized(params: types.InitializedParams) -> None:
        background.start()
        await settings.pull(with_window=True)

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    async def did_change_configuration(params: types.DidChangeConfigurationParams) -> None:
        await settings.change(params.settings)

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    async def did_change_folders(params: types.DidChangeWorkspaceFoldersParams) -> None:
        removed = {path_of(folder.uri) for folder in params.event.removed}
        kept = [uri for path, uri in session.folders.items() if path not in removed]
        session.set_folders([*kept, *(folder.uri for folder in params.event.added)])
        settings.apply()
        background.note_disk_change()
        await settings.pull(with_window=False)

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def did_change_files(params: types.DidChangeWatchedFilesParams) -> None:
        background.note_disk_change(is_urgent=any(is_shader_name(each.uri) for each in params.changes))

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        session.open(Document.opened(params.text_document))

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        if document := session.opened(params.text_document.uri):
            session.update(document.changed(params.text_document.version, params.content_changes, session.positions))

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        if document := session.documents.get(params.text_document.uri):
            checks.note_save(document.file.path)

    @server.command("shaderLsp.checkWorkspace")
    async def check_workspace(*arguments: Any) -> dict[str, Any]:
        request = arguments[0] if arguments else {}
        if len(arguments) > 1 or not isinstance(request, Mapping):
            raise JsonRpcInvalidParams("the command takes at most one argument: an object")
        return await checks.check_workspace(all_branches=request.get("allBranches") is True)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        session.close(params.text_document.uri)
        background.note_disk_change(is_urgent=False)  # the index must go back from the buffer to the disk
