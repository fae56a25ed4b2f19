"""Reads only the statements that an edit touched, and moves the rest of their function to its new offsets.

Copying a long function would cost a good part of parsing it, so its tokens and nodes are moved in place. That uses up
the old segment, and is done only if no unit has it any more.
"""

from bisect import bisect_left
from operator import attrgetter
from types import NoneType
from typing import NamedTuple

from shader_lsp.source.environment import Environment
from shader_lsp.source.problems import Reporter
from shader_lsp.syntax.language import Syntax
from shader_lsp.syntax.nodes import ABSENT, Node, Token
from shader_lsp.syntax.parsing.indentation import Lines
from shader_lsp.syntax.preprocessing.hooks import HOST_PREPROCESSOR, HostPreprocessor
from shader_lsp.syntax.preprocessing.macros import Expander, Macro, MacroUse
from shader_lsp.syntax.preprocessing.preprocessor import LACKS_CONTEXT
from shader_lsp.syntax.segments import Change, Edited, FileState, Item, Predecessor, Segment

_START, _TEXT = attrgetter("start"), attrgetter("text")
_BOUNDS = frozenset("{};")
_SPARE_READS = 1000  # a segment keeps the names that its earlier texts looked up, until it has this many too many


class _Cut(NamedTuple):
    """Some statements of one block, by the old offsets."""

    path: list[Node]  # from the root to the block
    children: slice
    tokens: slice
    start: int  # the end of the token before them
    end: int  # the start of the token after them


class _Piece(NamedTuple):
    tokens: list[Token]
    statements: list[Node]
    macro_uses: list[MacroUse]
    expanded: int  # how many more tokens its macros give than those that it replaces


def spliced(
    syntax: Syntax, environment: Environment[Macro], edited: Edited, file_text: str, state: FileState
) -> Segment | None:
    """The edited segment as it is now. None if more has changed than sound statements in one block."""
    old, offset = edited.segment, edited.offset
    start, end, shift = Change.between(edited.file_text, file_text)
    if start < offset or end >= offset + old.length or not _is_plain(old, environment, state):
        return None
    before, text = edited.file_text[offset : offset + old.length], file_text[offset : offset + old.length + shift]
    cut = _cut(old, before, text, Change(start - offset, end - offset, shift))
    piece = cut and _piece(syntax, environment, old, cut, before, text)
    if environment.take_back_writes() or not cut or not piece:
        return None
    item = old.items[0]
    removed, rest = item.tokens[cut.tokens], item.tokens[cut.tokens.stop :]
    tokens = [*item.tokens[: cut.tokens.start], *piece.tokens, *rest]
    # If it was spliced before, the other statements have passed already.
    if not syntax.classifies_statements_alone(piece.tokens if old.is_spliced else tokens, removed, environment):
        return None

    segment = _moved_segment(old, cut, piece, rest, shift)
    new: Item = Item(segment.anchor, tokens, _with_statements(cut, piece.statements, shift))
    results, gone = item.predecessor[:2] if item.predecessor else ([checked for _, checked in item.checks], set[str]())
    new.predecessor = Predecessor(results, gone.union(map(_TEXT, removed)), item.state, piece.tokens)
    new.lacks_context = bool(environment.state(LACKS_CONTEXT))
    syntax.annotate(new, environment)
    environment.note_reads(old.trace.names or ())
    segment.items, segment.hints, segment.trace = [new], new.hints, environment.finish_step()
    old.retire()
    return segment


def _is_plain(old: Segment, environment: Environment[Macro], state: FileState) -> bool:
    """Whether the preprocessor is in one state all through the segment, and in the same as last time."""
    trace, item = old.trace, old.items[0]
    return (
        not (trace.writes or old.inlined or old.include or old.place or old.kept_directives or item.is_broken)
        and old.state_before == old.state_after
        and old.state_before in (None, state)
        and trace.names is not None
        and len(trace.names) < len(item.tokens) + _SPARE_READS
        and type(environment.state(HOST_PREPROCESSOR)) in (NoneType, HostPreprocessor)  # others look at each line
        and environment.replay(trace)
    )


