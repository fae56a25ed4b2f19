"""Finds the blocks of code in a ShaderLab file, and splits the text around them into tokens."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from shader_lsp.syntax.nodes import BAD, COMMENT, NAME, NUMBER, STRING, Token

ARGUMENTS = "ARGUMENTS"  # of an attribute, which are free text
PROGRAM = "PROGRAM"
INCLUDE = "INCLUDE"
DIRECTIVE = "DIRECTIVE"

_OPENER = r"(?:CG|HLSL|GLSL)(?:PROGRAM|INCLUDE)\b"
_CLOSER = r"END(?:CG|HLSL|GLSL)\b"
_LINE_COMMENT = r"//[^\r\n]*+"
_STRING = r'"[^"\r\n]*+"?'
_ATTRIBUTE = r"(\[)[ \t]*+([^\W\d][\w.]*+)[ \t]*+(\((?:[^\]\r\n]{0,1000}\))?+)[ \t]*+(?=\])"
# Every alternative starts with one of a few characters, so that a search can skip ahead.
_BEFORE_CODE = re.compile(rf"{_LINE_COMMENT}|/\*|{_STRING}|{_ATTRIBUTE}|{_OPENER}")
_IN_CODE = re.compile(rf"{_LINE_COMMENT}|/\*(?s:.*?)(?:\*/|\Z)|{_STRING}|{_CLOSER}|{_OPENER}")
_BRACE_IN_CODE = re.compile(rf"{_LINE_COMMENT}|/\*(?s:.*?)(?:\*/|\Z)|{_STRING}|[{{}}]")
_ANY_CLOSER = re.compile(_CLOSER)
_COMMENT_MARK = re.compile(r"/\*|\*/")
_TOKEN = re.compile(
    rf"[\s\ufeff\0]*+(?:{_ATTRIBUTE}|(?P<{COMMENT}>{_LINE_COMMENT}|/\*)|(?P<{STRING}>{_STRING})"
    rf"|(?P<code>(?P<opener>{_OPENER})(?: {_CLOSER})?)|(?P<{DIRECTIVE}>#(?:warning|error|line)\b[^\r\n]*+)"
    rf"|(?P<{NAME}>(?:[^\W\d]|[23][dD])\w*+)|(?P<{NUMBER}>[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?[fF]?)"
    rf"|(?P<sign>\+-|[-+*{{}}()\[\],=:])|(?P<{BAD}>.)|\Z)"
)


class CodeBlock(NamedTuple):
    """From `CGPROGRAM` to `ENDCG`, or their like."""

    opener: str
    start: int
    code_end: int
    closer: str  # empty if there is none

    @property
    def code_start(self) -> int:
        return self.start + len(self.opener)

    @property
    def end(self) -> int:
        return self.code_end + len(self.closer)

    @property
    def is_program(self) -> bool:
        return self.opener.endswith(PROGRAM)

    @property
    def family(self) -> str:
        return self.opener.removesuffix(PROGRAM).removesuffix(INCLUDE)


class _Comments:
    """Block comments nest. One that never ends so is taken to end as in C."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._ends: dict[int, int] = {}
        self._is_read = False  # to the end of the text, which one search is enough for

    def end_of(self, start: int) -> int:
        opened = []
        for mark in () if self._is_read else _COMMENT_MARK.finditer(self._text, start):
            if mark[0] == "/*":
                opened.append(mark.start())
                continue
            self._ends[opened.pop()] = mark.end()
            if not opened:
                return mark.end()
        self._is_read = True
        if start in self._ends:
            return self._ends[start]
        return found + 2 if (found := self._text.find("*/", start + 2)) >= 0 else len(self._text)


def code_blocks(text: str) -> Iterator[CodeBlock]:
    comments, position = _Comments(text), 0
    while found := _BEFORE_CODE.search(text, position):
        position = comments.end_of(found.start()) if found[0] == "/*" else found.end()
        if _is_marker(found):
            yield (block := CodeBlock(found[0], found.start(), *_code_end(text, position)))
            position = block.end


def _is_marker(found: re.Match[str]) -> bool:
    before = found.string[found.start() - 1 : found.start()]
    return found[0][0].isalpha() and not (before.isalnum() or before == "_")


def _code_end(text: str, start: int) -> tuple[int, str]:
    marker = next(filter(_is_marker, _IN_CODE.finditer(text, start)), None)
    stop = marker.start() if marker else len(text)
    if marker and marker[0].startswith("END"):
        return stop, marker[0]
    if hidden := _ANY_CLOSER.search(text, start, stop):  # by a comment or a string that is still being typed
        return hidden.start(), hidden[0]
    depth = 0
    for brace in _BRACE_IN_CODE.finditer(text, start, stop):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if depth < 0:
            return brace.start(), ""
    return stop, ""


def tokens_of(text: str) -> Iterator[Token]:
    """In the text, the code of each block is one space. A block is one token, whose text is its opener."""
    comments, position = _Comments(text), 0
    while (found := _TOKEN.match(text, position)) and (kind := found.lastgroup or (found[1] and ARGUMENTS)):
        position = found.end()
        if kind == ARGUMENTS:
            yield from (Token(each, found[at], *found.span(at)) for at, each in enumerate(("[", NAME, ARGUMENTS), 1))
        elif kind == "code":
            opener = found["opener"]
            yield Token(PROGRAM if opener.endswith(PROGRAM) else INCLUDE, opener, *found.span(kind))
        else:
            start = found.start(kind)
            position = comments.end_of(start) if found[kind] == "/*" else position
            yield Token(found[kind] if kind == "sign" else kind, text[start:position], start, position)
