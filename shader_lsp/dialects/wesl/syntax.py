"""Takes WESL's imports and conditional attributes out of the tokens, which leaves WGSL."""

from collections.abc import Iterator
from typing import NamedTuple

from shader_lsp.dialects.wesl.conditions import ConditionError, ConditionParser
from shader_lsp.dialects.wesl.extents import (
    after_attribute,
    after_attributes,
    after_element,
    after_statement,
    brace_pairs,
    is_conditional,
    transparent_blocks,
)
from shader_lsp.languages.wgsl.modules.flags.conditions import FALSE, Guard, Test, negated
from shader_lsp.languages.wgsl.modules.syntax.chunks import Chunk, ChunkReader, ModuleSyntax
from shader_lsp.languages.wgsl.modules.syntax.imports import ImportParser, ImportStatement
from shader_lsp.languages.wgsl.tables.words import attribute_rules
from shader_lsp.semantics.ide_support import CompletionCandidate, NameKind
from shader_lsp.source import codes, limits
from shader_lsp.source.problems import Problem
from shader_lsp.source.spans import Span
from shader_lsp.syntax.nodes import NAME, Token
from shader_lsp.syntax.raw_tokens import Line

_ATTRIBUTES = {
    "if": "Keeps what it stands on only if the flags make the condition true.",
    "elif": "As @if, where no @if or @elif just before it is kept.",
    "else": "Keeps what it stands on only if no @if or @elif just before it is kept.",
}
_BEFORE_CONDITIONAL = (";", "{", "}", ",", "(")
_LONGEST_ATTRIBUTES = 1000  # tokens, before a block
_DECLARING = ("fn", "struct", "const", "var", "override", "alias", "const_assert", "@")


class _Branch(NamedTuple):
    end: int | None  # the index of the token after it; None for a block of declarations, which can span chunks
    inner: Guard
    untaken: Guard | None  # what an `@elif` or `@else` after it starts from; None if there can be none


class _State(NamedTuple):
    blocks: tuple[_Branch, ...] = ()
    untaken: Guard | None = None  # of a branch that has just ended


