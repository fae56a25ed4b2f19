"""Items, segments, and the cache that carries segments from one version of a file to the next."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, Generic, NamedTuple
from weakref import WeakSet

from typing_extensions import TypeVar

from shader_lsp.source import codes
from shader_lsp.source.environment import Trace
from shader_lsp.source.problems import Problem, Unknown
from shader_lsp.source.source_map import ProgramFile
from shader_lsp.source.spans import Anchor, Span
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.lexer import Lexer
from shader_lsp.syntax.nodes import Node, Token
from shader_lsp.syntax.preprocessing.macros import Macro, MacroUse

# The tokens of the nth file that is included in the middle of an item have offsets from n * INLINE_STRIDE.
INLINE_STRIDE = 1 << 32
VARIANTS_KEPT = 4  # results kept for one piece of text, which differ in the state that it was read in
_VARIANTS_KEPT_IN_PROGRAMS = 16  # each pass of a document may read the same text under its own macros


def variants_kept(root: SourceFile) -> int:
    return _VARIANTS_KEPT_IN_PROGRAMS if isinstance(root, ProgramFile) else VARIANTS_KEPT


# What a language keeps with each item: GLSL's version and extensions there, say.
State = TypeVar("State", default=Any)


class Predecessor(NamedTuple):
    """What an item that is being edited has taken over from its last version, for its first check to use up."""

    results: list[Any]  # the checker's
    removed_words: set[str]  # those of the statements that have gone
    state: Any  # the language's, of the last version
    added: list[Token]  # since then


@dataclass(slots=True, eq=False)
class Item(Generic[State]):
    """One top-level declaration: the unit of parsing and checking."""

    anchor: Anchor
    tokens: list[Token]
    tree: Node
    state: State = field(init=False)  # set by `Syntax.annotate`
    # What it gives away about the file's stage or target, in words of the language's choosing.
    hints: frozenset[str] = frozenset()
    # Whether a missing include or an unknown extension came before it.
    lacks_context: bool = False
    is_broken: bool = False
    recovered_ranges: list[tuple[int, int]] = field(default_factory=list)
    skipped_names: set[str] = field(default_factory=set)
    # The checker's results for it, latest first.
    checks: list[tuple[Trace, object]] = field(default_factory=list)
    predecessor: Predecessor | None = None


class IncludeRequest(NamedTuple):
    name: str
    is_system: bool  # written in angle brackets
    span: Span


class UnreadableIncludeError(Exception):
    """The file is there, but cannot be used. The argument says why."""


# (request, the file that makes it) -> the file, or None if there is none. It may raise UnreadableIncludeError.
IncludeResolver = Callable[[IncludeRequest, SourceFile], SourceFile | None]


def find_include(
    resolve: IncludeResolver, request: IncludeRequest, includer: SourceFile
) -> tuple[SourceFile | None, str]:
    """The file, or else the message for its lack."""
    try:
        file = resolve(request, includer)
    except UnreadableIncludeError as error:
        return None, f"cannot include '{request.name}': {error}"
    return file, "" if file else f"cannot find the included file '{request.name}'"


class InlinedFile(NamedTuple):
    request: IncludeRequest
    includer: int  # 0 for the segment's own file, else the n of another inlined file
    file: SourceFile | None
    failure: str


class Conditional(NamedTuple):
    span: Span
    is_active: bool
    is_decided: bool  # a branch has been taken, or none can be
    has_else: bool
    outer: Conditional | None


class FileState(NamedTuple):
    """The part of the preprocessor's state that an included file does not share."""

    conditional: Conditional | None = None  # the innermost open one
    line_shift: int = 0
    file_number: int = 0

    def unclosed(self) -> Iterator[Problem]:
        """For the end of a file."""
        conditional = self.conditional
        while conditional:
            yield Problem(codes.UNBALANCED_CONDITIONAL, "this conditional has no '#endif'", conditional.span)
            conditional = conditional.outer


class Place(NamedTuple):
    line: int
    is_first: bool  # only comments and blank lines precede it


def place_of(lexer: Lexer, file: SourceFile, offset: int) -> Place:
    return Place(file.line_of(offset), offset < lexer.first_line(file.text)[1])


class Cut(NamedTuple):
    """Some statements of one block."""

    path: list[Node]  # from the item's root to the block
    children: slice
    tokens: slice
    start: int  # the end of the token before them
    end: int  # the start of the token after them


