"""Converts between our offsets and paths and the protocol's positions and URIs."""

import os
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from lsprotocol import types
from pygls import uris

from shader_lsp.source.source_map import ProgramFile
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.workspace.files.paths import normal_path

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Positions:
    def __init__(self, encoding: str = "utf-16") -> None:
        self._codec, self._unit = _CODECS[encoding]

    def units(self, text: str) -> int:
        return len(text) if text.isascii() else len(text.encode(self._codec, "surrogatepass")) // self._unit

    def offset(self, file: SourceFile, position: types.Position) -> int:
        """In a program, a position outside it counts as its start."""
        return self.offset_within(file, position) or 0

    def offset_within(self, file: SourceFile, position: types.Position) -> int | None:
        """None if the file is a program, and the position lies outside it."""
        if isinstance(file, ProgramFile):
            source_map = file.map
            return source_map.to_program(self.offset(source_map.document, position))
        text, column = file.line_text(position.line), position.character
        if not text.isascii():
            remaining, column = column, 0
            while column < len(text) and (remaining := remaining - self.units(text[column])) >= 0:
                column += 1
        return file.offset(position.line, column)

    def position(self, file: SourceFile, offset: int) -> types.Position:
        return self.range(Location(file, offset, offset)).start

    def range(self, location: Location) -> types.Range:
        place = location.in_document
        return types.Range(self._position(place.file, place.start), self._position(place.file, place.end))

    def _position(self, file: SourceFile, offset: int) -> types.Position:
        line = file.line_of(offset)
        return types.Position(line, self.units(file.text[file.line_starts[line] : offset]))


def is_file(uri: str) -> bool:
    return uri.startswith("file:")


def spelt_path(uri: str) -> str | None:
    return uris.to_fs_path(uri) if is_file(uri) else None


def path_of(uri: str) -> str:
    """A document that is not a file, such as `untitled:1`, goes by its URI."""
    return normal_path(spelt) if (spelt := spelt_path(uri)) else uri


def linked_folders(uri: str) -> Iterator[tuple[str, str]]:
    """The folders above a file whose spelling is not their path, the innermost first."""
    while (uri := uri.rpartition("/")[0]).count("/") > 2 and (path := path_of(uri + "/")) != spelt_path(uri):
        yield path, uri


def uri_under(path: str, folders: Iterable[tuple[str, str]]) -> str:
    """Spelt from the first folder that holds the file. Each folder is its path and the editor's URI for it."""
    for folder, uri in folders:
        if path.startswith(start := folder.rstrip(os.sep) + os.sep):
            rest = quote(path[len(start) :].replace(os.sep, "/"), errors="surrogateescape")
            return f"{uri.removesuffix('/')}/{rest}"
    return uris.from_fs_path(path) or path
