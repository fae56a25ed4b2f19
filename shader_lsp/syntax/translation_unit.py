"""A file with all that it includes, read into items. Whatever an edit did not affect comes from the cache."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, NamedTuple

from shader_lsp.source import codes, limits
from shader_lsp.source.environment import Environment, History
from shader_lsp.source.problems import Code, Problem, Unknown
from shader_lsp.source.spans import Anchor, Span
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.syntax.items import read_segment, reread_segment
from shader_lsp.syntax.language import Syntax
from shader_lsp.syntax.parsing.indentation import Lines
from shader_lsp.syntax.preprocessing.macros import NOWHERE, Macro, MacroUse
from shader_lsp.syntax.preprocessing.preprocessor import LACKS_CONTEXT, TOO_MANY_INCLUDES, Preprocessor, once_key
from shader_lsp.syntax.segments import (
    INLINE_STRIDE,
    Edited,
    FileSegments,
    FileState,
    IncludeRequest,
    IncludeResolver,
    Item,
    Segment,
    State,
    find_include,
)


class SegmentCache:
    """Shared by all units, so that a header is read once. Forgets the least recently used files."""

    def __init__(self, capacity: int = 256) -> None:
        self._capacity = capacity
        self._files: OrderedDict[tuple[Syntax, str], FileSegments] = OrderedDict()

    def of(self, syntax: Syntax, file: SourceFile) -> FileSegments:
        key = syntax, file.path
        segments = self._files.setdefault(key, FileSegments())
        self._files.move_to_end(key)
        if len(self._files) > self._capacity:
            self._files.popitem(last=False)
        segments.update(file.text)
        return segments

    def forget(self, path: str) -> None:
        for key in [key for key in self._files if key[1] == path]:
            del self._files[key]


@dataclass(frozen=True, slots=True)
class Inclusion:
    """One reading of a file. `via` is the `#include` that asked for it; None for the root, NOWHERE for a prelude."""

    file: SourceFile
    via: Span | None


Placement = tuple[Segment, Inclusion, int]  # with the segment's offset in the file


class Preludes(NamedTuple):
    """Files that are read as if the root included them at `offset`."""

    paths: tuple[str, ...] = ()
    offset: int = 0


NO_PRELUDES = Preludes()


@dataclass
class Unit(Generic[State]):
    file: SourceFile  # in focus: the root, or a header that is looked at in the root's context
    placements: list[Placement] = field(default_factory=list)
    items: list[Item[State]] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    hints: set[str] = field(default_factory=set)
    # Each `#include`, with the file that it found.
    includes: list[tuple[IncludeRequest, SourceFile | None]] = field(default_factory=list)
    # The macros, and the language's own `#` entries, at the end.
    final_state: dict[str, object] = field(default_factory=dict)
    segments_read: int = 0  # as opposed to reused
    includer: SourceFile | None = None  # the root, if it is not the file in focus

    @property
    def root(self) -> SourceFile:
        """The file that a compiler would be given."""
        return self.includer or self.file

    @cached_property
    def _by_anchor(self) -> dict[Anchor, Placement]:
        return {placement[0].anchor: placement for placement in reversed(self.placements)}

    def locate(self, span: Span) -> Location | None:
        """None for a span in no file, such as that of a predefined macro."""
        placement = self._by_anchor.get(span.anchor)
        if placement is None:
            return None
        segment, inclusion, base = placement
        # Macros can reorder their arguments, and a node can end in another file than it starts in.
        number, start = divmod(span.start, INLINE_STRIDE)
        end = span.end % INLINE_STRIDE if span.end // INLINE_STRIDE == number else start + 1
        start, end = min(start, end), max(start, end)
        if number == 0:
            return Location(inclusion.file, base + start, base + end)
        file = segment.inlined[number - 1].file
        return Location(file, start, end) if file else None

    def including_line(self, span: Span) -> Location | None:
        """The `#include` in the file in focus through which the span is reached; the root's start for a prelude."""
        outermost = None
        while placement := self._by_anchor.get(span.anchor):
            segment, inclusion, _ = placement
            number = span.start // INLINE_STRIDE
            via = segment.inlined[number - 1].request.span if number else inclusion.via
            if via is None:
                break
            span, line = via, self.locate(via) or Location(self.root, 0, 0)
            if line.file.path == self.file.path:
                outermost = line
        return outermost

    def unknown_before(self, anchor: Anchor) -> Unknown | None:
        placement = self._by_anchor.get(anchor)
        return placement[0].follows if placement else None

    def macro_uses(self, anchor: Anchor) -> list[MacroUse]:
        placement = self._by_anchor.get(anchor)
        return placement[0].macro_uses if placement else []

    def own_placements(self) -> Iterator[tuple[Segment, int]]:
        """The segments of the file in focus, at its first reading, with their offsets."""
        readings = (inclusion for _, inclusion, _ in self.placements if inclusion.file.path == self.file.path)
        own = next(readings, None) if self.includer else next((each for each in readings if each.via is None), None)
        return ((segment, offset) for segment, inclusion, offset in self.placements if inclusion is own)

    def segment_at(self, offset: int) -> tuple[Segment, int] | None:
        """The segment of the file in focus that holds the offset, and the offset within it."""
        found = None
        for segment, start in self.own_placements():
            if start > offset:
                break
            found = segment, offset - start
        return found or self._inlining_segment_at(offset)

    def _inlining_segment_at(self, offset: int) -> tuple[Segment, int] | None:
        """A header that is included in the middle of an item has no segments of its own."""
        for segment, _, _ in self.placements if self.includer else ():
            for number, inlined in enumerate(segment.inlined, 1):
                if inlined.file and inlined.file.path == self.file.path:
                    return segment, number * INLINE_STRIDE + offset
        return None

    def depends_on(self, macros: set[str]) -> bool:
        return any(
            segment.trace.names is None or not macros.isdisjoint(segment.trace.names)
            for segment, _, _ in self.placements
        )


