"""Places that survive edits elsewhere in the file, so that cached results can hold them."""

from typing import NamedTuple, Protocol


class Anchor:
    """Stands for the start of a stretch of text. Only a `Unit` knows where that is at present."""

    __slots__ = ()


class Span(NamedTuple):
    anchor: Anchor
    start: int
    end: int


class Extent(Protocol):
    """A token or a node: offsets from an anchor that the holder knows."""

    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


class Declaration:
    """Something that compares by value and so holds no span; an `Analysis` finds where it is declared."""

    __slots__ = ()
