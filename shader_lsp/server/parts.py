"""The programs of each open document. All of it belongs to the analysis thread."""

from dataclasses import replace
from typing import NamedTuple

from lsprotocol import types

from shader_lsp.api.documents import document_diagnostics
from shader_lsp.dialects.programs import Cutter
from shader_lsp.ide.inactive_branches import inactive_ranges
from shader_lsp.server.contexts import Contexts
from shader_lsp.server.conversions import Positions
from shader_lsp.server.documents import Document
from shader_lsp.source.problems import Diagnostic
from shader_lsp.workspace.files.programs import Cut
from shader_lsp.workspace.workspace import Workspace


class _Known(NamedTuple):
    cutter: Cutter | None
    grounds: tuple[object, ...]  # the settings that it was chosen under


class Parts:
    """A part is a `Document` for one program. A plain document is its own only part."""

    def __init__(self, workspace: Workspace, contexts: Contexts) -> None:
        self._workspace = workspace
        self.contexts = contexts
        self._known: dict[str, _Known] = {}
        self._reviewed: dict[str, object] = {}

    def cut(self, document: Document) -> Cut | None:
        """None for a plain shader, and for host code with no shader in it. A keystroke reuses the cutter."""
        known = self._known.get(document.uri)
        if known is None or known.grounds != self._grounds(document):
            known = self._choose(document)
        if known.cutter is None:
            return None
        cut = self._workspace.files.programs.cut(document.file, known.cutter)
        return cut if cut.parts or cut.container.diagnostics or not document.is_host else None

    def of(self, document: Document) -> list[Document]:
        if (cut := self.cut(document)) is None:
            return [document]
        return [replace(document, file=each.file, program=each.program, is_host=False) for each in cut.parts.values()]

    def at(self, document: Document, position: types.Position, positions: Positions) -> list[Document]:
        """Those that hold the position; where several do, first those in which it is active code."""
        offsets = ((each, positions.offset_within(each.file, position)) for each in self.of(document))
        holders = [(part, offset) for part, offset in offsets if offset is not None]
        if len(holders) > 1:
            holders.sort(key=lambda each: self._is_inactive(*each))
        return [part for part, _ in holders]

    def meant(self, document: Document) -> Document | None:
        """For a request with no position: the program that the user chose, or else the first."""
        parts, programs = self.of(document), self._workspace.files.programs
        named = (each for each in parts if (part := programs.part(each.file.path)) and part.name == each.chosen.program)
        return next(named, parts[0] if parts else None)

    def diagnostics(self, document: Document) -> list[Diagnostic]:
        """Of all the parts, at the document's positions."""
        contexts, parts = self.contexts, self.of(document)
        contexts.keep_only(document.uri, parts)
        results = [(contexts.analyzed(each), contexts.diagnostics(each)) for each in parts]
        return document_diagnostics(self._workspace, self.cut(document), document.chosen, results)

    def review(self, document: Document) -> bool:
        """Whether the document must now be cut in another way."""
        known, seen = self._known.get(document.uri), (document.file, self._workspace.projects.of(document.file.path))
        if known is None or self._reviewed.get(document.uri) == seen:
            return False
        self._reviewed[document.uri] = seen
        return self._choose(document).cutter != known.cutter

    def forget(self, uri: str) -> None:
        self._known.pop(uri, None)
        self._reviewed.pop(uri, None)
        self.contexts.forget(uri)

    def _choose(self, document: Document) -> _Known:
        grounds = self._grounds(document)  # first, as the event loop may change the settings meanwhile
        cutter = self._workspace.cutter(document.file, document.chosen, is_host=document.is_host)
        known = self._known[document.uri] = _Known(cutter, grounds)
        return known

    def _grounds(self, document: Document) -> tuple[object, ...]:
        return document.chosen, self._workspace.defaults, self._workspace.folder_defaults

    def _is_inactive(self, part: Document, offset: int) -> bool:
        ranges = inactive_ranges(self.contexts.analysis(part), part.file)
        return any(each.start <= offset <= each.end for each in ranges)
