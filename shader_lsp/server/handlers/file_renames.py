"""`workspace/willRenameFiles`: the includes follow a header that is moved or renamed."""

from pathlib import PurePath
from urllib.parse import unquote

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from shader_lsp.ide.refactoring.include_paths import includes_after_moves
from shader_lsp.ide.refactoring.speculative_edits import RefusalError
from shader_lsp.server.conversions import is_file, path_of
from shader_lsp.server.edits import finished, readers_for, workspace_edit
from shader_lsp.server.session import Session

# A header can have any name, and a folder may hold some.
_EVERYTHING = types.FileOperationRegistrationOptions(
    [types.FileOperationFilter(types.FileOperationPattern("**/*"), "file")]
)


def register(server: LanguageServer, session: Session) -> None:
    @server.feature(types.WORKSPACE_WILL_RENAME_FILES, _EVERYTHING)
    async def on_will_rename(params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
        on_disk = (each for each in params.files if is_file(each.old_uri) and is_file(each.new_uri))
        moves = {path_of(each.old_uri): _spelt_path(each.new_uri) for each in on_disk}
        try:
            edits = await finished(session, includes_after_moves(moves, readers_for(session)))
            return workspace_edit(session, edits) if edits else None
        except RefusalError as error:
            message = f"The includes were not updated: {error}."
            server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))
            return None


def _spelt_path(uri: str) -> str:
    """With its own name as it is given, since a rename may change just the case of that."""
    folder, _, name = uri.rstrip("/").rpartition("/")
    return str(PurePath(path_of(f"{folder}/"), unquote(name)))
