"""Reads only the statements that an edit touched, and moves the rest of their function to its new offsets.

Copying a long function would cost a good part of parsing it, so its tokens and nodes are moved in place. That uses up
the old segment, and is done only if no unit has it any more. A syntax error is recovered from on the spot, if the
result is surely that of reading the whole function.
"""

from collections.abc import Iterable
from itertools import islice
from operator import attrgetter
from types import NoneType
from typing import NamedTuple

from shader_lsp.source.environment import Environment
from shader_lsp.source.problems import Problem, Reporter, Unknown
from shader_lsp.source.spans import Anchor
from shader_lsp.syntax.cuts import BOUNDS, cut_for, leading_tokens, with_next_statement
from shader_lsp.syntax.language import Syntax
from shader_lsp.syntax.nodes import ABSENT, BAD, NAME, Node, Token
from shader_lsp.syntax.parsing.indentation import Lines
from shader_lsp.syntax.parsing.recovery import LOOK_AHEAD, repair_part
from shader_lsp.syntax.parsing.token_editor import Repaired
from shader_lsp.syntax.preprocessing.hooks import HOST_PREPROCESSOR, HostPreprocessor
from shader_lsp.syntax.preprocessing.macros import Expander, Macro, MacroUse
from shader_lsp.syntax.preprocessing.preprocessor import LACKS_CONTEXT
from shader_lsp.syntax.segments import Change, Cut, Edited, FileState, Item, Predecessor, Segment

_TEXT = attrgetter("text")
_SPARE_READS = 1000  # a segment keeps the names that its earlier texts looked up, until it has this many too many


class _Text(NamedTuple):
    """What now stands in a cut, after the preprocessor."""

    tokens: list[Token]
    macro_uses: list[MacroUse]
    expanded: int  # how many more tokens its macros give than those that it replaces


class _Piece(NamedTuple):
    tokens: list[Token]
    statements: list[Node]
    repaired: Repaired | None  # if it has a syntax error
    problems: list[Problem]


def spliced(
    syntax: Syntax, environment: Environment[Macro], edited: Edited, file_text: str, state: FileState
) -> Segment | None:
    """The edited segment as it is now. None if more has changed than statements in one block."""
    old, offset = edited.segment, edited.offset
    start, end, shift = Change.between(edited.file_text, file_text)
    if start < offset or end >= offset + old.length or not _is_plain(old, environment, state):
        return None
    before, text = edited.file_text[offset : offset + old.length], file_text[offset : offset + old.length + shift]
    cut = cut_for(old, before, text, Change(start - offset, end - offset, shift))
    read = cut and _read(syntax, environment, old, cut, before, text)
    if cut and read and read.tokens and read.tokens[-1].kind not in BOUNDS:
        cut = with_next_statement(old, cut)
        read = cut and _read(syntax, environment, old, cut, before, text)
    piece = cut and read and _piece(syntax, environment, old, cut, read.tokens, before, text)
    if environment.take_back_writes() or not (cut and read and piece):
        return None
    item = old.items[0]
    tokens, removed = item.tokens, item.tokens[cut.tokens]
    # If it was spliced before, the other statements have passed already.
    asked = piece.tokens
    if old.moved is None:
        asked = [*tokens[: cut.tokens.start], *asked, *tokens[cut.tokens.stop :]]
    if not syntax.classifies_statements_alone(asked, removed, environment):
        return None

    segment = _moved_segment(old, cut, read, islice(tokens, cut.tokens.stop, None), shift)
    path, later = _with_statements(cut, piece.statements, shift)
    segment.moved = _move_nodes(later, shift, old.moved or {})
    tokens[cut.tokens] = piece.tokens
    new: Item = Item(segment.anchor, tokens, path[0])
    if repaired := piece.repaired:
        new.is_broken, new.recovered_ranges, new.skipped_names = True, repaired.recovered_ranges, repaired.skipped_names
        child, token = cut.children.start, cut.tokens.start
        places = slice(child, child + len(piece.statements)), slice(token, token + len(piece.tokens))
        segment.problems, segment.broken = piece.problems, Cut(path, *places, cut.start, cut.end + shift)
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
        not (trace.writes or old.inlined or old.include or old.place or old.kept_directives)
        and (old.broken is not None or not item.is_broken)
        and old.state_before == old.state_after
        and old.state_before in (None, state)
        and trace.names is not None
        and len(trace.names) < len(item.tokens) + _SPARE_READS
        and type(environment.state(HOST_PREPROCESSOR)) in (NoneType, HostPreprocessor)  # others look at each line
        and environment.replay(trace)
    )


def _read(
    syntax: Syntax, environment: Environment[Macro], old: Segment, cut: Cut, before: str, text: str
) -> _Text | None:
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
    is_whole = not reporter.problems and syntax.splitter(Lines(text, 0)).keeps_together(item.tokens, tokens)
    return _Text(tokens, uses, expanded) if is_whole else None


