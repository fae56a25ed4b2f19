"""Tries edits out, so that none is offered which would damage the code."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from shader_lsp.features.written import files_of
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source.problems import Diagnostic, Severity
from shader_lsp.source.text import Location, SourceFile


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
    by_path: dict[str, list[Replacement]] = {}
    for each in replacements:
        by_path.setdefault(each.location.file.path, []).append(each)
    files = (file for path, file in files_of(analysis).items() if path in by_path)
    return analysis.with_files(
        {each.path: SourceFile(each.path, applied(each.text, by_path[each.path])) for each in files}
    )


def errors_of(analysis: Analysis) -> list[Diagnostic]:
    return [each for each in analysis.diagnostics if each.severity is Severity.ERROR]


def new_error(before: Analysis, after: Analysis, *, same_lines: bool = True) -> Diagnostic | None:
    """Messages are not compared, since they quote names that an edit may change."""

    def key(error: Diagnostic) -> tuple[str, str, int]:
        return error.code, error.location.file.path, error.location.line if same_lines else 0

    added = Counter(map(key, errors_of(after))) - Counter(map(key, errors_of(before)))
    return next((error for error in errors_of(after) if key(error) in added), None)
