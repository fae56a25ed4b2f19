"""Sends diagnostics to the editor: those of open documents, of the headers that they read, and of settings files."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import PurePath
from typing import NamedTuple

from lsprotocol import types

from shader_lsp.api.variants.branches import without_setting
from shader_lsp.ide.diagnostics.codes import UNNECESSARY
from shader_lsp.ide.diagnostics.planned_diagnostics import settings_diagnostics
from shader_lsp.lints import manual
from shader_lsp.server.checks.stored_findings import StoredFindings
from shader_lsp.server.contexts import StoppedError
from shader_lsp.server.documents import Document
from shader_lsp.server.host_headers import NotIncludedError, has_errors_in_cpp
from shader_lsp.server.session import Session
from shader_lsp.source import codes
from shader_lsp.source.internal_errors import internal_error
from shader_lsp.source.problems import Diagnostic, Severity
from shader_lsp.source.text import Location
from shader_lsp.syntax.preprocessing.macros import NOWHERE
from shader_lsp.workspace.files.names import is_shader_name
from shader_lsp.workspace.planning.language_detection import UnknownLanguageError
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.settings.projects import PROJECT_FILE

_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.INFORMATION: types.DiagnosticSeverity.Information,
    Severity.HINT: types.DiagnosticSeverity.Hint,
}
_MOST_PER_FILE = 500
_NOTHING_CHOSEN = Settings()


class _Sent(NamedTuple):
    """To a closed header. A keystroke in its includer seldom changes it."""

    uri: str
    shown: Sequence[object]


class Publisher:
    """A listener of the session, so it runs on the analysis thread."""

    def __init__(self, session: Session, send: Callable[[types.PublishDiagnosticsParams], None]) -> None:
        self._session = session
        self._send = send
        self._in_headers: dict[str, dict[str, list[Diagnostic]]] = {}  # by document, then by the header's path
        self._in_settings: dict[str, list[Diagnostic]] = {}  # by the settings file's path
        self._open: dict[str, tuple[Document, list[Diagnostic]]] = {}  # the documents that have been sent their own
        self.stored = StoredFindings(session.workspace)
        self._closed: dict[str, _Sent] = {}  # by path

    def __call__(self, document: Document, result: list[Diagnostic] | Exception | None) -> None:
        by_path: dict[str, list[Diagnostic]] = defaultdict(list)
        for diagnostic in self._diagnostics(document, result):
            by_path[diagnostic.location.file.path].append(diagnostic)
        for path, found in by_path.items():
            tab = self._session.document_at(path)
            if (
                tab.is_host and not self._session.parts.cut(tab) if tab else not is_shader_name(path)
            ) and has_errors_in_cpp(found):
                found.clear()  # the includer's `#include` line still shows them
        own = by_path.pop(document.file.path, [])
        affected = {*self._in_headers.pop(document.uri, {}), *by_path}
        if by_path:
            self._in_headers[document.uri] = by_path
        if result is not None and not isinstance(result, NotIncludedError):
            self._publish_open(document, own)
        elif document.uri in self._open:
            del self._open[document.uri]
            self._publish(document.uri, None, [])
        if result is None and self._caused_in(document.file.path):
            affected.add(document.file.path)
        self._publish_closed(affected)

    def publish_stored(self, root: str, found: list[Diagnostic], *, has_all_branches: bool) -> None:
        """What a check of the saved file has found, in place of what the last one did."""
        affected = self.stored.store(root, found, has_all_branches=has_all_branches)
        self._publish_closed(affected)
        for document, own in [each for each in self._open.values() if each[0].file.path in affected]:
            if self._session.documents.get(document.uri) is document:  # or else a newer version is on its way
                self._publish_open(document, own)

    def _publish_closed(self, paths: set[str]) -> None:
        for path in sorted(paths):
            if self._session.document_at(path) is None:
                found, before = self._caused_in(path), self._closed.get(path)
                uri = before.uri if before else self._session.uri_of(path)
                shown = [(each.code, each.severity, each.message, each.location, each.related) for each in found]
                self._closed[path] = _Sent(uri, shown)
                if self._closed[path] != before:
                    self._publish(uri, None, found)

    def _publish_open(self, document: Document, found: list[Diagnostic]) -> None:
        if (earlier := self._closed.pop(document.file.path, None)) and earlier.uri != document.uri:
            self._publish(earlier.uri, None, [])
        self._open[document.uri] = document, found
        # Whoever has chosen how the file is read wants to see just that.
        stored = self.stored.beside(document.file, found) if document.chosen == _NOTHING_CHOSEN else []
        self._publish(document.uri, document.version, [*found, *stored] if not document.is_host else found)

    def publish_settings_errors(self) -> None:
        """Those of the settings files that apply to an open file or folder, where they have changed."""
        session, workspace = self._session, self._session.workspace
        paths = [
            *(each.file.path for each in session.all_documents() if not each.is_host),
            *(str(PurePath(each, PROJECT_FILE)) for each in workspace.indexes.folders),
        ]
        projects = {project for path in paths for project in workspace.projects.of(path).all}
        before, now = self._in_settings, {each.file.path: settings_diagnostics(each) for each in projects}
        for path in before.keys() | now.keys():
            if before.get(path, []) != now.get(path, []):
                self._publish(session.uri_of(path), None, now.get(path, []))
        self._in_settings = now

    def _caused_in(self, path: str) -> list[Diagnostic]:
        found = (each for headers in self._in_headers.values() for each in headers.get(path, ()))
        stored = list(self.stored.in_closed(path))
        if not is_shader_name(path) and has_errors_in_cpp(stored) and not self.stored.has(path):
            stored = []
        return list({(each.location.start, without_setting(each.message)): each for each in (*stored, *found)}.values())

    def _publish(self, uri: str, version: int | None, found: list[Diagnostic]) -> None:
        converted = [to_protocol(self._session, each) for each in found[:_MOST_PER_FILE]]
        self._send(types.PublishDiagnosticsParams(uri, converted, version))

    def _diagnostics(self, document: Document, result: list[Diagnostic] | Exception | None) -> list[Diagnostic]:
        if not isinstance(result, Exception):
            return result or []
        if isinstance(result, NotIncludedError):
            return []
        start = Location(document.file, 0, 0)
        if isinstance(result, UnknownLanguageError):
            return [Diagnostic(codes.UNREADABLE_FILE.name, Severity.INFORMATION, str(result), start)]
        if isinstance(result, StoppedError):
            message = "the analysis was stopped, so this file is not checked; edit it to start again"
            return [Diagnostic(codes.NOT_CHECKED.name, codes.NOT_CHECKED.severity, message, start)]
        problem = internal_error(result, NOWHERE)
        return [Diagnostic(problem.code.name, problem.code.severity, problem.message, start)]


def to_protocol(session: Session, diagnostic: Diagnostic) -> types.Diagnostic:
    """Notes that have no place, such as built-in candidates, go on further lines of the message."""
    text_document = session.capabilities.text_document
    support = text_document.publish_diagnostics if text_document else None
    has_tags = bool(support and support.tag_support)
    related = [
        types.DiagnosticRelatedInformation(session.location(each.location), each.message)
        for each in diagnostic.related
        if each.location
    ]
    link = manual.link(diagnostic.code) if support and support.code_description_support else None
    return types.Diagnostic(
        range=session.positions.range(diagnostic.location),
        message="\n".join([diagnostic.message, *(each.message for each in diagnostic.related if not each.location)]),
        severity=_SEVERITIES[diagnostic.severity],
        code=diagnostic.code,
        code_description=types.CodeDescription(link) if link else None,
        tags=[types.DiagnosticTag.Unnecessary] if has_tags and diagnostic.code in UNNECESSARY else None,
        source="shader-lsp",
        related_information=related if related and not (support and support.related_information is False) else None,
    )
