"""`textDocument/prepareRename` and `textDocument/rename`. A refusal is an error, whose message the editor shows."""

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from shader_lsp.ide.containers.linked_rename import rename_link
from shader_lsp.ide.refactoring.rename import check_renamable
from shader_lsp.ide.refactoring.speculative_edits import RefusalError
from shader_lsp.ide.refactoring.workspace_rename import rename_everywhere
from shader_lsp.ide.symbol_target import SymbolTarget, target_at
from shader_lsp.server.edits import finished, readers_for, workspace_edit
from shader_lsp.server.handlers.containers import linked_at
from shader_lsp.server.requests import AtPosition, ask_at, compute
from shader_lsp.server.session import Session


class _RefusalError(JsonRpcException):
    def __init__(self, reason: object) -> None:
        super().__init__(f"Cannot rename: {reason}.", types.LSPErrorCodes.RequestFailed)


def register(server: LanguageServer, session: Session) -> None:
    async def renamable(params: AtPosition) -> SymbolTarget | None:
        """None leaves a name in a shared header to the C++ server."""
        subject = await ask_at(session, params, target_at)
        if subject is None and session.is_host(params.text_document.uri):
            return None
        try:
            return await compute(session, lambda: check_renamable(subject))
        except RefusalError as error:
            raise _RefusalError(error) from None

    @server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
    async def on_prepare(params: types.PrepareRenameParams) -> types.Range | None:
        subject = await linked_at(session, params) or await renamable(params)
        return session.positions.range(subject.location) if subject else None

    @server.feature(types.TEXT_DOCUMENT_RENAME)
    async def on_rename(params: types.RenameParams) -> types.WorkspaceEdit | None:
        texts = {uri: document.file for uri, document in session.documents.items()}
        if linked := await linked_at(session, params):
            steps = rename_link(linked.container, linked.link, params.new_name, readers_for(session))
        elif subject := await renamable(params):
            steps = rename_everywhere(subject, params.new_name, readers_for(session))
        else:
            return None
        try:
            renaming = await finished(session, steps)
            if any(texts.get(uri, each.file) is not each.file for uri, each in session.documents.items()):
                raise RefusalError("a file was edited meanwhile")
            edit = workspace_edit(session, renaming.replacements)
        except RefusalError as error:
            raise _RefusalError(error) from None
        if renaming.warning:
            server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, renaming.warning))
        return edit
