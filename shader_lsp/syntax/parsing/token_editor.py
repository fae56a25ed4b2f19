"""Feeds tokens to the parser, with the means to take some back, and to insert, drop or skip some."""

from bisect import insort
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import repeat
from operator import attrgetter
from typing import NamedTuple

from shader_lsp.source.problems import Problem, Reporter
from shader_lsp.syntax.nodes import END, NAME, NUMBER, SKIPPED, Token
from shader_lsp.syntax.parsing.indentation import Lines, reads_as_statement, surplus_brace
from shader_lsp.syntax.parsing.near_keywords import QUALIFIER
from shader_lsp.syntax.parsing.parser import Parser
from shader_lsp.syntax.parsing.syntax_errors import ends_in_arguments, report_missing, report_unexpected

_INSERTED = (";", ")", "]", "}", NAME, ",", ":", "(", "@", "->", "fn")
CLOSING = ("}", ")", "]", ";", ":", NAME, "{", "(")
LONGEST_INSERTION = 4
FAR_ENOUGH = 10  # tokens parsed after an edit that make it convincing
BARELY_ENOUGH = 3
LOOK_BACK = 200  # tokens before an error among which its cause is sought


@dataclass(slots=True)
class Repaired:
    tokens: list[Token] = field(default_factory=list)
    # Offsets of guessed-at text, where the checker's findings would be noise.
    recovered_ranges: list[tuple[int, int]] = field(default_factory=list)
    # Names in dropped text, which may have declared them.
    skipped_names: set[str] = field(default_factory=set)
    # What was reported for ending a statement at `stop`. None if none was open there.
    at_stop: list[Problem] | None = None


class TokenEdit(NamedTuple):
    at: int
    inserted: tuple[str, ...]
    dropped: int


_Attempts = list[tuple[TokenEdit, list[int]]]


