"""The edits that mend or silence the diagnostics in a range."""

from collections.abc import Iterable
from typing import NamedTuple

from shader_lsp.features.conversion_fixes import conversion_fixes
from shader_lsp.features.silencing import silencing_comment
from shader_lsp.features.trial import Replacement, after_edits, errors_of
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source import codes
from shader_lsp.source.problems import Diagnostic, Edit
from shader_lsp.source.text import Location


class QuickFix(NamedTuple):
    edit: Edit
    diagnostic: Diagnostic
    is_preferred: bool


def shares_a_line(location: Location, selection: Location) -> bool:
    """Editors that ask from the cursor alone expect the fixes of its whole line."""
    file = selection.file
    if location.file.path != file.path:
        return False
    return location.line <= file.line_of(selection.end) and selection.line <= file.line_of(location.end)


def _is_wrong_too(analysis: Analysis, edit: Edit) -> bool:
    """A near name may be of the wrong kind, such as a type where a value is needed."""
    if not edit.location.text.isidentifier():
        return False
    place = edit.location.file.path, edit.location.start, edit.text
    errors = errors_of(after_edits(analysis, [Replacement(edit.location, edit.text)]))
    wrong = (each.location for each in errors if each.code != codes.TYPE_MISMATCH.name)
    return any((each.file.path, each.start, each.text) == place for each in wrong)


def quick_fixes(analysis: Analysis, found: Iterable[Diagnostic], selection: Location) -> list[QuickFix]:
    fixes = []
    for diagnostic in (each for each in found if shares_a_line(each.location, selection)):
        own = diagnostic.fix
        edits = [own] if own and not _is_wrong_too(analysis, own) else list(conversion_fixes(analysis, diagnostic))
        fixes += [QuickFix(edit, diagnostic, edit is edits[0]) for edit in edits]
        if comment := silencing_comment(diagnostic):
            fixes.append(QuickFix(Edit(f"Silence '{diagnostic.code}' on this line", *comment), diagnostic, False))
    return list({fix.edit: fix for fix in fixes}.values())
