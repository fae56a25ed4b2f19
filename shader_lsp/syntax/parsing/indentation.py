"""Line breaks and indentation, which guide error recovery, as in telling which brace is unpaired."""

import re
from bisect import bisect_left
from collections.abc import Container, Iterator
from operator import attrgetter

from shader_lsp.source.text import LINE_BREAK
from shader_lsp.syntax.nodes import NAME, NUMBER, STRING, Token

# A line break that follows no `;` or brace; or the sign of a comment, which may end with one.
_OPEN_LINE = re.compile(r"[\r\n/](?:(?<=[^;{}\r][\r\n])|(?<=[/*]/))")


class Lines:
    """`text` is the file, and `base` the offset in it that the tokens' offsets count from."""

    def __init__(self, text: str, base: int) -> None:
        self._text = text
        self._base = base

    def text_between(self, start: int, end: int) -> str:
        return self._text[self._base + start : self._base + end]

    def starts_line(self, tokens: list[Token], index: int) -> bool:
        if index == 0 or index >= len(tokens):
            return True
        return bool(LINE_BREAK.search(self._text, self._base + tokens[index - 1].end, self._base + tokens[index].start))

    def line_start(self, tokens: list[Token], index: int) -> int:
        """The index of the first token on the line of `tokens[index]`."""
        while not self.starts_line(tokens, index):
            index -= 1
        return index

    def line_starts(self, tokens: list[Token]) -> Iterator[int]:
        """The indices of the tokens that start a line, but for the first. It takes a step per line, not per token."""
        index, key = 0, attrgetter("start")
        while index < len(tokens) and (found := LINE_BREAK.search(self._text, self._base + tokens[index].end)):
            index = bisect_left(tokens, found.end() - self._base, index + 1, key=key)
            if index < len(tokens):
                yield index

    def starts_after_open_lines(self, tokens: list[Token]) -> Iterator[int]:
        """As `line_starts`, but it passes over most of those that follow a `;` or a brace, at next to no cost."""
        index, key, text, base = 0, attrgetter("start"), self._text, self._base
        end = base + tokens[-1].start if tokens else 0
        while index < len(tokens) and (hit := _OPEN_LINE.search(text, base + tokens[index].end, end)):
            if not (found := LINE_BREAK.search(text, hit.start())):
                return
            index = bisect_left(tokens, found.end() - base, index + 1, key=key)
            if index < len(tokens):
                yield index

    def is_at_margin(self, token: Token) -> bool:
        offset = self._base + token.start
        return self._text[offset - 1 : offset] == "\n"

    def indentation(self, token: Token) -> int:
        offset = self._base + token.start
        start = self._text.rfind("\n", 0, offset) + 1
        before = self._text[self._text.rfind("\r", start, offset) + 1 or start : offset].expandtabs(4)
        return len(before) - len(before.lstrip(" "))


def surplus_brace(tokens: list[Token], lines: Lines) -> Token | None:
    """If there are more `}` than `{`: the first that is indented deeper than the `{` it would close."""
    kinds = [token.kind for token in tokens]
    if kinds.count("}") <= kinds.count("{"):
        return None
    for opener, index in _pairs(tokens):
        closer = tokens[index]
        if opener is None or (
            lines.starts_line(tokens, index) and lines.indentation(closer) > lines.indentation(opener)
        ):
            return closer
    return None


def unclosed_brace(tokens: list[Token], lines: Lines) -> Token | None:
    """If there are more `{` than `}`: the first whose `}` is indented less, else the last one left open."""
    openers = {token: index for index, token in enumerate(tokens) if token.kind == "{"}
    pairs = [(opener, index) for opener, index in _pairs(tokens) if opener is not None]
    if len(pairs) == len(openers):
        return None
    for opener, index in pairs:
        heading = _heading(tokens, openers[opener], lines)
        if lines.starts_line(tokens, index) and lines.indentation(tokens[index]) < lines.indentation(heading):
            return opener
    closed = {opener for opener, _ in pairs}
    return next(opener for opener in reversed(openers) if opener not in closed)


def block_end(tokens: list[Token], opener: Token, lines: Lines) -> int | None:
    """Where the `}` of an unclosed block belongs: before the first line that is not indented as its content."""
    start = tokens.index(opener)
    is_list = start > 0 and tokens[start - 1].kind in ("=", ",", "(")  # recovery closes it, unless it can take a `}`
    heading = _heading(tokens, start, lines)
    margin, depth = lines.indentation(heading), 0
    for index in range(start + 1, len(tokens)):
        token = tokens[index]
        if depth == 0 and lines.starts_line(tokens, index) and reads_as_statement(tokens, index):
            is_label = token.kind in ("case", "default") and heading.kind in ("switch", "{")
            is_body = token.kind == "{" and tokens[index - 1].kind not in ("{", "}", ";")
            if lines.indentation(token) + is_label <= margin and not is_body:
                return None if is_list and token.kind != "}" else index
        depth += (token.kind == "{") - (token.kind == "}")
    return None


