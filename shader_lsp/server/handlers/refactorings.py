"""The code actions whose edits are costly, and `codeAction/resolve`, which makes them when one is chosen."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from shader_lsp.ide.refactoring.code_motion.offers import code_motion_offers
from shader_lsp.ide.refactoring.offer import Offer
from shader_lsp.ide.refactoring.reordering.workspace_reorder import reorder_offers
from shader_lsp.ide.refactoring.speculative_edits import RefusalError
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.server.conversions import path_of
from shader_lsp.server.documents import Document
from shader_lsp.server.edits import finished, readers_for, workspace_edit
from shader_lsp.server.requests import capability, compute
from shader_lsp.server.session import Session
from shader_lsp.source.text import Location

_MADE_AT_ONCE = 2


def is_wanted(kind: str, context: types.CodeActionContext) -> bool:
    """A kind stands for those below it too."""
    return not context.only or any((kind + ".").startswith(each + ".") for each in context.only)


def selection_in(session: Session, analysis: Analysis, extent: types.Range) -> Location:
    """Just its start, if it leaves the program."""
    first = session.positions.offset(analysis.file, extent.start)
    last = session.positions.offset_within(analysis.file, extent.end)
    return Location(analysis.file, *sorted((first, first if last is None else last)))


def _offers(analysis: Analysis, selection: Location) -> list[Offer]:
    return [*code_motion_offers(analysis, selection), *reorder_offers(analysis, selection)]


async def refactoring_actions(
    session: Session, document: Document, analysis: Analysis, params: types.CodeActionParams
) -> list[types.CodeAction]:
    """Editors also ask whenever the cursor moves, which is not worth a search or a trial."""
    support, selection = "text_document.code_action", selection_in(session, analysis, params.range)
    resolves = capability(session, f"{support}.data_support")
    resolves = resolves and "edit" in (capability(session, f"{support}.resolve_support.properties") or ())
    is_invoked = params.context.trigger_kind != types.CodeActionTriggerKind.Automatic
    remaining, actions = _MADE_AT_ONCE if is_invoked or not resolves else 0, []
    for offer in await compute(session, lambda: _offers(analysis, selection)):
        if not is_wanted(offer.kind, params.context):
            continue
        action, refusal = types.CodeAction(offer.title, offer.kind), offer.refusal
        if not refusal and remaining:
            remaining -= 1
            try:
                action.edit = await _edit(session, document, offer)
            except RefusalError as error:
                refusal = str(error)
        elif not refusal and resolves:
            ends = [[each.line, each.character] for each in (params.range.start, params.range.end)]
            action.data = {"uri": document.uri, "version": document.version, "range": ends, "verb": offer.verb}
        if refusal and capability(session, f"{support}.disabled_support"):
            action.disabled = types.CodeActionDisabled(f"Cannot {offer.verb}: {refusal}.")
        if action.edit or action.data or action.disabled:
            actions.append(action)
    return actions


def register(server: LanguageServer, session: Session) -> None:
    async def resolved(title: str, data: Mapping[str, Any], extent: types.Range) -> types.WorkspaceEdit:
        def offered(analysis: Analysis) -> Offer | None:
            found = _offers(analysis, selection_in(session, analysis, extent))
            return next((each for each in found if each.title == title), None)

        if (document := session.documents.get(str(data.get("uri")))) is None:
            raise RefusalError("the file is no longer open")
        offer = await session.ask(document.uri, offered, extent.start)
        if offer is None or document.version != data.get("version"):
            raise RefusalError("the file was edited meanwhile")
        return await _edit(session, document, offer)

    @server.feature(types.CODE_ACTION_RESOLVE)
    async def on_resolve(action: types.CodeAction) -> types.CodeAction:
        match data := dict(action.data) if isinstance(action.data, Mapping) else {}:
            case {"range": [[int(line), int(column)], [int(last_line), int(last_column)]], "verb": str(verb)}:
                extent = types.Range(types.Position(line, column), types.Position(last_line, last_column))
                try:
                    action.edit = await resolved(action.title, data, extent)
                except RefusalError as error:  # editors do not show the text of an error here
                    message = f"Cannot {verb}: {error}."
                    server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))
        return action


async def _edit(session: Session, document: Document, offer: Offer) -> types.WorkspaceEdit:
    texts = {uri: each.file for uri, each in session.documents.items()}
    replacements = await finished(session, offer.edits(readers_for(session)))
    if any(texts.get(uri, each.file) is not each.file for uri, each in session.documents.items()):
        raise RefusalError("a file was edited meanwhile")
    others = sorted({each.location.in_document.file.path for each in replacements} - {path_of(document.uri)})
    also = f" This also edits {', '.join(PurePath(each).name for each in others)}." if others else ""
    return workspace_edit(session, replacements, offer.warning and offer.warning + also)
