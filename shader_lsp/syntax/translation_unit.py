"""A file with all that it includes, read into items. Whatever an edit did not affect comes from the cache."""

from __future__ import annotations

from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat
from operator import itemgetter
from typing import Any, Generic, NamedTuple

from shader_lsp.source import codes, limits
from shader_lsp.source.environment import Environment, History, Leap, Trace
from shader_lsp.source.problems import Code, Problem, Unknown
from shader_lsp.source.source_map import ProgramFile
from shader_lsp.source.spans import Anchor, Span
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.syntax.items import read_comments, read_segment
from shader_lsp.syntax.language import Syntax
from shader_lsp.syntax.parsing.indentation import Lines
from shader_lsp.syntax.preprocessing.macros import NOWHERE, Macro, MacroUse
from shader_lsp.syntax.preprocessing.preprocessor import LACKS_CONTEXT, TOO_MANY_INCLUDES, Preprocessor, once_key
from shader_lsp.syntax.segments import (
    INLINE_STRIDE,
    FileSegments,
    FileState,
    IncludeRequest,
    IncludeResolver,
    Item,
    Lease,
    Segment,
    State,
    find_include,
    place_of,
    variants_kept,
)
from shader_lsp.syntax.splicing import spliced
from shader_lsp.syntax.stretches import Answer, HeaderStretch, SegmentStretch, can_join

_HEADERS_SEARCHED = 16
_STRETCHES_TRIED = 32  # in one file, between two changes of the macros


class SegmentCache:
    """Shared by all units, so that a header is read once. Forgets the least recently used files."""

    def __init__(self, capacity: int = 256) -> None:
        self._capacity = capacity
        self._files: OrderedDict[tuple[Syntax, str], FileSegments] = OrderedDict()
        self._programs: tuple[tuple[Syntax, str], ...] = ()  # the last two that were read

    def of(self, syntax: Syntax, file: SourceFile) -> FileSegments:
        key = syntax, file.path
        if (segments := self._files.get(key)) is None:
            segments = self._files[key] = FileSegments()
        self._files.move_to_end(key)
        if len(self._files) > self._capacity:
            self._files.popitem(last=False)
        segments.update(file.text)
        if isinstance(file, ProgramFile) and key not in self._programs[:1]:
            self._programs = (key, *self._programs[:1])
        return segments

    def borrow(self, syntax: Syntax, file: SourceFile, known: FileSegments, offset: int) -> bool:
        """The programs of a document often start alike, and are read in turn. What they share is then read once."""
        if len(self._programs) < 2 or self._programs[0] != (syntax, file.path) or self._programs[1][0] is not syntax:
            return False
        other = self._files.get(self._programs[1])
        return other is not None and known.borrow(other, offset)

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
    steps: int = 0  # the segments that were read or replayed one by one, and the stretches that were replayed whole
    # What the reader took whole. Empty for a unit that was put together in another way.
    stretches: list[SegmentStretch] = field(default_factory=list)
    headers: list[HeaderStretch] = field(default_factory=list)
    root_placements: list[Placement] | None = None
    lease: Lease | None = None
    includer: SourceFile | None = None  # the root, if it is not the file in focus

    @property
    def root(self) -> SourceFile:
        """The file that a compiler would be given."""
        return self.includer or self.file

    @cached_property
    def _by_anchor(self) -> dict[Anchor, Placement]:
        return {placement[0].anchor: placement for placement in reversed(self.placements)}

    @cached_property
    def _own(self) -> list[Placement]:
        if self.root_placements is not None and not self.includer:
            return self.root_placements
        readings = (inclusion for _, inclusion, _ in self.placements if inclusion.file.path == self.file.path)
        own = next(readings, None) if self.includer else next((each for each in readings if each.via is None), None)
        return [placement for placement in self.placements if placement[1] is own]

    @cached_property
    def own_by_anchor(self) -> dict[Anchor, tuple[Segment, int]]:
        """The segments of the file in focus, at its first reading, with their offsets."""
        return {segment.anchor: (segment, offset) for segment, _, offset in self._own}

    def _placement(self, anchor: Anchor) -> Placement | None:
        """Only the file in focus is listed again after an edit."""
        if own := self.own_by_anchor.get(anchor):
            return own[0], self._own[0][1], own[1]
        for header in self.headers[:_HEADERS_SEARCHED]:
            if anchor in header.by_anchor:
                return header.by_anchor[anchor]
        return self._by_anchor.get(anchor)

    def locate(self, span: Span) -> Location | None:
        """None for a span in no file, such as that of a predefined macro."""
        placement = self._placement(span.anchor)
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
        while placement := self._placement(span.anchor):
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
        placement = self._placement(anchor)
        return placement[0].follows if placement else None

    def macro_uses(self, anchor: Anchor) -> list[MacroUse]:
        placement = self._placement(anchor)
        return placement[0].macro_uses if placement else []

    def own_placements(self) -> Iterator[tuple[Segment, int]]:
        """The segments of the file in focus, at its first reading, with their offsets."""
        return map(itemgetter(0, 2), self._own)

    def segment_at(self, offset: int) -> tuple[Segment, int] | None:
        """The segment of the file in focus that holds the offset, and the offset within it."""
        if count := bisect_right(self._own, offset, key=itemgetter(2)):
            segment, _, start = self._own[count - 1]
            return segment, offset - start
        return self._inlining_segment_at(offset)

    def _inlining_segment_at(self, offset: int) -> tuple[Segment, int] | None:
        """A header that is included in the middle of an item has no segments of its own."""
        for segment, _, _ in self.placements if self.includer else ():
            for number, inlined in enumerate(segment.inlined, 1):
                if inlined.file and inlined.file.path == self.file.path:
                    return segment, number * INLINE_STRIDE + offset
        return None

    def depends_on(self, macros: set[str]) -> bool:
        return any(each.names_read is None or not macros.isdisjoint(each.names_read) for each in self.stretches)


