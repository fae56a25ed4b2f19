"""Puts the language server together."""

from collections.abc import Generator
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.protocol.language_server import LanguageServerProtocol, lsp_method

from shader_lsp import __version__
from shader_lsp.server import (
    code_actions,
    commands,
    completion,
    decorations,
    hover,
    layout_picture,
    lifecycle,
    navigation,
    ranges,
    rename,
    shown_text,
    symbols,
)
from shader_lsp.server.session import Session

_HANDLERS = (
    lifecycle,
    hover,
    completion,
    navigation,
    symbols,
    rename,
    decorations,
    ranges,
    code_actions,
    commands,
    shown_text,
    layout_picture,
)


class _Protocol(LanguageServerProtocol):
    """Keeps pygls from applying edits to a copy of its own, which would only cost time."""

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> Generator[Any, Any, None]:
        yield self.fm.features[types.TEXT_DOCUMENT_DID_CHANGE], (params,), None


def serve() -> int:
    server = LanguageServer("shader-lsp", __version__, protocol_cls=_Protocol)
    session = Session()
    for module in _HANDLERS:
        module.register(server, session)
    server.start_io()
    return 0
