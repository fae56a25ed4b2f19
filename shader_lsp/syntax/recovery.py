"""Edits a token list with syntax errors until it parses, reporting one error for each edit.

At an error, the cheapest edit that lets the parser go on is taken: inserting a few tokens, either at the error or at
the end of the line before, or dropping one. Failing that, the statement is replaced by one SKIPPED token, which a
grammar must accept wherever a statement, a member or a declaration may stand.
"""

from bisect import insort
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import repeat
from operator import attrgetter
from typing import NamedTuple

from shader_lsp.source import codes, limits
from shader_lsp.source.problems import Fix, Reporter
from shader_lsp.source.spans import Span
from shader_lsp.syntax.braces import surplus_brace, unclosed_brace
from shader_lsp.syntax.lines import Lines
from shader_lsp.syntax.nodes import END, NAME, NUMBER, SKIPPED, Token, is_written
from shader_lsp.syntax.parser import Parser

_INSERTED = (";", ")", "]", "}", NAME, ",", ":", "(", "@", "->", "fn")
_CLOSING = ("}", ")", "]", ";", ":", NAME, "{", "(")
_LONGEST_INSERTION = 4
_FAR_ENOUGH = 10  # tokens parsed after an edit that make it convincing
_BARELY_ENOUGH = 3


@dataclass(slots=True)
class Repaired:
    tokens: list[Token] = field(default_factory=list)
    # Offsets of guessed-at text, where the checker's findings would be noise.
    doubtful: list[tuple[int, int]] = field(default_factory=list)
    # Names in dropped text, which may have declared them.
    lost_names: set[str] = field(default_factory=set)


class _Edit(NamedTuple):
    at: int
    inserted: tuple[str, ...]
    dropped: int


_Trials = list[tuple[_Edit, list[int]]]


def repair(parser: Parser, tokens: list[Token], lines: Lines, reporter: Reporter) -> Repaired:
    return _Recovery(parser, tokens, lines, reporter).run()


def _all_skipped(tokens: list[Token]) -> Repaired:
    skipped = Token(SKIPPED, "", tokens[0].start, tokens[-1].end)
    return Repaired([skipped], [], {token.text for token in tokens if token.kind == NAME})