def _lists_of(unit: Unit) -> tuple[list[Any], ...]:
    """All that reading a file appends to, the placements first."""
    return unit.placements, unit.items, unit.problems, unit.includes, unit.stretches


class _TooLargeError(Exception):
    """Its argument is the span where the reading stopped."""


class UnitReader:
    """`pause` is called before each piece of real work, and may raise to abandon the reading."""

    def __init__(
        self, syntax: Syntax, cache: SegmentCache, resolve: IncludeResolver, history: History, pause: Callable[[], None]
    ) -> None:
        self._syntax = syntax
        self._cache = cache
        self._find = resolve
        self._answers: list[Answer] = []
        self._versions: dict[SourceFile, object] = {}
        self._read_before: set[FileSegments] = set()
        self._read_twice: set[FileSegments] = set()
        self._leaps: list[Leap | Trace] = []
        self._environment = Environment[Macro](history)
        self._pause = pause
        self._expanded = 0
        self._has_too_many_includes = False
        self._history = history
        self._stretches: dict[object, Any] = {}  # for the next reading, by stamp and by path or `#include`

    def read(self, file: SourceFile, preludes: Preludes = NO_PRELUDES) -> Unit:
        unit, root = Unit(file, final_state=self._environment.table, root_placements=[]), Inclusion(file, None)
        unit.lease = self._lease = Lease(unit.placements)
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
        self._history.stretches = self._stretches
        return unit

    def _read_file(self, unit: Unit, inclusion: Inclusion, depth: int, offset: int = 0, end: int | None = None) -> int:
        """Reads the segments that start between the offsets, and returns where the last one ends."""
        file = inclusion.file
        known = self._segments_of(file)
        size, state = len(file.text) if end is None else end, FileState()
        self._versions[file] = known.version
        while offset < size:
            # A stretch must not outlive the cache's segments: two readings of a header would get twins of one.
            key = file.path, self._environment.stamp.identity, known.version if inclusion.via else None
            stretch = self._leap(key, known, file, offset, size, state)
            stretch = stretch or self._step(key, unit, known, file, offset, size, state)
            self._place(unit, stretch, inclusion, offset)
            offset, state, last = offset + stretch.length, stretch.state_after, stretch.segments[-1]
            if last.inlined:
                unit.includes += [(each.request, each.file) for each in last.inlined]
            if last.include:
                self._include(unit, last.include, file, depth)
        unit.problems += state.unclosed()
        return offset

    def _segments_of(self, file: SourceFile) -> FileSegments:
        known = self._cache.of(self._syntax, file)
        if known in self._read_before:
            self._read_twice.add(known)
        else:
            self._read_before.add(known)
            known.leases.add(self._lease)
        return known

    def _leap(
        self, key: object, known: FileSegments, file: SourceFile, offset: int, size: int, state: FileState
    ) -> SegmentStretch | None:
        """Replays a stretch of the last reading, if one stands here."""
        candidates: list[SegmentStretch] = self._history.stretches.get(key, [])
        for stretch in candidates:
            if (
                offset + stretch.length <= size
                and stretch.state_before == state
                and self._expanded + stretch.expanded <= limits.EXPANDED_TOKENS_PER_UNIT
                and stretch.is_at(known, file.text, offset)
                and self._environment.leap(stretch.leap)
            ):
                self._stretches.setdefault(key, []).append(stretch)
                return stretch
        return None

    def _step(
        self, key: object, unit: Unit, known: FileSegments, file: SourceFile, start: int, size: int, before: FileState
    ) -> SegmentStretch:
        """Replays segments one by one for as long as they can form a stretch; or else reads new ones."""
        environment, first, offset, state = self._environment, self._environment.stamp, start, before
        segments: list[Segment] = []
        room, can_leap = limits.EXPANDED_TOKENS_PER_UNIT - self._expanded, True
        while offset < size and room >= 0:
            if segments and not self._first_segments.isdisjoint(known.at.get(offset, ())):
                break
            for segment in known.at.get(offset, ()):
                if (
                    (segment.state_before is None or segment.state_before == state)
                    and (can_join(segment) or (not segments and self._is_in_place(segment, file, offset)))
                    and environment.replay(segment.trace)
                ):
                    can_leap = can_join(segment)
                    break
            else:
                if self._cache.borrow(self._syntax, file, known, offset):
                    continue
                # In a later reading, a new segment is likely to be edited again, and so stands alone.
                is_first_reading = not self._history.stretches
                if segments and not is_first_reading:
                    break
                self._pause()
                segment = self._read_segment(file, offset, state, known)
                can_leap = is_first_reading and can_join(segment)
                known.add(offset, segment, variants_kept(unit.root))
                unit.segments_read += 1
            segments.append(segment)
            offset, state, room = offset + segment.length, segment.state_after or state, room - segment.expanded
            if segment.include or not can_leap:
                break
        unit.steps += len(segments) - 1
        stretch = SegmentStretch(segments, file, start, (before, state), (first, environment.stamp))
        if can_leap and len(kept := self._stretches.setdefault(key, [])) < _STRETCHES_TRIED:
            kept.append(stretch)
        return stretch

    @cached_property
    def _first_segments(self) -> set[Segment]:
        """Where leaping may go on. With many stretches, they are better joined again."""
        kept = [each for found in self._history.stretches.values() if isinstance(found, list) for each in found]
        return {each.segments[0] for each in kept} if len(kept) < _STRETCHES_TRIED else set()

    def _place(self, unit: Unit, stretch: SegmentStretch, inclusion: Inclusion, offset: int) -> None:
        unit.steps += 1
        placements = list(zip(stretch.segments, repeat(inclusion), stretch.offsets(offset)))
        unit.placements += placements
        if inclusion.via is None and unit.root_placements is not None:
            unit.root_placements += placements
        unit.stretches.append(stretch)
        self._leaps.append(stretch.leap)
        unit.items += stretch.items
        for segment in stretch.notable:
            unit.problems += segment.problems
            unit.hints |= segment.hints
        self._expanded += stretch.expanded
        if self._expanded > limits.EXPANDED_TOKENS_PER_UNIT:
            raise _TooLargeError(Span(stretch.segments[-1].anchor, 0, 1))

    def _is_in_place(self, segment: Segment, file: SourceFile, offset: int) -> bool:
        if segment.place is not None and segment.place != place_of(self._syntax.lexer, file, offset):
            return False
        return self._inlines_same_files(segment, file)

    def _read_segment(self, file: SourceFile, offset: int, state: FileState, known: FileSegments) -> Segment:
        syntax, environment, edited = self._syntax, self._environment, known.edited
        if segment := read_comments(syntax, environment, file.text, offset):
            return segment
        own = None if known in self._read_twice else self._lease  # only an earlier reading could have placed it
        is_free = edited and edited.offset == offset and not known.is_in_use(edited.segment, but_by=own)
        if edited and is_free and (segment := spliced(syntax, environment, edited, file.text, state)):
            known.edited = None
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
            self._has_too_many_includes = True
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
                self._leaps.append(self._environment.finish_step())
            if depth:
                self._read_file(unit, Inclusion(file, request.span), depth + 1)
            else:
                self._read_header(unit, Inclusion(file, request.span))

    def _read_header(self, unit: Unit, inclusion: Inclusion) -> None:
        """One that the root includes is replayed in one step, with all that it includes in turn."""
        environment, first = self._environment, self._environment.stamp
        key, used = (inclusion, first.identity), (len(unit.includes), self._expanded)
        header: HeaderStretch | None = self._history.stretches.get(key)
        if header and header.used == used and self._has_same_files(header) and environment.leap(header.leap):
            unit.steps += 1
            for whole, part in zip(_lists_of(unit), header.parts, strict=True):
                whole.extend(part)
            unit.hints |= header.hints
            self._expanded += header.expanded
        else:
            starts, hints = [len(each) for each in _lists_of(unit)], unit.hints
            self._answers, self._leaps, self._versions, unit.hints = [], [], {}, set()
            try:
                self._read_file(unit, inclusion, 1)
            finally:
                unit.hints, hints = unit.hints | hints, unit.hints
            parts = [whole[start:] for whole, start in zip(_lists_of(unit), starts, strict=True)]
            leap = Leap(first, self._leaps[:], environment.stamp)
            header = HeaderStretch(
                leap, self._answers[:], dict(self._versions), used, parts, hints, self._expanded - used[1]
            )
        unit.headers.append(header)
        if not self._has_too_many_includes:
            self._stretches[key] = header

    def _has_same_files(self, header: HeaderStretch) -> bool:
        versions = header.versions.items()
        return header.has_same_includes(self._find) and all(
            self._segments_of(file).version is version for file, version in versions
        )

    def _resolve(self, request: IncludeRequest, includer: SourceFile) -> SourceFile | None:
        file, failure = find_include(self._find, request, includer)
        self._answers.append((request, includer, file, failure))
        return file or self._find(request, includer)  # which may raise, to say why

    def _give_up(self, unit: Unit, code: Code, message: str, request: IncludeRequest) -> None:
        unit.problems.append(Problem(code, message, request.span))
        self._environment.set_state(LACKS_CONTEXT, Unknown.INCLUDE)
        self._leaps.append(self._environment.finish_step())
