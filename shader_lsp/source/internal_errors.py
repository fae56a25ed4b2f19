"""Turns an exception of ours into a diagnostic, so that the rest of the file is still served."""

import logging

from shader_lsp.source import codes
from shader_lsp.source.problems import Problem
from shader_lsp.source.spans import Span

_log = logging.getLogger(__name__)


def internal_error(error: Exception, span: Span) -> Problem:
    if isinstance(error, RecursionError):
        return Problem(codes.LIMIT_EXCEEDED, "this code is nested too deeply to analyse", span)
    if isinstance(error, MemoryError):
        return Problem(codes.LIMIT_EXCEEDED, "there is not enough memory to analyse this code", span)
    _log.info("internal error", exc_info=error)
    message = f"shader-lsp failed here ({type(error).__name__}: {error}); this is not a fault in the shader"
    return Problem(codes.INTERNAL_ERROR, message, span)
