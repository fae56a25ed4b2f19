"""Writes diagnostics as text: the message, the source line and an underline."""

import os
import re
import unicodedata
from typing import TextIO

from shader_lsp.api.inputs import Outcome
from shader_lsp.source.problems import Diagnostic, Severity
from shader_lsp.source.text import Location

_BOLD, _FAINT = "1", "2"
_COLOURS = {Severity.ERROR: "1;31", Severity.WARNING: "1;33", Severity.INFORMATION: "1;34", Severity.HINT: "1;36"}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_CONTEXT = 100  # characters shown on each side of the place, in a very long line


def printable(text: str) -> str:
    """A shader's text must not be able to send commands to the terminal. Bytes that were not UTF-8 go too."""
    return _CONTROL.sub("\ufffd", text)


def _width(text: str) -> int:
    visible = (each for each in text.expandtabs(4) if not unicodedata.combining(each))
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in visible)


class TextReport:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        wants_colour = bool(os.environ.get("FORCE_COLOR")) or (stream.isatty() and os.environ.get("TERM") != "dumb")
        self._has_colour = wants_colour and not os.environ.get("NO_COLOR")

    def write(self, outcome: Outcome) -> None:
        for diagnostic in outcome.diagnostics:
            print("\n".join(self._lines(outcome, diagnostic)), file=self._stream)

    def _paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{printable(text)}\x1b[0m" if self._has_colour else printable(text)

    def _place(self, outcome: Outcome, location: Location) -> str:
        line, column = location.file.position(location.start)
        path = outcome.shown_path(location.file.path)
        return self._paint(f"{path}:{line + 1}:{column + 1}:" if location.file.text else f"{path}:", _BOLD)

    def _lines(self, outcome: Outcome, diagnostic: Diagnostic) -> list[str]:
        colour = _COLOURS[diagnostic.severity]
        heading = [
            self._place(outcome, diagnostic.location),
            self._paint(f"{diagnostic.severity}:", colour),
            printable(diagnostic.message),
            self._paint(f"[{diagnostic.code}]", _FAINT),
        ]
        lines = [
            " ".join(heading),
            *(self._excerpt(diagnostic.location, colour) if diagnostic.location.file.text else ()),
        ]
        for related in diagnostic.related:
            place = f"{self._place(outcome, related.location)} " if related.location else ""
            lines.append(f"      {self._paint('=', _FAINT)} {place}{printable(related.message)}")
        return lines

    def _excerpt(self, location: Location, colour: str) -> list[str]:
        line, column = location.file.position(location.start)
        skipped = max(column - _CONTEXT, 0)
        text, column = location.file.line_text(line)[skipped : column + _CONTEXT], column - skipped
        before = _width(text[:column])
        marks = max(_width(text[: column + location.end - location.start]) - before, 1)
        return [
            f"{self._paint(f'{line + 1:5} |', _FAINT)} {printable(text.expandtabs(4))}",
            f"{self._paint('      |', _FAINT)} {' ' * before}{self._paint('^' * marks, colour)}",
        ]