class _Reader(ChunkReader):
    def __init__(self, text: str, offset: int, state: _State) -> None:
        super().__init__(text, offset, state)
        self._tokens: list[Token] = []
        self._texts: list[str] = []
        self._closers: dict[int, int] = {}
        self._branches = list(state.blocks)
        self._last = _Branch(0, (), state.untaken)  # the one that ended most recently
        self._brackets: list[str] = []  # those that are open: "block", "members", "parameters" or "for"
        self._open_blocks = len(state.blocks)
        self._block_braces: set[Token] = set()  # of the blocks of declarations
        self._dropped: set[int] = set()
        self._is_public = False
        self.switch(self._guard, 0)

    @property
    def _guard(self) -> Guard:
        return self._branches[-1].inner if self._branches else ()

    def read(self) -> Chunk:
        tokens, has_import = self._tokens, False
        while line := self.next_line():
            tokens += line
            self._feed(line)
            has_import = has_import or "import" in [token.text for token in line]
            if not (self.splitter.pending or (has_import and line[-1].kind == "}")):
                break
        texts = self._texts = [token.text for token in tokens]
        if not (self._block_braces or "import" in texts or is_conditional(texts, 0, len(texts))):
            self.add(tokens)
            return self.finish(_State(tuple(self._branches)))
        self._closers, index = brace_pairs(texts), 0
        openers = transparent_blocks(texts) & self._closers.keys()
        self._dropped = {*openers, *(self._closers[each] for each in openers)}
        while index < len(tokens):
            index = self._step(index)
            while self._branches and (end := self._branches[-1].end) is not None and end <= index:
                self._close(index)
        untaken = self._last.untaken if self._last.end == len(tokens) else None
        return self.finish(_State(tuple(each for each in self._branches if each.end is None), untaken))

    def _feed(self, line: list[Token]) -> None:
        """The splitter does not see the braces of a conditional block of declarations."""
        pending = self.splitter.pending
        first = (pending or line)[0]
        if not (first.kind == "@" or self._open_blocks) or all(token.kind not in "{}" for token in line):
            self.splitter.feed(line)
            return
        for token in line:
            texts = [each.text for each in pending[:_LONGEST_ATTRIBUTES]] if token.kind == "{" else []
            if texts and after_attributes(texts, 0) == len(pending) and is_conditional(texts, 0, len(texts)):
                self._open_blocks += 1
                self._block_braces.add(token)
                self.chunk.opened.append((self._open_blocks, self.span(token)))
                self.splitter.cut(len(pending))
            elif token.kind == "}" and self._open_blocks and not pending:
                self._open_blocks -= 1
                self._block_braces.add(token)
            else:
                self.splitter.feed([token])

    def _close(self, index: int) -> None:
        self._last = self._branches.pop()._replace(end=index)
        self.switch(self._guard, self._tokens[index - 1].end)

    def _step(self, index: int) -> int:
        texts = self._texts
        text = texts[index]
        if text == "@":
            return self._attributes(index)
        if text == "import" and not self._brackets and texts[index - 1 : index] != ["."]:
            return self._import(index)
        if self._tokens[index] in self._block_braces:
            while text == "}" and self._branches:
                is_block = self._branches[-1].end is None
                self._close(index + 1)
                if is_block:
                    break
            self._brackets.clear()
            return index + 1
        if index in self._dropped:
            return index + 1
        brackets = self._brackets
        if text in (";", "{", "}", ")") and brackets[-1:] == ["parameters"]:  # or arguments, perhaps never closed
            brackets.pop()
            if text == ")":
                text = ""
        if text == "(":
            brackets.append("for" if texts[index - 1] == "for" else "parameters")
        elif text == "{":
            brackets.append("members" if index > 1 and texts[index - 2] == "struct" else "block")
        elif brackets and (text == "}" or (text == ")" and brackets[-1] == "for")):
            brackets.pop()
        self.add([self._tokens[index]])
        return index + 1

    def _attributes(self, first: int) -> int:
        texts, ranges, end = self._texts, [], first
        while texts[end : end + 1] == ["@"]:
            ranges.append(range(end, end := after_attribute(texts, end)))
        own = [each for each in ranges if len(each) > 1 and texts[each[1]] in _ATTRIBUTES]
        for extra in own[1:]:
            self.report(
                codes.INVALID_CONDITION, self._tokens[extra[1]], "there is a condition already; join them with '&&'"
            )
        is_placed = not first or texts[first - 1] in _BEFORE_CONDITIONAL or self.lines.starts_line(self._tokens, first)
        if own and is_placed:
            self._open(own[0], first, end)
        elif own:
            message = "a condition stands on a whole declaration, statement, member, parameter or clause"
            self.report(codes.INVALID_CONDITION, self._tokens[own[0][1]], message)
        self._is_public = texts[end : end + 1] == ["import"] and any(
            "publish" in texts[e.start : e.stop] for e in ranges
        )
        for each in () if self._is_public else (each for each in ranges if each not in own):
            self.add(self._tokens[each.start : each.stop])
        return end

    def _open(self, attribute: range, first: int, node: int) -> None:
        texts, name = self._texts, self._tokens[attribute[1]]
        untaken = () if name.text == "if" else self._last.untaken if self._last.end == first else None
        if untaken is None:
            message = f"'@{name.text}' must come right after what has '@if' or '@elif'"
            self.report(codes.INVALID_CONDITION, name, message)
            untaken = (Test("flag", "?"),)
        tests = () if name.text == "else" else (self._test(attribute),)
        bracket = self._brackets[-1] if self._brackets else "block"
        end = (
            after_element(texts, node)
            if bracket in ("members", "parameters")
            else after_statement(texts, node, self._closers)
        )
        if bracket == "for":
            end = next((at for at in range(node, end) if texts[at] == ";" or texts[at : at + 2] == [")", "{"]), end)
        if end == node:
            self.report(codes.SYNTAX_ERROR, name, f"'@{name.text}' stands on nothing")
        guard = self._guard + untaken + tests
        if len(guard) > limits.CONDITIONS_PER_BRANCH:
            self.report_too_many_conditions(name)
            guard, untaken = (FALSE,), untaken[:-1]
        is_block = node < len(texts) and self._tokens[node] in self._block_braces
        following = (*untaken, negated(tests[0])) if tests else None
        self._branches.append(_Branch(None if is_block else end, guard, following))
        self.switch(guard, self._tokens[first].start)

    def _test(self, attribute: range) -> Test:
        name, *arguments = self._tokens[attribute.start + 1 : attribute.stop]
        try:
            if not arguments:
                raise ConditionError(name, f"'@{name.text}' needs a condition in parentheses")
            return ConditionParser(arguments).parse()
        except ConditionError as error:
            self.report(codes.INVALID_CONDITION, error.token, str(error))
            return Test("flag", "?")

    def _import(self, first: int) -> int:
        tokens, texts = self._tokens, self._texts
        parser = ImportParser(tokens, first + 1, self)
        is_sound = parser.tree()
        end = parser.index
        if parser.take(";"):
            end += 1
        elif is_sound and self.lines.starts_line(tokens, end):
            self.report(codes.MISSING_SEMICOLON, tokens[end - 1], "expected ';' after the import")
        else:
            if is_sound:
                parser.report_expected("';'")
            is_sound = False
            while end < len(texts) and texts[end] not in (*_DECLARING, "import") and texts[end - 1] != ";":
                end += 1
        statement = ImportStatement(tokens[first:end], parser.imports, self._guard, self._is_public, not is_sound)
        self.chunk.statements.append(statement)
        self._is_public = False
        if self._branches and self._branches[-1].end is not None:
            self._branches[-1] = self._branches[-1]._replace(end=end)
        return end


