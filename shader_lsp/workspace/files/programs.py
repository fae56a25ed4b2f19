"""The programs of the documents that have been cut up. Each is a file with a path of its own: `app.js#blur.glsl`."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from shader_lsp.dialects.programs import Container, Cutter, Program
from shader_lsp.source.source_map import ProgramFile
from shader_lsp.source.text import Location, SourceFile

_EXTENSIONS = {"godot": "gdshader"}


class Part(NamedTuple):
    program: Program
    file: ProgramFile
    name: str  # the program's, made unique in its document


@dataclass(frozen=True, slots=True, eq=False)
class Cut:
    cutter: Cutter
    container: Container
    parts: dict[str, Part]  # by path


class Programs:
    """Keeps the latest cut of each document."""

    def __init__(self) -> None:
        self.documents: dict[str, str] = {}  # by a program's path, that of its document
        self._cuts: dict[str, Cut] = {}

    def cut(self, document: SourceFile, cutter: Cutter) -> Cut:
        old = self._cuts.get(document.path)
        if old and old.container.file is document and old.cutter == cutter:
            return old
        container, parts, counts = cutter(document), dict[str, Part](), Counter[str]()
        for program in container.programs:
            name = re.sub(r"[^\w+-]+", "_", program.name)
            counts[name] += 1
            name += f"~{counts[name]}" if counts[name] > 1 else ""
            path = f"{document.path}#{name}.{_EXTENSIONS.get(program.language, program.language)}"
            self.documents[path] = document.path
            parts[path] = Part(program, _file_of(program, path, old.parts.get(path) if old else None), name)
        cut = self._cuts[document.path] = Cut(cutter, container, parts)
        return cut

    def latest(self, path: str) -> Cut | None:
        """For the path of a document, or of one of its programs."""
        return self._cuts.get(self.document_of(path))

    def part(self, path: str) -> Part | None:
        return cut.parts.get(path) if path in self.documents and (cut := self.latest(path)) else None

    def document_of(self, path: str) -> str:
        """A plain file is its own."""
        return self.documents.get(path, path)

    def twins(self, location: Location) -> list[Location]:
        """The same characters of the document in its other programs, where they share them."""
        cut = self.latest(location.file.path)
        own = cut.parts.get(location.file.path) if cut else None
        if not (cut and own and own.file.map.is_verbatim(location.start, location.end)):
            return []
        start, length = own.file.in_document(location.start, location.end).start, location.end - location.start
        return [
            Location(part.file, offset, offset + length)
            for part in cut.parts.values()
            for offset in part.file.map.copies_of(start, start + length)
            if part is not own or offset != location.start
        ]

    def edit_in_document(self, location: Location, text: str) -> tuple[Location, str] | None:
        """None if it would touch a hole or an escape, or if the host's syntax cannot hold the text."""
        if location.file.path not in self.documents:
            return location, text
        cut, part = self.latest(location.file.path), self.part(location.file.path)
        if not (cut and part and part.file.text == location.file.text):
            return None
        if not part.file.map.is_verbatim(location.start, location.end):
            return None
        place = part.file.in_document(location.start, location.end)
        written = cut.container.written(text, place.start)
        return None if written is None else (place, written)


def _file_of(program: Program, path: str, before: Part | None) -> ProgramFile:
    text = program.text.text()
    if before and before.file.text == text:
        before.file.map = program.text.map()
        return before.file
    return ProgramFile(path, text, program.text.map())
