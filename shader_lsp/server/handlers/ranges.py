"""Folding and selection ranges."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from shader_lsp.ide.containers.outline import outer_folds
from shader_lsp.ide.folding_ranges import FoldKind
from shader_lsp.ide.program_decorations import folds_in_document
from shader_lsp.ide.selection_ranges import selection_ranges
from shader_lsp.server.documents import Document
from shader_lsp.server.handlers.containers import ask_outer
from shader_lsp.server.requests import capability
from shader_lsp.server.session import Session

_FOLD_KINDS = {
    FoldKind.COMMENT: types.FoldingRangeKind.Comment,
    FoldKind.INCLUDES: types.FoldingRangeKind.Imports,
    FoldKind.REGION: types.FoldingRangeKind.Region,
}


def register(server: LanguageServer, session: Session) -> None:
    @server.feature(types.TEXT_DOCUMENT_FOLDING_RANGE)
    async def on_folding(params: types.FoldingRangeParams) -> list[types.FoldingRange] | None:
        uri = params.text_document.uri
        # A list, even an empty one, would keep the editor from folding a host's code by indentation.
        if session.is_host(uri) or (by_program := await session.ask_each(uri, folds_in_document)) is None:
            return None
        by_program.append(await ask_outer(session, uri, lambda container: list(outer_folds(container))) or [])
        found = sorted(
            {each.first: each for folds in by_program for each in folds}.values(), key=lambda each: each.first
        )
        wanted = found[: capability(session, "text_document.folding_range.range_limit")]
        return [types.FoldingRange(each.first, each.last, kind=_FOLD_KINDS.get(each.kind)) for each in wanted]

    @server.feature(types.TEXT_DOCUMENT_SELECTION_RANGE)
    async def on_selection(params: types.SelectionRangeParams) -> list[types.SelectionRange] | None:
        def chain(document: Document, position: types.Position) -> types.SelectionRange:
            result = None
            for part in session.parts.at(document, position, session.positions)[:1]:
                analysis = session.contexts.analysis(part)
                for location in reversed(selection_ranges(analysis, session.positions.offset(part.file, position))):
                    extent = session.positions.range(location)
                    # A program's pieces may lie in another order in the document.
                    if not result or (result.range.start <= extent.start and extent.end <= result.range.end):
                        result = types.SelectionRange(extent, result)
                    else:
                        result = types.SelectionRange(extent)
            return result or types.SelectionRange(types.Range(position, position))

        uri = params.text_document.uri
        if session.is_host(uri):
            return None
        return await session.ask_document(uri, lambda document: [chain(document, at) for at in params.positions])
