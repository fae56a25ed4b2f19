"""Edits a token list with syntax errors until it parses, reporting one error for each edit.

At an error, a half-typed line is looked for first, and ended where it stops (see `seams.py`); then a misspelt keyword.
Otherwise the cheapest edit that lets the parser go on is taken: inserting a few tokens, either at the error or at the
end of the line before, or dropping one. Failing that, the statement is replaced by one SKIPPED token, which a
grammar must accept wherever a statement, a member or a declaration may stand.
"""

from bisect import insort
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import repeat
from operator import attrgetter
from typing import NamedTuple

from shader_lsp.source import codes, limits
from shader_lsp.source.problems import Problem, Reporter
from shader_lsp.syntax.braces import block_end, surplus_brace, unclosed_brace
from shader_lsp.syntax.lines import Lines
from shader_lsp.syntax.near_keywords import QUALIFIER, respellings
from shader_lsp.syntax.nodes import END, NAME, NUMBER, SKIPPED, Token
from shader_lsp.syntax.parser import Parser
from shader_lsp.syntax.seams import is_seam, reads_as_statement
from shader_lsp.syntax.syntax_errors import ends_in_arguments, report_missing, report_misspelt, report_unexpected

_INSERTED = (";", ")", "]", "}", NAME, ",", ":", "(", "@", "->", "fn")
_CLOSING = ("}", ")", "]", ";", ":", NAME, "{", "(")
_LONGEST_INSERTION = 4
_FAR_ENOUGH = 10  # tokens parsed after an edit that make it convincing
_BARELY_ENOUGH = 3
_LOOK_BACK = 200  # tokens before an error among which its cause is sought


@dataclass(slots=True)
class Repaired:
    tokens: list[Token] = field(default_factory=list)
    # Offsets of guessed-at text, where the checker's findings would be noise.
    doubtful: list[tuple[int, int]] = field(default_factory=list)
    # Names in dropped text, which may have declared them.
    lost_names: set[str] = field(default_factory=set)
    # What was reported for ending a statement at `stop`. None if none was open there.
    at_stop: list[Problem] | None = None


class Stop(NamedTuple):
    """No statement goes on into the line that the token starts. The one that is open is completed, or skipped."""

    token: Token
    skips: bool = False


class _Edit(NamedTuple):
    at: int
    inserted: tuple[str, ...]
    dropped: int


_Trials = list[tuple[_Edit, list[int]]]


def repair(
    parser: Parser,
    tokens: list[Token],
    lines: Lines,
    reporter: Reporter,
    keywords: Mapping[str, str] | None = None,
    *,
    stop: Stop | None = None,
) -> Repaired:
    """`keywords` gives the kind of each."""
    return _Recovery(parser, tokens, lines, reporter, keywords or {}).run(stop)


def _all_skipped(tokens: list[Token]) -> Repaired:
    skipped = Token(SKIPPED, "", tokens[0].start, tokens[-1].end)
    return Repaired([skipped], [], {token.text for token in tokens if token.kind == NAME})