def _piece(
    syntax: Syntax,
    environment: Environment[Macro],
    old: Segment,
    cut: Cut,
    tokens: list[Token],
    before: str,
    text: str,
) -> _Piece | None:
    reporter, repaired = Reporter(old.anchor), None
    *opening, closing = syntax.lexer.tokens(syntax.statement_frame)
    framed = syntax.classify([*opening, *tokens, closing], environment, reporter)
    if reporter.problems or len(framed) != len(opening) + len(tokens) + 1:
        return None
    opening, tokens, lines = framed[: len(opening)], framed[len(opening) : -1], Lines(text, 0)
    tree = syntax.parser.parse(framed)
    if tree is None and environment.state(LACKS_CONTEXT) is not Unknown.INCLUDE and _is_native(syntax, framed, lines):
        whole, shift = old.items[0].tokens, len(text) - len(before)
        if old.broken or _leaves_alone(syntax, whole, Lines(before, 0)):
            later = whole[cut.tokens.stop : cut.tokens.stop + LOOK_AHEAD]
            moved = [Token(each.kind, each.text, each.start + shift, each.end + shift, each.spelled) for each in later]
            parts = leading_tokens(whole, cut), tokens, moved
            repaired = repair_part(syntax.parser, parts, lines, reporter, syntax.keywords)
            tree = syntax.parser.parse([*opening, *repaired.tokens, closing]) if repaired else None
    if tree is None or len(tree.children) > 1:
        return None
    body = tree.children[0].body
    return _Piece(tokens, body.items if body.shape else body.children, repaired, reporter.problems)


def _is_native(syntax: Syntax, tokens: list[Token], lines: Lines) -> bool:
    """Whether recovery would be given them as they are."""
    reporter = Reporter(Anchor())
    syntax.translate(tokens, lines, reporter)
    return not reporter.problems and BAD not in map(attrgetter("kind"), tokens)


def _leaves_alone(syntax: Syntax, tokens: list[Token], lines: Lines) -> bool:
    """Whether a sound item would be read in the same way, if it had a syntax error somewhere else."""
    kinds, keywords = [token.kind for token in tokens], syntax.keywords
    if kinds.count("{") != kinds.count("}"):  # it may parse all the same, if a namespace can end there
        return False
    words = (index for index, token in enumerate(tokens) if token.kind == NAME and token.text in keywords)
    return not any(lines.starts_line(tokens, index) for index in words) and _is_native(syntax, tokens, lines)


def _noted(positions: list[Token], name: Token) -> int:
    positions.append(name)
    return 0


def _moved_segment(old: Segment, cut: Cut, read: _Text, rest: Iterable[Token], shift: int) -> Segment:
    """With the tokens after the cut moved, but no items yet."""
    segment = Segment()
    segment.anchor, segment.length, segment.expanded = old.anchor, old.length + shift, old.expanded + read.expanded
    segment.follows, segment.state_before, segment.state_after = old.follows, old.state_before, old.state_after
    segment.inactive = [
        (start + shift, end + shift) if start >= cut.end else (start, end) for start, end in old.inactive
    ]
    later = [use for use in old.macro_uses if use.name.start >= cut.end]
    segment.macro_uses = [
        *(use for use in old.macro_uses if use.name.start < cut.start),
        *read.macro_uses,
        *(use._replace(end=use.end + shift) for use in later),
    ]
    # A macro may give one token twice.
    for token in {*rest, *(use.name for use in later)} if later else rest:
        token.start += shift
        token.end += shift
    return segment


def _with_statements(cut: Cut, statements: list[Node], shift: int) -> tuple[list[Node], list[Node]]:
    """The new path, and the subtrees after it. All other nodes stay, so that their checks can be found again."""
    later: list[Node] = []
    path: list[Node] = []
    replaced = cut.children
    for depth in reversed(range(len(cut.path))):
        node = cut.path[depth]
        later += node.children[replaced.stop :]
        children = node.children[:]
        children[replaced] = statements
        statements = [Node(node.kind, children, node.start, node.end + shift, node.shape)]
        path += statements
        index = cut.path[depth - 1].children.index(node) if depth else 0
        replaced = slice(index, index + 1)
    return path[::-1], later


def _move_nodes(roots: list[Node], shift: int, known: dict[Node, list[Node]]) -> dict[Node, list[Node]]:
    """Gives the nodes under each root, which spares the next edit the walk."""
    moved = {root: known.get(root) or _nodes_in(root) for root in roots}
    for nodes in moved.values():
        for node in nodes:
            node.start += shift
            node.end += shift
    return moved


def _nodes_in(root: Node) -> list[Node]:
    """Without the tokens."""
    nodes = [root]
    for node in nodes:
        nodes += node.children
    return [node for node in nodes if type(node) is Node and node is not ABSENT]
