"""The `<script>` elements of a page."""

from contextlib import suppress
from html.parser import HTMLParser
from itertools import accumulate
from typing import NamedTuple

_CODE_TYPES = ("module", "javascript", "ecmascript", "typescript", "babel", "jsx")


class Script(NamedTuple):
    start: int  # of its text
    end: int
    type: str
    id: str
    is_closed: bool = True

    @property
    def is_javascript(self) -> bool:
        return not self.type or self.type.partition(";")[0].rpartition("/")[2].removeprefix("x-") in _CODE_TYPES


class _Finder(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.scripts: list[Script] = []
        self._length = len(text)
        self._line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]  # as the parser counts them

    def _offset(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "script":
            values, start = dict(attrs), self._offset() + len(self.get_starttag_text() or "")
            kind = (values.get("type") or "").strip().lower()
            self.scripts.append(Script(start, self._length, kind, values.get("id") or "", is_closed=False))

    def handle_endtag(self, tag: str) -> None:
        if tag == "script" and self.scripts and not (last := self.scripts[-1]).is_closed:
            self.scripts[-1] = last._replace(end=max(self._offset(), last.start), is_closed=True)


def scripts_in(text: str) -> list[Script]:
    """One that lacks its end tag is cut off where the next starts."""
    scripts = _parsed(text)
    for index, script in enumerate(scripts):
        inner = text.find("<script", script.start, script.end)
        if inner >= 0 and not script.is_javascript and not text[text.rfind("\n", 0, inner) + 1 : inner].strip():
            rest = [each._replace(start=each.start + inner, end=each.end + inner) for each in _parsed(text[inner:])]
            return [*scripts[:index], script._replace(end=inner, is_closed=False), *rest]
    return scripts


def _parsed(text: str) -> list[Script]:
    finder = _Finder(text)
    with suppress(AssertionError):  # how it refuses a malformed `<![`
        finder.feed(text)
    return finder.scripts
