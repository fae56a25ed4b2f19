"""Puts the language server together."""

from typing import NoReturn

from pygls.lsp.server import LanguageServer

from shader_lsp import __version__
from shader_lsp.server.handlers import (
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
    reorder_actions,
    symbols,
    temp_documents,
)
from shader_lsp.server.session import Session
from shader_lsp.server.transport import Protocol, run_on_stdio, tolerant_converter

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
    reorder_actions,
    commands,
    temp_documents,
    layout_picture,
)


def build_server() -> LanguageServer:
    server = LanguageServer("shader-lsp", __version__, protocol_cls=Protocol, converter_factory=tolerant_converter)
    session = Session()
    for module in _HANDLERS:
        module.register(server, session)
    return server


def serve() -> NoReturn:
    run_on_stdio(build_server(), temp_documents.SHOWN_FILES.remove)
