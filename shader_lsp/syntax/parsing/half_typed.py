"""The part of error recovery that ends a half-typed line where it stops, and leaves the finished ones below alone."""

from shader_lsp.source import codes
from shader_lsp.syntax.nodes import END, NAME, SKIPPED, Token
from shader_lsp.syntax.parsing.indentation import block_end, is_statement_boundary, reads_as_statement, unclosed_brace
from shader_lsp.syntax.parsing.near_keywords import QUALIFIER
from shader_lsp.syntax.parsing.syntax_errors import report_unexpected
from shader_lsp.syntax.parsing.token_editor import CLOSING, FAR_ENOUGH, LOOK_BACK, TokenEditor


class LineEnder(TokenEditor):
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

    def _can_resume(self, end: int, index: int) -> bool:
        """Whether the input is sound from the index on, if the statement that is open at `end` stops before it."""
        start, token = self._statement_start(end), self.input[index]
        kinds = [each.kind for each in (*self.result.tokens[start:end], *self.input[self.next : index])]
        if (token.kind == "}" and kinds.count("{") > kinds.count("}")) or (token.kind == "{" and index >= self.next):
            return False
        first = max(index, self.next)
        reach = self._reach(self._after(self.stacks[start], SKIPPED) or [], index)
        return reach >= FAR_ENOUGH or any(each.kind == ";" for each in self.input[first : first + max(reach, 0)])

    def _is_statement_boundary(self, end: int, index: int) -> bool:
        if not reads_as_statement(self.input, index):
            return False
        tokens = self.result.tokens
        first = tokens[self._statement_start(end, innermost=True)] if end else self.input[self.next]
        return is_statement_boundary(self.input, index, first, self.lines)

    def _end_line_above(self) -> bool:
        """Ends the statement at the first statement boundary that explains the error."""
        count = len(self.result.tokens)
        most = min(self.untouched, count - self._statement_start(count) - 1, LOOK_BACK)
        for behind in range(most, -1, -1):
            end, index = count - behind, self.next - behind
            is_open = self.lines.starts_line(self.input, index) and not self._is_between_statements(self.stacks[end])
            if is_open and self._is_statement_boundary(end, index) and self._can_resume(end, index):
                self._take_back(behind)
                self.next = index
                self._end_statement()
                return True
        return False

    def _end_this_line(self) -> bool:
        """For an error within a line that ends at a statement boundary, as when an editor closes the brackets."""
        tokens, count = self.input, len(self.result.tokens)
        later = range(self.next + 1, min(len(tokens), self.next + LOOK_BACK))
        end = next((index for index in later if self.lines.starts_line(tokens, index)), None)
        if end is None or tokens[end - 1].kind in (";", "{") or self._is_between_statements(self.stacks[-1]):
            return False
        kinds = [each.kind for each in (*self.result.tokens[self._statement_start(count) :], *tokens[self.next : end])]
        if kinds.count("{") != kinds.count("}") or not (
            self._is_statement_boundary(count, end) and self._can_resume(count, end)
        ):
            return False
        for edit, stack in self._edits():
            rest = [each.kind for each in tokens[edit.at + edit.dropped : end]]
            stack = stack.copy()
            if edit.at == self.next and all(self.parser.advance(stack, kind) for kind in rest):
                self._apply(edit, end)
                while self.next < end:
                    self._push(tokens[self.next])
                    self.next += 1
                if self._reach(stack, end) < FAR_ENOUGH or not self._ends_attribute():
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
            for attempts in self._insertions(self.next, stack)
            for edit, after in attempts
            if self._is_between_statements(after) and self._reach(after, self.next) >= enough
        )
        if edit := next(endings, None):
            self._apply(edit)
        else:
            self._report_missing(next((kind for kind in CLOSING if self._after(stack, kind)), ""), self.end)
            self._skip(len(tokens) - start, self.next)
        if is_reported:
            del problems[count:]
