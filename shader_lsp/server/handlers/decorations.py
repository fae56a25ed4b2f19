"""Semantic tokens and inlay hints."""

from collections.abc import Iterable
from types import SimpleNamespace

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from shader_lsp.ide.inlay_hints import Inlay, InlayKind
from shader_lsp.ide.program_decorations import inlays_in_document, tokens_in_document
from shader_lsp.ide.semantic_tokens import Coloured
from shader_lsp.semantics.ide_support import NameKind
from shader_lsp.server.documents import Document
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
    def offsets(file: SourceFile, extent: types.Range) -> tuple[int, int]:
        return session.positions.offset(file, extent.start), session.positions.offset(file, extent.end)

    async def tokens(uri: str, extent: types.Range | None) -> object:
        def answer(document: Document) -> object:
            # VS Code shows one server's tokens, so in host code ours would hide those of its own server.
            is_wanted = session.initialization_options.get("tokensInStrings") is True
            if document.is_host and not (is_wanted and session.parts.cut(document)):
                return None
            found = tokens_in_document([session.contexts.analysis(each) for each in session.parts.of(document)])
            start, end = offsets(document.file, extent) if extent else (0, len(document.file.text))
            return _encoded(session, document.file, (each for each in found if start < each.end and each.start < end))

        return await session.ask_document(uri, answer, needs_includer=False)

    @server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, _LEGEND)
    async def on_tokens(params: types.SemanticTokensParams) -> object:
        session.decorations.add("semantic tokens")
        return await tokens(params.text_document.uri, None)

    @server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, _LEGEND)
    async def on_tokens_in_range(params: types.SemanticTokensRangeParams) -> object:
        return await tokens(params.text_document.uri, params.range)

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

        def answer(document: Document) -> list[types.InlayHint]:
            start, end = offsets(document.file, params.range)
            found: dict[tuple[int, str], Inlay] = {}
            for part in session.parts.of(document):
                # In a header that the host shares, its own server gives the others.
                wanted = [kind for kind in kinds if kind is InlayKind.OFFSET or not part.is_host]
                for each in inlays_in_document(session.contexts.analysis(part), start, end, wanted):
                    found.setdefault((each.offset, each.kind.name), each)
            return [_inlay_hint(session, document.file, each) for each in found.values()]

        return await session.ask_document(params.text_document.uri, answer)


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
