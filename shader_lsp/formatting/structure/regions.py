"""Finds the conditionals, namespaces and macro pairs whose contents the author indents, as if they were blocks."""

import re
from dataclasses import dataclass
from itertools import pairwise

from shader_lsp.formatting.roles import is_macro_like
from shader_lsp.formatting.rows import Row, code_rows
from shader_lsp.formatting.structure.verbatim import OPENING, SWITCHING

_BEGINS = re.compile(r"(?:^|_)(?:BEGIN|START)(?:_|$)").search
_ENDS = re.compile(r"(?:^|_)END(?:_|$)").search
_is_condition = re.compile(r"@(?:else|(?:el)?if\([\w!&|(),]*\))").fullmatch
_DEPTHS = {"{": 1, "(": 1, "}": -1, ")": -1}
_NAMESPACE_MARKS = frozenset(("namespace", "{", "}", ";"))
_NO_STATEMENTS = frozenset(("}", "{", "case", "default", "else"))


@dataclass(slots=True)
class _Open:
    row: Row
    depth: int
    first: Row | None = None  # of code
    first_directive: Row | None = None
    is_balanced: bool = True


def indented_conditionals(rows: list[Row]) -> set[Row]:
    """Each `#if` whose branches are whole statements, of which the first is indented deeper."""
    found: set[Row] = set()
    enclosing: list[_Open] = []
    depth, last = 0, ";"
    for row in rows:
        if row.directive is None:
            if enclosing and row.code and not row.is_ignored:
                for each in reversed(enclosing):
                    if each.first:
                        break
                    each.first = row
                depth += sum([_DEPTHS.get(token.text, 0) for token in row.code])
                last = row.code[-1].text
                enclosing[-1].is_balanced &= depth >= enclosing[-1].depth
        elif enclosing and (row.directive in SWITCHING or row.directive == "endif"):
            top = enclosing[-1]
            top.is_balanced &= depth == top.depth and (top.first is None or last not in ("else", "="))
            if row.directive != "endif":
                depth = top.depth
                continue
            first = enclosing.pop().first or top.first_directive
            is_deeper = first is not None and first.width > top.row.width
            if top.is_balanced and is_deeper and not (top.first and top.first.code[0].text in _NO_STATEMENTS):
                found.add(top.row)
        else:
            if enclosing and not enclosing[-1].first_directive:
                enclosing[-1].first_directive = row
            if row.directive in OPENING:
                enclosing.append(_Open(row, depth))
    return found


def indented_namespaces(rows: list[Row]) -> set[Row]:
    """The row with the `{` of each namespace that has a declaration which is indented deeper."""
    found: set[Row] = set()
    braces: list[Row | None] = []  # None for one that opens something else
    is_heading, last = False, ";"
    for row in code_rows(rows):
        if braces and (opener := braces[-1]) and last in ";{}" and row.code[0].text != "}" and row.width > opener.width:
            found.add(opener)
        for text in [token.text for token in row.code if token.text in _NAMESPACE_MARKS]:
            if text == "{":
                braces.append(row if is_heading else None)
            elif text == "}" and braces:
                braces.pop()
            is_heading = text == "namespace"
        last = row.code[-1].text
    return found


def conditional_blocks(rows: list[Row]) -> dict[Row, bool]:
    """Each row that ends with the `{` of WESL's block of declarations, and whether the next is indented deeper."""
    found: dict[Row, bool] = {}
    depth, heading = 0, list[str]()  # of other braces; the declaration so far
    for row, following in pairwise(code_rows(rows)):
        for text in (token.text for token in row.code):
            if text == "{" and not depth and "fn" not in heading and _is_condition("".join(heading)):
                found[row] = following.width > row.width
            elif text in ("{", "}"):
                depth = max(depth + _DEPTHS[text], 0)
            if text in (";", "{", "}"):
                heading.clear()
            elif not depth:
                heading.append(text)
    return found


def indented_macro_pairs(rows: list[Row]) -> dict[Row, int]:
    """1 for a row such as `CBUFFER_START(A)`, and -1 for its `CBUFFER_END`. `rows` all have code."""
    found: dict[Row, int] = {}
    opened: tuple[Row, Row] | None = None
    for row, following in zip(rows, [*rows[1:], *rows[-1:]], strict=True):
        name = row.code[0].text
        if not is_macro_like(name) or row.code[-1].text in "{}":
            continue
        if _BEGINS(name) and (len(row.code) == 1 or row.code[-1].text == ")"):
            opened = row, following
        elif opened and _ENDS(name):
            if opened[1] is not row and opened[1].width > opened[0].width:
                found[opened[0]], found[row] = 1, -1
            opened = None
    return found
