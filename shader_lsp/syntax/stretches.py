"""Runs of segments that an edit left alone, so that a header costs one step and not one for each declaration."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from operator import attrgetter
from typing import Any

from shader_lsp.source.environment import Leap, Stamp
from shader_lsp.source.spans import Anchor
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.segments import (
    FileSegments,
    FileState,
    IncludeRequest,
    IncludeResolver,
    Item,
    Segment,
    find_include,
)


def can_join(segment: Segment) -> bool:
    """Whether it rests on nothing but its text, the macros and the open conditionals."""
    return segment.place is None and not segment.inlined


class SegmentStretch:
    """Segments that follow one another in a file. Only the last may end with an `#include`."""

    def __init__(
        self,
        segments: list[Segment],
        file: SourceFile,
        offset: int,
        states: tuple[FileState, FileState],
        stamps: tuple[Stamp, Stamp],
    ) -> None:
        self.segments = segments
        self.length = sum([segment.length for segment in segments])
        self.state_before, self.state_after = states
        self.leap = Leap(stamps[0], [segment.trace for segment in segments], stamps[1])
        self._text, self._offset = file.text, offset

    def is_at(self, known: FileSegments, text: str, offset: int) -> bool:
        # Equal text is not enough: a file may have it twice, and each place needs its own anchors.
        first, last = self.segments[0], self.segments[-1]
        if first not in known.at.get(offset, ()) or last not in known.at.get(offset + self.length - last.length, ()):
            return False
        if not all(map(attrgetter("length"), self.segments)):  # one has been retired
            return False
        if text is self._text and offset == self._offset:
            return True
        if not text.startswith(self._text[self._offset : self._offset + self.length], offset):
            return False
        self._text, self._offset = text, offset
        return True

    def offsets(self, first: int) -> list[int]:
        return list(accumulate(self._lengths, initial=first))

    @cached_property
    def _lengths(self) -> list[int]:
        return [segment.length for segment in self.segments[:-1]]

    @cached_property
    def items(self) -> list[Item]:
        return [item for segment in self.segments for item in segment.items]

    @cached_property
    def notable(self) -> list[Segment]:
        """Those with problems, and one for each set of hints."""
        hinting = {segment.hints: segment for segment in self.segments if segment.hints and not segment.problems}
        return [*(segment for segment in self.segments if segment.problems), *hinting.values()]

    @cached_property
    def expanded(self) -> int:
        return sum(segment.expanded for segment in self.segments)

    @cached_property
    def names_read(self) -> frozenset[str] | None:
        """None if one of them looked through all macros."""
        names = [segment.trace.names for segment in self.segments]
        return None if None in names else frozenset().union(*filter(None, names))


Answer = tuple[IncludeRequest, SourceFile, SourceFile | None, str]  # with who asked, and the file or else why not


@dataclass(eq=False)
class HeaderStretch:
    """One reading of a header, with all that it includes."""

    leap: Leap
    answers: list[Answer]
    versions: dict[SourceFile, object]  # of each file's cached segments
    used: tuple[int, int]  # of the unit's limits, before it: includes, and tokens from macros
    parts: list[list[Any]]  # what it added to each of the unit's lists, the placements first
    hints: set[str]
    expanded: int

    def has_same_includes(self, resolve: IncludeResolver) -> bool:
        for request, includer, file, failure in self._distinct_answers:
            now, why = find_include(resolve, request, includer)
            if now is not file or why != failure:
                return False
        return True

    @cached_property
    def _distinct_answers(self) -> list[Answer]:
        return list({(each[0].name, each[0].is_system, each[1].path): each for each in self.answers}.values())

    @cached_property
    def by_anchor(self) -> dict[Anchor, tuple[Segment, Any, int]]:
        return {placement[0].anchor: placement for placement in reversed(self.parts[0])}
