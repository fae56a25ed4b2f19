"""Computes workspace edits in cancellable steps, and refuses those whose documents have changed meanwhile."""

import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeVar, cast

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from shader_lsp.ide.refactoring.affected_shaders import Readers
from shader_lsp.ide.refactoring.speculative_edits import RefusalError, Replacement, Steps, where
from shader_lsp.server.requests import compute
from shader_lsp.server.session import Session
from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.settings.model import Settings


class OutdatedError(JsonRpcException):
    def __init__(self) -> None:
        super().__init__("A file was edited meanwhile.", types.LSPErrorCodes.ContentModified)


def _support(session: Session) -> types.WorkspaceEditClientCapabilities:
    workspace = session.capabilities.workspace
    return (workspace and workspace.workspace_edit) or types.WorkspaceEditClientCapabilities()


def _text_now(session: Session, file: SourceFile) -> SourceFile | None:
    file = file.in_document(0, 0).file
    document = session.document_with(file)
    return document.file if document else session.workspace.files.get(file.path)


def can_edit(session: Session, file: SourceFile) -> bool:
    """False for a file that would have to be created, if the client cannot do that."""
    support = _support(session)
    creates = support.document_changes and types.ResourceOperationKind.Create in (support.resource_operations or ())
    return bool(creates or file.text or _text_now(session, file))


def in_document(session: Session, replacement: Replacement) -> Replacement:
    """Raises RefusalError for one in a program that its document cannot take."""
    if (found := session.workspace.files.programs.edit_in_document(*replacement)) is None:
        place = where(replacement.location)
        raise RefusalError(f"the change {place} cannot be written into the text around the shader")
    return Replacement(*found)


def workspace_edit(session: Session, replacements: Iterable[Replacement], warning: str = "") -> types.WorkspaceEdit:
    """Raises OutdatedError and RefusalError.

    Where the client can, it checks versions, and shows a preview with the `warning`.
    """
    support = _support(session)
    warns = bool(warning and support.document_changes and support.change_annotation_support)
    by_uri: dict[str, list[Any]] = {}
    created: dict[str, types.CreateFile] = {}
    for location, text in dict.fromkeys(in_document(session, each) for each in replacements):  # programs share text
        now, place = _text_now(session, location.file), session.location(location)
        if (now.text if now else "") != location.file.text:
            raise OutdatedError
        if now is None:
            created[place.uri] = types.CreateFile(place.uri)
        edits = by_uri.setdefault(place.uri, [])
        edits.append(types.AnnotatedTextEdit("edit", place.range, text) if warns else types.TextEdit(place.range, text))
    if not support.document_changes:
        return types.WorkspaceEdit(changes=by_uri)
    annotations = None
    if warns and by_uri:
        # VS Code opens a preview only for an edit that needs confirming, and leaves that edit unticked.
        # So the warning goes on an edit that changes nothing.
        first = next(iter(by_uri.values()))
        first.insert(0, types.AnnotatedTextEdit("warning", types.Range(first[0].range.start, first[0].range.start), ""))
        annotations = {
            "warning": types.ChangeAnnotation(warning, needs_confirmation=True),
            "edit": types.ChangeAnnotation("Changes to the shaders"),
        }
    changes = [types.TextDocumentEdit(_identifier(session, uri), edits) for uri, edits in by_uri.items()]
    return types.WorkspaceEdit(document_changes=[*created.values(), *changes], change_annotations=annotations)


def _identifier(session: Session, uri: str) -> types.OptionalVersionedTextDocumentIdentifier:
    document = session.opened(uri)
    return types.OptionalVersionedTextDocumentIdentifier(uri, document.version if document else None)


_T = TypeVar("_T")
_SLICE = 0.01  # seconds; most steps are far shorter, and a change of thread is not free


def readers_for(session: Session) -> Readers:
    def chosen(path: str) -> tuple[Settings, str | None] | None:
        document = session.document_at(path)
        return (
            (document.chosen, document.language)
            if document and (not document.is_host or path != document.file.path)
            else None
        )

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
