"""Semantic tokens and inlay hints."""

from collections.abc import Iterable
from types import SimpleNamespace

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from shader_lsp.ide.inlay_hints import Inlay, InlayKind, inlay_hints
from shader_lsp.ide.semantic_tokens import Coloured, semantic_tokens
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.ide_support import NameKind
from shader_lsp.server.session import Session
from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.settings.model import Settings

_TOKEN_TYPES = {
    None: "comment",  # every theme dims that
    NameKind.TYPE: "type",
    NameKind.STRUCT: "struct",
    NameKind.BLOCK: "interface",
    NameKind.FUNCTION: "function",
    NameKind.VARIABLE: "variable",
    NameKind.CONSTANT: "variable",
    NameKind.PARAMETER: "parameter",
    NameKind.MEMBER: "property",
    NameKind.MACRO: "macro",
}
# The modifiers are in the order of `Trait`'s bits.
_LEGEND = types.SemanticTokensLegend(
    [*dict.fromkeys(_TOKEN_TYPES.values())], ["declaration", "readonly", "defaultLibrary"]
)
_TYPE_NUMBERS = {kind: _LEGEND.token_types.index(name) for kind, name in _TOKEN_TYPES.items()}
_INLAY_KINDS = {InlayKind.TYPE: types.InlayHintKind.Type, InlayKind.PARAMETER: types.InlayHintKind.Parameter}


def register(server: LanguageServer, session: Session) -> None:
    def offsets(analysis: Analysis, extent: types.Range) -> tuple[int, int]:
        return session.positions.offset(analysis.file, extent.start), session.positions.offset(
            analysis.file, extent.end
        )

    @server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, _LEGEND)
    async def on_tokens(params: types.SemanticTokensParams) -> object:
        session.decorations.add("semantic tokens")

        def answer(analysis: Analysis) -> object:
            return _encoded(session, analysis.file, semantic_tokens(analysis))

        return await session.ask_shader(params.text_document.uri, answer)

    @server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, _LEGEND)
    async def on_tokens_in_range(params: types.SemanticTokensRangeParams) -> object:
        def answer(analysis: Analysis) -> object:
            start, end = offsets(analysis, params.range)
            inside = (each for each in semantic_tokens(analysis) if start < each.end and each.start < end)
            return _encoded(session, analysis.file, inside)

        return await session.ask_shader(params.text_document.uri, answer)

    @server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
    async def on_inlay_hints(params: types.InlayHintParams) -> list[types.InlayHint] | None:
        session.decorations.add("inlay hints")
        document = session.documents.get(params.text_document.uri)
        settings = session.workspace.defaults_for(document.file.path) if document else Settings()
        switches = {
            InlayKind.OFFSET: settings.inlay_offsets,
            InlayKind.TYPE: settings.inlay_types,
            InlayKind.PARAMETER: settings.inlay_parameters,
        }
        kinds = [kind for kind, is_on in switches.items() if is_on is not False]
        if session.is_host(params.text_document.uri):  # its own server gives the others
            kinds = [kind for kind in kinds if kind is InlayKind.OFFSET]

        def answer(analysis: Analysis) -> list[types.InlayHint]:
            found = inlay_hints(analysis, *offsets(analysis, params.range), kinds)
            return [_inlay_hint(session, analysis.file, each) for each in found]

        return await session.ask(params.text_document.uri, answer)


def _encoded(session: Session, file: SourceFile, tokens: Iterable[Coloured]) -> SimpleNamespace:
    """Not `SemanticTokens`, whose numbers pygls would convert one by one."""
    data: list[int] = []
    units, text, last_line, last_column = session.positions.units, file.text, 0, 0
    for start, end, kind, traits in tokens:
        line = file.line_of(start)
        column = units(text[file.line_starts[line] : start])
        step = column - last_column if line == last_line else column
        data += line - last_line, step, units(text[start:end]), _TYPE_NUMBERS[kind], int(traits)
        last_line, last_column = line, column
    return SimpleNamespace(data=data)


def _inlay_hint(session: Session, file: SourceFile, inlay: Inlay) -> types.InlayHint:
    return types.InlayHint(
        session.positions.position(file, inlay.offset),
        inlay.label,
        _INLAY_KINDS.get(inlay.kind),
        padding_left=inlay.kind is InlayKind.OFFSET,
        padding_right=inlay.kind is InlayKind.PARAMETER,
    )
