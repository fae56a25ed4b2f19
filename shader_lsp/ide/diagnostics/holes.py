"""What the holes in a program, and the host's code around it, could explain. `suppression.py` asks this."""

import re
from bisect import bisect_left
from functools import cached_property

from shader_lsp.dialects.setup import Omitted
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source import codes
from shader_lsp.source.phrases import counted
from shader_lsp.source.problems import Coverage, Diagnostic, Severity
from shader_lsp.source.source_map import UNKNOWN_NAME, PieceKind, ProgramFile
from shader_lsp.source.text import Location

_OF_THE_FUNCTION = {each.name for each in (codes.INVALID_RETURN, codes.MISSING_RETURN, codes.MISPLACED_STATEMENT)}
# Code that we do not see may return, close a brace, or be the entry point.
_OF_THE_WHOLE = {each.name for each in (codes.MISSING_RETURN, codes.UNBALANCED_BRACE, codes.INVALID_ENTRY_POINT)}
_REDECLARING = {codes.RESERVED_NAME.name, "invalid-redeclaration"}  # a host renames the built-ins that it emulates
_STATEMENT_END = re.compile(r"[;{}]")
_NEAR = 400  # characters


class Holes:
    def __init__(self, analysis: Analysis, omitted: Omitted) -> None:
        self._root, self._omitted = analysis.unit.root, omitted
        self._pieces = self._root.map.holes() if isinstance(self._root, ProgramFile) else []
        self._defines = analysis.options.defines

    def __bool__(self) -> bool:
        return bool(self._pieces or self._omitted) or any(value == UNKNOWN_NAME for _, value in self._defines)

    @cached_property
    def _may_hide_code(self) -> bool:
        return Omitted.DECLARATIONS in self._omitted or any(
            self._root.text[each.start].isspace() for each in self._pieces
        )

    def explain(self, diagnostic: Diagnostic) -> bool:
        """Beyond what a missing include would: a hole that may hold declarations counts as one of those too."""
        code, omitted = diagnostic.code, self._omitted
        if diagnostic.coverage is not Coverage.FULLY and code != codes.MISSING_INCLUDE.name:
            return False
        return (
            Omitted.ANYTHING in omitted
            or UNKNOWN_NAME in diagnostic.message
            or (code in _OF_THE_WHOLE and self._may_hide_code)
            or (code in _REDECLARING and self._may_hide_code and diagnostic.location.text.startswith("gl_"))
            or (code in _OF_THE_FUNCTION and Omitted.FUNCTION in omitted)
            or (code == codes.UNKNOWN_MEMBER.name and Omitted.MEMBERS in omitted)
            or (code in codes.UNKNOWN_NAMES and Omitted.FEW_NAMES in omitted and diagnostic.fix is None)
            or (diagnostic.location.file is self._root and self._is_beside_hole(diagnostic))
        )

    def _is_beside_hole(self, diagnostic: Diagnostic) -> bool:
        text, place = self._root.text, diagnostic.location
        if diagnostic.code in codes.UNKNOWN_NAMES:
            return self._has_hole(place.start, place.end)
        if diagnostic.code == codes.MISSING_SEMICOLON.name:
            after = text[place.end : place.end + _NEAR]
            return self._has_hole(place.start - 1, place.end + len(after) - len(after.lstrip()) + 1)
        start = max(text.rfind(mark, 0, place.start) for mark in ";{}") + 1
        end = _STATEMENT_END.search(text, max(place.end - 1, 0))
        return self._has_hole(
            start, end.end() if end else len(text), counts_blanks=diagnostic.code == codes.SYNTAX_ERROR.name
        )

    def _has_hole(self, start: int, end: int, *, counts_blanks: bool = True) -> bool:
        first = bisect_left(self._pieces, start + 1, key=lambda piece: piece.end)
        last = bisect_left(self._pieces, end, key=lambda piece: piece.start)
        return any(
            counts_blanks or UNKNOWN_NAME in self._root.text[each.start : each.end] for each in self._pieces[first:last]
        )

    def note(self, withheld: list[Diagnostic]) -> Diagnostic | None:
        """Says why the program is only partly checked."""
        root = self._root
        if self._pieces:
            first = self._pieces[0]
            others = f", or of {counted(len(self._pieces) - 1, 'more hole')}" if len(self._pieces) > 1 else ""
            message = f"the host fills this in: nothing is checked that depends on its value{others}"
            place = Location(root, first.start, first.end)
        elif Omitted.ANYTHING in self._omitted:
            message, place = "this is too small a piece of a shader to be checked", self._start()
        elif Omitted.DECLARATIONS in self._omitted:
            message, place = (
                "this is a piece of a shader: names that it does not declare are not checked",
                self._start(),
            )
        elif names := [each for each in withheld if _is_about_name(each) and not each.follows]:
            message = f"'{names[0].location.text}' is not declared here, and is taken to come from the host"
            place = names[0].included_at or names[0].location
            return Diagnostic(
                codes.NOT_CHECKED.name, codes.NOT_CHECKED.severity, message, place, coverage=Coverage.PARTLY
            )
        else:
            return None
        return Diagnostic(codes.NOT_CHECKED.name, Severity.HINT, message, place, coverage=Coverage.PARTLY)

    def _start(self) -> Location:
        pieces = self._root.map.pieces if isinstance(self._root, ProgramFile) else []
        start = next((each.start for each in pieces if each.kind is PieceKind.VERBATIM), 0)
        return Location(self._root, start, start)


def _is_about_name(diagnostic: Diagnostic) -> bool:
    return diagnostic.code in codes.UNKNOWN_NAMES or UNKNOWN_NAME in diagnostic.message
