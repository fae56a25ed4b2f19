"""Moves the braces of blocks, where a style asks for it. No other line break is ever added or removed."""

from itertools import pairwise

from shader_lsp.formatting.edits import Edit, applied
from shader_lsp.formatting.rows import Row
from shader_lsp.formatting.style import Braces
from shader_lsp.syntax.nodes import COMMENT

_NO_HEADING = frozenset((";", "{", "}"))


def with_braces_moved(rows: list[Row], text: str, braces: Braces, line_break: str) -> str:
    return applied(_joins(rows) if braces == "same-line" else _splits(rows, text, line_break), text)


def _joins(rows: list[Row]) -> list[Edit]:
    found = []
    for above, row in pairwise(row for row in rows if row.tokens):
        if above.is_kept or row.is_kept or not (above.code and row.code) or above.tokens[-1].kind == COMMENT:
            continue
        left, right = above.code[-1], row.tokens[0]
        is_opener = right.kind == "{" and left.kind not in _NO_HEADING
        if is_opener or (left.kind == "}" and right.text == "else" and len(above.code) == 1):
            found.append(Edit(left.end, right.start, " "))
    return found


def _splits(rows: list[Row], text: str, line_break: str) -> list[Edit]:
    found = []
    for row in rows:
        if row.is_kept or len(row.code) < 2:
            continue
        code = row.code
        places = [1] if code[0].kind == "}" and code[1].text == "else" else []
        if code[-1].kind == "{" and code[-2].kind not in _NO_HEADING:
            places.append(len(code) - 1)
        for index in places:
            start, end = code[index - 1].end, code[index].start
            if not text[start:end].strip():
                found.append(Edit(start, end, line_break + text[row.start : row.tokens[0].start]))
    return found