class _TooLargeError(Exception):
    """Its argument is the span where the reading stopped."""


class UnitReader:
    """`pause` is called before each piece of real work, and may raise to abandon the reading."""

    def __init__(
        self, syntax: Syntax, cache: SegmentCache, resolve: IncludeResolver, history: History, pause: Callable[[], None]
    ) -> None:
        self._syntax = syntax
        self._cache = cache
        self._resolve = resolve
        self._environment = Environment[Macro](history)
        self._pause = pause
        self._expanded = 0

    def read(self, file: SourceFile, preludes: Preludes = NO_PRELUDES) -> Unit:
        unit, root = Unit(file, final_state=self._environment.table), Inclusion(file, None)
        if len(file.text) > limits.FILE_BYTES:  # in an editor, or on standard input
            message = f"this file is larger than {limits.FILE_BYTES >> 20} MiB, and is not checked"
            unit.problems.append(Problem(codes.LIMIT_EXCEEDED, message, NOWHERE))
            return unit
        try:
            offset = self._read_file(unit, root, 0, end=preludes.offset) if preludes.offset else 0
            for path in preludes.paths:
                self._include(unit, IncludeRequest(path, False, NOWHERE), file, 0)
            self._read_file(unit, root, 0, offset)
        except _TooLargeError as error:
            message = f"macros expand to more than {limits.EXPANDED_TOKENS_PER_UNIT:,} tokens; the rest is not checked"
            unit.problems.append(Problem(codes.LIMIT_EXCEEDED, message, error.args[0]))
        return unit

    def _read_file(self, unit: Unit, inclusion: Inclusion, depth: int, offset: int = 0, end: int | None = None) -> int:
        """Reads the segments that start between the offsets, and returns where the last one ends."""
        file, replay, place = inclusion.file, self._environment.replay, unit.placements.append
        known = self._cache.of(self._syntax, file)
        size, state = len(file.text) if end is None else end, FileState()
        while offset < size:
            for segment in known.at.get(offset, ()):
                if (
                    (segment.state_before is None or segment.state_before == state)
                    and (segment.first_line is None or segment.first_line == file.line_of(offset))
                    and (not segment.inlined or self._inlines_same_files(segment, file))
                    and replay(segment.trace)
                ):
                    break
            else:
                self._pause()
                segment = self._read_segment(file, offset, state, known.edited)
                known.add(offset, segment)
                unit.segments_read += 1
            place((segment, inclusion, offset))
            unit.items += segment.items
            offset += segment.length
            state = segment.state_after or state
            if segment.problems:
                unit.problems += segment.problems
            if segment.hints:
                unit.hints |= segment.hints
            if segment.expanded:
                self._expanded += segment.expanded
                if self._expanded > limits.EXPANDED_TOKENS_PER_UNIT:
                    raise _TooLargeError(Span(segment.anchor, 0, 1))
            if segment.inlined:
                unit.includes += [(each.request, each.file) for each in segment.inlined]
            if segment.include:
                self._include(unit, segment.include, file, depth)
        unit.problems += state.unclosed()
        return offset

    def _read_segment(self, file: SourceFile, offset: int, state: FileState, edited: Edited | None) -> Segment:
        syntax, environment = self._syntax, self._environment
        if edited and edited.offset == offset and (segment := reread_segment(syntax, environment, edited, file.text)):
            return segment
        preprocessor = Preprocessor(syntax, environment, self._resolve, file, offset, state)
        return read_segment(syntax, preprocessor, Lines(file.text, offset))

    def _inlines_same_files(self, segment: Segment, file: SourceFile) -> bool:
        for request, includer, before, old_failure in segment.inlined:
            asker = (includer and segment.inlined[includer - 1].file) or file
            now, failure = find_include(self._resolve, request, asker)
            if ((now.path, now.text) if now else failure) != ((before.path, before.text) if before else old_failure):
                return False
        return True

    def _include(self, unit: Unit, request: IncludeRequest, includer: SourceFile, depth: int) -> None:
        if depth >= limits.INCLUDE_DEPTH or len(unit.includes) >= limits.INCLUDES_PER_UNIT:
            if not any(problem.message == TOO_MANY_INCLUDES for problem in unit.problems):
                self._give_up(unit, codes.LIMIT_EXCEEDED, TOO_MANY_INCLUDES, request)
            return
        file, failure = find_include(self._resolve, request, includer)
        unit.includes.append((request, file))
        if file is None:
            self._give_up(unit, codes.MISSING_INCLUDE, failure, request)
        elif not once_key(file).read(self._environment.table):
            if self._syntax.includes_once:
                self._environment.set_state(once_key(file), True)
                self._environment.finish_step()
            self._read_file(unit, Inclusion(file, request.span), depth + 1)

    def _give_up(self, unit: Unit, code: Code, message: str, request: IncludeRequest) -> None:
        unit.problems.append(Problem(code, message, request.span))
        self._environment.set_state(LACKS_CONTEXT, Unknown.INCLUDE)
        self._environment.finish_step()
