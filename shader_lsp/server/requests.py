"""Helpers that the request handlers share."""

import asyncio
from collections.abc import Callable
from functools import reduce
from typing import Any, Protocol, TypeVar, cast

from lsprotocol import types

from shader_lsp.ide.inactive_branches import inactive_ranges
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.server.documents import Document
from shader_lsp.server.session import Session

_T = TypeVar("_T")


class AtPosition(Protocol):
    text_document: types.TextDocumentIdentifier
    position: types.Position


def capability(session: Session, path: str) -> Any:
    """What the client says under a dotted path; None if it says nothing."""
    return reduce(lambda holder, name: getattr(holder, name, None), path.split("."), cast(Any, session.capabilities))


async def compute(session: Session, work: Callable[[], _T], *, is_repeatable: bool = False) -> _T:
    """On the analysis thread, which alone may touch what analyses have cached. See `Scheduler.request`."""
    return await asyncio.wrap_future(session.scheduler.request(work, is_repeatable=is_repeatable))


async def ask_at(
    session: Session,
    params: AtPosition,
    feature: Callable[[Analysis, int], _T],
    *,
    in_host_headers: bool = True,
    may_preview: bool = False,
) -> _T | None:
    """In a header that the host shares, None for the branches that the shader skips: they are C++.

    `may_preview` is for a feature that needs only the declarations of other files, and edits none.
    """
    uri = params.text_document.uri

    def at_offset(part: Document) -> _T | None:
        if part.is_host and not in_host_headers:
            return None
        analysis = (session.previews.parts_for(uri) if may_preview else session.parts).contexts.analysis(part)
        offset = session.positions.offset(analysis.file, params.position)
        if part.is_host and any(each.start <= offset <= each.end for each in inactive_ranges(analysis, analysis.file)):
            return None
        return feature(analysis, offset)

    return await session.ask_part(
        uri, at_offset, params.position, needs_includer=in_host_headers, may_preview=may_preview
    )


async def ask_shader_at(
    session: Session, params: AtPosition, feature: Callable[[Analysis, int], _T], *, may_preview: bool = False
) -> _T | None:
    """For a feature that, in a header that the host shares, is left to the server of that language."""
    return await ask_at(session, params, feature, in_host_headers=False, may_preview=may_preview)
