"""One version of one file's text, with its line index."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass

import webencodings

# Not str.splitlines: editors and compilers do not break lines at form feeds or U+2028.
LINE_BREAK = re.compile(r"\r\n?|\n")
_SURROGATE = re.compile("[\ud800-\udfff]")


def decode(data: bytes) -> str:
    """UTF-8, or UTF-16 by its mark. A byte that is not UTF-8 becomes a lone surrogate; broken UTF-16 raises."""
    text: str = webencodings.decode(data, "utf-8", "surrogateescape")[0]
    return text.rstrip("\0")  # as saved from a C string


def well_formed(text: str) -> str:
    """For text that leaves the program, where a lone surrogate cannot be encoded or is refused."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


class SourceFile:
    """Immutable. Offsets and columns count code points, and start at 0, as do lines."""

    __slots__ = ("_line_starts", "path", "text")

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self._line_starts: list[int] | None = None

    @property
    def line_starts(self) -> list[int]:
        if self._line_starts is None:
            self._line_starts = [0, *map(re.Match.end, LINE_BREAK.finditer(self.text))]
        return self._line_starts

    def line_of(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset) - 1

    def position(self, offset: int) -> tuple[int, int]:
        line = self.line_of(offset)
        return line, offset - self.line_starts[line]

    def line_text(self, line: int) -> str:
        """The line without its break; empty past the end of the file."""
        starts = self.line_starts
        if line >= len(starts):
            return ""
        end = starts[line + 1] if line + 1 < len(starts) else len(self.text)
        return self.text[starts[line] : end].rstrip("\r\n")

    def offset(self, line: int, column: int) -> int:
        """Positions past the end of a line or of the file are clamped, as LSP asks."""
        if line >= len(self.line_starts):
            return len(self.text)
        return self.line_starts[line] + min(column, len(self.line_text(line)))

    def in_document(self, start: int, end: int) -> Location:
        """Where the user sees a range. That is another file only for a program: see source_map.py."""
        return Location(self, start, end)

    def edited(self, start: int, end: int, replacement: str) -> SourceFile:
        """The next version, whose line index is patched rather than rebuilt."""
        result = SourceFile(self.path, self.text[:start] + replacement + self.text[end:])
        starts, shift = self.line_starts, len(replacement) - (end - start)
        # A line of margin on each side, as the edit may join or split a CRLF.
        first, after = max(self.line_of(start) - 1, 0), self.line_of(end) + 1
        stop = starts[after] + shift if after < len(starts) else len(result.text)
        result._line_starts = [
            *starts[: first + 1],
            *(match.end() for match in LINE_BREAK.finditer(result.text, starts[first], stop)),
            *[offset + shift for offset in starts[after + 1 :]],
        ]
        return result


@dataclass(frozen=True, slots=True)
class Location:
    """A range of a file as it is now."""

    file: SourceFile
    start: int
    end: int

    @property
    def line(self) -> int:
        return self.file.line_of(self.start)

    @property
    def text(self) -> str:
        return self.file.text[self.start : self.end]

    @property
    def in_document(self) -> Location:
        return self.file.in_document(self.start, self.end)


def is_within(location: Location, outer: Location | None) -> bool:
    """None stands for everywhere."""
    return outer is None or (location.file.path == outer.file.path and outer.start <= location.start < outer.end)


def indentation(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def line_break_of(file: SourceFile) -> str:
    found = LINE_BREAK.search(file.text)
    return found[0] if found else "\n"
