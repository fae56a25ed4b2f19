"""Runs the long work behind an edit a step at a time, so that typing is served and a cancellation is prompt."""

import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar, cast

from shader_lsp.ide.refactoring.affected_shaders import Readers
from shader_lsp.ide.refactoring.speculative_edits import Steps
from shader_lsp.server.requests import compute
from shader_lsp.server.session import Session
from shader_lsp.workspace.settings.model import Settings

_T = TypeVar("_T")
_SLICE = 0.02  # seconds; most steps are far shorter, and a change of thread is not free


def readers_for(session: Session) -> Readers:
    def chosen(path: str) -> tuple[Settings, str | None] | None:
        document = session.document_at(path)
        return (document.chosen, document.language) if document and not document.is_host else None

    return Readers(session.workspace, chosen)


async def finished(session: Session, steps: Steps[_T]) -> _T:
    while not isinstance(work := await compute(session, partial(_advance, steps)), StopIteration):
        if work:
            await compute(session, work, is_repeatable=True)
    return cast(_T, work.value)


def _advance(steps: Steps[object]) -> Callable[[], None] | StopIteration | None:
    ends = time.monotonic() + _SLICE
    try:
        while time.monotonic() < ends:
            if work := next(steps):
                return work
    except StopIteration as end:
        return end
    return None
