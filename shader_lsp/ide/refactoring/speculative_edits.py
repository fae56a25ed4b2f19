"""Tries edits out, so that none is offered which would damage the code."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable
from pathlib import PurePath
from typing import NamedTuple, TypeAlias, TypeVar

from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source.problems import Diagnostic, Severity
from shader_lsp.source.text import Location, SourceFile

_T = TypeVar("_T")

# Long work, which yields wherever its caller may do something else, or give up. A generator cannot be interrupted and
# started again, so it yields any work that may be (all that calls `pause`), for the caller to do before going on.
Steps: TypeAlias = Generator[Callable[[], None] | None, None, _T]


def computed(work: Callable[[], _T]) -> Steps[_T]:
    """Has the caller do the work, so that it can give way to a hover or a keystroke."""
    results: list[_T] = []
    yield lambda: results.append(work())
    return results[0]


class RefusalError(Exception):
    """An edit cannot be shown to be complete and right. The message tells the user why."""


def where(location: Location | None) -> str:
    place = location and location.in_document
    return f"in {PurePath(place.file.path).name}, line {place.line + 1}" if place else "in the settings"


class Replacement(NamedTuple):
    location: Location
    text: str


def applied(text: str, replacements: Iterable[Replacement]) -> str:
    pieces, done = [], 0
    for location, new in sorted(replacements, key=lambda each: each[0].start):
        pieces += [text[done : location.start], new]
        done = location.end
    return "".join([*pieces, text[done:]])


def after_edits(analysis: Analysis, replacements: Iterable[Replacement]) -> Analysis:
    files = analysis.files()
    by_path: dict[str, list[Replacement]] = {}
    for each in replacements:
        place, file = each.location, files.get(each.location.file.path)
        if file and file.text[place.start : place.end] == place.text:  # not in a condition that has been forced
            by_path.setdefault(file.path, []).append(each)
    return analysis.with_files(
        {path: SourceFile(path, applied(files[path].text, own)) for path, own in by_path.items()}
    )


def errors_of(analysis: Analysis) -> list[Diagnostic]:
    return [each for each in analysis.diagnostics if each.severity is Severity.ERROR]


def new_error(before: Analysis, after: Analysis, *, same_lines: bool = True) -> Diagnostic | None:
    """Messages are not compared, since they quote names that an edit may change."""

    def key(error: Diagnostic) -> tuple[str, str, int]:
        return error.code, error.location.file.path, error.location.line if same_lines else 0

    added = Counter(map(key, errors_of(after))) - Counter(map(key, errors_of(before)))
    return next((error for error in errors_of(after) if key(error) in added), None)
