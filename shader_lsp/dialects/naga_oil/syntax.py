"""naga_oil's directives, which work on whole lines."""

from collections.abc import Iterator
from typing import NamedTuple

from shader_lsp.languages.wgsl.modules.flags.conditions import (
    COMPARISONS,
    FALSE,
    TRUE,
    Guard,
    Test,
    Values,
    negated,
    number_of,
    satisfying,
)
from shader_lsp.languages.wgsl.modules.syntax.chunks import HOLE, Chunk, ChunkReader, ModuleSyntax, add_word
from shader_lsp.languages.wgsl.modules.syntax.imports import ImportParser, ImportStatement
from shader_lsp.semantics.ide_support import CompletionCandidate, NameKind, candidates_named
from shader_lsp.source import codes, limits
from shader_lsp.source.phrases import closest, did_you_mean
from shader_lsp.source.problems import Problem
from shader_lsp.syntax.nodes import NAME, NUMBER, Token
from shader_lsp.syntax.raw_tokens import Line, directive_of

_OPENING = ("ifdef", "ifndef", "if")
_DIRECTIVES = ("import", "define_import_path", "define", *_OPENING, "else", "endif")
_ONLY_GLOBAL = ("fn", "struct", "var", "const", "alias", "@")


class _Conditional(NamedTuple):
    outer: Guard
    untaken: Guard  # holds if no branch so far is taken
    guard: Guard


_State = tuple[_Conditional, ...]


class _Reader(ChunkReader):
    def __init__(self, text: str, offset: int, state: _State) -> None:
        super().__init__(text, offset, state)
        self._open = list(state)
        self._inner: int | None = None  # the depth of the outermost open conditional that cuts through a declaration
        # The splitter is given the branches of one setting, in which brackets pair up.
        self._assumed: Values = {}
        self._is_fed = True
        self._switch(0)

    def read(self) -> Chunk:
        while line := self.next_line():
            if directive_of(line) != "import":
                self._line(line)
            elif not self._import(line):
                continue
            if not self.splitter.pending and self._inner is None:
                break
        return self.finish(tuple(self._open))

    @property
    def _guard(self) -> Guard:
        return self._open[-1].guard if self._open else ()

    def _switch(self, offset: int) -> None:
        self.switch(self._guard, offset)
        assumed = satisfying(self._guard, self._assumed)
        self._assumed, self._is_fed = assumed or self._assumed, assumed is not None

    def _line(self, line: Line) -> None:
        name = directive_of(line)
        if name is None or name in ("{", "#") or name[:1].isupper():
            tokens = _without_modifier(_with_holes(line))
            self.add(tokens)
            if self._is_fed:
                self.splitter.feed(tokens)
        elif name in (*_OPENING, "else", "endif"):
            self._conditional(name, line)
        elif name in ("define", "define_import_path") and len(line) == 2:
            self.report(codes.INVALID_DIRECTIVE, line[1], f"'#{name}' needs a name")
        elif name == "define":  # naga_oil collects these before it looks at any condition
            self.chunk.defines[line[2].text] = "".join(token.text for token in line[3:5]) or "true"
        elif name != "define_import_path":
            hint = "; write '#else if'" if name == "elif" else did_you_mean(closest(name, _DIRECTIVES))
            self.report(codes.INVALID_DIRECTIVE, line[len(line) > 1], f"naga_oil has no directive '#{name}'{hint}")
            if name == "elif":
                self._conditional("else", line[:2])

    def _conditional(self, name: str, line: Line) -> None:
        if name in _OPENING:
            self._open.append(_Conditional(self._guard, (), ()))
            self.chunk.opened.append((len(self._open), self.span(line[1])))
        elif not self._open:
            self.report(codes.UNBALANCED_CONDITIONAL, line[1], f"'#{name}' has no '#if'")
            return
        depth, (outer, untaken, _) = len(self._open), self._open.pop()
        self.switch(outer, line[0].start)
        if self.splitter.pending and name != "endif":
            self._inner = min(self._inner or depth, depth)
        if name == "endif":
            self._inner = None if self._inner == depth else self._inner
        else:
            test = self._test(line[1:] if name in _OPENING else line[2:])
            if len(outer) + len(untaken) >= limits.CONDITIONS_PER_BRANCH:
                self.report_too_many_conditions(line[1])
                self._open.append(_Conditional(outer, untaken, (FALSE,)))
            else:
                guard = outer + untaken + (() if test is TRUE else (test,))
                self._open.append(_Conditional(outer, (*untaken, negated(test)), guard))
        self._switch(self.offset)

    def _test(self, words: list[Token]) -> Test:
        """naga_oil ignores what follows a condition, or a bare `#else`."""
        if not words or words[0].text not in _OPENING:
            return TRUE
        keyword, *rest = words
        if rest and rest[0].kind == NUMBER and keyword.text != "if":  # `#ifdef 0`, which no host defines
            return FALSE if keyword.text == "ifdef" else negated(FALSE)
        if not rest or rest[0].kind != NAME:
            self.report(codes.INVALID_DIRECTIVE, keyword, f"'#{keyword.text}' needs the name of a flag")
            return Test("defined", "?")
        if keyword.text != "if":
            test = Test("defined", rest[0].text)
            return test if keyword.text == "ifdef" else negated(test)
        value = "".join(token.text for token in rest[2 : 4 if rest[2:] and rest[2].kind == "-" else 3])
        if len(rest) < 3 or rest[1].kind not in COMPARISONS or (number := number_of(value)) is None:
            message = f"'#if' compares a flag with a number, 'true' or 'false', as in '#if {rest[0].text} == 1'"
            self.report(codes.INVALID_CONDITION, keyword, message)
            return Test("defined", rest[0].text)
        return Test(rest[1].kind, rest[0].text, number)

    def _import(self, tokens: list[Token]) -> bool:
        """False if it is never closed. Where it ends then rests on the next line, which must be in this chunk too."""
        depth = _depth(tokens)
        while depth > 0 and (line := self.peek_line()) and line[0].text not in (*_ONLY_GLOBAL, "#"):
            tokens += self.next_line() or ()
            depth += _depth(line)
        parser = ImportParser(tokens, 2, self, takes_strings=True)
        is_sound = parser.tree()
        prefix: tuple[Token, ...] = ()
        if is_sound and parser.imports and parser.index < len(tokens) and tokens[parser.index].kind == NAME:
            prefix = parser.imports.pop().path  # the older form: `#import module first, second`
            is_sound = parser.tree(prefix)
        while is_sound and parser.take(",") and parser.index < len(tokens):
            is_sound = parser.tree(prefix)
        parser.take(";")
        if is_sound and parser.index < len(tokens):
            parser.report_expected("the end of the line")
            is_sound = False
        self.chunk.statements.append(ImportStatement(tokens, parser.imports, self._guard, is_broken=not is_sound))
        return depth <= 0


