"""Runs the directives and expands the macros of one segment, a line at a time."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

from shader_lsp.source import codes, limits
from shader_lsp.source.environment import Environment, Key
from shader_lsp.source.phrases import closest, did_you_mean
from shader_lsp.source.problems import Note, Reporter, Unknown
from shader_lsp.source.spans import Span
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.nodes import NAME, NUMBER, STRING, Token, spell
from shader_lsp.syntax.preprocessing.conditions import Condition, ConditionError
from shader_lsp.syntax.preprocessing.hooks import HOST_PREPROCESSOR, PreprocessorHooks
from shader_lsp.syntax.preprocessing.macros import (
    HAS_EXISTS,
    HAS_INCLUDE,
    NOWHERE,
    POSITION_MACROS,
    PRAGMA,
    Expander,
    Macro,
    MacroUse,
    parse_definition,
)
from shader_lsp.syntax.segments import (
    INLINE_STRIDE,
    Conditional,
    FileState,
    IncludeRequest,
    IncludeResolver,
    InlinedFile,
    Place,
    Segment,
    find_include,
    place_of,
)

NAMED_ENTRIES = Key[tuple[tuple[str, str], ...]]("named entries")  # the stage and the function of each such pragma
LACKS_CONTEXT = Key[Unknown]("lacks context")
UNKNOWN_CODE = "shader_lsp_unknown_code"  # a pragma that stands for code which a host puts there
_DECIMAL = re.compile(r"(\d{0,18})\.\d*[fF]?")
_PRAGMA_STRING = re.compile(r'(?:L ?)?"((?:\\.|[^"\\])*)"')


def once_key(file: SourceFile) -> Key[bool]:
    return Key(f"once {file.path}")


@dataclass(slots=True)
class _Input:
    file: SourceFile
    position: int
    base: int
    state: FileState
    number: int = 0
    singly_until: int = 0  # where its lines may be lexed several at a time again


class Preprocessor(Reporter):
    def __init__(
        self,
        syntax: PreprocessorHooks,
        environment: Environment[Macro],
        resolve: IncludeResolver,
        file: SourceFile,
        offset: int,
        state: FileState,
    ) -> None:
        self.segment = Segment()
        super().__init__(self.segment.anchor)
        self.syntax = syntax
        self.environment = environment
        self._lexer, self._is_on = syntax.lexer, syntax.has_preprocessor
        self.expander = Expander(environment, syntax.lexer, self, self._position_value)
        self.expander.calls_span_lines = syntax.calls_span_lines
        self.segment.problems, self.segment.macro_uses = self.problems, self.expander.uses
        self.is_inside_item = False
        self._resolve = resolve
        self._own = self._input = _Input(file, offset, offset, state)
        self._includers: list[_Input] = []
        self._held: list[Token] | None = None  # a directive that was met while looking for a macro's `(`
        self._given: list[Token] = []
        self._lines_read = 0
        self._inactive_from: int | None = None
        self._host = environment.state(HOST_PREPROCESSOR)
        self._is_lenient = self._host is not None and self._host.is_lenient

    @property
    def file(self) -> SourceFile:
        """The one that the present line is in."""
        return self._input.file

    @property
    def can_stop(self) -> bool:
        """Whether the next segment could start here."""
        return self._lines_read > 0 and not self._includers and self._held is None and self._inactive_from is None

    def next_tokens(self, *, is_in_braces: bool = False) -> list[Token] | None:
        """What the next line or lines give the parser; None at the end of the file."""
        source = self._input
        if source.position >= source.singly_until and not (self._host or self._held) and self._inactive_from is None:
            text, macros = source.file.text, self.environment.table.keys()
            run, texts, end = self._lexer.lines(text, source.position, source.base, macros, is_in_braces=is_in_braces)
            if run:
                if self._is_on:
                    self.environment.note_reads(texts)
                source.position = end
                self._lines_read += 1
                self._given += run
                return run
            source.singly_until = end
        line = self._next_line()
        if line is None or not self._is_on:
            return line
        is_plain = line[0].kind != "#" and self._host is None and self._inactive_from is None
        tokens = self.expander.expand(line, self._line_for_call) if is_plain or self._is_code(line) else []
        if self.expander.has_pragmas:
            return self._without_pragmas(tokens)
        self._given += tokens
        return tokens

    def take_given(self) -> list[Token]:
        """The segment's tokens since the last call. A pragma does not apply to them, though they are parsed later."""
        given, self._given = self._given, []
        return given

    def finish(self) -> Segment:
        segment = self.segment
        segment.expanded = self.expander.produced
        del self.expander  # it refers back to us, which would keep the segment alive
        segment.length = self._own.position - self._own.base
        if self._inactive_from is not None:
            segment.inactive.append((self._inactive_from, segment.length))
        if segment.state_before is not None:
            segment.state_after = self._own.state
        return segment

    def is_first_in_file(self) -> bool:
        """Whether only comments and blank lines precede the present line, or the host moves it there."""
        return self._is_lenient or (self._lines_read == 1 and self._place().is_first)

    def lose_context(self, unknown: Unknown = Unknown.INCLUDE) -> None:
        """`unknown` is "include" or "extension": what we could not read, and may explain later errors."""
        before = self.environment.state(LACKS_CONTEXT)
        if before is None and self.is_inside_item:
            self.segment.known_until = self._own.position - self._own.base
        self.environment.set_state(LACKS_CONTEXT, before if before is Unknown.INCLUDE else unknown)

    def expect_end(self, rest: list[Token], directive: Token) -> None:
        if rest:
            extent = Span(self.anchor, rest[0].start, rest[-1].end)
            self.report(codes.EXTRA_TOKENS, extent, f"unexpected text at the end of '#{directive.text}'")

    # Lines

    def _next_line(self) -> list[Token] | None:
        if self._held is not None:
            line, self._held = self._held, None
            return line
        while True:
            source = self._input
            text = source.file.text
            if self._inactive_from is not None:
                source.position = self._lexer.skip_to_directive(text, source.position)
            if source.position < len(text):
                line, source.position = self._lexer.line(text, source.position, source.base)
                if line and line[-1].text == "/*":
                    self.report(codes.UNTERMINATED_COMMENT, line.pop(), "this comment is never closed")
                if line:
                    self._lines_read += 1
                    return line
                source.position = self._lexer.skip_empty_lines(text, source.position)
            elif self._includers:
                self.problems += source.state.unclosed()
                self._input, self._inactive_from = self._includers.pop(), None
            else:
                return None

    def _line_for_call(self, inside_arguments: bool) -> list[Token] | None:
        while line := self._next_line():
            if line[0].kind == "#" and not inside_arguments:
                self._held = line
                return None
            self.is_inside_item = True
            if self._is_code(line):
                return line
        return None

    def _is_code(self, line: list[Token]) -> bool:
        """Runs the line if it is a directive."""
        if self._host and self._inactive_from is None and self._host.takes(line, self):
            return False
        if line[0].kind != "#":
            return self._inactive_from is None
        if len(line) > 1:
            name, arguments = line[1], line[2:]
            if name.text in _CONDITIONALS:
                _CONDITIONALS[name.text](self, name, arguments)
                self._track_inactive(line[0])
            elif self._inactive_from is not None:
                pass
            elif name.text in _DIRECTIVES and (name.text != "line" or self.syntax.counts_lines):
                _DIRECTIVES[name.text](self, name, arguments)
            elif not self._run_for_language(line):
                known = (*_CONDITIONALS, *_DIRECTIVES, "pragma")
                hint = did_you_mean(closest(name.text, (each for each in known if each != name.text)))
                self.report(codes.INVALID_DIRECTIVE, name, f"unknown directive '#{name.text}'{hint}")
        return False

    def _run_for_language(self, line: list[Token]) -> bool:
        """Runs a `#pragma` or a directive that C lacks. False if the language does not know it either."""
        name, arguments = line[1], line[2:]
        if name.text == "pragma" and spell(arguments) == "once" and not self.syntax.includes_once:
            self.environment.set_state(once_key(self._input.file), True)
        elif name.text == "pragma" and spell(arguments) == UNKNOWN_CODE:
            self.lose_context()
        elif self.syntax.directive(name, arguments, self):
            self.segment.kept_directives.append(line)
            if name.text == "pragma" and len(arguments) > 1 and arguments[1].kind == NAME:
                self._note_entry(arguments[0].text, arguments[1].text)
        elif self._host and name.text in self._host.include_directives:
            self._include(name, arguments)
        else:
            return False
        return True

    def _note_entry(self, word: str, function: str) -> None:
        if self._host and (stage := dict(self._host.entry_pragmas).get(word)):
            self.environment.set_state(
                NAMED_ENTRIES, (*(self.environment.state(NAMED_ENTRIES) or ()), (stage, function))
            )

    def _without_pragmas(self, tokens: list[Token]) -> list[Token]:
        """Runs each `_Pragma("...")` as the `#pragma` line that it stands for."""
        for token in tokens:
            if token.kind != PRAGMA:
                self._given.append(token)
            elif string := _PRAGMA_STRING.fullmatch(token.text):
                line = self.syntax.lexer.tokens("#pragma " + re.sub(r'\\(["\\])', r"\1", string[1]))
                for each in line:
                    each.spelled = Span(self.anchor, each.start, each.end)
                    each.start, each.end = token.start, token.end
                self._run_for_language(line)
            else:
                self.report(codes.INVALID_DIRECTIVE, token, f"'{PRAGMA}' needs one string")
        return [token for token in tokens if token.kind != PRAGMA]

    def _state(self) -> FileState:
        if self._input is self._own and self.segment.state_before is None:
            self.segment.state_before = self._own.state
        return self._input.state

    def _place(self) -> Place:
        """Ties the segment to its line: it is read again whenever it moves."""
        self.segment.place = self.segment.place or place_of(self.syntax.lexer, self._own.file, self._own.base)
        return self.segment.place

    def _physical_line(self, token: Token) -> int:
        self._place()
        return self._input.file.line_of(self._input.base + token.start) + 1

    def _position_value(self, name: Token) -> int:
        state = self._state()
        return state.file_number if name.text == "__FILE__" else self._physical_line(name) + state.line_shift

    # Conditionals

    def _set_conditional(self, conditional: Conditional | None) -> None:
        self._input.state = self._state()._replace(conditional=conditional)

    def _track_inactive(self, sign: Token) -> None:
        conditional = self._state().conditional
        is_active = conditional is None or conditional.is_active
        if is_active and self._inactive_from is not None:
            self.segment.inactive.append((self._inactive_from, sign.start))
            self._inactive_from = None
        elif not is_active and self._inactive_from is None:
            self._inactive_from = self._input.position - self._input.base

    def _if(self, name: Token, arguments: list[Token]) -> None:
        is_reached = self._inactive_from is None
        holds = is_reached and self._test(name, arguments)
        outer = self._state().conditional
        self._set_conditional(Conditional(self.span(name), holds, holds or not is_reached, False, outer))

    def _else(self, name: Token, arguments: list[Token]) -> None:
        if not (current := self._open_conditional(name)):
            return
        is_else = name.text == "else"
        if current.has_else:
            self.report(codes.UNBALANCED_CONDITIONAL, name, f"'#{name.text}' cannot follow '#else'")
        if is_else:
            self.expect_end(arguments, name)
        holds = not current.is_decided and (is_else or self._test(name, arguments))
        is_decided, has_else = holds or current.is_decided, is_else or current.has_else
        self._set_conditional(Conditional(current.span, holds, is_decided, has_else, current.outer))

    def _endif(self, name: Token, arguments: list[Token]) -> None:
        self.expect_end(arguments, name)
        if current := self._open_conditional(name):
            self._set_conditional(current.outer)

    def _open_conditional(self, name: Token) -> Conditional | None:
        conditional = self._state().conditional
        if conditional is None:
            self.report(codes.UNBALANCED_CONDITIONAL, name, f"'#{name.text}' has no '#if'")
        return conditional

    def _test(self, directive: Token, arguments: list[Token]) -> bool:
        if directive.text in ("ifdef", "ifndef"):
            name = self._only_name(directive, arguments)
            return name is not None and self._is_defined(name) == (directive.text == "ifdef")
        try:
            # Twice, as a macro may itself expand to `defined`.
            tokens = self._replace_defined(self.expander.expand(self._replace_defined(arguments)))
            condition = self._condition(directive, tokens)
            value = condition.expression()
            if condition.rest:
                raise ConditionError(condition.rest[-1], f"unexpected '{condition.rest[-1].text}' in the condition")
        except ConditionError as error:
            self.report(codes.INVALID_CONDITION, error.token, str(error))
            return False
        return value != 0

    def _condition(self, directive: Token, tokens: list[Token]) -> Condition:
        if self._is_lenient:
            tokens = list(map(_without_fraction, tokens))
        return self.syntax.condition(directive, tokens, lambda name: self.syntax.undefined_value(name, self))

    def _is_defined(self, name: Token) -> bool:
        macro = self.expander.lookup(name.text)
        if macro and name.spelled is None:
            self.expander.uses.append(MacroUse(macro, name, name.end))
        return macro is not None

    def _replace_defined(self, tokens: list[Token]) -> list[Token]:
        result, index = [], 0
        while index < len(tokens):
            token = tokens[index]
            index += 1
            if token.text == "defined":
                kinds = [each.kind for each in tokens[index : index + 3]]
                if kinds != ["(", NAME, ")"] and kinds[:1] != [NAME]:
                    raise ConditionError(token, "'defined' needs the name of a macro")
                is_bare = kinds[0] == NAME
                value = self._is_defined(tokens[index if is_bare else index + 1])
                token = Token(NUMBER, str(int(value)), token.start, token.end)
                index += 1 if is_bare else 3
            elif token.text == HAS_INCLUDE and self.expander.lookup(HAS_INCLUDE):
                closer = next((at for at in range(index, len(tokens)) if tokens[at].kind == ")"), index)
                token, index = self._has_include(token, tokens[index + 1 : closer]), closer + 1
            elif token.text == "exists" and self.environment.state(HAS_EXISTS):
                kinds = [each.kind for each in tokens[index : index + 3]]
                if kinds[:1] == [STRING] or kinds == ["(", STRING, ")"]:
                    is_bare = kinds[0] == STRING
                    token = self._has_include(token, [tokens[index if is_bare else index + 1]])
                    index += 1 if is_bare else 3
            result.append(token)
        return result

    def _has_include(self, word: Token, arguments: list[Token]) -> Token:
        name = spell(self.expander.expand(arguments) if arguments and arguments[0].kind == NAME else arguments)
        if name[:1] + name[-1:] not in ('""', "<>"):
            raise ConditionError(word, f"'{word.text}' needs a file name in quotes or angle brackets")
        request = IncludeRequest(name[1:-1], name[0] == "<", self.span(word))
        file = self.find(request).file
        return Token(NUMBER, str(int(file is not None)), word.start, word.end)

    def _only_name(self, directive: Token, arguments: list[Token]) -> Token | None:
        if not arguments or arguments[0].kind != NAME:
            self.report(codes.INVALID_DIRECTIVE, directive, f"'#{directive.text}' needs the name of a macro")
            return None
        self.expect_end(arguments[1:], directive)
        return arguments[0]

    # The other directives

    def _may_change(self, name: Token) -> bool:
        if name.text == "defined" or name.text in POSITION_MACROS:
            self.report(codes.RESERVED_NAME, name, f"'{name.text}' cannot be defined or undefined")
            return False
        return self.syntax.check_macro_name(name, self)

    def _define(self, directive: Token, arguments: list[Token]) -> None:
        name = self._only_name(directive, arguments[:1])
        if name is None or not self._may_change(name) or not (macro := parse_definition(name, arguments[1:], self)):
            return
        earlier = self.expander.lookup(name.text)
        differs = bool(earlier and earlier.definition != macro.definition)
        if earlier and (differs or not self.syntax.repeats_macros):
            if not self._is_lenient:
                message = f"macro '{name.text}' is already defined{' differently' * differs}"
                self.report(self.syntax.redefinition_code, name, message, Note("first defined here", earlier.span))
            elif earlier.span is NOWHERE:
                return
        self.segment.definitions.append(macro)
        self.environment.set(name.text, macro)

    def _undef(self, directive: Token, arguments: list[Token]) -> None:
        name = self._only_name(directive, arguments)
        if name and self._may_change(name) and self._is_defined(name):
            self.environment.set(name.text, None)

    def _error(self, directive: Token, arguments: list[Token]) -> None:
        extent = Span(self.anchor, directive.start, (arguments or [directive])[-1].end)
        self.report(codes.ERROR_DIRECTIVE, extent, f"#error {spell(arguments)}".rstrip())

    def _line(self, directive: Token, arguments: list[Token]) -> None:
        state = self._state()
        try:
            condition = self._condition(directive, self.expander.expand(arguments))
            next_line = self.syntax.line_after_directive(condition.expression(), self.environment)
            if condition.rest and condition.rest[-1].kind == STRING:
                condition.rest.pop()
            elif condition.rest:
                state = state._replace(file_number=condition.expression())
        except ConditionError as error:
            self.report(codes.INVALID_DIRECTIVE, error.token, str(error))
            return
        self.expect_end(condition.rest[::-1], directive)
        self._input.state = state._replace(line_shift=next_line - self._physical_line(directive) - 1)

    def _include(self, directive: Token, arguments: list[Token]) -> None:
        if arguments and arguments[0].kind == NAME:
            arguments = self.expander.expand(arguments)
        closer = next((index for index, token in enumerate(arguments) if token.kind in (STRING, ">")), None)
        if closer is None or arguments[0].kind != ("<" if closer else STRING):
            self.report(codes.INVALID_DIRECTIVE, directive, "'#include' needs a file name in quotes or angle brackets")
            self.lose_context()
            return
        self.expect_end(arguments[closer + 1 :], directive)
        span = Span(self.anchor, arguments[0].start, arguments[closer].end)
        self.include(IncludeRequest(spell(arguments[: closer + 1])[1:-1], closer > 0, span))

    def include(self, request: IncludeRequest) -> None:
        if self.is_inside_item or self._includers:
            self._inline(request)
        else:
            self.segment.include = request

    def find(self, request: IncludeRequest) -> InlinedFile:
        """The answer is kept with the segment, which stands only while asking again gives the same."""
        found = InlinedFile(request, self._input.number, *find_include(self._resolve, request, self._input.file))
        self.segment.inlined.append(found)
        return found

    def _inline(self, request: IncludeRequest) -> None:
        """Reads a file as part of this segment, because it is included in the middle of an item."""
        inlined = self.segment.inlined
        if len(self._includers) >= limits.INCLUDE_DEPTH or len(inlined) >= limits.INCLUDES_PER_UNIT:
            self.report(codes.LIMIT_EXCEEDED, request.span, TOO_MANY_INCLUDES)
            return
        _, _, file, failure = self.find(request)
        if file is None:
            self.report(codes.MISSING_INCLUDE, request.span, failure)
            self.lose_context()
        elif not self.environment.state(once_key(file)):
            if self.syntax.includes_once:
                self.environment.set_state(once_key(file), True)
            self._includers.append(self._input)
            self._input = _Input(file, 0, -len(inlined) * INLINE_STRIDE, FileState(), len(inlined))


def _without_fraction(token: Token) -> Token:
    found = _DECIMAL.fullmatch(token.text) if token.kind == NUMBER else None
    return Token(NUMBER, str(int(found[1] or 0)), token.start, token.end) if found else token


TOO_MANY_INCLUDES = (
    f"includes go more than {limits.INCLUDE_DEPTH} deep, or number over {limits.INCLUDES_PER_UNIT:,};"
    " does a file include itself?"
)


_Handler = Callable[[Preprocessor, Token, list[Token]], None]
_CONDITIONALS: dict[str, _Handler] = {
    "if": Preprocessor._if,
    "ifdef": Preprocessor._if,
    "ifndef": Preprocessor._if,
    "elif": Preprocessor._else,
    "else": Preprocessor._else,
    "endif": Preprocessor._endif,
}
_DIRECTIVES: dict[str, _Handler] = {
    "define": Preprocessor._define,
    "undef": Preprocessor._undef,
    "error": Preprocessor._error,
    "line": Preprocessor._line,
    "include": Preprocessor._include,
}
