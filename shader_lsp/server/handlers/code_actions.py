"""`textDocument/codeAction`: quick fixes, refactorings, the layout tools, and the views."""

from collections.abc import Iterator
from contextlib import suppress

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from shader_lsp.api.views import VIEWS
from shader_lsp.ide.layout.host_code import HOST_LANGUAGES, why_not_expressible
from shader_lsp.ide.layout.structs import blocks_at
from shader_lsp.ide.refactoring.fixes.matching_input import input_fixes
from shader_lsp.ide.refactoring.fixes.missing_declarations import declaration_fixes
from shader_lsp.ide.refactoring.fixes.quick_fixes import QuickFix, quick_fixes
from shader_lsp.ide.refactoring.offer import QUICK_FIX, REWRITE
from shader_lsp.ide.refactoring.speculative_edits import RefusalError, Replacement
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.server.documents import Document
from shader_lsp.server.edits import OutdatedError, can_edit, finished, readers_for, workspace_edit
from shader_lsp.server.handlers.branch_actions import branch_actions
from shader_lsp.server.handlers.refactorings import is_wanted, refactoring_actions, selection_in
from shader_lsp.server.handlers.temp_documents import SHOW_HOST_CODE, SHOW_VIEW
from shader_lsp.server.publishing import to_protocol
from shader_lsp.server.requests import capability, compute
from shader_lsp.server.session import Session
from shader_lsp.source.problems import Diagnostic, Edit
from shader_lsp.source.text import Location

_Kind = types.CodeActionKind
_Trigger = types.CodeActionTriggerKind
_VIEW_TITLES = {
    "tree": "Intermediate Tree",
    "ir": "IR",
    "spirv": "SPIR-V",
    "preprocessed": "Preprocessed Source",
    "layout": "Memory Layout",
}


def register(server: LanguageServer, session: Session) -> None:
    kinds = [
        _Kind.QuickFix,
        _Kind.Refactor,
        _Kind.RefactorExtract,
        _Kind.RefactorInline,
        _Kind.RefactorRewrite,
        _Kind.Source,
    ]

    @server.feature(
        types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(code_action_kinds=kinds, resolve_provider=True)
    )
    async def on_code_action(params: types.CodeActionParams) -> list[types.CodeAction] | list[types.Command]:
        uri = params.text_document.uri
        is_invoked = params.context.trigger_kind != _Trigger.Automatic
        found = await session.ask_part(uri, lambda part: (part, session.contexts.analysis(part)), params.range.start)
        if found is None:
            return list[types.Command]()
        document, analysis = found
        takes_edits = capability(session, "text_document.code_action.code_action_literal_support")
        selection, actions = selection_in(session, analysis, params.range), []
        if takes_edits and is_wanted(QUICK_FIX, params.context):
            actions += await _fixes(session, document, analysis, selection)
        if takes_edits and is_invoked and is_wanted(REWRITE, params.context):
            for edit in await finished(session, input_fixes(analysis, selection, None, readers_for(session))):
                actions += _edit_action(session, edit, _Kind.RefactorRewrite)
        if takes_edits:
            actions += await refactoring_actions(session, document, analysis, params)
        if is_wanted(QUICK_FIX, params.context):
            actions += await compute(
                session, lambda: [*branch_actions(session, document, selection.start)], is_repeatable=True
            )
        options = session.initialization_options
        has_own_views = options.get("ownViews") is True
        # Helix serves `window/showDocument` without saying so.
        if has_own_views or capability(session, "window.show_document.support") or options.get("showDocument"):
            actions += await compute(session, lambda: list(_host_code(uri, params.range.start, analysis, selection)))
            actions += [] if has_own_views or document.is_host else _views(uri, params.range.start)
        actions = [each for each in actions if each.kind and is_wanted(each.kind, params.context)]
        if takes_edits:
            return actions
        return [each.command for each in actions if each.command]


async def _fixes(
    session: Session, document: Document, analysis: Analysis, selection: Location
) -> list[types.CodeAction]:
    def within_unit() -> tuple[list[Diagnostic], list[QuickFix]]:
        found = session.contexts.diagnostics(document) if document.file is analysis.file else []
        return found, quick_fixes(analysis, found, selection)

    found, fixes = await compute(session, within_unit, is_repeatable=True)
    fixes += await finished(session, declaration_fixes(analysis, found, selection, readers_for(session)))
    marks_preferred, actions = capability(session, "text_document.code_action.is_preferred_support"), []
    for edit, diagnostic, is_preferred in fixes:
        for action in _edit_action(session, edit, _Kind.QuickFix):
            action.diagnostics = [to_protocol(session, diagnostic)]
            action.is_preferred = is_preferred if marks_preferred else None
            actions.append(action)
    return actions


def _edit_action(session: Session, edit: Edit, kind: _Kind) -> list[types.CodeAction]:
    """None if it cannot be made, which is no reason to lose the others."""
    with suppress(OutdatedError, RefusalError):
        if can_edit(session, edit.location.file):
            changes = workspace_edit(session, [Replacement(edit.location, edit.text)])
            return [types.CodeAction(edit.title, kind, edit=changes)]
    return []


def _host_code(uri: str, at: types.Position, analysis: Analysis, selection: Location) -> Iterator[types.CodeAction]:
    for name in dict.fromkeys(each.name for each in blocks_at(analysis, selection) if not why_not_expressible(each)):
        for key, host in HOST_LANGUAGES.items():
            argument = {**_place(uri, at), "format": key, "block": name}
            yield _command_action(f"Show '{name}' as {host.title}", _Kind.Refactor, SHOW_HOST_CODE, argument)


def _place(uri: str, at: types.Position) -> dict[str, object]:
    return {"uri": uri, "position": {"line": at.line, "character": at.character}}


def _views(uri: str, at: types.Position) -> list[types.CodeAction]:
    return [
        _command_action(
            f"Show {_VIEW_TITLES.get(name, name)}", _Kind.Source, SHOW_VIEW, {**_place(uri, at), "view": name}
        )
        for name in VIEWS
    ]


def _command_action(title: str, kind: _Kind, command: str, argument: dict[str, object]) -> types.CodeAction:
    return types.CodeAction(title, kind, command=types.Command(title, command, arguments=[argument]))
