"""Keeps what the author has lined up: columns of declarations and of comments, and the cells of a matrix.

Padding counts as meant if it brings a token under a like one that has other padding. A column is then laid out again
around what has changed before it. Rows whose cells line up in another way, as numbers do with signs, are frozen.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, chain, pairwise

from shader_lsp.formatting.layout.groups import keep_groups
from shader_lsp.formatting.roles import BINARY, KEYWORD, LIST_OPEN, LOOSE_NAME, PREFIX
from shader_lsp.formatting.rows import Bracket, Row, columns_of, new_columns_of
from shader_lsp.formatting.style import Indent
from shader_lsp.syntax.nodes import COMMENT, NAME, NUMBER, STRING, Token

_MISSES = 2  # rows that may interrupt a column
_OPERANDS = frozenset((NAME, NUMBER, STRING, PREFIX, KEYWORD, LOOSE_NAME))
_CELL_STARTS = frozenset((",", "(", "[", LIST_OPEN))
_CELL_ENDS = frozenset((",", ")", "]"))
_DEPTHS = {"(": -1, "[": -1, ")": 1, "]": 1}
_LONGEST_LIST = 100  # tokens
_COMMENT_SLACK = 3  # columns by which a comment may miss the one that it goes on with


@dataclass(slots=True, eq=False)
class _Line:
    """A row as written. Columns count from the start of its statement."""

    row: Row
    starts: list[int]
    ends: list[int]
    by_start: dict[int, int]
    by_end: dict[int, int]
    commas: list[int]  # how many stand before each token
    partners: list["_Line"] = field(default_factory=list)  # frozen if it is

    def gap(self, index: int) -> int:
        return self.starts[index] - self.ends[index - 1]


_Cell = tuple[_Line, int]


def _class_of(token: Token) -> str:
    if token.kind == BINARY:
        return "=" if token.text.endswith("=") else BINARY
    return NAME if token.kind in _OPERANDS else token.text


def _lead_of(line: _Line, index: int) -> str:
    """What stands before the token, signs aside. Empty at the start of a row."""
    tokens = line.row.tokens
    index -= 1 + _is_after_sign(line, index)
    if index < 0:
        return ""
    kind = tokens[index].kind
    return kind if kind in _CELL_STARTS or kind == ";" else _class_of(tokens[index]) if kind == BINARY else NAME


def _lead_end(line: _Line, index: int) -> int:
    return line.ends[index - 1 - _is_after_sign(line, index)]


def _is_number(line: _Line, index: int) -> bool:
    return [each.kind for each in line.row.tokens[index : index + 2] if each.kind != PREFIX][:1] == [NUMBER]


def _are_alike(line: _Line, index: int, other: _Line, found: int) -> bool:
    """Whether two tokens in one column play the same part, so that they are not there by chance."""
    if _class_of(line.row.tokens[index]) != _class_of(other.row.tokens[found]):
        return False
    lead, other_lead = _lead_of(line, index), _lead_of(other, found)
    if not (lead and other_lead):
        return (other if lead else line).row.place is not None
    if lead in _CELL_STARTS:
        is_same_cell = line.commas[index] == other.commas[found] or line.row.scope is not other.row.scope
        if lead != "," and not (_is_number(line, index) and _is_number(other, found)):
            is_same_cell &= _lead_end(line, index) == _lead_end(other, found)  # or each is just a padded bracket
        return lead == other_lead and is_same_cell
    return lead == other_lead or _class_of(line.row.tokens[index]) != NAME


def align_code(rows: list[Row], text: str, tab_width: int) -> None:
    scopes: dict[Bracket | None, list[Row]] = {}
    for row in rows:
        if row.code and not row.is_kept:
            scopes.setdefault(row.scope, []).append(row)
            if not row.is_regular:
                keep_groups(row, text)
    # The first row of a list may stand beside its bracket.
    groups = [
        [scope.row, *members] if scope and scope.rows and not scope.is_hanging and not scope.row.is_kept else members
        for scope, members in scopes.items()
    ]
    list_starts = {each.row: each.index + 1 for each in scopes if each and each.rows and not each.is_hanging}
    aligner = _Aligner(text, tab_width, list_starts)
    for group in groups:
        for position, row in enumerate(group):
            if not row.is_regular:
                aligner.look_at(group, position)
    aligner.finish()


class _Aligner:
    def __init__(self, text: str, tab_width: int, list_starts: dict[Row, int]) -> None:
        self._text, self._tab_width = text, tab_width
        self._list_starts = list_starts  # what stands before a list's bracket is no part of its layout
        self._lines: dict[Row, _Line] = {}
        self._columns: list[list[_Cell]] = []
        self._seen: set[tuple[int, _Line, int, bool]] = set()
        self._placed: set[_Cell] = set()
        self._frozen: list[_Line] = []

    def _line(self, row: Row) -> _Line:
        if (line := self._lines.get(row)) is None:
            origin = row.place.first.width if row.place else row.width
            starts = [each - origin for each in columns_of(row, self._text, self._tab_width)]
            ends = [start + len(token.text) for start, token in zip(starts, row.tokens, strict=True)]
            by_start, by_end = ({column: index for index, column in enumerate(each)} for each in (starts, ends))
            commas = list(accumulate((token.kind == "," for token in row.tokens), initial=0))
            line = self._lines[row] = _Line(row, starts, ends, by_start, by_end, commas)
        return line

    def look_at(self, group: list[Row], position: int) -> None:
        row = group[position]
        tokens, gaps = row.tokens, row.gaps
        for index in range(1, len(tokens)):
            left, token = tokens[index - 1], tokens[index]
            written = token.start - left.end
            if token.kind == COMMENT or left.kind == COMMENT:
                continue
            if written > gaps[index] or (written and self._text[left.end] == "\t"):
                if not self._column(group, position, index, by_end=False):
                    self._column(group, position, index, by_end=True)
            elif not written and left.kind == "," and token.kind == PREFIX:
                self._sign_in_gap(group, position, index)

    def _cells(self, group: list[Row], position: int, index: int, *, by_end: bool) -> list[_Cell]:
        """The token, and the like ones that stand under and over it."""
        line = self._line(group[position])
        column = (line.ends if by_end else line.starts)[index]

        def along(positions: range) -> Iterator[_Cell]:
            misses = 0
            for each in positions:
                other = self._line(group[each])
                found = (other.by_end if by_end else other.by_start).get(column)
                if found is not None and _are_alike(line, index, other, found):
                    misses = 0
                    yield other, found
                elif (misses := misses + 1) > _MISSES:
                    return

        return [(line, index), *chain(along(range(position - 1, -1, -1)), along(range(position + 1, len(group))))]

    def _column(self, group: list[Row], position: int, index: int, *, by_end: bool) -> bool:
        line = self._line(group[position])
        if (line, index) in self._placed or (id(group), line, index, by_end) in self._seen:
            return (line, index) in self._placed
        token = line.row.tokens[index]
        if by_end and token.kind != NUMBER and _class_of(token) != "=":
            # A sign goes with its number.
            is_signed = token.kind == PREFIX and index + 1 < len(line.starts)
            return is_signed and self._signed(group, position, index)
        cells = self._cells(group, position, index, by_end=by_end)
        self._seen.update((id(group), *cell, by_end) for cell in cells)
        inner = [(each, at) for each, at in cells if at]
        if token.kind in _CELL_ENDS and self._short_cell(line, index, inner):
            return True
        is_grid = line.row.tokens[index - 1].kind in _CELL_STARTS
        if not is_grid:
            cells = inner = [(each, at) for each, at in inner if each.gap(at) or _is_after_sign(each, at)]
        signed = [each for each, at in cells if _is_after_sign(each, at)]
        # Numbers are given room for a sign even where no row has one.
        has_room = token.kind == NUMBER and line.row.tokens[index - 1].kind == "," and line.row.scope is not None
        is_even = len({each.gap(at) for each, at in inner}) < 2
        if is_even and not ((signed or has_room) and len(cells) > 1):
            return False
        self._placed.update(cells)
        for other, _ in cells:
            line.partners.append(other)
            other.partners.append(line)
        if by_end or is_even or signed or len(inner) < len(cells) or not all(each.gap(at) for each, at in cells):
            self._frozen.append(line)
        else:
            self._columns.append(cells)
        return True

    def _short_cell(self, line: _Line, index: int, cells: list[_Cell]) -> bool:
        """`a[i   ]` over `a[i+16]`, but not `f( a )` over `f(abc)`."""
        opener = _opener_of(line, index)
        if opener is None or (line.gap(index) == 1 and line.gap(opener + 1)):
            return False
        others = ((each, at, _opener_of(each, at)) for each, at in cells)
        like = [(each, at) for each, at, own in others if own is not None and each.starts[own] == line.starts[opener]]
        if len({each.gap(at) for each, at in like}) < 2:
            return False
        self._placed.update(like)
        self._freeze(like)
        return True

    def _signed(self, group: list[Row], position: int, index: int) -> bool:
        line = self._line(group[position])
        if line.row.tokens[index + 1].kind != NUMBER or (id(group), line, index + 1, True) in self._seen:
            return False
        cells = self._cells(group, position, index + 1, by_end=True)
        self._seen.update((id(group), *cell, True) for cell in cells)
        if len({each.starts[at] for each, at in cells}) > 1:
            self._freeze(cells)
        return False

    def _sign_in_gap(self, group: list[Row], position: int, index: int) -> None:
        """`1,-1` under `1, 0`."""
        line = self._line(group[position])
        if index + 1 == len(line.starts) or (id(group), line, index + 1, False) in self._seen:
            return
        cells = self._cells(group, position, index + 1, by_end=False)
        self._seen.update((id(group), *cell, False) for cell in cells if _is_after_sign(*cell))
        if any(at and each.row.tokens[at - 1].kind == "," and each.gap(at) for each, at in cells):
            self._freeze(cells)

    def _freeze(self, cells: list[_Cell]) -> None:
        first = cells[0][0]
        self._frozen.append(first)
        for line, _ in cells:
            first.partners.append(line)
            line.partners.append(first)

    def _keep_shape(self, first: _Line) -> None:
        """Of the line and its partners. A space that all of them lack in one column moves no cell, so it is put in."""
        lines = [first]
        first.row.is_frozen = True
        for line in lines:
            for other in line.partners:
                if not other.row.is_frozen:
                    other.row.is_frozen = True
                    lines.append(other)
        lacking = set.intersection(*map(_lacking_spaces, lines))
        for line in lines:
            row = line.row
            for index in range(self._list_starts.get(row, 1), len(line.starts) - (row.tokens[-1].kind == COMMENT)):
                row.gaps[index] = max(line.gap(index), int(line.starts[index] in lacking))
            row.is_regular = False

    def finish(self) -> None:
        for line in self._frozen:
            if not line.row.is_frozen:
                self._keep_shape(line)
        # From left to right, so that each row's end so far is known.
        done: dict[_Line, tuple[int, int]] = {}  # how many tokens are settled, and where they end
        for cells in sorted(self._columns, key=lambda cells: cells[0][0].starts[cells[0][1]]):
            if cells[0][0].row.is_frozen:
                continue
            ends = []
            for line, index in cells:
                count, end = done.get(line, (0, line.starts[0]))
                tokens, gaps = line.row.tokens, line.row.gaps
                ends.append(end + sum(gaps[each] + len(tokens[each].text) for each in range(count, index)))
            least = max(end + line.row.gaps[index] for end, (line, index) in zip(ends, cells, strict=True))
            column = max(least, cells[0][0].starts[cells[0][1]]) if len(set(ends)) > 1 else least
            for end, (line, index) in zip(ends, cells, strict=True):
                line.row.gaps[index], line.row.is_regular = column - end, False
                line.row.padded += (index,)
                done[line] = index + 1, column + len(line.row.tokens[index].text)


def _lacking_spaces(line: _Line) -> set[int]:
    """Their columns: around an `=`, and after a comma but for one between numbers."""
    found = set()
    for index, (left, token) in enumerate(pairwise(line.row.tokens), 1):
        if line.row.gaps[index] and not line.gap(index) and token.kind != COMMENT:
            is_in_cells = index > 1 and line.row.tokens[index - 2].kind == NUMBER and _is_number(line, index)
            if "=" in (_class_of(left), _class_of(token)) or (left.kind == "," and not is_in_cells):
                found.add(line.starts[index])
    return found


def _opener_of(line: _Line, index: int) -> int | None:
    """The bracket that the token stands in, or closes, if that is near."""
    depth = 0
    for at in range(index - 1, max(index - _LONGEST_LIST, -1), -1):
        if (depth := depth + _DEPTHS.get(line.row.tokens[at].text, 0)) < 0:
            return at
    return None


def _is_after_sign(line: _Line, index: int) -> bool:
    return index > 0 and line.row.tokens[index - 1].kind == PREFIX


def align_comments(rows: list[Row], text: str, indent: Indent) -> None:
    """Trailing comments that were in one column stay in one, with the lines of comment that go on with them."""
    run: list[Row] = []
    column = misses = 0
    for row in rows:
        if row.tokens and row.tokens[-1].kind == COMMENT and not row.is_kept:
            is_alone = len(row.tokens) == 1
            if is_alone and not (run and not misses and _goes_on(row, run[0], column)):
                misses += 1
                continue
            own = column if is_alone else columns_of(row, text, indent.tab_width)[-1]
            if own != column or misses > _MISSES:
                _line_up(run, column, text, indent)
                run = []
            run.append(row)
            column, misses = own, 0
        else:
            misses += 1
    _line_up(run, column, text, indent)


def _goes_on(comment: Row, first: Row, column: int) -> bool:
    is_nearer_to_it = comment.width - first.width > 3 * _COMMENT_SLACK  # than to any code that may follow
    return comment.width == column or (is_nearer_to_it and abs(comment.width - column) <= _COMMENT_SLACK)


def _line_up(run: list[Row], column: int, text: str, indent: Indent) -> None:
    if len(run) < 2:
        return
    ends = {row: new_columns_of(row)[-1] - row.gaps[-1] for row in run if len(row.tokens) > 1}
    # One that touched its code was too long for the column, and does not push the others out.
    fitting = (end + 1 for row, end in ends.items() if row.tokens[-1].start > row.tokens[-2].end)
    column = max(column + min(row.new_width - row.width for row in ends), max(fitting, default=0))
    for row in run:
        if row in ends:
            gap = max(column - ends[row], 1)
            row.is_regular &= row.gaps[-1] == gap
            row.gaps[-1] = gap
        elif row.width == column and (indent.uses_tabs or "\t" not in text[row.start : row.tokens[0].start]):
            row.new_width, row.indent = column, text[row.start : row.tokens[0].start]
        else:
            row.new_width, row.indent = column, run[0].indent + " " * (column - run[0].new_width)
