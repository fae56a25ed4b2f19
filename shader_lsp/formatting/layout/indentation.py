"""Turns levels into indentation, and places the rows that go on with a statement."""

from bisect import bisect_right
from collections import Counter
from itertools import pairwise

from shader_lsp.formatting.roles import PREFIX
from shader_lsp.formatting.rows import Bracket, Continuation, Row, columns_of, new_columns_of
from shader_lsp.formatting.style import WIDEST_INDENT, Indent, Style
from shader_lsp.source.text import LINE_BREAK, indentation
from shader_lsp.syntax.nodes import NUMBER

DEFAULT_SIZE = 4
_OPERATOR_OVERHANG = 3  # `&& ` may stand before the column that a row lines up with


def written_indent(code: str, tab_width: int) -> Indent | None:
    """What most blocks are indented by; None if none is. `code` has no comments."""
    steps: Counter[int] = Counter()  # 0 for a tab
    lines = [each for each in LINE_BREAK.split(code) if each.strip() and not each.lstrip().startswith("#")]
    for above, line in pairwise(lines):
        if above.rstrip().endswith("{"):
            outer, inner = (len(indentation(each).expandtabs(tab_width)) for each in (above, line))
            if 0 < inner - outer <= WIDEST_INDENT:
                steps[0 if line[0] == "\t" else inner - outer] += 1
    if not steps:
        return None
    step = max(sorted(steps), key=steps.__getitem__)
    return Indent(step == 0, step or tab_width, tab_width)


def chosen_indent(style: Style, written: Indent | None, tab_width: int) -> Indent:
    if (uses_tabs := style.uses_tabs) is None:
        uses_tabs = style.indent_size is None and written is not None and written.uses_tabs
    unstated = tab_width if uses_tabs else written.size if written and not written.uses_tabs else DEFAULT_SIZE
    return Indent(uses_tabs, style.indent_size or unstated, tab_width, style.base_level or 0)


def indent_rows(rows: list[Row], text: str, indent: Indent, written_size: int) -> None:
    placer = _Placer(text, indent, written_size)
    texts: dict[int, str] = {}
    for row in rows:
        if row.is_kept or not row.tokens:
            row.new_width = row.width
        elif row.place:
            placer.place(row, row.place)
        else:
            row.new_width = width = row.width if row.level < 0 else row.level * indent.size
            row.indent = texts.get(width) or texts.setdefault(width, indent.text(width))


class _Placer:
    def __init__(self, text: str, indent: Indent, written_size: int) -> None:
        self._text, self._indent, self._written_size = text, indent, written_size
        self._least: dict[Bracket, int] = {}
        self._last: dict[Bracket | Row, Row] = {}
        self._columns: dict[Row, tuple[list[int], list[int]]] = {}

    def place(self, row: Row, place: Continuation) -> None:
        first, bracket = place.first, place.bracket
        above = self._last.get(bracket or first)
        if row.code:
            self._last[bracket or first] = row
        if bracket and bracket.is_hanging:
            self._hang(row, place, bracket)
        elif row.width > first.width:
            self._follow(row, bracket, first, above)
        elif place.is_closer and bracket:
            self._put(row, bracket.row, 0)
        elif above:
            self._put(row, above, 0)
        else:
            self._put(row, bracket.row if bracket else first, 1)

    def _hang(self, row: Row, place: Continuation, bracket: Bracket) -> None:
        """One level in from the bracket's row. Numbers, and the rest of an element, keep their place in the list."""
        if place.is_closer:
            self._put(row, bracket.row, 0)
            return
        if (least := self._least.get(bracket)) is None:
            widths = (each.width for each in bracket.rows if each.width > place.first.width)
            least = self._least[bracket] = min(widths, default=0)
        is_cell = row.is_frozen or row.tokens[0].kind in (NUMBER, PREFIX)
        extra = max(row.width - least, 0) if least and (is_cell or not place.starts_element) else 0
        levels = 0 if is_cell or extra != self._size_of(row, place.first) else 1
        self._put(row, bracket.row, 1 + levels, 0 if levels else extra)

    def _follow(self, row: Row, bracket: Bracket | None, first: Row, above: Row | None) -> None:
        """The author has placed it: under something, or some levels in."""
        anchor = bracket.row if bracket else first
        if above and above.width == row.width:
            self._put(row, above, 0)
            return
        written, new = self._columns_of(anchor)
        index = max(bisect_right(written, row.width + _OPERATOR_OVERHANG) - 1, 0)
        if (exact := bisect_right(written, row.width) - 1) >= 0 and written[exact] == row.width:
            index = exact
        is_under_first = bracket is not None and anchor.tokens[index] is anchor.code[bracket.index + 1]
        levels, rest = divmod(row.width - anchor.width, self._size_of(row, first))
        if not rest and 0 <= levels <= 2 and not (is_under_first and written[index] == row.width):
            self._put(row, anchor, levels)
            return
        width = max(row.width + new[index] - written[index], first.new_width + 1)
        if width >= anchor.new_width:
            self._put(row, anchor, 0, width - anchor.new_width)
        else:
            self._put(row, first, 0, width - first.new_width)

    def _size_of(self, row: Row, first: Row) -> int:
        """Of a level as written. Where the statement is in the new style already, the rest of the file has no say."""
        is_settled = first.new_width == first.width and (self._text[row.start] == "\t") == self._indent.uses_tabs
        is_shown = first.width > 0 or row.width > self._written_size
        return self._indent.size if is_settled and is_shown else self._written_size

    def _columns_of(self, row: Row) -> tuple[list[int], list[int]]:
        if row not in self._columns:
            written = columns_of(row, self._text, self._indent.tab_width)
            self._columns[row] = written, written if row.is_kept else new_columns_of(row)
        return self._columns[row]

    def _put(self, row: Row, base: Row, levels: int, alignment: int = 0) -> None:
        indent = self._indent
        row.new_width = base.new_width + levels * indent.size + alignment
        statement = row.level * indent.size
        written = self._text[row.start : row.tokens[0].start]
        if indent.uses_tabs and row.new_width == row.width and written.startswith(indent.text(statement) or "\t"):
            row.indent = written  # authors differ on lining up with tabs
        else:
            aligned = len(base.indent) - len(base.indent.rstrip(" ")) if base.place else 0
            row.indent = indent.text(row.new_width, alignment + aligned)
