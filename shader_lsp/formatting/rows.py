"""Reads a text into rows: lines of tokens and comments, which the later steps annotate."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from shader_lsp.formatting.roles import DIRECTIVE
from shader_lsp.syntax.language import Syntax
from shader_lsp.syntax.nodes import BAD, COMMENT, NAME, Token
from shader_lsp.syntax.raw_tokens import directive_of

_START = attrgetter("start")
_IMPORT = re.compile(r"#[ \t]*import\b").finditer
_UNUSUAL = re.compile(r"[^ -\[\]-~\t]").search  # a backslash, a line break, or what may be an odd blank


@dataclass(slots=True, eq=False)
class Row:
    """A logical line. `end` is where its line break starts, and `stop` where the next row does."""

    start: int
    end: int
    stop: int
    code: list[Token]
    tokens: list[Token]  # with the comments; a directive is one token
    ordinal: int  # how many tokens the file has before it
    width: int = 0  # of its indentation as written
    directive: str | None = None
    words: Sequence[str] = ()  # of a directive, after its name
    is_kept: bool = False  # it is copied as it is
    is_ignored: bool = False  # kept, and its brackets do not count
    is_foreign: bool = False  # ignored, as it is no shader code
    is_frozen: bool = False  # only its indentation may change
    starts_item: bool = False  # the parser found a top-level declaration to start here
    level: int = 0  # of its statement; -1 for a directive that stays where it is
    place: Continuation | None = None  # None unless it goes on with a statement
    scope: Bracket | None = None  # the one that it starts in
    gaps: list[int] = field(default_factory=list)  # the new number of spaces before each token
    is_regular: bool = True  # those are its gaps as written
    padded: tuple[int, ...] = ()  # the tokens that stand in a column
    new_width: int = 0
    indent: str = ""


class Bracket:
    __slots__ = ("index", "is_hanging", "row", "rows")

    def __init__(self, row: Row, index: int) -> None:
        self.row, self.index = row, index  # in `row.code`
        self.is_hanging = index == len(row.code) - 1
        self.rows: list[Row] = []  # that start in it


@dataclass(frozen=True, slots=True)
class Continuation:
    first: Row  # of the statement
    bracket: Bracket | None
    is_closer: bool
    starts_element: bool


def read_rows(text: str, syntax: Syntax, tab_width: int) -> list[Row]:
    lexer, has_directives = syntax.lexer, syntax.has_preprocessor or syntax.has_directives
    comments = [Token(COMMENT, text[start:end], start, end) for start, end in lexer.comments(text)]
    comments.append(Token(COMMENT, "", len(text) + 1, 0))
    rows: list[Row] = []
    start, ordinal, done = int(text.startswith("\ufeff")), 0, 0
    while start < len(text):
        code, stop = lexer.line(text, start, 0)
        end = stop - 2 if text.endswith("\r\n", start, stop) else stop - (text[stop - 1] in "\r\n")
        if syntax.holes:
            code = _with_words(code, syntax.holes.finditer(text, start, end))
        if syntax.has_directives and sum((each.text == "{") - (each.text == "}") for each in code) > 0:
            code = _with_words(code, _IMPORT(text, start, end))  # it goes on over several lines, as a statement does
        row = Row(start, end, stop, code, code, ordinal)
        if comments[done].start < stop:
            first, done = done, bisect_left(comments, stop, done, key=_START)
            row.tokens = sorted(code + comments[first:done], key=_START)
        if _UNUSUAL(text, start, end) and not _is_plain(row, text):
            row.is_kept = True
        if row.tokens:
            row.width = len(text[start : row.tokens[0].start].expandtabs(tab_width))
            if has_directives and code and code[0].text == "#":
                _as_directive(row, text)
        rows.append(row)
        start, ordinal = stop, ordinal + len(row.tokens)
    return rows


def _with_words(code: list[Token], words: Iterable[re.Match[str]]) -> list[Token]:
    """Each match that is made of whole tokens becomes one name."""
    result, done = list[Token](), 0
    for word in words:
        first, end = (bisect_left(code, each, done, key=_START) for each in word.span())
        if first < end and (code[first].start, code[end - 1].end) == word.span():
            result += (*code[done:first], Token(NAME, word[0], *word.span()))
            done = end
    return result + code[done:] if result else code


def _is_plain(row: Row, text: str) -> bool:
    """Whether it is one line, with only spaces and tabs between its tokens."""
    done = row.start
    for token in row.tokens:
        if text[done : token.start].strip(" \t") or token.kind == BAD or len(token.text) != token.end - token.start:
            return False
        if "\n" in token.text or "\r" in token.text:
            return False
        done = token.end
    return not text[done : row.end].strip(" \t")


def _as_directive(row: Row, text: str) -> None:
    start = row.tokens[0].start
    end = row.end if row.is_kept else row.tokens[-1].end
    row.directive, row.words = directive_of(row.code), [each.text for each in row.code[2:]]
    row.tokens, row.code = [Token(DIRECTIVE, text[start:end], start, end)], []


def code_rows(rows: list[Row]) -> Iterator[Row]:
    return (row for row in rows if row.code and not row.is_ignored)


def columns_of(row: Row, text: str, tab_width: int) -> list[int]:
    """Where each token starts, as written."""
    if text.find("\t", row.start, row.end) < 0:
        return [token.start - row.start for token in row.tokens]
    columns, column, done = [], 0, row.start
    for token in row.tokens:
        piece, done = text[done : token.start], token.start
        phase = column % tab_width
        column += len((" " * phase + piece).expandtabs(tab_width)) - phase if "\t" in piece else len(piece)
        columns.append(column)
    return columns


def new_columns_of(row: Row) -> list[int]:
    columns, column = [], row.new_width
    for token, gap in zip(row.tokens, row.gaps, strict=True):
        columns.append(column + gap)
        column += gap + len(token.text)
    return columns
