"""A `Problem` is what a cached step found; a `Diagnostic` is a problem placed in today's text."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from shader_lsp.source.spans import Anchor, Declaration, Extent, Span
from shader_lsp.source.text import Location


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    INFORMATION = "information"
    HINT = "hint"


class Coverage(StrEnum):
    """How much of a file was checked, from most to least."""

    FULLY = "fully"
    PARTLY = "partly"
    NOT = "not"


class Unknown(StrEnum):
    """Something that a shader brings in and we could not read. It may explain errors in the code after it."""

    INCLUDE = "include"
    EXTENSION = "extension"


@dataclass(frozen=True, slots=True)
class Code:
    """A kind of diagnostic. Users filter on `name`, so a released name never changes."""

    name: str
    summary: str
    severity: Severity = Severity.ERROR
    # True if a missing include or an unknown extension may explain it. Suppression judges each case.
    needs_full_context: bool = False
    # True if it says that some code went unchecked; the file is then only partly checked.
    leaves_unchecked: bool = False


@dataclass(frozen=True, slots=True)
class Note:
    """More about a problem: at another place, or with no place (the candidates of a call)."""

    message: str
    place: Span | Declaration | None = None


# For a fix that inserts whole lines where the file's directives go. `Module.preamble` says where that is.
PREAMBLE = Span(Anchor(), 0, 0)


@dataclass(frozen=True, slots=True)
class Fix:
    """Replaces `old` at `span` by `new`. It is offered only if the file really has `old` there."""

    title: str
    span: Span
    old: str
    new: str


@dataclass(frozen=True, slots=True)
class Problem:
    code: Code
    message: str
    span: Span
    notes: tuple[Note, ...] = ()
    fix: Fix | None = None


_new_tuple = tuple.__new__


class Reporter:
    """Collects the problems of the text at one anchor."""

    def __init__(self, anchor: Anchor) -> None:
        self.anchor = anchor
        self.problems: list[Problem] = []

    def span(self, where: Extent) -> Span:
        return _new_tuple(Span, (self.anchor, where.start, where.end))  # at half the cost of calling `Span`

    def report(self, code: Code, where: Extent, message: str, *notes: Note, fix: Fix | None = None) -> None:
        self.problems.append(Problem(code, message, self.span(where), notes, fix))


@dataclass(frozen=True, slots=True)
class Related:
    message: str
    location: Location | None


@dataclass(frozen=True, slots=True)
class Edit:
    title: str
    location: Location
    text: str


@dataclass(frozen=True, slots=True)
class Diagnostic:
    code: str
    severity: Severity
    message: str
    location: Location
    related: tuple[Related, ...] = ()
    fix: Edit | None = None
    # For one in an included file: the `#include` of the analysed file that leads to it.
    included_at: Location | None = None
    follows: Unknown | None = None
    coverage: Coverage = Coverage.FULLY  # less, if it says that code went unchecked
