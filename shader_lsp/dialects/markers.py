"""Finds the lines at which a host splits a file, such as `#shader vertex`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from shader_lsp import languages
from shader_lsp.source import codes, limits
from shader_lsp.source.problems import Code, Coverage, Diagnostic
from shader_lsp.source.text import Location, SourceFile

INVALID_SECTION = Code("invalid-section", "A line that marks a stage or a block of a file is wrong.")

_CONDITIONAL = re.compile(r"\n[ \t]*+#[ \t]*(if|ifdef|ifndef|elif|else|endif)\b(.*)")
_NOT_A_BREAK = re.compile(r"[^\r\n]")


class Marker(NamedTuple):
    match: re.Match[str]
    start: int  # of its line
    end: int  # of the line's break


def line_pattern(marker: str) -> re.Pattern[str]:
    """Matches a line that starts with the marker, in a text with a line break before it."""
    return re.compile(rf"[\r\n][ \t\ufeff]*+(?:{marker})[^\r\n]*+")


def blanked(text: str) -> str:
    """With spaces for comments, so that offsets stay."""
    return languages.detection_for("glsl").lexer.without_comments(text, lambda each: _NOT_A_BREAK.sub(" ", each))


def markers(file: SourceFile, pattern: re.Pattern[str]) -> Iterator[Marker]:
    """Those outside comments. A match's offsets are one too high."""
    code = "\n" + blanked(file.text)
    for match in pattern.finditer(code):
        # A comment that starts on the line may end on a later one, and must stay whole.
        opened = file.text.rfind("/*", match.start(), match.end() - 1)
        is_open = opened >= 0 and "*/" not in file.text[opened : match.end() - 1]
        line_break = 2 if code.startswith("\r\n", match.end()) else 1
        yield Marker(match, match.start(), opened if is_open else min(match.end() - 1 + line_break, len(file.text)))


def has_marker(code: str, pattern: re.Pattern[str]) -> bool:
    """One under `#if 0` is no sign of the format."""
    code = "\n" + code
    return (match := pattern.search(code)) is not None and not is_conditional(code, match.start())


def is_conditional(code: str, offset: int) -> bool:
    """Whether the offset lies in a branch that may not be taken. An include guard's always is."""
    enclosing: list[bool] = []
    for match in _CONDITIONAL.finditer(code, 0, offset):
        if match[1].startswith("if"):
            enclosing.append(match[1] != "ifndef" or f"define {match[2].strip()}" not in code)
        elif enclosing:
            enclosing[-1:] = [] if match[1] == "endif" else [True]
    return any(enclosing)


def wrong(file: SourceFile, marker: Marker, message: str, group: int | str = 0) -> Diagnostic:
    text, start = marker.match[group], marker.match.start(group) - 1
    start += len(text) - len(text.lstrip())
    place = Location(file, start, start + len(text.strip()))
    return Diagnostic(INVALID_SECTION.name, INVALID_SECTION.severity, message, place)


def too_large(file: SourceFile) -> Diagnostic:
    """For a file whose shared lines, counted once for each program, are past the limit."""
    message = f"this file's programs are together larger than {limits.FILE_BYTES >> 20} MiB, and are not checked"
    code = codes.LIMIT_EXCEEDED
    return Diagnostic(code.name, code.severity, message, Location(file, 0, 0), coverage=Coverage.NOT)
