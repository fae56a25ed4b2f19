"""A file's tokens before preprocessing, with its comments, white space, directives and inactive branches."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import chain

from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.lexer import Lexer
from shader_lsp.syntax.nodes import BAD, COMMENT, Token

Line = list[Token]  # a logical line, without trivia; never empty

_LINE_REST = re.compile(r"[ \t\f\v]*+(?![^\r\n])")


class RawTokens:
    """Each view is made on first use, and is shared: do not change its tokens. Offsets count from the file's start."""

    def __init__(self, file: SourceFile, lexer: Lexer) -> None:
        self._text = file.text
        self._lexer = lexer

    @cached_property
    def lines(self) -> list[Line]:
        return lines_in(self._lexer, self._text)

    @cached_property
    def comments(self) -> list[Token]:
        """Much cheaper than the other views, as the code is not lexed."""
        return [Token(COMMENT, self._text[start:end], start, end) for start, end in self._lexer.comments(self._text)]

    def comments_between(self, start: int, end: int) -> list[Token]:
        """Those that start in the range."""
        first, last = (bisect_left(self.comments, offset, key=lambda each: each.start) for offset in (start, end))
        return self.comments[first:last]

    @cached_property
    def tokens(self) -> list[Token]:
        """Lossless: their texts join to the file's. So a token that a continuation splits has it in its text.

        A comment that never ends is the lexer's BAD token for its `/*`, and a COMMENT for the rest.
        """
        return list(self._with_trivia())

    def _with_trivia(self) -> Iterator[Token]:
        text, done = self._text, 0
        for token in chain.from_iterable(self.lines):
            if done < token.start:
                yield from self._lexer.trivia(text, done, token.start)
            done = token.end
            is_split = len(token.text) != done - token.start
            yield Token(token.kind, text[token.start : done], token.start, done) if is_split else token
            if token.kind == BAD and token.text == "/*" and done < len(text):
                yield Token(COMMENT, text[done:], done, len(text))
                return
        yield from self._lexer.trivia(text, done, len(text))


def raw_tokens(file: SourceFile, lexer: Lexer) -> RawTokens:
    known = _latest(lexer, file.path)
    found = known.get(file.text)
    if found is None:
        known.clear()
        found = known[file.text] = RawTokens(file, lexer)
    return found


@lru_cache(maxsize=32)
def _latest(lexer: Lexer, path: str) -> dict[str, RawTokens]:
    """By text. It holds one, so that the versions of a file that is being typed in do not pile up."""
    return {}


def lines_in(lexer: Lexer, text: str, base: int = 0) -> list[Line]:
    """`base` is the offset of the text in its file."""
    lines, position = [], 0
    while position < len(text):
        line, position = lexer.line(text, position, -base)
        if line:
            lines.append(line)
    return lines


def directive_of(line: Line) -> str | None:
    """None for a line of code."""
    return None if line[0].text != "#" else line[1].text if len(line) > 1 else ""


def is_line_comment(comment: Token) -> bool:
    """The second mark is looked for, as a continuation may stand between the two."""
    return next(each for each in comment.text[1:] if each in "/*") == "/"


def starts_line(file: SourceFile, token: Token) -> bool:
    """Whether only white space stands before it on its line."""
    start = token.start
    while start and file.text[start - 1] in " \t\f\v\ufeff":
        start -= 1
    return start == 0 or file.text[start - 1] in "\r\n"


def ends_line(file: SourceFile, token: Token) -> bool:
    """Whether only white space stands after it on its line."""
    return _LINE_REST.match(file.text, token.end) is not None
