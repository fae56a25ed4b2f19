"""Ever larger ranges around an offset, for growing a selection."""

from collections.abc import Iterator

from shader_lsp.ide.brackets import CLOSERS, OPENERS
from shader_lsp.ide.cursor import Cursor
from shader_lsp.ide.inactive_branches import as_if_active
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source.text import Location
from shader_lsp.syntax.segments import Item

_MOST_RANGES = 100  # they nest in the answer, and a chain of operators can be thousands deep


def selection_ranges(analysis: Analysis, offset: int) -> list[Location]:
    """The smallest first; the last is the whole file."""
    file, cursor = analysis.file, Cursor.at(as_if_active(analysis, offset), offset)
    extents = set()
    if cursor:
        own = (each for item in cursor.segment.items for each in _extents(item, cursor.offset))
        extents = {(cursor.base + start, cursor.base + end) for start, end in own}
    chain: list[tuple[int, int]] = []
    # At a boundary, what starts there wins over what ends there.
    for start, end in sorted(extents, key=lambda each: (each[1] == offset, each[1] - each[0])):
        holds_last = not chain or (start <= chain[-1][0] and chain[-1][1] <= end)
        if start <= offset <= end <= len(file.text) and start < end and holds_last:
            chain.append((start, end))
    return [Location(file, *each) for each in dict.fromkeys([*chain[:_MOST_RANGES], (0, len(file.text))])]


def _extents(item: Item, offset: int) -> Iterator[tuple[int, int]]:
    pending = [item.tree]
    while pending:
        node = pending.pop()
        if node.start <= offset <= node.end:
            yield node.start, node.end
            pending += node.children
    tokens, opened = item.tokens, []
    for index, token in enumerate(tokens):
        if token.text in OPENERS:
            opened.append(index)
        elif token.text in CLOSERS and opened:
            yield tokens[opened.pop() + 1].start, tokens[index - 1].end
