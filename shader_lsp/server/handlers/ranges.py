"""Folding and selection ranges."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from shader_lsp.ide.folding_ranges import FoldKind, folds
from shader_lsp.ide.selection_ranges import selection_ranges
from shader_lsp.semantics.analysis import Analysis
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
        if (found := await session.ask_shader(params.text_document.uri, folds)) is None:
            return None  # an empty list would keep the editor from folding by indentation
        wanted = found[: capability(session, "text_document.folding_range.range_limit")]
        return [types.FoldingRange(each.first, each.last, kind=_FOLD_KINDS.get(each.kind)) for each in wanted]

    @server.feature(types.TEXT_DOCUMENT_SELECTION_RANGE)
    async def on_selection(params: types.SelectionRangeParams) -> list[types.SelectionRange] | None:
        def chain(analysis: Analysis, position: types.Position) -> types.SelectionRange:
            *inner, whole = selection_ranges(analysis, session.positions.offset(analysis.file, position))
            result = types.SelectionRange(session.positions.range(whole))
            for location in reversed(inner):
                result = types.SelectionRange(session.positions.range(location), result)
            return result

        uri = params.text_document.uri
        return await session.ask_shader(uri, lambda analysis: [chain(analysis, at) for at in params.positions])