class Segment:
    """Whole lines of a file, from one point between items to the next: the unit of lexing and preprocessing.

    Spans hold its `anchor`, never itself, so it is freed as soon as no unit or cache has it, with no collector's pause.
    """

    __slots__ = (
        "anchor",
        "broken",
        "definitions",
        "expanded",
        "follows",
        "hints",
        "inactive",
        "include",
        "inlined",
        "is_comments",
        "is_shared",
        "items",
        "kept_directives",
        "known_until",
        "length",
        "macro_uses",
        "moved",
        "place",
        "problems",
        "state_after",
        "state_before",
        "trace",
    )
    trace: Trace

    def __init__(self) -> None:
        self.anchor = Anchor()
        self.length = 0
        self.is_comments = False  # it has only the comments above the next
        self.is_shared = False  # with another file's segments
        self.broken: Cut | None = None  # what holds all its syntax errors, if splicing brought them in
        self.moved: dict[Node, list[Node]] | None = None  # if it was spliced: the subtrees that moved, flattened
        self.expanded = 0  # how many tokens its macros gave
        self.items: list[Item] = []
        self.problems: list[Problem] = []
        self.hints: frozenset[str] = frozenset()
        self.follows: Unknown | None = None
        self.known_until = 0  # the end of the line that brought in the first unknown code, if it lies in an item
        self.definitions: list[Macro] = []
        self.macro_uses: list[MacroUse] = []
        self.inactive: list[tuple[int, int]] = []
        self.kept_directives: list[list[Token]] = []  # those that a compiler still needs after preprocessing
        self.include: IncludeRequest | None = None  # on its last line, between items
        # What it depends on besides its text and `trace`; None or empty where it did not look.
        self.inlined: list[InlinedFile] = []
        self.place: Place | None = None
        self.state_before: FileState | None = None
        self.state_after: FileState | None = None

    def retire(self) -> None:
        """Another segment has taken over its tokens and nodes."""
        self.__del__()
        self.items, self.length = [], 0

    def __del__(self) -> None:
        for item in self.items:
            item.checks.clear()  # they refer back to the item


class Change(NamedTuple):
    """The one stretch of an old text that a new text differs in, and how far that moves what follows."""

    start: int
    end: int
    shift: int

    @staticmethod
    def between(old: str, new: str) -> Change:
        shorter = min(len(old), len(new))
        prefix = _longest(shorter, lambda low, high: old[low:high] == new[low:high])
        suffix = _longest(
            shorter - prefix,
            lambda low, high: old[len(old) - high : len(old) - low] == new[len(new) - high : len(new) - low],
        )
        return Change(prefix, len(old) - suffix, len(new) - len(old))


class Edited(NamedTuple):
    """A segment of one item, as it was before it was edited. It is sound, but for its `broken` part."""

    segment: Segment
    offset: int
    file_text: str


class Lease:
    """Lives as long as a unit and its copies do, and so tells which segments are in use."""

    def __init__(self, placements: list[tuple[Segment, Any, int]]) -> None:
        self.placements = placements


class FileSegments:
    """The segments that are known for one file, by offset."""

    def __init__(self) -> None:
        self.text = ""
        self.at: dict[int, list[Segment]] = {}
        self.edited: Edited | None = None  # the latest
        self.whole: object = None  # what a reader has made of all of them
        self.leases: WeakSet[Lease] = WeakSet()
        self.version = object()  # a new one whenever segments are dropped
        self._held: set[Anchor] | None = None  # those in `at`, once `borrow` has needed them

    def update(self, text: str) -> None:
        """Keeps the segments before and after the part of the text that changed."""
        old = self.text
        if text is old or text == old:
            return
        prefix, moved_from, shift = Change.between(old, text)
        # A segment that ran to the end of the file might have gone on, had there been more.
        stable_end = min(prefix, len(old) - 1)
        kept: dict[int, list[Segment]] = {}
        for offset, variants in self.at.items():
            if offset >= moved_from:
                kept[offset + shift] = variants
            elif len(variants) == 1:
                if offset + variants[0].length <= stable_end:
                    kept[offset] = variants
                elif len(variants[0].items) == 1 and (variants[0].broken or not variants[0].problems):
                    self.edited = Edited(variants[0], offset, old)
            elif whole := [segment for segment in variants if offset + segment.length <= stable_end]:
                kept[offset] = whole
        self.text, self.at, self.whole, self.version = text, kept, None, object()
        self._held = None

    def is_in_use(self, segment: Segment, but_by: Lease | None) -> bool:
        others = (lease for lease in self.leases if lease is not but_by)
        return segment.is_shared or any(segment in map(itemgetter(0), lease.placements) for lease in others)

    def add(self, offset: int, segment: Segment, most: int = VARIANTS_KEPT) -> None:
        variants = self.at[offset] = [segment, *self.at.get(offset, ())]
        if self._held is not None:
            self._held.add(segment.anchor)
        if len(variants) > most:
            variants.pop()
            self.version = object()

    def borrow(self, other: FileSegments, offset: int) -> bool:
        """Takes the segments of another file that has the same text at the offset. Whether there were any."""
        size = min(len(self.text), len(other.text))
        ends = ((each, offset + each.length) for each in other.at.get(offset, ()))
        alike = [each for each, end in ends if end < size and self.text[offset:end] == other.text[offset:end]]
        if alike and self._held is None:
            self._held = {each.anchor for variants in self.at.values() for each in variants}
        # Text that stands twice needs anchors of its own in each place.
        new = [each for each in alike if each.anchor not in (self._held or ())]
        for segment in (new := new[: _VARIANTS_KEPT_IN_PROGRAMS - len(self.at.get(offset, ()))]):
            segment.is_shared = True
            self.add(offset, segment, _VARIANTS_KEPT_IN_PROGRAMS)
        return bool(new)


def _longest(limit: int, agree: Callable[[int, int], bool]) -> int:
    """How far two texts agree, found by bisection so that the comparing is done in C."""
    low, high = 0, limit
    while low < high:
        middle = (low + high + 1) // 2
        if agree(low, middle):
            low = middle
        else:
            high = middle - 1
    return low
