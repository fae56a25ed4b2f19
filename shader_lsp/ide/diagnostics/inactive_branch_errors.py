"""Collapses the undeclared-name errors that an inactive `#if` branch of an include would explain.

They come in floods where the host defines a macro that the settings lack.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

from shader_lsp.ide.diagnostics.suppression import Suppression
from shader_lsp.ide.inactive_branches import inactive_ranges
from shader_lsp.ide.token_search import raw_lines
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source import codes
from shader_lsp.source.phrases import counted
from shader_lsp.source.problems import Coverage, Diagnostic, Related
from shader_lsp.source.text import Location
from shader_lsp.syntax.nodes import NAME
from shader_lsp.syntax.raw_tokens import Line, directive_of

_LEAST_NAMES = 5  # fewer are no flood, and may well be slips
_BUFFERS = frozenset(("cbuffer", "tbuffer", "uniform", "buffer", "in", "out", "enum", "namespace"))


def without_flood(analysis: Analysis, found: list[Diagnostic]) -> list[Diagnostic]:
    """Of the errors that the branch would explain, only the first stays, and points at the branch."""
    unknown = [each for each in found if each.code in codes.UNKNOWN_NAMES]
    names = {each.location.text for each in unknown}
    if len(names) < _LEAST_NAMES or analysis.linking:
        return found
    # A branch of a file that uses the names would only use them too.
    users = {each.location.file.path for each in unknown}
    branches = [
        (set(_global_names(lines, branch)), branch)
        for path, file in analysis.files().items()
        if path not in users
        for branch in inactive_ranges(analysis, file)
        if any(name in branch.text for name in names)
        for lines in [raw_lines(analysis, file)]
    ]
    declared, branch = max(branches, key=lambda pair: len(pair[0] & names), default=(set(), None))
    if branch is None or len(declared & names) < _LEAST_NAMES:
        return found
    first = next(each for each in unknown if each.location.text in declared)
    # The same missing macro often rules several branches.
    declared, suppression = declared.union(*(each for each, _ in branches)), Suppression(analysis)
    kept = [each for each in found if each is first or not suppression.is_explained_by_names(each, declared)]
    return [_explained(each, branch, len(found) - len(kept)) if each is first else each for each in kept]


def _global_names(lines: list[Line], branch: Location) -> Iterator[str]:
    """The macros that the branch defines, and its names outside functions, parameter lists and structs."""
    hidden_from: int | None = None  # the depth at which a body or a list opened
    depth, statement = 0, list[str]()
    for line in (each for each in lines if branch.start <= each[0].start < branch.end):
        if (directive := directive_of(line)) is not None:
            yield from (token.text for token in line[2:3] if directive == "define")
            continue
        for token in line:
            if token.kind in ("(", "{"):
                is_macro_call = token.kind == "(" and len(statement) == 1
                is_buffer = token.kind == "{" and not _BUFFERS.isdisjoint(statement)
                if hidden_from is None and not (is_macro_call or is_buffer):
                    hidden_from = depth
                depth += 1
            elif token.kind in (")", "}"):
                depth -= 1
                hidden_from = None if hidden_from == depth else hidden_from
            elif token.kind == NAME and hidden_from is None:
                statement.append(token.text)
                yield token.text
            if token.kind in (";", "{", "}"):
                statement = []


def _explained(error: Diagnostic, branch: Location, hidden: int) -> Diagnostic:
    file, line = branch.file, max(branch.line - 1, 0)
    directive = Location(file, file.line_starts[line], file.line_starts[line] + len(file.line_text(line)))
    message = (
        f"'{error.location.text}' is not declared: {PurePath(file.path).name} has it under '{directive.text.strip()}',"
        f" which is not taken; if the host defines macros, set them in 'defines'"
        f" ({counted(hidden, 'more error')} not shown)"
    )
    related = (Related("this branch is not taken", directive),)
    return replace(error, message=message, related=related, fix=None, coverage=Coverage.PARTLY)
