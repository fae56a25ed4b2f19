"""A module's text in pieces that do not depend on any flag, each with all its branches."""

from __future__ import annotations

import re
from abc import abstractmethod
from bisect import bisect_right
from collections.abc import Hashable, Iterator
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple

from shader_lsp.languages.wgsl.modules.flags.conditions import Guard
from shader_lsp.languages.wgsl.modules.syntax.declarations import Declaration, declarations_in
from shader_lsp.languages.wgsl.modules.syntax.imports import ImportStatement
from shader_lsp.languages.wgsl.syntax.frontend import WgslSyntax
from shader_lsp.languages.wgsl.syntax.item_splitter import WgslItemSplitter
from shader_lsp.languages.wgsl.syntax.lexer import MODULE_LEXER
from shader_lsp.languages.wgsl.tables.words import words_of
from shader_lsp.semantics.ide_support import CompletionCandidate
from shader_lsp.source import codes, limits
from shader_lsp.source.problems import Problem, Reporter
from shader_lsp.source.spans import Span
from shader_lsp.syntax.nodes import BAD, NAME, NUMBER, STRING, Token
from shader_lsp.syntax.parsing.indentation import Lines
from shader_lsp.syntax.raw_tokens import Line
from shader_lsp.syntax.segments import Segment

HOLE = "HOLE"  # a word with a part that the host fills in

_START = attrgetter("start")
_SEPARATORS = (";", "{", "}", ",", "(")
_DEPTHS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
_WORDS = (NAME, NUMBER, HOLE)


class Part(NamedTuple):
    """It goes on until the next one starts."""

    guard: Guard
    start: int
    tokens: list[Token]


class Chunk(Segment):
    """Whole lines, from one point between declarations to the next under every setting of the flags."""

    def __init__(self, before: Hashable) -> None:
        super().__init__()
        self.before = self.after = before  # the dialect's state, such as the conditionals that are open
        self.text = ""
        self.parts: list[Part] = []
        self.statements: list[ImportStatement] = []
        self.defines: dict[str, str] = {}
        self.opened: list[tuple[int, Span]] = []  # the conditionals that start in it, each with its depth
        self.gaps: set[int] = set()  # where a `;` stands for a line of code that the host writes
        self.is_outline = False
        self.readings: dict[Hashable, Any] = {}  # kept here by `readings.py`

    @cached_property
    def tokens(self) -> list[Token]:
        return [token for part in self.parts for token in part.tokens]

    @cached_property
    def token_guards(self) -> list[Guard]:
        return [part.guard for part in self.parts for _ in part.tokens]

    @cached_property
    def guards(self) -> list[Guard]:
        """Those that keep any code or import."""
        guards = (*(part.guard for part in self.parts if part.tokens), *(each.guard for each in self.statements))
        return [guard for guard in dict.fromkeys(guards) if guard]

    @cached_property
    def fragments(self) -> list[Guard]:
        """The guards of the branches that syntax depends on: they are no whole statements, members or parameters."""
        depths: dict[Guard, int] = {}
        found: dict[Guard, None] = {}
        previous = ";"
        for guard, _, tokens in (part for part in self.parts if part.tokens):
            depths[guard] = depths.get(guard, 0) + sum(_DEPTHS.get(token.kind, 0) for token in tokens)
            is_inside = previous not in _SEPARATORS or tokens[0].text == "else"
            if is_inside or tokens[-1].kind not in _SEPARATORS:
                found[guard] = None
            previous = tokens[-1].kind
        return [guard for guard, depth in depths.items() if guard and (depth or guard in found)]

    @cached_property
    def holes(self) -> list[Token]:
        return [token for token in self.tokens if token.kind == HOLE] if _may_have_holes(self.text) else []

    @cached_property
    def declarations(self) -> dict[str, list[Declaration]]:
        return declarations_in(self.tokens)

    @cached_property
    def globals(self) -> list[str]:
        return [name for name, found in self.outline.declarations.items() if any(each.is_global for each in found)]

    @cached_property
    def words(self) -> frozenset[str]:
        """The names that could stand for a global or a module, and the paths."""
        tokens = self.tokens
        names = {each.text for at, each in enumerate(tokens) if each.kind == NAME and tokens[at - 1].kind != "."}
        return frozenset(names.union([name.partition("::")[0] for name in names if "::" in name]))

    @property
    def outline(self) -> Chunk:
        """Without the body, if it is one function."""
        return self._outline or self

    @cached_property
    def _outline(self) -> Chunk | None:
        tokens, guards = self.tokens, self.token_guards
        texts = [token.text for token in tokens]
        if self.is_outline or texts.count("fn") != 1 or "{" not in texts or "struct" in texts or self.statements:
            return None
        heading, body = texts.index("fn"), texts.index("{")
        if heading > body or _closer(texts, body) != len(texts) - 1 or guards[body] != guards[-1]:
            return None
        outline, end = Chunk(self.before), tokens[body].end
        outline.anchor, outline.length, outline.text, outline.is_outline = self.anchor, self.length, self.text, True
        outline.gaps = {start for start in self.gaps if start < end}
        outline.parts = [
            part._replace(tokens=[token for token in part.tokens if token.end <= end])
            for part in self.parts
            if part.start < end
        ]
        outline.parts.append(Part(guards[-1], end, tokens[-1:]))
        return outline

    @cached_property
    def interface(self) -> Hashable:
        """Equal for two chunks that look the same from outside."""
        if (outline := self._outline) is None or self.defines:
            return self.anchor
        return tuple(token.text for token in outline.tokens), tuple(outline.token_guards)

    def guard_at(self, offset: int) -> Guard:
        index = bisect_right(self.parts, offset, key=_START)
        return self.parts[index - 1].guard if index else ()

    def index_at(self, offset: int) -> int:
        """Of the last token that starts at the offset or before it."""
        return max(bisect_right(self.tokens, offset, key=_START) - 1, 0)

    def stretches(self) -> Iterator[tuple[Guard, int, int]]:
        ends = [*map(_START, self.parts[1:]), self.length]
        return ((part.guard, part.start, end) for part, end in zip(self.parts, ends, strict=False) if part.start < end)


