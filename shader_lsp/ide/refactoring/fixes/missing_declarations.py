"""The fixes for an unknown name that need other files: a header that declares it, or the stage that writes it."""

from collections.abc import Iterable

from shader_lsp.ide.refactoring.affected_shaders import Readers
from shader_lsp.ide.refactoring.fixes.matching_input import input_fixes
from shader_lsp.ide.refactoring.fixes.missing_include import include_fixes
from shader_lsp.ide.refactoring.fixes.quick_fixes import QuickFix, nearest_first
from shader_lsp.ide.refactoring.speculative_edits import Steps
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source import codes
from shader_lsp.source.problems import Diagnostic
from shader_lsp.source.text import Location

_NAMES_TRIED = 3  # for one request
_CODES = (*codes.UNKNOWN_NAMES, codes.UNKNOWN_MEMBER.name)


def declaration_fixes(
    analysis: Analysis, found: Iterable[Diagnostic], selection: Location, readers: Readers
) -> Steps[list[QuickFix]]:
    errors: dict[str, Diagnostic] = {}
    for each in nearest_first(found, selection):
        if each.code in _CODES and each.location.text.isidentifier():
            errors.setdefault(each.location.text, each)
    fixes = []
    for error in [*errors.values()][:_NAMES_TRIED]:
        edits = yield from input_fixes(analysis, selection, error, readers)
        if error.code in codes.UNKNOWN_NAMES:
            edits += yield from include_fixes(analysis, error, readers)
        fixes += [QuickFix(each, error, len(edits) == 1 and not error.fix) for each in edits]
    return fixes
