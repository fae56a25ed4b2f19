"""Edits a token list with syntax errors until it parses, reporting one error for each edit.

At an error, a half-typed line is looked for first, and ended where it stops (`half_typed.py`); then a misspelt keyword.
Otherwise the cheapest edit that lets the parser go on is taken: inserting a few tokens, either at the error or at the
end of the line before, or dropping one. Failing that, the statement is replaced by one SKIPPED token, which a
grammar must accept wherever a statement, a member or a declaration may stand.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from shader_lsp.source import codes, limits
from shader_lsp.source.problems import Reporter
from shader_lsp.syntax.nodes import END, NAME, SKIPPED, Token
from shader_lsp.syntax.parsing.half_typed import LineEnder
from shader_lsp.syntax.parsing.indentation import Lines, unclosed_brace
from shader_lsp.syntax.parsing.near_keywords import respellings
from shader_lsp.syntax.parsing.parser import Parser
from shader_lsp.syntax.parsing.syntax_errors import report_misspelt, report_unexpected
from shader_lsp.syntax.parsing.token_editor import (
    BARELY_ENOUGH,
    CLOSING,
    FAR_ENOUGH,
    LONGEST_INSERTION,
    LOOK_BACK,
    Repaired,
    TokenEdit,
)

LOOK_AHEAD = 3 * LOOK_BACK  # tokens after an error that can affect how it is mended


class Stop(NamedTuple):
    """No statement goes on into the line that the token starts. The one that is open is completed, or skipped."""

    token: Token
    skips: bool = False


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


def repair_part(
    parser: Parser,
    parts: tuple[list[Token], list[Token], list[Token]],
    lines: Lines,
    reporter: Reporter,
    keywords: Mapping[str, str],
) -> Repaired | None:
    """What `repair` makes of the middle part of an item whose braces pair up. None if it changes the others too.

    The first part need only bring the parser there. The last may end after `LOOK_AHEAD` tokens.
    """
    before, part, after = parts
    return _Recovery(parser, [*before, *part, *after], lines, reporter, keywords).run_on(len(before), len(part))


def _all_skipped(tokens: list[Token]) -> Repaired:
    skipped = Token(SKIPPED, "", tokens[0].start, tokens[-1].end)
    return Repaired([skipped], [], {token.text for token in tokens if token.kind == NAME})


class _Recovery(LineEnder):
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

    def run_on(self, start: int, count: int) -> Repaired | None:
        whole, end = list(self.input), start + count
        self._restore_keywords()
        repaired = self._repair(whole, None, until=end + FAR_ENOUGH)
        tokens, after = repaired.tokens, whole[end : self.next]
        if not (after and tokens[:start] == whole[:start] and tokens[-len(after) :] == after):
            return None
        repaired.tokens = tokens[start : -len(after)]
        return repaired

    def _repair(self, whole: list[Token], stop: Stop | None, until: int = -1) -> Repaired:
        for _ in range(limits.SYNTAX_ERRORS_PER_ITEM):
            while self.next < len(self.input):
                if 0 <= until <= self.next:
                    return self.result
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

    def _respell(self) -> bool:
        count = len(self.result.tokens)
        for behind in range(min(self.untouched, count - self._statement_start(count), LOOK_BACK), -1, -1):
            index = self.next - behind
            for keyword in respellings(found := self.input[index], self.keywords):
                stack = self._after(self.stacks[count - behind], keyword.kind)
                if stack and self._reach(stack, index + 1) >= FAR_ENOUGH:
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
        if stack is None or self._reach(stack, self.next + 1) < BARELY_ENOUGH:
            return False
        is_condition = first.kind in ("if", "else", "while") and self._reach(stack, self.next + 1) >= FAR_ENOUGH
        if not (is_condition and not self._has_comma_operator() if meant == "==" else self._after(stack, SKIPPED)):
            return False
        report_unexpected(self.reporter, found, meant)
        self._push(Token(meant, meant, found.start, found.end))
        self.next += 1
        return True

    def _best_edit(self) -> TokenEdit | None:
        best, best_reach = None, BARELY_ENOUGH - 1
        for edit, stack in self._edits():
            reach = self._reach(stack, edit.at + edit.dropped)
            if reach >= FAR_ENOUGH:
                return edit
            if reach > best_reach:
                best, best_reach = edit, reach
        return best

    def _skip_statement(self) -> None:
        found, stop = self.input[self.next], self._statement_end()
        report_unexpected(self.reporter, found)
        behind = self._statement_length()
        if stop == self.next and not behind:
            stop += 1
        self._skip(behind, next(self._sound_lines(self.stacks[-behind - 1], stop), stop))

    def _sound_lines(self, before: list[int], stop: int) -> Iterator[int]:
        """Later lines of a broken statement that read as the start of a new one, as after a macro that we lack."""
        stack = self._after(before, SKIPPED) or []
        for index in range(self.next + 1, stop):
            if self.input[index - 1].kind == "{":
                return
            if self.lines.starts_line(self.input, index) and self._reach(stack, index) >= FAR_ENOUGH:
                yield index

    def _close(self) -> bool:
        """Adds what is missing at the end."""
        if self._after(self.stacks[-1], END):
            return True
        opener = unclosed_brace(self.result.tokens, self.lines)
        for count in range(len(self.input) + LONGEST_INSERTION):
            kind = next((kind for kind in CLOSING if self._after(self.stacks[-1], kind)), None)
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
