"""A file's diagnostics, with those of its includes summed up on each `#include` line."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby
from pathlib import PurePath

from shader_lsp.dialects.setup import Omitted
from shader_lsp.ide.diagnostics.dead_code import dead_code_hints
from shader_lsp.ide.diagnostics.foreign_names import with_native_names
from shader_lsp.ide.diagnostics.holes import Holes
from shader_lsp.ide.diagnostics.ignore_comments import is_ignored
from shader_lsp.ide.diagnostics.inactive_branch_errors import without_flood
from shader_lsp.ide.diagnostics.suppression import reported
from shader_lsp.ide.layout.optimize_order import order_hints
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source import codes
from shader_lsp.source.phrases import counted
from shader_lsp.source.problems import Coverage, Diagnostic, Related, Severity, Unknown
from shader_lsp.source.text import Location

_RELATED_SHOWN = 10


def diagnostics(
    analysis: Analysis,
    adjust: Callable[[list[Diagnostic]], list[Diagnostic]] = list,
    *,
    hints: bool = False,
    may_lack_includer: bool = False,
    omitted: Omitted = Omitted.NOTHING,
) -> list[Diagnostic]:
    """`adjust` applies the user's severities. A comment silences a warning even if that would make it an error."""
    shown, withheld = reported(analysis, Unknown.INCLUDE if may_lack_includer else None, omitted)
    if holes := Holes(analysis, omitted):
        shown += filter(None, [holes.note(withheld)])
    if withheld and coverage_of(shown)[0] is Coverage.FULLY:
        shown.append(_withheld_note(withheld, may_lack_includer))
    shown = with_native_names(analysis, without_flood(analysis, shown))
    own = chain(shown, *((dead_code_hints(analysis), order_hints(analysis)) if hints else ()))
    lexer = analysis.language.syntax.lexer
    adjusted = adjust([kept for each in own for kept in (muted(each) if is_ignored(each, lexer) else [each])])
    if holes:  # lints and hints have come in since
        adjusted = [each for each in adjusted if not holes.explain(each)]
    result = []
    for directive, group in groupby(adjusted, lambda diagnostic: diagnostic.included_at):
        found = list(group)
        result += found
        errors = [diagnostic for diagnostic in found if diagnostic.severity is Severity.ERROR]
        if directive and errors:
            result.append(_summary(directive, errors))
    return result


def muted(diagnostic: Diagnostic) -> Iterator[Diagnostic]:
    """What is left of one that the user has turned off: a hint, if it tells why code went unchecked."""
    if diagnostic.coverage is not Coverage.FULLY:
        yield replace(diagnostic, severity=Severity.HINT)


def coverage_of(found: Iterable[Diagnostic]) -> tuple[Coverage, str]:
    """How much of a file was checked, and why not all."""
    limiting = [each for each in found if each.coverage is not Coverage.FULLY]
    worst = min(limiting, key=lambda each: each.coverage is not Coverage.NOT, default=None)
    return (worst.coverage, worst.message) if worst else (Coverage.FULLY, "")


def _withheld_note(withheld: list[Diagnostic], may_lack_includer: bool) -> Diagnostic:
    """For where the cause has no diagnostic in this file."""
    first = withheld[0]
    if may_lack_includer:
        cause, severity = "the search for a shader that includes this file has ended", Severity.HINT
    else:
        thing = "a missing include" if first.follows is Unknown.INCLUDE else "an unknown extension"
        cause, severity = f"{thing} before this code is mended", codes.NOT_CHECKED.severity
    message = f"{counted(len(withheld), 'possible error')} withheld until {cause}"
    place, coverage = first.included_at or first.location, Coverage.PARTLY
    return Diagnostic(codes.NOT_CHECKED.name, severity, message, place, coverage=coverage)


def _summary(directive: Location, errors: list[Diagnostic]) -> Diagnostic:
    first = errors[0].location.in_document
    more = f" (and {counted(len(errors) - 1, 'more error')})" if len(errors) > 1 else ""
    message = f"in {PurePath(first.file.path).name}, line {first.line + 1}: {errors[0].message}{more}"
    related = tuple(Related(error.message, error.location) for error in errors[:_RELATED_SHOWN])
    return Diagnostic(codes.INCLUDE_ERROR.name, Severity.ERROR, message, directive, related)
