"""The text that a string has when the host runs, with where each piece of it comes from."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from functools import cache
from itertools import count
from typing import NamedTuple

from shader_lsp.source import limits
from shader_lsp.source.source_map import Piece, PieceKind
from shader_lsp.workspace.embedding.host_code.expressions import Arguments, Gap, Run, StringExpression, Value
from shader_lsp.workspace.embedding.host_code.quoting import ESCAPES, Format, Quoting, unescaped
from shader_lsp.workspace.embedding.hosts import Host

UNKNOWN = "\u01c2"  # a letter, so that patterns for code take a hole for a name

_FIELDS = {
    Format.BRACES: r"\{\{|\}\}|\{(?P<key>\w*)(?P<rest>[.\[!:][^{}\n]*)?\}",
    Format.PERCENT: r"%%|%(?:\((?P<key>\w+)\)|\d\$)?(?P<rest>[-#0+]*(?:\d+|\*)?(?:\.(?:\d+|\*))?[hlz]{0,2}[a-zA-Z])",
}
# What shows that a string is a format, where its use cannot be seen. `x %d` alone might be a remainder.
_FORMAT_SIGNS = {
    Format.BRACES: re.compile(r"\)\s*\{\{"),
    Format.PERCENT: re.compile(
        r"%\(\w+\)[-\d.]*[sdifgr]|(?:[-=(\[,*+/<>;{}.]|^|\\n|version|vec|mat|define \w+)[ \t]*%[\d.]*[sdifgu](?!\w*%)"
        r"|%[sd][ \t]+\w",
        re.MULTILINE,
    ),
}
_CODE = re.compile(r"[;{\n]")
_CHARACTERS_PER_PART = 20  # which take about as long
_WHOLE_NUMBERS = 1e16


class Replacement(NamedTuple):
    start: int
    end: int
    text: str
    kind: PieceKind = PieceKind.HOLE


class Draft(NamedTuple):
    text: str
    pieces: list[Piece]

    def replaced(self, replacements: Iterable[Replacement]) -> Draft:
        """Each comes to stand for the part of the document that its range did. One within another is left out."""
        builder, done, starts = _Builder(), 0, [each.start for each in self.pieces]
        ordered = sorted(replacements, key=lambda each: (each.start, each.end))
        for start, end, text, kind in (*ordered, Replacement(len(self.text), len(self.text), "")):
            if start < done:
                continue
            for index in range(max(bisect_right(starts, done) - 1, 0), bisect_right(starts, start)):
                piece = self.pieces[index]
                low, high = max(piece.start, done), min(piece.end, start)
                if low < high or piece.start == piece.end == low == high:
                    builder.add(self.text[low:high], _source(piece, low), _source(piece, high, is_end=True), piece.kind)
            if text:
                first, last = (self.pieces[max(bisect_right(starts, at) - 1, 0)] for at in (start, max(end - 1, start)))
                low = _source(first, start)
                builder.add(text, low, max(_source(last, end, is_end=True), low) if end > start else low, kind)
            done = end
        return builder.draft()

    def shifted(self, offset: int, shift: int) -> Draft:
        """After the document has grown just before that offset."""
        new = tuple.__new__  # this runs on a keystroke for every piece
        pieces = [
            new(Piece, (start, end, low + shift * (low >= offset), high + shift * (high >= offset), kind))
            for start, end, low, high, kind in self.pieces
        ]
        return Draft(self.text, pieces)

    def edited(self, start: int, end: int, typed: str) -> Draft | None:
        """After that range of the document is replaced. None if an escape is near. Its pieces must be in order."""
        index = bisect_left(self.pieces, start, key=lambda each: each.document_start) - 1
        first, last, low, high, kind = self.pieces[index]
        if index < 0 or kind is not PieceKind.VERBATIM or end > high or "\\" in self.text[first:last] + typed:
            return None
        new, shift = tuple.__new__, len(typed) - (end - start)
        rest = [
            new(Piece, (own_start + shift, own_end + shift, its_start + shift, its_end + shift, its_kind))
            for own_start, own_end, its_start, its_end, its_kind in self.pieces[index + 1 :]
        ]
        text = self.text[: first + start - low] + typed + self.text[first + end - low :]
        return Draft(text, [*self.pieces[:index], Piece(first, last + shift, low, high + shift, kind), *rest])


def _source(piece: Piece, offset: int, *, is_end: bool = False) -> int:
    if piece.kind is PieceKind.VERBATIM:
        return piece.document_start + offset - piece.start
    return piece.document_end if is_end else piece.document_start


class _Builder:
    def __init__(self) -> None:
        self.length = 0
        self._texts: list[str] = []
        self._pieces: list[Piece] = []

    def add(self, text: str, start: int, end: int, kind: PieceKind) -> None:
        if text or kind is PieceKind.VERBATIM:
            self._texts.append(text)
            self._pieces.append(Piece(self.length, self.length + len(text), start, end, kind))
            self.length += len(text)

    def draft(self) -> Draft:
        return Draft("".join(self._texts), self._pieces)


@cache
def _special(quoting: Quoting, format_: Format | None) -> re.Pattern[str]:
    escapes = "(?!)" if quoting.is_raw else ESCAPES[quoting.host]
    return re.compile(f"(?P<escape>{escapes})|{_FIELDS.get(format_, '(?!)') if format_ else '(?!)'}", re.DOTALL)


def may_be_format(text: str) -> bool:
    return "%" in text or "{{" in text


class TooLongError(Exception):
    pass


class Drafter:
    """Drafts one string. `moved` gives today's offset for one of the text that was lexed."""

    def __init__(
        self, text: str, moved: Callable[[int], int], constant: Callable[[str, int], Value], budget: int
    ) -> None:
        self._text, self._moved, self._constant = text, moved, constant
        self._builder = _Builder()
        self.budget = budget  # of the parts that it may still put together
        self.formats: dict[Run, Format | None] = {}  # of each run that was read
        self.inlined: set[StringExpression] = set()

    def draft(self, expression: StringExpression, format_: Format | None) -> Draft:
        self._add(expression, format_)
        return self._builder.draft()

    def _add(self, expression: StringExpression, stated: Format | None = None) -> None:
        runs = [each for each in expression.parts if isinstance(each, Run)]
        otherwise = stated or self._guessed_format(runs)
        positions: dict[Arguments | None, count[int]] = {}
        for part in expression.parts:
            self.budget -= 1
            if self.budget < 0 or self._builder.length > limits.HOST_CHARACTERS:
                raise TooLongError
            if isinstance(part, Gap):
                self._add_value(part.value, self._moved(part.start), self._moved(part.end), runs[0] if runs else None)
            else:
                format_ = part.quoting.interpolation or (part.arguments.format if part.arguments else otherwise)
                self._add_run(part, format_, positions.setdefault(part.arguments, count()))

    def _guessed_format(self, runs: list[Run]) -> Format | None:
        if not runs or runs[0].quoting.host.is_web:
            return None
        text = "".join(self._text[self._moved(each.start) : self._moved(each.end)] for each in runs)
        if "{{" in text and _FORMAT_SIGNS[Format.BRACES].search(text):
            return Format.BRACES
        return Format.PERCENT if "%" in text and _FORMAT_SIGNS[Format.PERCENT].search(text) else None

    def _add_run(self, run: Run, format_: Format | None, positions: count[int]) -> None:
        self.formats[run] = format_
        self.budget -= (run.end - run.start) // _CHARACTERS_PER_PART
        add, text, done, end = self._builder.add, self._text, self._moved(run.start), self._moved(run.end)
        has_fields = format_ is Format.BRACES or format_ is Format.PERCENT
        if has_fields or (not run.quoting.is_raw and text.find("\\", done, end) >= 0):
            for match in _special(run.quoting, format_).finditer(text, done, end):
                add(text[done : match.start()], done, match.start(), PieceKind.VERBATIM)
                done = match.end()
                if match["escape"]:
                    add(unescaped(match[0]), match.start(), done, PieceKind.MADE)
                elif match[0] in ("{{", "}}", "%%"):
                    add(match[0][0], match.start(), done, PieceKind.MADE)
                else:
                    self._add_value(self._field(run, match, positions), match.start(), done, run)
        add(text[done:end], done, end, PieceKind.VERBATIM)

    def _field(self, run: Run, match: re.Match[str], positions: count[int]) -> Value:
        key, rest = match["key"] or "", match["rest"] or ""
        values = run.arguments.values if run.arguments else {}
        value = values.get(int(key) if key.isdecimal() and len(key) < 9 else key or next(positions))
        if key.isidentifier() and key not in values and run.quoting.host is Host.RUST:
            value = self._constant(key, run.start)
        if rest in ("", "s") or (rest in ("d", "i", "u", ":d") and isinstance(value, int)):
            return value
        is_fixed = isinstance(value, int | float) and re.fullmatch(r":?(?:\.\d)?f", rest)
        return format(value, rest.removeprefix(":")) if is_fixed else None

    def _add_value(self, value: Value, start: int, end: int, neighbour: Run | None) -> None:
        if isinstance(value, StringExpression):
            outer, self._builder = self._builder, _Builder()
            self._add(value)
            inner, self._builder = self._builder.draft(), outer
            # A word such as a texture's format is the host's too, so it must not be edited as the shader's.
            if _CODE.search(inner.text) or UNKNOWN in inner.text:
                self.inlined.add(value)
                for each in inner.pieces:
                    self.budget -= 1
                    outer.add(inner.text[each.start : each.end], each.document_start, each.document_end, each.kind)
                return
            value = inner.text
        if isinstance(value, float):
            value = _printed(value, neighbour.quoting.host if neighbour else Host.C)
        text, kind = (UNKNOWN, PieceKind.HOLE) if value is None else (str(value), PieceKind.MADE)
        self._builder.add(text, start, end, kind)


def _printed(number: float, host: Host) -> str | None:
    """JavaScript and Rust write 1.0 as `1`, which is an integer in a shader."""
    if host is Host.C or abs(number) >= _WHOLE_NUMBERS:
        return None
    return repr(number) if host is Host.PYTHON else repr(number).removesuffix(".0")
