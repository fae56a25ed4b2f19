"""Puts the language server together."""

import sys
from typing import NoReturn

from pygls.lsp.server import LanguageServer

from shader_lsp import __version__, dialects, languages
from shader_lsp.server.collector import Collector
from shader_lsp.server.handlers import (
    code_actions,
    colors,
    commands,
    completion,
    decorations,
    file_renames,
    formatting,
    hover,
    lifecycle,
    navigation,
    progress,
    ranges,
    refactorings,
    rename,
    symbols,
    temp_documents,
)
from shader_lsp.server.session import Session
from shader_lsp.server.transport import Protocol, run_on_stdio, tolerant_converter

_SWITCH_INTERVAL = 0.0005  # seconds that a message may wait for the analysis thread, each time it changes threads
_HANDLERS = (
    lifecycle,
    hover,
    completion,
    navigation,
    symbols,
    rename,
    decorations,
    ranges,
    formatting,
    code_actions,
    refactorings,
    file_renames,
    colors,
    commands,
    temp_documents,
    progress,
)


def build_server(session: Session | None = None) -> LanguageServer:
    server = LanguageServer("shader-lsp", __version__, protocol_cls=Protocol, converter_factory=tolerant_converter)
    session = session or Session()
    for module in _HANDLERS:
        module.register(server, session)
    return server


def _load_detectors() -> None:
    """Any document needs them all."""
    for name in languages.NAMES:
        languages.detection_for(name)
    for name in dialects.NAMES:
        dialects.detector_for(name)


def serve() -> NoReturn:
    """Takes over the process."""
    session = Session()
    server = build_server(session)
    _load_detectors()
    sys.setswitchinterval(_SWITCH_INTERVAL)
    session.scheduler.collector = Collector()
    run_on_stdio(server, temp_documents.SHOWN_FILES.remove)
