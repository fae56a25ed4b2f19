"""The least edits between two texts that have the same tokens."""

from collections.abc import Iterable
from itertools import pairwise
from os.path import commonprefix
from typing import NamedTuple

from shader_lsp.source.text import LINE_BREAK
from shader_lsp.syntax.nodes import Token


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def applied(edits: Iterable[Edit], text: str) -> str:
    """The edits are in order, and do not overlap."""
    pieces, done = list[str](), 0
    for edit in edits:
        pieces += (text[done : edit.start], edit.text)
        done = edit.end
    return "".join([*pieces, text[done:]])


def edits_between(old: str, old_tokens: list[Token], new: str, new_tokens: list[Token]) -> list[Edit]:
    """Each is within one line, or is whole lines; so none splits a CRLF, and a range can choose among them."""
    edits: list[Edit] = []
    old_end = new_end = 0
    for before, after in zip(old_tokens, new_tokens, strict=True):
        if (gap := old[old_end : before.start]) != (wanted := new[new_end : after.start]):
            edits += _gap_edits(old_end, gap, wanted)
        old_end, new_end = before.end, after.end
    return edits + _gap_edits(old_end, old[old_end:], new[new_end:])


def _gap_edits(start: int, gap: str, wanted: str) -> list[Edit]:
    lines, wanted_lines = _lines(gap), _lines(wanted)
    if (len(lines) == 1) != (len(wanted_lines) == 1):
        return [Edit(start, start + len(gap), wanted)]
    # The first and the last line have tokens. Blank lines between them go from the end.
    kept = wanted_lines[:-1]
    if len(kept) >= len(lines):
        return [Edit(start, start + len(gap), wanted)]
    edits = []
    for line, new in zip(lines, [*kept, *[""] * (len(lines) - len(wanted_lines)), wanted_lines[-1]], strict=True):
        if line != new:
            edits.append(_trimmed(start, line, new))
        start += len(line)
    return edits


def _lines(gap: str) -> list[str]:
    """With their breaks. The last has none, and may be empty."""
    ends = [each.end() for each in LINE_BREAK.finditer(gap)]
    return [gap[start:end] for start, end in pairwise((0, *ends, len(gap)))]


def _trimmed(start: int, old: str, new: str) -> Edit:
    old_body, new_body = old.rstrip("\r\n"), new.rstrip("\r\n")
    if old[len(old_body) :] == new[len(new_body) :]:
        old, new = old_body, new_body
    same = len(commonprefix([old_body, new_body]))  # noqa: RUF071 - of characters, not of paths
    return Edit(start + same, start + len(old), new[same:])
