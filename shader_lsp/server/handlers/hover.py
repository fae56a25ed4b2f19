"""`textDocument/hover`."""

import asyncio
from functools import partial

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from shader_lsp.dialects.programs import Container
from shader_lsp.ide.hover.describe import Hover, hover
from shader_lsp.ide.markup import Code, Part, Prose, as_markdown, as_plain_text
from shader_lsp.server.handlers.containers import ask_outer_at
from shader_lsp.server.requests import ask_at, capability
from shader_lsp.server.session import Session
from shader_lsp.source.text import Location


def markup(parts: list[Part], formats: object) -> types.MarkupContent:
    """`formats` is what the client says that it can show."""
    if isinstance(formats, list | tuple) and types.MarkupKind.Markdown in formats:
        return types.MarkupContent(types.MarkupKind.Markdown, as_markdown(parts))
    return types.MarkupContent(types.MarkupKind.PlainText, as_plain_text(parts))


def _explained(container: Container, offset: int) -> Hover | None:
    if (found := container.explain(offset)) is None:
        return None
    return Hover(Location(container.file, found.start, found.end), [Code(found.code), Prose(found.text)])


def register(server: LanguageServer, session: Session) -> None:
    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def on_hover(params: types.HoverParams) -> types.Hover | None:
        describe = partial(hover, shared=session.contexts.drift.shared_headers)
        # Together, as each would wait for its own turn while long work goes on.
        outer, inner = await asyncio.gather(
            ask_outer_at(session, params, _explained), ask_at(session, params, describe, may_preview=True)
        )
        if (found := outer or inner) is None:
            return None
        formats = capability(session, "text_document.hover.content_format")
        return types.Hover(markup(found.parts, formats), session.positions.range(found.location))