def _depth(tokens: list[Token]) -> int:
    return sum((token.kind == "{") - (token.kind == "}") for token in tokens)


def _with_holes(line: Line) -> Line:
    """`#{NAME}` and `#NAME`. Bevy's own `##NAME##` is left for later."""
    kinds = [token.kind for token in line]
    if "#" not in kinds:
        return line
    result: list[Token] = []
    index = 0
    while index < len(line):
        token, length = line[index], 1
        if kinds[index : index + 4] == ["#", "{", NAME, "}"]:
            length = 4
        elif kinds[index : index + 2] == ["#", NAME] and not (index and kinds[index - 1] == "#"):
            length = 2
        if length > 1:
            token = Token(HOLE, f"#{{{line[index + length // 2].text}}}", token.start, line[index + length - 1].end)
        add_word(result, token)
        index += length
    return result


def _without_modifier(line: Line) -> Line:
    """`virtual fn f` and `override fn module::f` are checked as plain functions."""
    if len(line) < 3 or line[0].text not in ("virtual", "override") or line[1].text != "fn":
        return line
    end = 3
    while end + 1 < len(line) and line[end].kind == "::":
        end += 2
    name = "_".join(token.text for token in line[2:end:2] if token.kind == NAME)
    return [line[1], Token(NAME, name, line[2].start, line[end - 1].end), *line[end:]] if name else line


class NagaOilSyntax(ModuleSyntax):
    has_directives = True

    def read_chunk(self, text: str, offset: int, state: _State) -> Chunk:
        return _Reader(text, offset, state).read()

    def problems_at_end(self, chunks: list[Chunk]) -> Iterator[Problem]:
        state = chunks[-1].after if chunks else ()
        latest = dict(each for chunk in chunks for each in chunk.opened) if state else {}
        for depth in range(1, len(state) + 1) if isinstance(state, tuple) else ():
            yield Problem(codes.UNBALANCED_CONDITIONAL, "this conditional has no '#endif'", latest[depth])

    def open_import(self, lines: list[Line]) -> list[Token] | None:
        start = next((index for index in range(len(lines) - 1, -1, -1) if lines[index][0].kind == "#"), None)
        if start is None or directive_of(lines[start]) != "import":
            return None
        tokens = [token for line in lines[start:] for token in line][2:-1]
        earlier = [token for line in lines[start:-1] for token in line]
        return tokens if not earlier or _depth(earlier) > 0 else None

    def expects_flag(self, lines: list[Line]) -> bool:
        before = [token.text for token in lines[-1][:-1]]
        return (before[:1] == ["#"] and before[-1] in _OPENING) or before[-2:] == ["#", "{"]

    def words_after(self, line: Line) -> list[CompletionCandidate]:
        names = {("#",): _DIRECTIVES, ("#", "else"): _OPENING}.get(tuple(token.text for token in line), ())
        return candidates_named(names, NameKind.KEYWORD)

    def may_precede_import(self, chunk: Chunk) -> bool:
        return True


SYNTAX = NagaOilSyntax()
