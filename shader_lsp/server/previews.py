"""A quick first answer for a document with large headers: an analysis that skips the bodies of their functions.

It gives the document's own diagnostics, hovers and completions until the whole analysis is done, and is then dropped.
All of it belongs to the analysis thread.
"""

from collections.abc import Callable
from contextlib import suppress

from shader_lsp.ide.diagnostics.preview import is_sound, preview_diagnostics
from shader_lsp.server.contexts import Contexts
from shader_lsp.server.documents import Document
from shader_lsp.server.parts import Parts
from shader_lsp.source.problems import Diagnostic
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.function_bodies import without_bodies
from shader_lsp.syntax.language import Syntax
from shader_lsp.workspace.workspace import Workspace

_WORTH_IT = 20_000  # characters in the bodies of headers that have not been read yet


class _Large(BaseException):
    """Not an Exception, so that the guards against internal errors let it through."""


class _UnsoundError(Exception):
    pass


class _PreviewContexts(Contexts):
    def diagnostics(self, document: Document) -> list[Diagnostic]:
        analyzed = self.analyzed(document)
        if not is_sound(analyzed.analysis, analyzed.plan):
            raise _UnsoundError
        return preview_diagnostics(analyzed.analysis, analyzed.plan)


class _Preview:
    def __init__(self, workspace: Workspace, path: str) -> None:
        self.shown: Document | None = None
        self._path = path
        self._headers: dict[SourceFile, SourceFile] = {}
        own = workspace.for_preview(self.header)
        self.parts = Parts(own, _PreviewContexts(own, workspace.pause))

    def header(self, syntax: Syntax, file: SourceFile) -> SourceFile:
        if file.path == self._path or type(file) is not SourceFile:  # a program's offsets must stay
            return file
        if file not in self._headers:
            self._headers[file] = SourceFile(file.path, without_bodies(syntax, file.text))
        return self._headers[file]


class Previews:
    def __init__(self, workspace: Workspace, parts: Parts, show: Callable[[Document, list[Diagnostic]], None]) -> None:
        self._workspace = workspace
        self._parts = parts
        self._show = show
        self._by_uri: dict[str, _Preview | None] = {}  # None once a document needs none
        self._read: set[str] = set()  # the headers of earlier documents

    def prepare(self, document: Document) -> None:
        """Call before the document's analysis is used. If that is a long way off, this shows a preview."""
        uri = document.uri
        if uri in self._parts.contexts.stopped:
            return
        if uri not in self._by_uri:
            self._by_uri[uri] = self._if_worth_it(document)
        if (preview := self._by_uri[uri]) and preview.shown is not document:
            try:
                found = preview.parts.diagnostics(document)
            except Exception:  # the whole analysis will tell what is wrong
                self._by_uri[uri] = None
            else:
                preview.shown = document
                self._show(document, found)

    def serves(self, uri: str) -> bool:
        return self._by_uri.get(uri) is not None and uri not in self._parts.contexts.stopped

    def parts_for(self, uri: str) -> Parts:
        """The preview's, while there is one."""
        return preview.parts if (preview := self._by_uri.get(uri)) else self._parts

    def end(self, uri: str) -> None:
        """For when the whole analysis is there."""
        if self._by_uri.get(uri):
            self._read |= self._parts.contexts.headers_of(uri)
        self._by_uri[uri] = None

    def start_again(self) -> None:
        """For when the editor's settings have changed."""
        self._by_uri = {uri: None for uri, preview in self._by_uri.items() if preview is None}

    def forget(self, uri: str) -> None:
        self._by_uri.pop(uri, None)

    def _if_worth_it(self, document: Document) -> _Preview | None:
        """Starts the whole analysis, and leaves it if it meets too much. What it has done by then is cached."""
        preview, sizes = _Preview(self._workspace, document.file.path), dict[str, int]()

        def measure(syntax: Syntax, file: SourceFile) -> SourceFile:
            if file.path not in self._read and file.path not in sizes:
                sizes[file.path] = len(file.text) - len(preview.header(syntax, file).text)
                if sum(sizes.values()) > _WORTH_IT:
                    raise _Large
            return file

        try:
            with self._workspace.watching_headers(measure), suppress(Exception):
                for part in self._parts.of(document):
                    self._parts.contexts.analyzed(part)
        except _Large:
            return preview
        self._read.update(sizes)
        return None