class _Recovery:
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

    def run(self, stop: Stop | None) -> Repaired:
        whole = list(self.input)
        if self.surplus:
            self.input.remove(self.surplus)
        self._restore_keywords()
        line = self._close_block()
        problems, count = self.reporter.problems, len(self.reporter.problems)
        repaired = self._repair(whole, stop)
        if line:
            problems[count:] = [each for each in problems[count:] if not line[0] <= each.span.start <= line[1]]
        if self.surplus:
            self.reporter.report(codes.UNBALANCED_BRACE, self.surplus, "this '}' closes nothing")
        return repaired

    def _restore_keywords(self) -> None:
        """A keyword is taken for a name after the likes of `.`, but a half-typed line above is no reason."""
        tokens = self.input
        for index in self.lines.line_starts(tokens):
            token, before = tokens[index], tokens[index - 1]
            if token.kind == NAME and (kind := self.keywords.get(token.text)) and before.kind not in (";", "{", "}"):
                after = tokens[index + 1].kind if index + 1 < len(tokens) else END
                if kind != QUALIFIER or (before.kind, after) == (".", NAME):
                    tokens[index] = Token(kind, token.text, token.start, token.end, token.spelled)

    def _close_block(self) -> tuple[int, int] | None:
        """Keeps the code below an unclosed `{` in its own scope. Returns its extent, if it is one half-typed line."""
        tokens = self.input
        if (opener := unclosed_brace(tokens, self.lines)) and (end := block_end(tokens, opener, self.lines)):
            is_outermost = next(each for each in tokens if each.kind == "{") is opener
            closed = [*tokens[:end], Token("}", "", tokens[end - 1].end, tokens[end - 1].end), *tokens[end:]]
            if not is_outermost or self.parser.parse(tokens[end:]):  # or it is a body with no indentation
                self.reporter.report(codes.UNBALANCED_BRACE, opener, "this '{' is never closed")
                self.input = closed
                if tokens[self.lines.line_start(tokens, end - 1)].start <= opener.start:
                    return opener.start, closed[end].end
        return None

    def _repair(self, whole: list[Token], stop: Stop | None) -> Repaired:
        for _ in range(limits.SYNTAX_ERRORS_PER_ITEM):
            while self.next < len(self.input):
                if stop and self.input[self.next].start == stop.token.start:
                    self._stop(skips=stop.skips)
                    stop = None
                if not self._push(self.input[self.next]):
                    break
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
            if not (self._end_line_above() or self._respell() or self._mend_sign() or self._end_this_line()):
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
        self.starts.clear()
        return taken

    # Half-typed lines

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

    def _can_resume(self, end: int, index: int) -> bool:
        """Whether the input is sound from the index on, if the statement that is open at `end` stops before it."""
        start, token = self._statement_start(end), self.input[index]
        kinds = [each.kind for each in (*self.result.tokens[start:end], *self.input[self.next : index])]
        if (token.kind == "}" and kinds.count("{") > kinds.count("}")) or (token.kind == "{" and index >= self.next):
            return False
        first = max(index, self.next)
        reach = self._reach(self._after(self.stacks[start], SKIPPED) or [], index)
        return reach >= _FAR_ENOUGH or any(each.kind == ";" for each in self.input[first : first + max(reach, 0)])

    def _is_seam(self, end: int, index: int) -> bool:
        if not reads_as_statement(self.input, index):
            return False
        tokens = self.result.tokens
        first = tokens[self._statement_start(end, innermost=True)] if end else self.input[self.next]
        return is_seam(self.input, index, first, self.lines)

    def _end_line_above(self) -> bool:
        """Ends the statement at the first seam that explains the error."""
        count = len(self.result.tokens)
        most = min(self.untouched, count - self._statement_start(count) - 1, _LOOK_BACK)
        for behind in range(most, -1, -1):
            end, index = count - behind, self.next - behind
            is_open = self.lines.starts_line(self.input, index) and not self._is_between_statements(self.stacks[end])
            if is_open and self._is_seam(end, index) and self._can_resume(end, index):
                self._take_back(behind)
                self.next = index
                self._end_statement()
                return True
        return False

    def _end_this_line(self) -> bool:
        """For an error within a line that stops at a seam, as the brackets that an editor closes make it."""
        tokens, count = self.input, len(self.result.tokens)
        later = range(self.next + 1, min(len(tokens), self.next + _LOOK_BACK))
        end = next((index for index in later if self.lines.starts_line(tokens, index)), None)
        if end is None or tokens[end - 1].kind in (";", "{") or self._is_between_statements(self.stacks[-1]):
            return False
        kinds = [each.kind for each in (*self.result.tokens[self._statement_start(count) :], *tokens[self.next : end])]
        if kinds.count("{") != kinds.count("}") or not (self._is_seam(count, end) and self._can_resume(count, end)):
            return False
        for edit, stack in self._edits():
            rest = [each.kind for each in tokens[edit.at + edit.dropped : end]]
            stack = stack.copy()
            if edit.at == self.next and all(self.parser.advance(stack, kind) for kind in rest):
                self._apply(edit, end)
                while self.next < end:
                    self._push(tokens[self.next])
                    self.next += 1
                if self._reach(stack, end) < _FAR_ENOUGH or not self._ends_attribute():
                    self._end_statement()
                return True
        report_unexpected(self.reporter, tokens[self.next])
        self._skip(count - self._statement_start(count), end)
        return True

    def _ends_attribute(self) -> bool:
        tokens = self.result.tokens
        return tokens[self._statement_start(len(tokens))].kind in ("@", "[", "layout")

    def _stop(self, *, skips: bool) -> None:
        if self.result.tokens and not self._is_between_statements(self.stacks[-1]):
            count, end = len(self.reporter.problems), len(self.result.tokens)
            if skips:
                self._skip(end - self._statement_start(end), self.next)
            else:
                self._end_statement()
            self.result.at_stop, self.untouched = self.reporter.problems[count:], 0

    def _end_statement(self) -> None:
        """Completes the open statement, so that what it declares is kept; or else skips it."""
        stack, tokens, problems = self.stacks[-1], self.result.tokens, self.reporter.problems
        if self._is_between_statements(stack):
            return
        start, count = self._statement_start(len(tokens)), len(problems)
        line = self.input[self.lines.line_start(self.input, self.next - 1)]
        is_reported = any(each.span.start >= line.start for each in problems[-1:] if each.span.end <= tokens[-1].end)
        enough = self._reach(self._after(self.stacks[start], SKIPPED) or [], self.next)
        endings = (
            edit
            for trials in self._insertions(self.next, stack)
            for edit, after in trials
            if self._is_between_statements(after) and self._reach(after, self.next) >= enough
        )
        if edit := next(endings, None):
            self._apply(edit)
        else:
            self._report_missing(next((kind for kind in _CLOSING if self._after(stack, kind)), ""), self.end)
            self._skip(len(tokens) - start, self.next)
        if is_reported:
            del problems[count:]

    # Slips within a line

    def _respell(self) -> bool:
        count = len(self.result.tokens)
        for behind in range(min(self.untouched, count - self._statement_start(count), _LOOK_BACK), -1, -1):
            index = self.next - behind
            for keyword in respellings(found := self.input[index], self.keywords):
                stack = self._after(self.stacks[count - behind], keyword.kind)
                if stack and self._reach(stack, index + 1) >= _FAR_ENOUGH:
                    report_misspelt(self.reporter, found, keyword.text)
                    self._take_back(behind)
                    self._push(keyword)
                    self.next = index + 1
                    return True
        return False

    def _mend_sign(self) -> bool:
        """In a language whose conditions take no `=`, and whose members end with `,`."""
        found, tokens = self.input[self.next], self.result.tokens
        if found.kind not in ("=", ";") or not tokens:
            return False
        first = tokens[self._statement_start(len(tokens), innermost=True)]
        meant = "==" if found.kind == "=" else ","
        stack = self._after(self.stacks[-1], meant)
        if stack is None or self._reach(stack, self.next + 1) < _BARELY_ENOUGH:
            return False
        is_condition = first.kind in ("if", "else", "while") and self._reach(stack, self.next + 1) >= _FAR_ENOUGH
        if not (is_condition and not self._has_comma_operator() if meant == "==" else self._after(stack, SKIPPED)):
            return False
        report_unexpected(self.reporter, found, meant)
        self._push(Token(meant, meant, found.start, found.end))
        self.next += 1
        return True

    def _has_comma_operator(self) -> bool:
        return any(rule.kind == "comma" for rule in self.parser.tables.rules)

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
            is_below_branch = self.input[here].kind == "else" and self.input[here - 1].kind not in (";", "}")
            if length == 1 and self.input[here].kind not in ("{", "}") and not is_below_branch:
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

    def _apply(self, edit: _Edit, line_end: int | None = None) -> None:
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
        report_unexpected(self.reporter, found)
        behind = self._statement_length()
        if stop == self.next and not behind:
            stop += 1
        self._skip(behind, next(self._sound_lines(self.stacks[-behind - 1], stop), stop))

    def _skip(self, behind: int, stop: int) -> None:
        skipped = self._take_back(behind) + self.input[self.next : stop]
        self._lose(skipped)
        self._push(Token(SKIPPED, "", skipped[0].start, skipped[-1].end))
        self.next = stop

    def _sound_lines(self, before: list[int], stop: int) -> Iterator[int]:
        """Later lines of a broken statement that read as the start of a new one, as after a macro that we lack."""
        stack = self._after(before, SKIPPED) or []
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
                self._report_missing(kind or ";", self.end, is_all=True)
                if kind != ";":
                    self._doubt(self.end, None)
            if kind is None:
                break
            self._insert((kind,))
            if self._after(self.stacks[-1], END):
                return True
        return False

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