def _may_have_holes(text: str) -> bool:
    return "#" in text or "{{" in text


def _closer(texts: list[str], opener: int) -> int | None:
    depth = 0
    for index in [index for index, text in enumerate(texts) if text in ("{", "}") and index >= opener]:
        depth += 1 if texts[index] == "{" else -1
        if depth == 0:
            return index
    return None


class ChunkReader(Reporter):
    """What a dialect builds one chunk with. Offsets count from the chunk's start."""

    def __init__(self, text: str, offset: int, state: Hashable) -> None:
        self.chunk = Chunk(state)
        super().__init__(self.chunk.anchor)
        self.chunk.problems = self.problems
        self.lines = Lines(text, offset)
        self.splitter = WgslItemSplitter(self.lines)
        self._text = text
        self._base = self._position = offset

    @property
    def offset(self) -> int:
        """Where the next line starts."""
        return self._position - self._base

    def text_of(self, start: int, end: int) -> str:
        return self._text[self._base + start : self._base + end]

    def next_line(self) -> list[Token] | None:
        """The next one that has tokens."""
        while self._position < len(self._text):
            start = self._position
            line, self._position = MODULE_LEXER.line(self._text, start, self._base)
            if self._text.find("{{", start, self._position) >= 0:
                line = self._with_gap(_with_templates_holes(line, "{", "}"))
            if line and line[-1].kind == BAD and line[-1].text == "/*":
                self.report(codes.UNTERMINATED_COMMENT, line.pop(), "this comment is never closed")
            if line:
                return line
        return None

    def _with_gap(self, line: list[Token]) -> list[Token]:
        if len(line) != 1 or line[0].kind != HOLE:
            return line
        self.chunk.gaps.add(line[0].start)
        return [Token(";", ";", line[0].start, line[0].end)]

    def peek_line(self) -> list[Token] | None:
        position, count = self._position, len(self.problems)
        line = self.next_line()
        self._position, self.problems[count:] = position, []
        return line

    def report_too_many_conditions(self, where: Token) -> None:
        message = f"this branch rests on over {limits.CONDITIONS_PER_BRANCH} conditions, and is not checked"
        self.report(codes.LIMIT_EXCEEDED, where, message)

    def switch(self, guard: Guard, offset: int) -> None:
        parts = self.chunk.parts
        if not parts or parts[-1].guard != guard:
            parts.append(Part(guard, offset, []))

    def add(self, tokens: list[Token]) -> None:
        self.chunk.parts[-1].tokens.extend(tokens)

    def finish(self, state: Hashable) -> Chunk:
        chunk = self.chunk
        chunk.after, chunk.length, chunk.text = state, self.offset, self.text_of(0, self.offset)
        for part in chunk.parts:
            if "#" in chunk.text:
                part.tokens[:] = _with_templates_holes(part.tokens, "#", "#")
            if "::" in chunk.text:
                part.tokens[:] = _with_paths(part.tokens)
        if chunk.gaps:  # an import may have taken one
            chunk.gaps &= {token.start for token in chunk.tokens}
        return chunk


