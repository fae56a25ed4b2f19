"""The edits that mend or silence the diagnostics in a range."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from shader_lsp.ide.diagnostics.ignore_comments import silencing_comment
from shader_lsp.ide.refactoring.fixes.conversion_fixes import conversion_fixes
from shader_lsp.ide.refactoring.fixes.rewrites import Proposal
from shader_lsp.ide.refactoring.speculative_edits import Replacement, after_edits, errors_of, new_error
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source import codes
from shader_lsp.source.problems import Diagnostic, Edit
from shader_lsp.source.text import Location

_MOST_ATTEMPTS = 8  # for one request
_GUESSES = 4  # for one diagnostic
_UNKNOWN_NAMES = (*codes.UNKNOWN_NAMES, "missing-module")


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


class _FixVerifier:
    """Verifying a fix analyses the file again, so one request gets only a few."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._left = _MOST_ATTEMPTS

    def own_fix(self, edit: Edit) -> list[Proposal]:
        """A near name may be of the wrong kind, such as a type where a value is needed."""
        location = edit.location
        is_name = location.text.isidentifier() and edit.text.isidentifier()
        if not is_name or location.file.path not in self._analysis.files():
            return [Proposal(edit)]
        if not self._left:
            return [Proposal(edit, is_certain=False)]  # the message suggests it anyway
        place = location.file.path, location.start, edit.text
        wrong = (each.location for each in errors_of(self._after(edit)) if each.code != codes.TYPE_MISMATCH.name)
        return [] if any((each.file.path, each.start, each.text) == place for each in wrong) else [Proposal(edit)]

    def guessed_fixes(self, diagnostic: Diagnostic) -> list[Proposal]:
        """Those that mend the diagnostic and cause no error."""
        analysis, kept = self._analysis, []
        proposals = dict.fromkeys(conversion_fixes(analysis, diagnostic)) if self._left else {}
        for proposal in islice(proposals, min(self._left, _GUESSES)):
            tried = self._after(proposal.edit)
            is_mended = _count(tried, diagnostic.code) < _count(analysis, diagnostic.code)
            if is_mended and new_error(analysis, tried) is None:
                kept.append(proposal)
        return kept

    def import_fixes(self, diagnostic: Diagnostic) -> list[Proposal]:
        """Those that give the name a meaning."""
        analysis, place = self._analysis, diagnostic.location
        if not (analysis.linking and diagnostic.code in _UNKNOWN_NAMES and place.file is analysis.unit.root):
            return []
        edits = analysis.linking.import_edits(place.start)[: self._left]
        kept = [
            each for each in edits if _count(self._after(each), diagnostic.code) < _count(analysis, diagnostic.code)
        ]
        return [Proposal(each, is_certain=len(kept) == 1) for each in kept]

    def _after(self, edit: Edit) -> Analysis:
        self._left -= 1
        return after_edits(self._analysis, [Replacement(edit.location, edit.text)])


def _count(analysis: Analysis, code: str) -> int:
    return sum(each.code == code for each in analysis.diagnostics)


def quick_fixes(analysis: Analysis, found: Iterable[Diagnostic], selection: Location) -> list[QuickFix]:
    """The fixes nearest to the selection's start are verified first. An unverified guess is left out."""
    fixes, verifier = [], _FixVerifier(analysis)
    for diagnostic in nearest_first(found, selection):
        proposals = (diagnostic.fix and verifier.own_fix(diagnostic.fix)) or verifier.guessed_fixes(diagnostic)
        proposals = [*verifier.import_fixes(diagnostic), *proposals]
        fixes += [QuickFix(each.edit, diagnostic, each.is_certain and each is proposals[0]) for each in proposals]
        if comment := silencing_comment(diagnostic):
            fixes.append(QuickFix(Edit(f"Silence '{diagnostic.code}' on this line", *comment), diagnostic, False))
    return list({fix.edit: fix for fix in fixes}.values())


def nearest_first(found: Iterable[Diagnostic], selection: Location) -> list[Diagnostic]:
    """Those on the selected lines."""
    near = (each for each in found if shares_a_line(each.location, selection))
    return sorted(near, key=lambda each: _distance(each.location, selection.start))


def _distance(location: Location, offset: int) -> int:
    return max(location.start - offset, offset - location.end, 0)
