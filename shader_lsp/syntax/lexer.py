"""Splits text into tokens, one logical line at a time, and finds its comments."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, KeysView
from functools import cached_property
from operator import itemgetter
from sys import intern

from shader_lsp.syntax.nodes import BAD, COMMENT, CONTINUATION, NAME, NEWLINE, NUMBER, STRING, WHITE_SPACE, Token

C_OPERATORS = "<<= >>= ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= ## ..."
C_PUNCTUATION = "(){}[].,;:?=+-*/%<>!~&|^#"

_BREAK = r"(?:\r\n?|\n)"
_COMMENT_MARK = re.compile(r"/\*|\*/")
_PADDING = re.compile(r"\0++\s*+\Z")  # some tools end a file with NULs
# What may start a directive, or make a line end elsewhere than at its break.
_NOTABLE = re.compile(r"[#\\\0*](?:(?<!\*)|(?<=/\*))")
_EMPTY_LINES = re.compile(r"[\r\n]+")
# Lines with no directive, comment, string or continuation, as far as an item could end: at a `}`, or outside braces
# at a `;` or a `{` that may be a namespace's. The last may end with a comment.
_IN_BRACES = r'(?:[^\\"/\0#}]++|/(?![/*]))*+'
_RUN_IN_BRACES = re.compile(_IN_BRACES).match
_RUN = re.compile(r'(?:[^\\"/\0#};{)]++|/(?![/*])|\)(?!\s*+\{))*+(?:\)\s*+\{' + _IN_BRACES + ")?").match
_TEXT_OF_WORD = itemgetter(1)
_WORDS_KEPT = 20_000
_NAME, _NUMBER, _LINE_COMMENT, _BLOCK_COMMENT, _OPERATOR, _LINE_END, _STRING, _CONTINUATION = range(1, 9)
_KINDS = {_NAME: NAME, _NUMBER: NUMBER}
_TRIVIA_KINDS = {1: CONTINUATION, 2: NEWLINE, 3: WHITE_SPACE}

_Word = tuple[str, str, int, int]  # a token's kind, text, start and end, counting the blanks before it


class _Words(dict[str, _Word]):
    """By the text with the blanks before it."""

    def __init__(self, learn: Callable[[str], _Word]) -> None:
        self._learn = learn

    def __missing__(self, word: str) -> _Word:
        if len(self) > _WORDS_KEPT:
            self.clear()
        known = self[word] = self._learn(word)
        return known


def _tokens_of(words: Iterable[_Word], offset: int) -> list[Token]:
    tokens, new = [], object.__new__
    for kind, text, blanks, length in words:
        token = new(Token)
        token.kind = kind
        token.text = text
        token.start = offset + blanks if blanks else offset
        token.end = offset = offset + length
        token.spelled = None
        tokens.append(token)
    return tokens


class Lexer:
    """The patterns that a language gives must not have capturing groups.

    `blank` is a character class. `continuation` is what joins a line to the next. `comment_ends` are further
    characters that end a `//` comment.
    """

    def __init__(
        self,
        number: str,
        operators: str,
        punctuation: str = C_PUNCTUATION,
        *,
        name: str = r"[^\W\d]\w*",
        blank: str = r"[ \t\f\v\ufeff]",
        continuation: str | None = r"\\",
        comment_ends: str = "",
        nested_comments: bool = False,
    ) -> None:
        longest_first = "|".join(map(re.escape, sorted(operators.split(), key=len, reverse=True)))
        operator = f"{longest_first}|[{re.escape(punctuation)}]"
        splice = continuation + _BREAK if continuation else "(?!)"
        # A continuation may fall between any two characters. Every pattern below is built from these same parts.
        splices = f"(?:{splice})*+" if continuation else ""
        line_comment = rf"/{splices}/(?:[^\\\r\n{comment_ends}]+|{splice}|\\)*+"
        block_start, block_end = rf"/{splices}\*", rf"\*{splices}/"
        string = rf'"(?:{splice}|\\{splices}[^\r\n]|[^"\\\r\n])*+"'
        # Or each escaped quote of a string that never ends would start a new search for its end.
        escaped_quote = rf'\\{splices}"'
        alternatives = [
            name,
            number,
            line_comment,
            block_start,
            operator,
            rf"{_BREAK}|\Z",
            string,
            splice,
            f"{escaped_quote}|.",
        ]
        self._alternatives = f"{blank}*+(?:{'|'.join(f'({part})' for part in alternatives)})"
        gap = blank[:-1] + r"\r\n]"
        self._word = f"(?<!{gap}){gap}*+(?:[(),;]|{name}|{number}|{operator}|.)"
        self._known_words = _Words(self._learn)
        self._nested_comments = nested_comments
        self._splice = re.compile(splice)
        self._block_end = re.compile(block_end)
        comment = rf"//[^\r\n\\{comment_ends}]*+"
        self._plain_line = re.compile(rf'((?:[^\r\n\\"/\0]++|/(?![/*]))*+)(?:{comment})?(?:{_BREAK}|\Z)').match
        self._whole_line = (
            rf"(?s:{splice}|{line_comment}|{block_start}.*?(?:{block_end}|\Z)|{string}|{escaped_quote}|[^\r\n])*+"
            rf"{_BREAK}?"
        )
        # The empty groups come last, so that a search can skip ahead to a first character.
        self._comment_or_string = re.compile(f"{line_comment}()|{block_start}()|{string}|{escaped_quote}")
        self._spacing = rf"({splice})|({_BREAK})|([^\\\r\n]+)"

    # Language detection needs only the comments, so the other patterns are compiled on first use.

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(self._alternatives)

    @cached_property
    def _plain_words(self) -> Callable[[str], list[str]]:
        return re.compile(self._word, re.ASCII).findall  # the flag halves its time

    @cached_property
    def _logical_line(self) -> re.Pattern[str]:
        return re.compile(self._whole_line)

    def line(self, text: str, position: int, base: int) -> tuple[list[Token], int]:
        """The tokens of the line at `position`, with offsets from `base`, and where the next line starts."""
        plain = self._plain_line(text, position)
        if plain is None or not (code := plain[1]).isascii():
            return self._any_line(text, position, base)
        if not code:
            return [], plain.end()
        # Most lines are ASCII, with no string, block comment or continuation. This way is twice as fast.
        return _tokens_of(map(self._known_words.__getitem__, self._plain_words(code)), position - base), plain.end()

    def lines(
        self, text: str, position: int, base: int, macros: KeysView[str], *, is_in_braces: bool
    ) -> tuple[list[Token] | None, set[str], int]:
        """As `line` for several plain lines, of which only the last can end an item; and the tokens' texts.

        No tokens if there are no such lines, or if they have one of the macros. The offset then says where they end.
        """
        run = (_RUN_IN_BRACES if is_in_braces else _RUN)(text, position)
        assert run
        end = after = text.rfind("\n", position, run.end()) + 1
        if end and (last := self._plain_line(text, end)) and "#" not in last[1]:
            end, after = last.end(1), last.end()
        if not end or not (code := text[position:end]).isascii():
            return None, set(), max(after, run.end())
        words = list(map(self._known_words.__getitem__, self._plain_words(code)))
        texts = set(map(_TEXT_OF_WORD, words))
        return _tokens_of(words, position - base) if macros.isdisjoint(texts) else None, texts, after

    @staticmethod
    def skip_empty_lines(text: str, position: int) -> int:
        found = _EMPTY_LINES.match(text, position)
        return found.end() if found else position

    @staticmethod
    def skip_to_directive(text: str, position: int) -> int:
        """For inactive code: the start of a line, from `position` on, before which there is surely no directive."""
        found = _NOTABLE.search(text, position)
        end = found.start() if found else len(text)
        return max(text.rfind("\n", position, end) + 1, text.rfind("\r", position, end) + 1, position)

    def _learn(self, word: str) -> _Word:
        match = self._pattern.match(word, max(word.rfind("\n"), word.rfind("\r")) + 1)
        assert match and match.lastindex
        text = intern(match[match.lastindex])
        kind = text if match.lastindex == _OPERATOR else _KINDS.get(match.lastindex, BAD)
        return kind, text, len(word) - len(text), len(word)

    def _any_line(self, text: str, position: int, base: int) -> tuple[list[Token], int]:
        tokens: list[Token] = []
        resume = position
        while True:
            for match in self._pattern.finditer(text, resume):
                group = match.lastindex or 0
                start, end = match.span(group)
                if group == _NAME:
                    tokens.append(Token(NAME, intern(match[group]), start - base, end - base))
                elif group == _OPERATOR:
                    word = intern(match[group])
                    tokens.append(Token(word, word, start - base, end - base))
                elif group == _LINE_END:
                    return tokens, end
                elif group == _NUMBER:
                    tokens.append(Token(NUMBER, match[group], start - base, end - base))
                elif group == _BLOCK_COMMENT:
                    resume = self._comment_end(text, end)
                    if resume < 0:
                        return [*tokens, Token(BAD, "/*", start - base, end - base)], len(text)
                    break
                elif group == _CONTINUATION:
                    return self._spliced_line(text, position, base)
                elif match[group] == "\0" and text[start - 1] != "\0" and _PADDING.match(text, start):
                    return tokens, len(text)
                elif group != _LINE_COMMENT:
                    tokens.append(Token(STRING if group == _STRING else BAD, match[group], start - base, end - base))

    def tokens(self, text: str, offset: int = 0) -> list[Token]:
        result: list[Token] = []
        position = 0
        while position < len(text):
            line, position = self.line(text, position, -offset)
            result += line
        return result

    def first_line(self, text: str) -> tuple[list[Token], int]:
        """The first line that has tokens, and where the next line starts. The rest of the text is not read."""
        line: list[Token] = []
        position = 0
        while not line and position < len(text):
            line, position = self.line(text, position, 0)
        return line, position

    def comments(self, text: str, start: int = 0, end: int | None = None) -> Iterator[tuple[int, int]]:
        """The range of each comment, found without lexing the code. `start` must lie between tokens."""
        end = len(text) if end is None else end
        search = self._comment_or_string.search
        while match := search(text, start, end):
            first, start = match.span()
            if match.lastindex == 2:
                start = self._comment_end(text, start)
                start = end if start < 0 else min(start, end)
            if match.lastindex:
                yield first, start

    def without_comments(self, text: str, replacement: Callable[[str], str]) -> str:
        pieces, done = list[str](), 0
        for start, end in self.comments(text):
            pieces += (text[done:start], replacement(text[start:end]))
            done = end
        return "".join([*pieces, text[done:]])

    def continuations(self, text: str, start: int, end: int) -> Iterator[int]:
        """The offset of each one outside comments."""
        for first, last in (*self.comments(text, start, end), (end, end)):
            yield from (match.start() for match in self._splice.finditer(text, start, first))
            start = last

    def trivia(self, text: str, start: int, end: int) -> Iterator[Token]:
        """The comments, white space, line breaks and continuations in a range that has no other tokens."""
        spacing = re.compile(self._spacing)
        for first, last in (*self.comments(text, start, end), (end, end)):
            for match in spacing.finditer(text, start, first):
                yield Token(_TRIVIA_KINDS[match.lastindex or 0], match[0], *match.span())
            if first < last:
                yield Token(COMMENT, text[first:last], first, last)
            start = last

    def _comment_end(self, text: str, position: int) -> int:
        if not self._nested_comments:
            found = self._block_end.search(text, position)
            return found.end() if found else -1
        depth = 1
        for mark in _COMMENT_MARK.finditer(text, position):
            depth += 1 if mark[0] == "/*" else -1
            if depth == 0:
                return mark.end()
        return -1

    def _spliced_line(self, text: str, position: int, base: int) -> tuple[list[Token], int]:
        """A continuation may fall inside a token, so lex the joined line and map the offsets back."""
        match = self._logical_line.match(text, position)
        assert match is not None
        cuts, removed = [0], [0]
        for splice in self._splice.finditer(match[0]):
            cuts.append(splice.start() - removed[-1])
            removed.append(removed[-1] + len(splice[0]))
        line = match[0]
        if '"' in line:  # once the line breaks are gone, a quote in a comment could end a string that is never closed
            line = self.without_comments(line, lambda comment: comment.replace('"', "'"))
        # With no line break left, a backslash that the joining brought next to one cannot continue the line.
        tokens = self.tokens(self._splice.sub("", line).replace("\n", " ").replace("\r", " "))
        for token in tokens:
            token.start += position - base + removed[bisect_right(cuts, token.start) - 1]
            token.end += position - base + removed[bisect_right(cuts, token.end - 1) - 1]
        return tokens, match.end()