def _heading(tokens: list[Token], brace: int, lines: Lines) -> Token:
    """The token whose line the block is indented from. A condition may span lines, and so may parameters."""
    index, depth = brace, 0
    while (
        index > 0 and tokens[index - 1].kind not in ("{", "}") and (depth > 0 or not lines.starts_line(tokens, index))
    ):
        index -= 1
        depth += (tokens[index].kind == ")") - (tokens[index].kind in ("(", "_CAST"))
    return tokens[index]


def _pairs(tokens: list[Token]) -> Iterator[tuple[Token | None, int]]:
    """Each `}` by index, with the `{` that it closes."""
    opened: list[Token] = []
    for index, token in enumerate(tokens):
        if token.kind == "{":
            opened.append(token)
        elif token.kind == "}":
            yield (opened.pop() if opened else None), index


_BOUNDS = frozenset("{};")
_OPENERS, _CLOSERS = frozenset(("(", "[", "_CAST", "_OPEN")), frozenset((")", "]", "_CLOSE"))
_EFFECTS = frozenset(("=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "^=", "|=", "++", "--", ":"))
_WITHIN_OPERAND = frozenset((NAME, ".", "::", *_OPENERS, *_CLOSERS))
_ONLY_CONTINUING = frozenset((NUMBER, STRING, "BOOLEAN", "else", *"+-/%<>!~&|^?:.,;=)]"))
_CONTROL_WORDS = frozenset(("if", "else", "for", "while"))
_LONGEST_HEAD = 200


def reads_as_statement(tokens: list[Token], index: int) -> bool:
    """Whether what starts here is likelier a statement or a declaration than an operand."""
    if tokens[index].kind not in (NAME, "(", "_CAST", "*", "::"):
        return tokens[index].kind not in _ONLY_CONTINUING
    depth, previous = 0, ""
    for token in tokens[index + (tokens[index].kind == "*") : index + _LONGEST_HEAD]:
        kind = token.kind
        if kind in _BOUNDS:
            return depth == 0 and kind == ";" and previous == ")"
        if depth == 0 and (kind in _EFFECTS or (kind == NAME and previous in (NAME, "]", "_CLOSE"))):
            return True
        if depth == 0 and (kind not in _WITHIN_OPERAND or kind in _CLOSERS):
            return False
        depth += (kind in _OPENERS) - (kind in _CLOSERS)
        previous = kind
    return True


def is_statement_boundary(tokens: list[Token], index: int, first: Token, lines: Lines) -> bool:
    """Whether the line breaks and indentation say that a new statement starts at the index, though one is still open.

    A half-typed line leaves such a place. `first` starts the open statement.
    """
    return (
        lines.starts_line(tokens, index)
        and lines.indentation(tokens[index]) <= lines.indentation(first)
        and reads_as_statement(tokens, index)
    )


def missed_boundaries(tokens: list[Token], lines: Lines, keywords: Container[str]) -> Iterator[int]:
    """Statement boundaries that the parser may have read across, in a way that changes what the later line means."""
    first = done = 0
    for index in lines.starts_after_open_lines(tokens):
        if tokens[index - 1].kind in _BOUNDS or tokens[index].kind == "{":
            continue
        first = next((at for at in range(index - 1, done, -1) if _starts_statement(tokens, at, lines)), first)
        done = index - 1
        if tokens[index - 1].kind == "]" and tokens[lines.line_start(tokens, index - 1)].kind == "[":
            continue  # a line of attributes, whatever stands above it
        is_keyword = tokens[index - 1].kind == "." and tokens[index].text in keywords  # it was taken for a member
        if is_keyword or (
            is_statement_boundary(tokens, index, tokens[first], lines) and not _is_usual(tokens, first, index)
        ):
            yield index


def _starts_statement(tokens: list[Token], index: int, lines: Lines) -> bool:
    if tokens[index - 1].kind == ":":
        return tokens[lines.line_start(tokens, index - 1)].kind in ("case", "default")
    return tokens[index - 1].kind in _BOUNDS or tokens[index].kind in _CONTROL_WORDS


def _is_usual(tokens: list[Token], first: int, index: int) -> bool:
    """Attributes have a line of their own by custom, and so has the heading of a loop that is not indented."""
    head, following = [each.text for each in tokens[first : first + 2]], tokens[index : index + 2]
    last = tokens[index - 1]
    if head[0] in ("@", "[", "layout", "template") and (last.kind in _CLOSERS or tokens[index - 2].kind == "@"):
        texts = [each.text for each in tokens[first:index]]
        return following[0].kind != "@" or following[-1].text not in texts
    return (last.kind == ":" and head[0] in ("case", "default")) or (
        head[0] == "for" and following[0].kind == "for" and last.kind == ")"
    )
