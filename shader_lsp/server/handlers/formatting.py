"""Formatting of a document, of a range, and on typing."""

from collections.abc import Callable

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from shader_lsp.api.formatting import LeftAloneError
from shader_lsp.formatting.errors import FormatError
from shader_lsp.formatting.style import WIDEST_INDENT, Style
from shader_lsp.ide.format_ranges import lines_between, typed_range
from shader_lsp.server.document_formatter import DocumentFormatter
from shader_lsp.server.documents import Document
from shader_lsp.server.session import Session
from shader_lsp.source.text import Location, SourceFile

_TRIGGERS = types.DocumentOnTypeFormattingOptions(first_trigger_character="}", more_trigger_character=[";", "\n"])

_Choose = Callable[[Document], tuple[int, int] | None]  # the offsets to format between


def _style_of(options: types.FormattingOptions) -> Style:
    size = options.tab_size if 1 <= options.tab_size <= WIDEST_INDENT else None
    return Style(uses_tabs=not options.insert_spaces, indent_size=size, tab_width=size)


def register(server: LanguageServer, session: Session) -> None:
    told: dict[str, str] = {}  # by URI, why it was last not formatted: a save should not repeat that
    formatter = DocumentFormatter(session)

    def offset(file: SourceFile, position: types.Position) -> int:
        return session.positions.offset(file, position)

    async def edits(
        uri: str, options: types.FormattingOptions, choose: _Choose, *, is_asked_for: bool = True
    ) -> list[types.TextEdit] | None:
        asked = session.documents.get(uri)

        def compute(document: Document) -> list[types.TextEdit] | None:
            file = document.file
            if asked is None or file.text != asked.file.text or not (between := choose(document)):
                return None
            found = formatter.format(document, _style_of(options)).edits(*between)
            return [types.TextEdit(session.positions.range(Location(file, *each[:2])), each.text) for each in found]

        if asked is None or asked.is_host:
            return None
        try:
            result = await session.ask_document(uri, compute)
        except FormatError as error:
            if is_asked_for and told.get(uri) != str(error):
                told[uri] = str(error)
                kind = types.MessageType.Info if isinstance(error, LeftAloneError) else types.MessageType.Warning
                server.window_show_message(types.ShowMessageParams(kind, f"This file is not formatted: {error}."))
            return None
        told.pop(uri, None)
        # Edits for an older text would damage this one.
        latest = session.documents.get(uri)
        return result if latest and latest.file is asked.file else None

    @server.feature(types.TEXT_DOCUMENT_FORMATTING)
    async def on_document(params: types.DocumentFormattingParams) -> list[types.TextEdit] | None:
        return await edits(params.text_document.uri, params.options, lambda it: (0, len(it.file.text)))

    @server.feature(types.TEXT_DOCUMENT_RANGE_FORMATTING)
    async def on_range(params: types.DocumentRangeFormattingParams) -> list[types.TextEdit] | None:
        def choose(document: Document) -> tuple[int, int]:
            file = document.file
            return lines_between(file, *sorted(offset(file, each) for each in (params.range.start, params.range.end)))

        return await edits(params.text_document.uri, params.options, choose)

    @server.feature(types.TEXT_DOCUMENT_ON_TYPE_FORMATTING, _TRIGGERS)
    async def on_type(params: types.DocumentOnTypeFormattingParams) -> list[types.TextEdit] | None:
        def choose(document: Document) -> tuple[int, int] | None:
            for part in session.parts.at(document, params.position, session.positions)[:1]:
                found = typed_range(session.contexts.analysis(part), offset(part.file, params.position), params.ch)
                place = found and part.file.in_document(*found)
                return (place.start, place.end) if place else None
            return None

        return await edits(params.text_document.uri, params.options, choose, is_asked_for=False)