def _cut(old: Segment, before: str, text: str, change: Change) -> _Cut | None:
    # Whole lines, as where an item ends can depend on how a line is indented.
    start, end = text.rfind("\n", 0, change.start) + 1, change.end
    if not before[end - 1 : end] == text[end + change.shift - 1 : end + change.shift] == "\n":
        end = before.find("\n", end)
    item = old.items[0]
    tokens, path = item.tokens, [item.tree]
    while inner := next((each for each in path[-1].children if each.start < start <= end < each.end), None):
        path.append(inner)
    for depth in range(len(path), 0, -1):
        if (block := path[depth - 1]).kind != "compound":
            continue
        children = block.children
        lowest = places.start if isinstance(places := block.shape.get("items"), slice) else 0
        first = bisect_left(children, start, lowest, key=_START)
        after = bisect_left(children, end, first, key=_START)
        closer = bisect_left(tokens, block.end - 1, key=_START)
        at, stop, previous = (
            bisect_left(tokens, children[index].start, key=_START) if index < len(children) else closer
            for index in (first, after, max(first - 1, lowest))
        )
        if first > lowest and tokens[at - 1].end > start:
            first, at = first - 1, previous
        if not 0 < at <= stop <= closer < len(tokens) or tokens[at - 1].end > start:
            continue
        cut = _Cut(path[:depth], slice(first, after), slice(at, stop), tokens[at - 1].end, tokens[stop].start)
        # Within a macro's use, the offsets tell nothing of the order.
        places_needed = (cut.start - 1, cut.end, block.start, block.end - 1)
        is_in_macro = any(use.name.start <= each < use.end for use in old.macro_uses for each in places_needed)
        if not is_in_macro and tokens[at - 1].kind in _BOUNDS and tokens[stop - 1].kind in _BOUNDS:
            return cut
    return None


def _piece(
    syntax: Syntax, environment: Environment[Macro], old: Segment, cut: _Cut, before: str, text: str
) -> _Piece | None:
    shift, item, reporter = len(text) - len(before), old.items[0], Reporter(old.anchor)
    written = text[cut.start : item.tokens[cut.tokens.stop].end + shift]
    if not syntax.statement_frame or any(
        mark in each for mark in "#\\\0" for each in (written, before[cut.start : cut.end])
    ):
        return None
    tokens = syntax.lexer.tokens(written, cut.start)
    if not tokens or tokens.pop().start != cut.end + shift:  # a comment has swallowed the token after them
        return None
    uses, expanded = list[MacroUse](), 0
    if syntax.has_preprocessor:
        positions: list[Token] = []
        new, gone = (Expander(environment, syntax.lexer, reporter, lambda name: _noted(positions, name)) for _ in "12")
        tokens = new.expand(tokens)
        if any(cut.start <= use.name.start < cut.end for use in old.macro_uses):
            gone.expand(syntax.lexer.tokens(before[cut.start : cut.end]))
        if positions or new.has_pragmas:
            return None
        uses, expanded = new.uses, new.produced - gone.produced
    if not syntax.splitter(Lines(text, 0)).keeps_together(item.tokens, tokens):
        return None
    *opening, closing = syntax.lexer.tokens(syntax.statement_frame)
    framed = syntax.classify([*opening, *tokens, closing], environment, reporter)
    tree = syntax.parser.parse(framed)
    if tree is None or reporter.problems or len(tree.children) > 1 or len(framed) != len(opening) + len(tokens) + 1:
        return None
    body = tree.children[0].body
    return _Piece(framed[len(opening) : -1], body.items if body.shape else body.children, uses, expanded)


def _noted(positions: list[Token], name: Token) -> int:
    positions.append(name)
    return 0


def _moved_segment(old: Segment, cut: _Cut, piece: _Piece, rest: list[Token], shift: int) -> Segment:
    """With the tokens after the cut moved, but no items yet."""
    segment = Segment()
    segment.is_spliced = True
    segment.anchor, segment.length, segment.expanded = old.anchor, old.length + shift, old.expanded + piece.expanded
    segment.follows, segment.state_before, segment.state_after = old.follows, old.state_before, old.state_after
    segment.inactive = [
        (start + shift, end + shift) if start >= cut.end else (start, end) for start, end in old.inactive
    ]
    later = [use for use in old.macro_uses if use.name.start >= cut.end]
    segment.macro_uses = [
        *(use for use in old.macro_uses if use.name.start < cut.start),
        *piece.macro_uses,
        *(use._replace(end=use.end + shift) for use in later),
    ]
    # A macro may give one token twice.
    for token in {*rest, *(use.name for use in later)} if later else rest:
        token.start += shift
        token.end += shift
    return segment


def _with_statements(cut: _Cut, statements: list[Node], shift: int) -> Node:
    """The nodes on the path are new; all others stay, so that what was checked of them can be found again."""
    later: list[Node] = []
    replaced = cut.children
    for depth in reversed(range(len(cut.path))):
        node = cut.path[depth]
        later += node.children[replaced.stop :]
        children = node.children[:]
        children[replaced] = statements
        statements = [Node(node.kind, children, node.start, node.end + shift, node.shape)]
        index = cut.path[depth - 1].children.index(node) if depth else 0
        replaced = slice(index, index + 1)
    for node in later:
        if type(node) is Node and node is not ABSENT:
            node.start += shift
            node.end += shift
            later += node.children
    return statements[0]