class _Recovery:
    def __init__(self, parser: Parser, tokens: list[Token], lines: Lines, reporter: Reporter) -> None:
        self.parser = parser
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
        # A `}` too many, which is kept out of the input unless the `{` that it closes turns out to be missing.
        self.surplus = surplus_brace(tokens, lines)

    def run(self) -> Repaired:
        whole = list(self.input)
        if self.surplus:
            self.input.remove(self.surplus)
        repaired = self._repair(whole)
        if self.surplus:
            self.reporter.report(codes.UNBALANCED_BRACE, self.surplus, "this '}' closes nothing")
        return repaired

    def _repair(self, whole: list[Token]) -> Repaired:
        for _ in range(limits.SYNTAX_ERRORS_PER_ITEM):
            while self.next < len(self.input) and self._push(self.input[self.next]):
                self.next += 1
                self.untouched += 1
                if len(self.stacks[-1]) > limits.RECOVERY_DEPTH:
                    message = "this declaration has a syntax error, and is nested too deeply to find it"
                    self.reporter.report(codes.LIMIT_EXCEEDED, whole[0], message)
                    return _all_skipped(whole)
            if self.next == len(self.input):
                if self._close():
                    return self.result
                break
            if edit := self._best_edit():
                self._apply(edit)
            else:
                self._skip_statement()
            self.untouched = 0
        return _all_skipped(whole)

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
        return taken

    def _best_edit(self) -> _Edit | None:
        best, best_reach = None, _BARELY_ENOUGH - 1
        for edit, stack in self._edits():
            reach = self._reach(stack, edit.at + edit.dropped)
            if reach >= _FAR_ENOUGH:
                return edit
            if reach > best_reach:
                best, best_reach = edit, reach
        return best

    def _edits(self) -> Iterator[tuple[_Edit, list[int]]]:
        """Each edit worth trying, cheapest first, with the stack that it leaves."""
        here, stack = self.next, self.stacks[-1]
        line_start = self.lines.line_start(self.input, here)
        behind = here - line_start
        earlier: Iterator[_Trials] = repeat([])
        if 0 < behind <= self.untouched and line_start > 0:
            # What is added at the end of an earlier line has to end that line.
            rounds = self._insertions(line_start, self.stacks[-behind - 1])
            earlier = ([each for each in trials if each[0].inserted[-1] in (";", ",", ")", "{")] for trials in rounds)
            if behind == 1:  # the line's first word was taken as the end of an unfinished line
                yield from (each for trials in earlier for each in trials)
                earlier = repeat([])
        for length, (before, trials) in enumerate(zip(earlier, self._insertions(here, stack), strict=False), 1):
            yield from before + trials
            if length == 1 and self.input[here].kind not in ("{", "}"):
                yield _Edit(here, (), 1), stack
                yield from ((edit._replace(dropped=1), after) for edit, after in trials)

    def _insertions(self, at: int, stack: list[int]) -> Iterator[_Trials]:
        """All that the parser accepts of one token, then of two, and so on."""
        trials = [(_Edit(at, (), 0), stack)]
        may_open = self.surplus is not None and self.surplus.start > self.input[at].start
        for length in range(1, _LONGEST_INSERTION + 1):
            trials = [
                (edit._replace(inserted=(*edit.inserted, kind)), after)
                for edit, before in trials
                for kind in ("{",) * (may_open and length == 1) + (_INSERTED if length < 3 else _INSERTED[:5])
                if (after := self._after(before, kind)) is not None
            ]
            yield trials

    def _reach(self, stack: list[int], index: int) -> int:
        """How many tokens past the error parse from here."""
        stack, first = stack.copy(), max(index, self.next)
        for position in range(index, first + _FAR_ENOUGH):
            if position == len(self.input):
                return _FAR_ENOUGH if self.parser.advance(stack, END) else position - first
            if not self.parser.advance(stack, self.input[position].kind):
                return position - first
        return _FAR_ENOUGH

    def _apply(self, edit: _Edit) -> None:
        self._take_back(self.next - edit.at)
        self.next = edit.at
        found = self.input[edit.at]
        if edit.dropped:
            self._report_unexpected(found)
            self._lose(self.input[edit.at : edit.at + 1])
        else:
            self._report_missing(edit.inserted[0], found)
        at_line_end = not edit.dropped and self.lines.starts_line(self.input, edit.at)
        if not (at_line_end and edit.inserted == (";",)):
            self._doubt(found, to_statement_end=not at_line_end)
        self._insert(edit.inserted)
        self.next += edit.dropped
        if self.surplus and "{" in edit.inserted:
            insort(self.input, self.surplus, lo=self.next, key=attrgetter("start"))
            self.surplus = None

    def _insert(self, kinds: tuple[str, ...]) -> None:
        offset = self.result.tokens[-1].end if self.result.tokens else self.input[0].start
        for kind in kinds:
            self._push(Token(kind, "", offset, offset))

    def _doubt(self, found: Token, *, to_statement_end: bool) -> None:
        statement = self.result.tokens[len(self.result.tokens) - self._statement_length() :]
        if to_statement_end:
            statement = statement + self.input[self.next : self._statement_end()]
            self._lose(statement)
        if statement := statement or [found]:
            self.result.doubtful.append((statement[0].start, statement[-1].end))

    def _lose(self, tokens: list[Token]) -> None:
        self.result.lost_names.update(token.text for token in tokens if token.kind == NAME)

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

    def _skip_statement(self) -> None:
        found, stop = self.input[self.next], self._statement_end()
        self._report_unexpected(found)
        skipped = self._take_back(self._statement_length())
        if stop == self.next and not skipped:
            stop += 1
        stop = next(self._sound_lines(stop), stop)
        skipped += self.input[self.next : stop]
        self._lose(skipped)
        self._push(Token(SKIPPED, "", skipped[0].start, skipped[-1].end))
        self.next = stop

    def _sound_lines(self, stop: int) -> Iterator[int]:
        """Later lines of a broken statement that read as the start of a new one, as after a macro that we lack."""
        stack = self._after(self.stacks[-1], SKIPPED) or []
        for index in range(self.next + 1, stop):
            if self.input[index - 1].kind == "{":
                return
            if self.lines.starts_line(self.input, index) and self._reach(stack, index) >= _FAR_ENOUGH:
                yield index

    def _close(self) -> bool:
        """Adds what is missing at the end."""
        if self._after(self.stacks[-1], END):
            return True
        opener = unclosed_brace(self.result.tokens, self.lines)
        for count in range(len(self.input) + _LONGEST_INSERTION):
            kind = next((kind for kind in _CLOSING if self._after(self.stacks[-1], kind)), None)
            if count == 0 and kind == "}" and opener:
                self.reporter.report(codes.UNBALANCED_BRACE, opener, "this '{' is never closed")
            elif count == 0:
                self._report_missing(kind or ";", self.end)
                if kind != ";":
                    self._doubt(self.end, to_statement_end=False)
            if kind is None:
                break
            self._insert((kind,))
            if self._after(self.stacks[-1], END):
                return True
        return False

    def _report_unexpected(self, found: Token) -> None:
        self.reporter.report(codes.SYNTAX_ERROR, found, f"unexpected '{found.text}'")

    def _report_missing(self, kind: str, found: Token) -> None:
        wanted = f"'{kind}'"
        if kind == NAME:
            wanted = "an expression" if self._after(self.stacks[-1], NUMBER) else "a name"
        previous = self.result.tokens[-1] if self.result.tokens else None
        if previous is None or not previous.text or not self.lines.starts_line(self.input, self.next):
            before = f"before '{found.text}'" if found.text else "here"
            self.reporter.report(codes.SYNTAX_ERROR, found, f"expected {wanted} {before}")
        elif kind == ";":
            place = Span(self.reporter.anchor, previous.start, previous.end)
            fix = Fix("Add ';'", place, previous.text, f"{previous.text};") if is_written(previous) else None
            self.reporter.report(codes.MISSING_SEMICOLON, previous, f"expected ';' after '{previous.text}'", fix=fix)
        else:
            self.reporter.report(codes.SYNTAX_ERROR, previous, f"expected {wanted} after '{previous.text}'")
