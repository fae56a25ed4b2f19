"""What the handlers of editor features share."""

import asyncio
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any, Protocol, TypeVar, cast

from lsprotocol import types

from shader_lsp.features.trial import Replacement
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.server.session import Session

_T = TypeVar("_T")


class AtPosition(Protocol):
    text_document: types.TextDocumentIdentifier
    position: types.Position


def capability(session: Session, path: str) -> Any:
    """What the client says under a dotted path; None if it says nothing."""
    return reduce(lambda holder, name: getattr(holder, name, None), path.split("."), cast(Any, session.capabilities))


async def compute(session: Session, work: Callable[[], _T]) -> _T:
    """On the analysis thread, which alone may touch what analyses have cached."""
    return await asyncio.wrap_future(session.worker.request(work))


async def ask_at(session: Session, params: AtPosition, feature: Callable[[Analysis, int], _T]) -> _T | None:
    def at_offset(analysis: Analysis) -> _T:
        return feature(analysis, session.positions.offset(analysis.file, params.position))

    return await session.ask(params.text_document.uri, at_offset)


async def units_reading(session: Session, paths: Iterable[str], naming: str = "") -> list[Analysis]:
    return [unit for path in sorted(paths) for unit in await session.ask_units_with(path, lambda it: it, naming)]


def workspace_edit(session: Session, replacements: Iterable[Replacement], warning: str = "") -> types.WorkspaceEdit:
    """Where the client can, it checks each document's version, and asks the user to confirm a `warning`."""
    by_uri: dict[str, list[types.TextEdit]] = {}
    versions: dict[str, int | None] = {}
    is_versioned = capability(session, "workspace.workspace_edit.document_changes")
    warns = warning and is_versioned and capability(session, "workspace.workspace_edit.change_annotation_support")
    for location, text in replacements:
        uri, extent = session.uri_of(location.file.path), session.positions.range(location)
        edit = types.AnnotatedTextEdit("warning", extent, text) if warns else types.TextEdit(extent, text)
        by_uri.setdefault(uri, []).append(edit)  # type: ignore[arg-type]
        versions[uri] = document.version if (document := session.documents.get(uri)) else None
    if not is_versioned:
        return types.WorkspaceEdit(changes=by_uri)
    return types.WorkspaceEdit(
        document_changes=[
            types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(uri, versions[uri]), edits)
            for uri, edits in by_uri.items()
        ],
        change_annotations={"warning": types.ChangeAnnotation(warning, needs_confirmation=True)} if warns else None,
    )
