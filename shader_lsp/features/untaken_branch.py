"""One error in place of the flood that comes when an include declares its names under a macro that the host defines."""

import re
from dataclasses import replace
from pathlib import PurePath

from shader_lsp.features.branches import inactive_ranges
from shader_lsp.features.written import files_of
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source import codes
from shader_lsp.source.phrases import counted
from shader_lsp.source.problems import Diagnostic, Related, Severity
from shader_lsp.source.text import Location

_UNKNOWN = (codes.UNDECLARED_NAME.name, codes.UNKNOWN_TYPE.name)
_LEAST_NAMES = 5  # fewer are no flood, and may well be slips
_WORD = re.compile(r"\w+")


def without_flood(analysis: Analysis, found: list[Diagnostic]) -> list[Diagnostic]:
    """Keeps the errors up to the first that one inactive branch would explain, and has that one point at it."""
    unknown = [each for each in found if each.code in _UNKNOWN and each.severity is Severity.ERROR]
    names = {each.location.text for each in unknown}
    if len(names) < _LEAST_NAMES:
        return found
    # A branch of a file that uses the names would only use them too.
    users = {each.location.file.path for each in unknown}
    files = (file for path, file in files_of(analysis).items() if path not in users)
    branches = [
        (names.intersection(_WORD.findall(each.text)), each)
        for file in files
        for each in inactive_ranges(analysis, file)
    ]
    held, branch = max(branches, key=lambda pair: len(pair[0]), default=(set(), None))
    if branch is None or len(held) < _LEAST_NAMES:
        return found
    index = found.index(next(each for each in unknown if each.location.text in held))
    others = [each for each in found[index + 1 :] if each.severity is not Severity.ERROR]
    return [*found[:index], _explained(found[index], branch, len(found) - index - 1 - len(others)), *others]


def _explained(error: Diagnostic, branch: Location, hidden: int) -> Diagnostic:
    file, line = branch.file, max(branch.line - 1, 0)
    directive = Location(file, file.line_starts[line], file.line_starts[line] + len(file.line_text(line)))
    message = (
        f"'{error.location.text}' is not declared: {PurePath(file.path).name} has it under '{directive.text.strip()}',"
        f" which is not taken; if the host defines macros, set them in 'defines'"
        f" ({counted(hidden, 'more error')} not shown)"
    )
    return replace(error, message=message, related=(Related("this branch is not taken", directive),), fix=None)
