"""`textDocument/hover`."""

from functools import partial

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from shader_lsp.ide.hover.describe import hover
from shader_lsp.ide.markup import Part, as_markdown, as_plain_text
from shader_lsp.server.requests import ask_at, capability
from shader_lsp.server.session import Session


def markup(parts: list[Part], formats: object) -> types.MarkupContent:
    """`formats` is what the client says that it can show."""
    if isinstance(formats, list | tuple) and types.MarkupKind.Markdown in formats:
        return types.MarkupContent(types.MarkupKind.Markdown, as_markdown(parts))
    return types.MarkupContent(types.MarkupKind.PlainText, as_plain_text(parts))


def register(server: LanguageServer, session: Session) -> None:
    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def on_hover(params: types.HoverParams) -> types.Hover | None:
        describe = partial(hover, shared=session.contexts.drift.shared_headers)
        if (found := await ask_at(session, params, describe)) is None:
            return None
        formats = capability(session, "text_document.hover.content_format")
        return types.Hover(markup(found.parts, formats), session.positions.range(found.location))
