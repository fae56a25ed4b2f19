"""A unified diff, made from the edits. difflib would search for them again, in quadratic time."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from shader_lsp.formatting.edits import Edit, applied

_CONTEXT = 3
_LINES = re.compile(r"[^\n]*\n|[^\n]+").findall  # as `patch` counts them


@dataclass(slots=True)
class _Change:
    first: int
    stop: int  # the line after it
    edits: list[Edit]


def unified_diff(name: str, text: str, edits: list[Edit]) -> str:
    lines = _LINES(text)
    starts = [0, *accumulate(map(len, lines))]
    pieces, shift = [f"--- {name}\n+++ {name}\n"], 0
    for hunk in _hunks(_changes(edits, starts)):
        first, stop = max(hunk[0].first - _CONTEXT, 0), min(hunk[-1].stop + _CONTEXT, len(lines))
        body, done = list[str](), first
        for change in hunk:
            base = starts[change.first]
            moved = (Edit(each.start - base, each.end - base, each.text) for each in change.edits)
            new = _LINES(applied(moved, text[base : starts[change.stop]]))
            body += [f" {each}" for each in lines[done : change.first]]
            body += [f"-{each}" for each in lines[change.first : change.stop]] + [f"+{each}" for each in new]
            done = change.stop
        body += [f" {each}" for each in lines[done:stop]]
        count = sum(each[0] != "-" for each in body)
        pieces.append(f"@@ -{first + 1},{stop - first} +{first + shift + bool(count)},{count} @@\n")
        pieces += [each if each.endswith("\n") else f"{each}\n\\ No newline at end of file\n" for each in body]
        shift += count - (stop - first)
    return "".join(pieces)


def _changes(edits: list[Edit], starts: list[int]) -> list[_Change]:
    changes: list[_Change] = []
    last = len(starts) - 2
    for edit in edits:
        first = min(bisect_right(starts, edit.start) - 1, last)
        takes_whole_lines = not edit.text and edit.start == starts[first]
        stop = min(bisect_right(starts, edit.end - takes_whole_lines), last + 1)
        if changes and first <= changes[-1].stop:
            changes[-1].stop = stop
            changes[-1].edits.append(edit)
        else:
            changes.append(_Change(first, stop, [edit]))
    return changes


def _hunks(changes: list[_Change]) -> Iterator[list[_Change]]:
    start = 0
    for index in range(1, len(changes) + 1):
        if index == len(changes) or changes[index].first - changes[index - 1].stop > 2 * _CONTEXT:
            yield changes[start:index]
            start = index
