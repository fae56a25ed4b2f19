"""Between our offsets and the protocol's positions, whose columns count the units of the agreed encoding."""

from lsprotocol import types

from shader_lsp.source.text import Location, SourceFile

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Positions:
    def __init__(self, encoding: str = "utf-16") -> None:
        self._codec, self._unit = _CODECS[encoding]

    def units(self, text: str) -> int:
        return len(text) if text.isascii() else len(text.encode(self._codec, "surrogatepass")) // self._unit

    def offset(self, file: SourceFile, position: types.Position) -> int:
        text, column = file.line_text(position.line), position.character
        if not text.isascii():
            remaining, column = column, 0
            while column < len(text) and (remaining := remaining - self.units(text[column])) >= 0:
                column += 1
        return file.offset(position.line, column)

    def position(self, file: SourceFile, offset: int) -> types.Position:
        line = file.line_of(offset)
        return types.Position(line, self.units(file.text[file.line_starts[line] : offset]))

    def range(self, location: Location) -> types.Range:
        return types.Range(self.position(location.file, location.start), self.position(location.file, location.end))
