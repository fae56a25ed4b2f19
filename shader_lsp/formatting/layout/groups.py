"""Keeps a matrix that is written on one line, with its rows set apart: `mat2(c,-s, s,c)`."""

from collections.abc import Iterator

from shader_lsp.formatting.roles import PREFIX
from shader_lsp.formatting.rows import Row
from shader_lsp.syntax.nodes import NAME, NUMBER

_IN_CELL = frozenset((NAME, NUMBER, PREFIX, "."))


def keep_groups(row: Row, text: str) -> None:
    tokens = row.tokens
    for cells in _lists(row):
        gaps = [text[tokens[index - 1].end : tokens[index].start] for index in cells]
        if len(set(gaps)) != 2 or "\t" in "".join(gaps) or len(gaps[0]) > 1:
            continue
        between = max(gaps, key=len)
        size = gaps.index(between) + 1
        group = [gaps[0]] * (size - 1) + [between]
        if size > 1 and [*gaps, between] == group * ((len(gaps) + 1) // size):
            for index, gap in zip(cells, gaps, strict=True):
                row.gaps[index] = len(gap)


def _lists(row: Row) -> Iterator[list[int]]:
    """For each run of plain values with commas between them, the index of every value but the first."""
    cells: list[int] = []
    for index, token in enumerate(row.tokens):
        if token.kind in _IN_CELL:
            if index > 1 and row.tokens[index - 1].kind == "," and row.tokens[index - 2].kind in _IN_CELL:
                cells.append(index)
        elif cells and token.kind != ",":
            yield cells
            cells = []
    yield cells