class TokenEditor:
    def __init__(
        self, parser: Parser, tokens: list[Token], lines: Lines, reporter: Reporter, keywords: Mapping[str, str]
    ) -> None:
        self.parser = parser
        self.keywords = keywords
        self.lines = lines
        self.reporter = reporter
        self.result = Repaired()
        self.input = list(tokens)
        self.end = Token(END, "", tokens[-1].end, tokens[-1].end)
        self.next = 0
        # The stack of states before each token of the result, and after the last.
        self.stacks = [[parser.tables.start]]
        # How many of the latest result tokens are input that no edit has touched, and so may be taken back.
        self.untouched = 0
        self.starts: dict[tuple[int, bool], int] = {}  # of statements, which can be long
        # A `}` too many, which is kept out of the input unless the `{` that it closes turns out to be missing.
        self.surplus = surplus_brace(tokens, lines)

    def _push(self, token: Token) -> bool:
        stack = self._after(self.stacks[-1], token.kind)
        if stack is not None:
            self.stacks.append(stack)
            self.result.tokens.append(token)
        return stack is not None

    def _after(self, stack: list[int], kind: str) -> list[int] | None:
        stack = stack.copy()
        return stack if self.parser.advance(stack, kind) else None

    def _take_back(self, count: int) -> list[Token]:
        keep = len(self.result.tokens) - count
        taken = self.result.tokens[keep:]
        del self.result.tokens[keep:], self.stacks[keep + 1 :]
        self.starts.clear()
        return taken

    def _is_between_statements(self, stack: list[int]) -> bool:
        return bool(self._after(stack, SKIPPED) and (self._after(stack, "}") or self._after(stack, END)))

    def _statement_start(self, end: int, *, innermost: bool = False) -> int:
        """The index in the result at which the statement that is open at `end` starts. A branch is an inner one."""
        if (end, innermost) not in self.starts:
            self.starts[end, innermost] = self._find_start(end, innermost=innermost)
        return self.starts[end, innermost]

    def _find_start(self, end: int, *, innermost: bool) -> int:
        depth = 0
        for index in range(end - 1, 0, -1):
            kind, stack = self.result.tokens[index].kind, self.stacks[index]
            depth += (kind == "}") - (kind == "{")
            if depth <= 0 and (self._after(stack, SKIPPED) if innermost else self._is_between_statements(stack)):
                return index
        return 0

    def _has_comma_operator(self) -> bool:
        return any(rule.kind == "comma" for rule in self.parser.tables.rules)

    def _edits(self) -> Iterator[tuple[TokenEdit, list[int]]]:
        """Each edit worth trying, cheapest first, with the stack that it leaves."""
        here, stack = self.next, self.stacks[-1]
        line_start = self.lines.line_start(self.input, here)
        behind = here - line_start
        earlier: Iterator[_Attempts] = repeat([])
        if 0 < behind <= self.untouched and line_start > 0:
            # What is added at the end of an earlier line has to end that line.
            rounds = self._insertions(line_start, self.stacks[-behind - 1])
            earlier = (
                [each for each in attempts if each[0].inserted[-1] in (";", ",", ")", "{")] for attempts in rounds
            )
            if behind == 1:  # the line's first word was taken as the end of an unfinished line
                yield from (each for attempts in earlier for each in attempts)
                earlier = repeat([])
        for length, (before, attempts) in enumerate(zip(earlier, self._insertions(here, stack), strict=False), 1):
            yield from before + attempts
            is_below_branch = self.input[here].kind == "else" and self.input[here - 1].kind not in (";", "}")
            if length == 1 and self.input[here].kind not in ("{", "}") and not is_below_branch:
                yield TokenEdit(here, (), 1), stack
                yield from ((edit._replace(dropped=1), after) for edit, after in attempts)

    def _insertions(self, at: int, stack: list[int]) -> Iterator[_Attempts]:
        """All that the parser accepts of one token, then of two, and so on."""
        attempts = [(TokenEdit(at, (), 0), stack)]
        may_open = self.surplus is not None and self.surplus.start > self.input[at].start
        for length in range(1, LONGEST_INSERTION + 1):
            attempts = [
                (edit._replace(inserted=(*edit.inserted, kind)), after)
                for edit, before in attempts
                for kind in ("{",) * (may_open and length == 1) + (_INSERTED if length < 3 else _INSERTED[:5])
                if (after := self._after(before, kind)) is not None
            ]
            yield attempts

    def _reach(self, stack: list[int], index: int) -> int:
        """How many tokens past the error parse from here."""
        stack, first = stack.copy(), max(index, self.next)
        for position in range(index, first + FAR_ENOUGH):
            if position == len(self.input):
                return FAR_ENOUGH if self.parser.advance(stack, END) else position - first
            if not self.parser.advance(stack, self.input[position].kind):
                return position - first
        return FAR_ENOUGH

    def _apply(self, edit: TokenEdit, line_end: int | None = None) -> None:
        self._take_back(self.next - edit.at)
        self.next = edit.at
        found = self.input[edit.at]
        if edit.dropped:
            report_unexpected(self.reporter, found)
            self._lose(self.input[edit.at : edit.at + 1])
        else:
            self._report_missing(edit.inserted[0], found, is_all=len(edit.inserted) == 1)
        at_line_end = not edit.dropped and self.lines.starts_line(self.input, edit.at)
        if not (at_line_end and edit.inserted == (";",)) or self._is_barely_begun():
            self._doubt(found, None if at_line_end else line_end or self._statement_end())
        self._insert(edit.inserted)
        self.next += edit.dropped
        if self.surplus and "{" in edit.inserted:
            insort(self.input, self.surplus, lo=self.next, key=attrgetter("start"))
            self.surplus = None

    def _is_barely_begun(self) -> bool:
        """Whether the open statement is only a name or qualifiers, which a `;` would complete in form alone."""
        tokens = self.result.tokens
        kind = tokens[-1].kind if tokens else ""
        return kind == QUALIFIER or (kind == NAME and self._statement_length() == 1)

    def _insert(self, kinds: tuple[str, ...]) -> None:
        offset = self.result.tokens[-1].end if self.result.tokens else self.input[0].start
        for kind in kinds:
            self._push(Token(kind, "", offset, offset))

    def _doubt(self, found: Token, end: int | None) -> None:
        """Of the statement so far, and of the input up to `end`."""
        statement = self.result.tokens[len(self.result.tokens) - self._statement_length() :]
        if end is not None:
            statement = statement + self.input[self.next : end]
            self._lose(statement)
        if statement := statement or [found]:
            self.result.recovered_ranges.append((statement[0].start, statement[-1].end))

    def _lose(self, tokens: list[Token]) -> None:
        self.result.skipped_names.update(token.text for token in tokens if token.kind == NAME)

    def _statement_length(self) -> int:
        """How many tokens ago a statement could last start."""
        return next(count for count, stack in enumerate(reversed(self.stacks)) if self._after(stack, SKIPPED))

    def _statement_end(self) -> int:
        """The index after the `;` or the braces that end the statement with the error."""
        depth = 0
        for index in range(self.next, len(self.input)):
            kind = self.input[index].kind
            depth += (kind == "{") - (kind == "}")
            if depth < 0:
                return index
            if depth == 0 and kind in (";", "}"):
                return index + 1
        return len(self.input)

    def _skip(self, behind: int, stop: int) -> None:
        skipped = self._take_back(behind) + self.input[self.next : stop]
        self._lose(skipped)
        self._push(Token(SKIPPED, "", skipped[0].start, skipped[-1].end))
        self.next = stop

    def _report_missing(self, kind: str, found: Token, *, is_all: bool = False) -> None:
        """`is_all` says that nothing else is missing there."""
        stack, tokens = self.stacks[-1], self.result.tokens
        wanted = f"'{kind}'" if kind else "more"
        if kind == NAME:
            wanted = "an expression" if self._after(stack, NUMBER) else "a name"
        elif kind == ";" and self._after(stack, SKIPPED):
            wanted = "a statement"
        previous = next((each for each in reversed(tokens) if each.text), None)
        ends_line = previous is not None and self.lines.starts_line(self.input, self.next)
        is_safe = is_all and previous is not None and previous is tokens[-1]
        if wanted == "';'":
            is_safe = is_safe and ends_line and not (self._continues_statement() or self._is_barely_begun())
        else:
            is_safe = is_safe and kind == "," and (ends_in_arguments(tokens) or not self._has_comma_operator())
        report_missing(self.reporter, wanted, previous, None if ends_line else found, mend=kind if is_safe else "")

    def _continues_statement(self) -> bool:
        """Whether the next line is an operand, which a `;` before it would silently cut off."""
        return self.next < len(self.input) and not reads_as_statement(self.input, self.next)
