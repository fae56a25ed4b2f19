"""Finds the statements of a function that an edit has touched."""

from bisect import bisect_left
from operator import attrgetter

from shader_lsp.syntax.nodes import Node, Token
from shader_lsp.syntax.segments import Change, Cut, Segment

BOUNDS = frozenset("{};")
_START = attrgetter("start")


def cut_for(old: Segment, before: str, text: str, change: Change) -> Cut | None:
    """None if no run of statements holds the change. `before` and `text` are the segment's."""
    # Whole lines, as where an item ends can depend on how a line is indented.
    start, end = text.rfind("\n", 0, change.start) + 1, change.end
    if not before[end - 1 : end] == text[end + change.shift - 1 : end + change.shift] == "\n":
        end = before.find("\n", end)
    if broken := old.broken:  # what recovery made of it does not follow the text, so it goes as a whole
        return broken if broken.start <= start <= end <= broken.end else None
    item = old.items[0]
    tokens, path = item.tokens, [item.tree]
    while inner := _child_around(path[-1], start, end):
        path.append(inner)
    for depth in range(len(path), 0, -1):
        if (block := path[depth - 1]).kind != "compound":
            continue
        lowest = _first_statement(block)
        first = bisect_left(block.children, start, lowest, key=_START)
        after = bisect_left(block.children, end, first, key=_START)
        at, stop, closer = (_token_of(tokens, block, index) for index in (first, after, len(block.children)))
        if first > lowest and tokens[at - 1].end > start:
            first, at = first - 1, _token_of(tokens, block, first - 1)
        if not 0 < at <= stop <= closer < len(tokens) or tokens[at - 1].end > start:
            continue
        cut = Cut(path[:depth], slice(first, after), slice(at, stop), tokens[at - 1].end, tokens[stop].start)
        if _is_clean(old, cut):
            return cut
    return None


def with_next_statement(old: Segment, cut: Cut) -> Cut | None:
    """For where a half-typed line runs on into it. At the end of a block, the cut as it is."""
    block, tokens, after = cut.path[-1], old.items[0].tokens, cut.children.stop + 1
    if after > len(block.children):
        return cut
    if not cut.tokens.stop < (stop := _token_of(tokens, block, after)) < len(tokens):
        return None
    longer = Cut(
        cut.path, slice(cut.children.start, after), slice(cut.tokens.start, stop), cut.start, tokens[stop].start
    )
    return longer if _is_clean(old, longer) else None


def leading_tokens(tokens: list[Token], cut: Cut) -> list[Token]:
    """Enough to bring the parser to the cut: the headings around it, and the statement before it."""
    kept, done = list[Token](), 0
    for block, inner in zip(cut.path, [*cut.path[1:], None], strict=True):
        if block.kind == "compound":
            lowest = _first_statement(block)
            kept += tokens[done : min(_token_of(tokens, block, lowest), cut.tokens.start)]
            if inner:
                done = bisect_left(tokens, inner.start, key=_START)
            else:
                done = _token_of(tokens, block, cut.children.start - 1) if cut.children.start > lowest else len(tokens)
    return kept + tokens[done : cut.tokens.start]


def _child_around(node: Node, start: int, end: int) -> Node | None:
    children = node.children
    if node.kind == "compound":  # it may be long, and its statements are in order
        after = bisect_left(children, start, _first_statement(node), key=_START)
        children = children[after - 1 : after]
    return next((each for each in children if each.start < start <= end < each.end), None)


def _first_statement(block: Node) -> int:
    return places.start if isinstance(places := block.shape.get("items"), slice) else 0


def _token_of(tokens: list[Token], block: Node, index: int) -> int:
    """Where a child starts; past the last, where the block's `}` is."""
    offset = block.children[index].start if index < len(block.children) else block.end - 1
    return bisect_left(tokens, offset, key=_START)


def _is_clean(old: Segment, cut: Cut) -> bool:
    """Within a macro's use, the offsets tell nothing of the order."""
    block, tokens = cut.path[-1], old.items[0].tokens
    places = (cut.start - 1, cut.end, block.start, block.end - 1)
    is_in_macro = any(use.name.start <= each < use.end for use in old.macro_uses for each in places)
    return not is_in_macro and all(tokens[index - 1].kind in BOUNDS for index in (cut.tokens.start, cut.tokens.stop))