def _with_paths(tokens: list[Token]) -> list[Token]:
    """`a::b` becomes one name, so that the grammar and the checker need know nothing of paths."""
    result: list[Token] = []
    for token in tokens:
        is_segment = len(result) > 1 and result[-1].kind == "::" and token.kind == NAME
        if is_segment and result[-2].kind in (NAME, STRING) and token.text not in words_of("keyword"):
            result[-2:] = [Token(NAME, f"{result[-2].text}::{token.text}", result[-2].start, token.end)]
        else:
            result.append(token)
    return result


def _with_templates_holes(tokens: list[Token], opener: str, closer: str) -> list[Token]:
    """A host may fill in `##NAME##` or `{{NAME}}` before any dialect reads the text."""
    result: list[Token] = []
    for token in tokens:
        add_word(result, token)
        last = result[-5:] if token.kind == closer else []
        if [each.kind for each in last] == [opener, opener, NAME, closer, closer]:
            del result[-5:]
            add_word(result, Token(HOLE, f"#{{{last[2].text}}}", last[0].start, token.end))
    return result


def add_word(tokens: list[Token], token: Token) -> None:
    """Joins a hole with a word that touches it, as in `#{SIZE}u`."""
    last = tokens[-1] if tokens else token
    if last.end == token.start and HOLE in (last.kind, token.kind) and last.kind in _WORDS and token.kind in _WORDS:
        tokens[-1] = Token(HOLE, last.text + token.text, last.start, token.end)
    else:
        tokens.append(token)


class ModuleSyntax(WgslSyntax):
    lexer = MODULE_LEXER
    holes = re.compile(r"(?<!\w)(?:\w*+(?:#\{\w++\}|##\w++##|#[A-Z]\w*+|\{\{ *+\w++ *+\}\}))++\w*+")
    first_state: Hashable = ()
    parses_all_branches = False  # whether a syntax error counts in code that is switched off

    @abstractmethod
    def read_chunk(self, text: str, offset: int, state: Any) -> Chunk: ...

    @abstractmethod
    def open_import(self, lines: list[Line]) -> list[Token] | None:
        """If the last token of a chunk's lines is in an import: those between `import` and it."""

    @abstractmethod
    def expects_flag(self, lines: list[Line]) -> bool:
        """Whether their last token stands for a flag."""

    @abstractmethod
    def words_after(self, line: Line) -> list[CompletionCandidate]:
        """The words that can follow the start of a line, if the dialect has any of its own there."""

    @abstractmethod
    def may_precede_import(self, chunk: Chunk) -> bool: ...

    def problems_at_end(self, chunks: list[Chunk]) -> Iterator[Problem]:
        """Those that no one chunk shows."""
        return iter(())
