"""Host code as tokens, in which a string literal is one token and brackets know their partners."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cache

from pygments import token as pygments

from shader_lsp.source import limits
from shader_lsp.workspace.embedding.host_code.lexers import DIRECTIVE, lexer_for
from shader_lsp.workspace.embedding.host_code.quoting import Quoting, quoting_at
from shader_lsp.workspace.embedding.hosts import Host

HOLE = "${"  # the bracket around the tokens of an interpolation, in every host
DIRECTIVE_START, DIRECTIVE_END = "#directive", "#end"

_BEFORE_FORMAT = 50  # tokens
_CLOSERS = {"(": ")", "[": "]", "{": "}", HOLE: "}"}
# What stands before a quote that opens a string. The text of a shader does not end like this.
_BEFORE_OPENER = re.compile(r"(?:[=(:,+\[]|\breturn|\b[ghw][lg]sl(?:\s*\*/)?)[ \t]*[a-zA-Z]{0,2}\Z")


class Kind(Enum):
    NAME = 0
    NUMBER = 1
    STRING = 2
    MARK = 3
    SPACE = 4
    COMMENT = 5


@dataclass(slots=True, eq=False)
class Interpolation:
    start: int
    end: int
    tokens: list[HostToken] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Literal:
    quoting: Quoting
    start: int  # of the text between the quotes
    end: int
    interpolations: list[Interpolation] = field(default_factory=list)
    is_closed: bool = False


@dataclass(slots=True, eq=False)
class HostToken:
    kind: Kind
    text: str  # empty for a literal
    start: int
    end: int
    starts_line: bool = False
    comment: str = ""  # the one just before it
    literal: Literal | None = None
    index: int = 0
    parent: int | None = None  # the index of the bracket that it lies in
    partner: int | None = None


@cache
def _kind_of(token_type: pygments._TokenType) -> Kind:
    kinds = {
        pygments.Comment: Kind.COMMENT,
        pygments.String.Doc: Kind.COMMENT,
        pygments.String.Char: Kind.MARK,
        pygments.String.Regex: Kind.MARK,
        pygments.String: Kind.STRING,
        pygments.Text: Kind.SPACE,
        pygments.Number: Kind.NUMBER,
        pygments.Name: Kind.NAME,
        pygments.Keyword: Kind.NAME,
        pygments.Operator.Word: Kind.NAME,
    }
    return next((kind for parent, kind in kinds.items() if pygments.is_token_subtype(token_type, parent)), Kind.MARK)


def lex(host: Host, text: str, base: int = 0) -> tuple[list[HostToken], list[Literal]]:
    """The tokens, those of interpolations last; and the literals that are never closed. Offsets count from `base`.

    A missing quote turns all later strings inside out, so the text is lexed again without the one that it belongs to.
    """
    unclosed: list[Literal] = []
    while True:
        tokens = _flattened(_tokens(host, text, base))
        literals = sorted((each.literal for each in tokens if each.literal), key=lambda each: each.start)
        runaway = _runaway(literals, text, base)
        if runaway is None or len(unclosed) == limits.UNCLOSED_STRINGS:
            return tokens, unclosed + [each for each in literals if not each.is_closed]
        unclosed.append(runaway)
        end, length = runaway.start - base, len(runaway.quoting.opener)
        text = text[: end - length] + ";".ljust(length) + text[end:]


def _runaway(literals: list[Literal], text: str, base: int) -> Literal | None:
    long_ones = [each for each in literals if each.quoting.spans_lines]
    last = next((each for each in reversed(long_ones) if not each.is_closed), None)
    for each in long_ones:
        quoting, start, end = each.quoting, each.start - base, each.end - base
        if not quoting.opener.endswith(quoting.closer):
            end = text.find(quoting.opener, start, end + len(quoting.closer))
        elif last is None or last.quoting.closer != quoting.closer:
            continue
        if end > start and "\n" in text[start:end] and _BEFORE_OPENER.search(text, max(start, end - 40), end):
            return each
    return last


def _tokens(host: Host, text: str, base: int) -> list[HostToken]:
    result: list[HostToken] = []
    tokens = result
    enclosing: list[tuple[list[HostToken], HostToken]] = []  # the literals whose interpolations we are in
    current: HostToken | None = None  # the literal that we are in
    comment, starts_line = "", True
    for at, token_type, value in lexer_for(host).get_tokens_unprocessed(text):
        kind, start = _kind_of(token_type), at + base
        end = start + len(value)
        if current is None and token_type is pygments.String.Interpol and enclosing:
            tokens, current = enclosing.pop()
            assert current.literal
            current.literal.interpolations[-1].end = end
            continue
        if current is None and kind is Kind.STRING and (quoting := quoting_at(host, text, at)):
            if quoting.interpolation and [each.text for each in tokens[-3:]] == ["String", ".", "raw"]:
                quoting = replace(quoting, is_raw=True)
            body = start + len(quoting.opener)
            current = HostToken(kind, "", start, body, starts_line, comment, Literal(quoting, body, body))
            tokens.append(current)
            comment, starts_line = "", False
        if current is not None:
            literal = current.literal
            assert literal
            if kind is Kind.SPACE:  # the line has ended, and the literal has not
                current, starts_line = None, True
                continue
            current.end = end
            literal.end = max(end, literal.start)
            if token_type is pygments.String.Interpol and literal.quoting.interpolation:
                if value != "}":
                    literal.interpolations.append(Interpolation(start, end))
                    enclosing.append((tokens, current))
                    tokens, current = literal.interpolations[-1].tokens, None
                elif literal.interpolations and text[literal.interpolations[-1].end - base - 1] == ":":
                    literal.interpolations[-1].end = end  # of its format specification
            elif _closes(literal, value, start):
                literal.end, literal.is_closed, current = end - len(literal.quoting.closer), True, None
            elif start < literal.start < end:  # the lexer took it whole, as far as it goes
                current = None
        elif kind is Kind.SPACE:
            starts_line = starts_line or (token_type is pygments.Whitespace and ("\n" in value or "\r" in value))
        elif kind is Kind.COMMENT:
            comment = (
                value if value.startswith(("/*", "//", "#")) else comment + value[: limits.MINIFIED_LINE - len(comment)]
            )
        else:
            if token_type is DIRECTIVE:
                value = DIRECTIVE_START if value.endswith("#") else DIRECTIVE_END
            tokens.append(
                HostToken(Kind.MARK if kind is Kind.STRING else kind, value, start, end, starts_line, comment)
            )
            comment, starts_line = "", value == DIRECTIVE_END
    return result


def _closes(literal: Literal, value: str, start: int) -> bool:
    closer = literal.quoting.closer
    if start >= literal.start:
        return value == closer
    body = value[literal.start - start :]
    if not body.endswith(closer):
        return False
    body = body.removesuffix(closer)
    return not literal.quoting.heeds_backslash or (len(body) - len(body.rstrip("\\"))) % 2 == 0


def _flattened(tokens: list[HostToken]) -> list[HostToken]:
    for token in tokens:  # the list grows
        for each in token.literal.interpolations if token.literal else ():
            opener, closer = (
                HostToken(Kind.MARK, HOLE, each.start, each.start),
                HostToken(Kind.MARK, "}", each.end, each.end),
            )
            tokens += [opener, *each.tokens, closer]
    return tokens


def pair_brackets(tokens: list[HostToken]) -> None:
    opened: list[HostToken] = []
    for index, token in enumerate(tokens):
        token.index = index
        if token.kind is Kind.MARK and token.text in (")", "]", "}"):
            # One that was left open, as while typing, must not unpair all those around it.
            depth = next((n for n, each in enumerate(reversed(opened[-3:]), 1) if _CLOSERS[each.text] == token.text), 0)
            if depth:
                token.partner, opened[-depth].partner = opened[-depth].index, index
                del opened[-depth:]
        elif token.text == HOLE:
            opened.clear()
        token.parent = opened[-1].index if opened else None
        if token.kind is Kind.MARK and token.text in _CLOSERS:
            opened.append(token)


class HostCode:
    """The tokens of one file. An index past either end gives a token that is nothing."""

    def __init__(self, host: Host, text: str, tokens: list[HostToken]) -> None:
        pair_brackets(tokens)
        self.host, self.text, self.tokens = host, text, tokens
        self._nothing = HostToken(Kind.MARK, ";", len(text), len(text), starts_line=True, index=len(tokens))
        self.read: set[int] = set()  # the starts of the literals whose text has told us something about others

    def __getitem__(self, index: int | None) -> HostToken:
        return self.tokens[index] if index is not None and 0 <= index < len(self.tokens) else self._nothing

    def starts_statement(self, index: int) -> bool:
        """By a line break alone."""
        return self.host is Host.PYTHON and self[index].starts_line and self[index].parent is None

    def text_of(self, index: int) -> str:
        """That of a name or a number, or what a literal has between its quotes."""
        if (literal := self[index].literal) is None:
            return self[index].text
        self.read.add(literal.start)
        return self.text[literal.start : literal.end]

    def items(self, bracket: int) -> Iterator[tuple[int, int]]:
        """The first index of each item between commas, and the one after its last."""
        start = index = bracket + 1
        end = self[bracket].partner or start
        while index < end:
            if self[index].text == ",":
                yield start, index
                start = index + 1
            index = max(self[index].partner or index, index) + 1
        if start < end:
            yield start, end

    def callee(self, bracket: int | None) -> str:
        """The name of the function, class or macro whose arguments the bracket holds."""
        if bracket is None or self[bracket].text != "(":
            return ""
        name = self[bracket - 2] if self[bracket - 1].text == "!" else self[bracket - 1]
        return name.text if name.kind is Kind.NAME else ""

    def follows_literal(self, index: int) -> bool:
        """Whether an earlier argument of its call has one, as a format comes before its values."""
        first = (self[index].parent or 0) + 1
        return any(self.tokens[at].literal for at in range(first, min(index, first + _BEFORE_FORMAT)))
