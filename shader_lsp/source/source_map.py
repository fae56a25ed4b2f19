"""A program's text as cut from a document, and the two-way map between their offsets."""

import sys
from bisect import bisect_right
from enum import Enum
from operator import attrgetter
from typing import NamedTuple

from shader_lsp.source.text import Location, SourceFile

UNKNOWN_NAME = "_host_value"  # starts each name that stands for a hole

_START = attrgetter("start")


class PieceKind(Enum):
    VERBATIM = 0  # the document's own characters
    MADE = 1  # stands for other text, such as an escape; or for none
    HOLE = 2  # stands for something that the host supplies, and that is not known


class Piece(NamedTuple):
    start: int
    end: int
    document_start: int
    document_end: int
    kind: PieceKind


class Placing(NamedTuple):
    """Where pieces that are kept from an earlier version lie now. It spares a keystroke the look at each."""

    start: int = 0  # none lies outside this range of the document
    end: int = sys.maxsize
    shift: int = 0  # how far they all have moved


_AS_MADE = Placing()


class SourceMap:
    """The pieces follow each other in the program. In the document they may come in any order, and more than once."""

    def __init__(self, document: SourceFile, pieces: list[Piece], placing: Placing = _AS_MADE) -> None:
        self.document = document
        self._pieces = pieces or [Piece(0, 0, 0, 0, PieceKind.MADE)]
        self._start, self._end, self._shift = placing

    @property
    def pieces(self) -> list[Piece]:
        return [*map(self._shifted, self._pieces)]

    def piece_at(self, offset: int) -> Piece:
        return self._shifted(self._pieces[max(bisect_right(self._pieces, offset, key=_START) - 1, 0)])

    def to_document(self, start: int, end: int) -> Location:
        """A range whose pieces lie in another order there is cut short."""
        first = self._piece_for_point(start) if start == end else self.piece_at(start)
        last = first if start == end else self.piece_at(end - 1)
        low = _moved(first, start, first.document_start)
        high = low if start == end else _moved(last, end, last.document_end)
        return Location(self.document, low, high if high >= low else first.document_end)

    def to_program(self, offset: int) -> int | None:
        """None outside the program's own characters. The end of a run of them counts, as a cursor may stand there."""
        found, offset = None, offset - self._shift
        for piece in self._pieces:
            if piece.kind is PieceKind.VERBATIM and piece.document_start <= offset <= piece.document_end:
                found = piece.start + offset - piece.document_start
                if offset < piece.document_end:
                    break
        return found

    def copies_of(self, start: int, end: int) -> list[int]:
        """Where a range of the document starts in the program, for each time that it stands there whole."""
        if start < self._start or end > self._end:
            return []
        start, end = start - self._shift, end - self._shift
        return [
            first + start - low
            for first, _, low, high, kind in self._pieces
            if low <= start and end <= high and kind is PieceKind.VERBATIM
        ]

    def is_verbatim(self, start: int, end: int) -> bool:
        """Whether the range is one run of the document's own characters, so that it can be edited there."""
        piece = self._piece_for_point(start) if start == end else self.piece_at(start)
        return piece.kind is PieceKind.VERBATIM and end <= piece.end

    def is_made_up(self, offset: int) -> bool:
        """Whether the character stands for none in the document, as a brace does that closes a piece of a function."""
        piece = self.piece_at(offset)
        return piece.kind is PieceKind.MADE and piece.document_start == piece.document_end

    def holes(self) -> list[Piece]:
        return [self._shifted(each) for each in self._pieces if each.kind is PieceKind.HOLE]

    def _shifted(self, piece: Piece) -> Piece:
        start, end, low, high, kind = piece
        return Piece(start, end, low + self._shift, high + self._shift, kind) if self._shift else piece

    def _piece_for_point(self, offset: int) -> Piece:
        piece = self.piece_at(offset)
        before = self.piece_at(offset - 1)
        return before if piece.kind is not PieceKind.VERBATIM and before.kind is PieceKind.VERBATIM else piece


def _moved(piece: Piece, offset: int, otherwise: int) -> int:
    if piece.kind is not PieceKind.VERBATIM:
        return otherwise
    return min(piece.document_start + offset - piece.start, piece.document_end)


class ProgramFile(SourceFile):
    """A program, which every feature takes for a file of its own.

    While its text stays the same, so does this object: an edit elsewhere in the document only gives it a new `map`.
    """

    __slots__ = ("map",)

    def __init__(self, path: str, text: str, source_map: SourceMap) -> None:
        super().__init__(path, text)
        self.map = source_map

    def in_document(self, start: int, end: int) -> Location:
        return self.map.to_document(start, end)


def has_hole(code: Location) -> bool:
    holes = code.file.map.holes() if isinstance(code.file, ProgramFile) else ()
    return any(each.start <= code.end and code.start <= each.end for each in holes)


class ProgramText:
    """Puts a program's text together. Offsets count in the document."""

    def __init__(self, document: SourceFile) -> None:
        self._document = document
        self._parts: list[str] = []
        self._pieces: list[Piece] = []
        self._placing = _AS_MADE

    @staticmethod
    def of(document: SourceFile, text: str, pieces: list[Piece], placing: Placing = _AS_MADE) -> "ProgramText":
        """From what was kept of an earlier version."""
        result = ProgramText(document)
        result._parts, result._pieces, result._placing = [text], pieces, placing
        return result

    def copy(self, start: int, end: int) -> None:
        if self._pieces and (last := self._pieces[-1]).kind is PieceKind.VERBATIM and last.document_end == start:
            self._parts.append(self._document.text[start:end])
            self._pieces[-1] = last._replace(end=last.end + end - start, document_end=end)
        else:
            self._add(self._document.text[start:end], start, end, PieceKind.VERBATIM)

    def put(self, text: str, start: int, end: int) -> None:
        """Text that is not in the document. What is found in it is shown at that range."""
        self._add(text, start, end, PieceKind.MADE)

    def hole(self, placeholder: str, start: int, end: int) -> None:
        self._add(placeholder, start, end, PieceKind.HOLE)

    def text(self) -> str:
        return "".join(self._parts)

    def map(self) -> SourceMap:
        return SourceMap(self._document, self._pieces, self._placing)

    def _add(self, text: str, start: int, end: int, kind: PieceKind) -> None:
        if text or kind is PieceKind.VERBATIM:
            offset = self._pieces[-1].end if self._pieces else 0
            self._parts.append(text)
            self._pieces.append(Piece(offset, offset + len(text), start, end, kind))