class WeslSyntax(ModuleSyntax):
    first_state = _State()
    parses_all_branches = True

    def read_chunk(self, text: str, offset: int, state: _State) -> Chunk:
        return _Reader(text, offset, state).read()

    def problems_at_end(self, chunks: list[Chunk]) -> Iterator[Problem]:
        state = chunks[-1].after if chunks else None
        if isinstance(state, _State) and state.blocks:
            brace = dict(each for chunk in chunks for each in chunk.opened)[len(state.blocks)]
            yield Problem(codes.UNBALANCED_BRACE, "this '{' is never closed", brace)
        first = next((index for index, chunk in enumerate(chunks) if chunk.globals), len(chunks))
        for chunk in chunks[first + 1 :]:
            for keyword in (statement.tokens[0] for statement in chunk.statements):
                span = Span(chunk.anchor, keyword.start, keyword.end)
                yield Problem(codes.SYNTAX_ERROR, "an import must come before all declarations", span)

    def open_import(self, lines: list[Line]) -> list[Token] | None:
        tokens = [token for line in lines for token in line][:-1]
        last = next(
            (at for at in range(len(tokens) - 1, -1, -1) if tokens[at].text in ("import", ";", *_DECLARING)), -1
        )
        return tokens[last + 1 :] if last >= 0 and tokens[last].text == "import" else None

    def expects_flag(self, lines: list[Line]) -> bool:
        before = [token for token in lines[-1][:-1] if token.kind != NAME or token.text in _ATTRIBUTES]
        texts = [token.text for token in before]
        start = next((at for at in range(len(texts) - 1, -1, -1) if texts[at] == "@"), len(texts))
        rest = texts[start:]
        return rest[1:3] in (["if", "("], ["elif", "("]) and rest.count("(") > rest.count(")")

    def words_after(self, line: Line) -> list[CompletionCandidate]:
        if not line or line[-1].kind != "@":
            return []
        explained = {**{name: rule.documentation for name, rule in attribute_rules().items()}, **_ATTRIBUTES}
        return [CompletionCandidate(name, NameKind.ATTRIBUTE, "", text) for name, text in explained.items()]

    def may_precede_import(self, chunk: Chunk) -> bool:
        return not chunk.tokens


SYNTAX = WeslSyntax()
