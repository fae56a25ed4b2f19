"""The code actions that reorder a struct's members. Most edits are resolved lazily, as they search the workspace."""

from collections.abc import Mapping
from pathlib import PurePath

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from shader_lsp.ide.refactoring.speculative_edits import RefusalError, Replacement
from shader_lsp.ide.refactoring.workspace_reorder import Offer, offers, reorder_everywhere
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.server.conversions import path_of
from shader_lsp.server.documents import Document
from shader_lsp.server.edits import finished, readers_for, workspace_edit
from shader_lsp.server.requests import capability, compute
from shader_lsp.server.session import Session
from shader_lsp.source.text import Location

_HOST_WARNING = "Offsets will change: the host's code must follow."
_MADE_AT_ONCE = 2


async def reorder_actions(
    session: Session, document: Document, analysis: Analysis, selection: Location, *, is_invoked: bool
) -> list[types.CodeAction]:
    """Editors also ask whenever the cursor moves, which is not worth a search."""
    support = "text_document.code_action"
    resolves = capability(session, f"{support}.data_support")
    resolves = resolves and "edit" in (capability(session, f"{support}.resolve_support.properties") or ())
    remaining, actions = _MADE_AT_ONCE if is_invoked or not resolves else 0, []
    for title, offset, refusal in await compute(session, lambda: offers(analysis, selection)):
        action, at = (
            types.CodeAction(title, types.CodeActionKind.QuickFix),
            session.positions.position(analysis.file, offset),
        )
        if not refusal and remaining:
            remaining -= 1
            try:
                action.edit = await _edit(session, document, at)
            except RefusalError as error:
                refusal = str(error)
        elif not refusal and resolves:
            action.data = {"uri": document.uri, "version": document.version, "line": at.line, "character": at.character}
        if refusal and capability(session, f"{support}.disabled_support"):
            action.disabled = types.CodeActionDisabled(_explained(refusal))
        if action.edit or action.data or action.disabled:
            actions.append(action)
    return actions


def register(server: LanguageServer, session: Session) -> None:
    @server.feature(types.CODE_ACTION_RESOLVE)
    async def on_resolve(action: types.CodeAction) -> types.CodeAction:
        if not (
            isinstance(data := action.data, Mapping)
            and all(isinstance(data.get(key), int) for key in ("line", "character"))
        ):
            return action
        try:
            if (document := session.documents.get(str(data.get("uri")))) is None:
                raise RefusalError("the file is no longer open")
            if document.version != data.get("version"):
                raise RefusalError("the file was edited meanwhile")
            action.edit = await _edit(session, document, types.Position(data["line"], data["character"]))
        except RefusalError as error:  # editors do not show the text of an error here
            server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, _explained(error)))
        return action


async def _edit(session: Session, document: Document, at: types.Position) -> types.WorkspaceEdit:
    texts = {uri: each.file for uri, each in session.documents.items()}
    replacements = await reorder(session, document.uri, at)
    if any(texts.get(uri, each.file) is not each.file for uri, each in session.documents.items()):
        raise RefusalError("a file was edited meanwhile")
    others = sorted({each.location.in_document.file.path for each in replacements} - {path_of(document.uri)})
    also = f" This also edits {', '.join(PurePath(each).name for each in others)}." if others else ""
    return workspace_edit(session, replacements, _HOST_WARNING + also)


def _explained(refusal: object) -> str:
    return f"Cannot reorder: {refusal}."


__all__ = ["Offer", "offers", "reorder"]


async def reorder(session: Session, uri: str, at: types.Position) -> list[Replacement]:
    """For an offer's position. Raises RefusalError."""
    if (analysis := await session.ask(uri, lambda analysis: analysis, at)) is None:
        raise RefusalError("the file is no longer open")
    return await finished(
        session, reorder_everywhere(analysis, session.positions.offset(analysis.file, at), readers_for(session))
    )
