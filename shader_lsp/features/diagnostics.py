"""A file's diagnostics, with those of its includes summed up on each `#include` line."""

from collections.abc import Callable
from itertools import chain, groupby
from pathlib import PurePath

from shader_lsp.features.dead_code import dead_code_hints
from shader_lsp.features.silencing import is_silenced
from shader_lsp.features.smaller_order import order_hints
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source import codes
from shader_lsp.source.phrases import counted
from shader_lsp.source.problems import Diagnostic, Related, Severity
from shader_lsp.source.text import Location

_RELATED_SHOWN = 10


def diagnostics(
    analysis: Analysis, adjust: Callable[[list[Diagnostic]], list[Diagnostic]] = list, *, hints: bool = False
) -> list[Diagnostic]:
    """`adjust` applies the user's severities. A comment silences a warning even if that would make it an error."""
    own = chain(analysis.diagnostics, *((dead_code_hints(analysis), order_hints(analysis)) if hints else ()))
    adjusted = adjust([each for each in own if not is_silenced(each)])
    result = []
    for directive, group in groupby(adjusted, lambda diagnostic: diagnostic.included_at):
        found = list(group)
        result += found
        errors = [diagnostic for diagnostic in found if diagnostic.severity is Severity.ERROR]
        if directive and errors:
            result.append(_summary(directive, errors))
    return result


def _summary(directive: Location, errors: list[Diagnostic]) -> Diagnostic:
    first = errors[0].location
    more = f" (and {counted(len(errors) - 1, 'more error')})" if len(errors) > 1 else ""
    message = f"in {PurePath(first.file.path).name}, line {first.line + 1}: {errors[0].message}{more}"
    related = tuple(Related(error.message, error.location) for error in errors[:_RELATED_SHOWN])
    return Diagnostic(codes.INCLUDE_ERROR.name, Severity.ERROR, message, directive, related)
