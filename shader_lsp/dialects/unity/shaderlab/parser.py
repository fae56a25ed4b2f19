"""Parses ShaderLab: gives each word the kind that fits its place, and passes over what does not fit."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from shader_lsp.dialects.unity.shaderlab.lexer import ARGUMENTS, PROGRAM
from shader_lsp.dialects.unity.shaderlab.words import kinds_by_word, words_by_kind
from shader_lsp.source import codes, limits
from shader_lsp.source.phrases import closest, did_you_mean, listed
from shader_lsp.source.problems import Code
from shader_lsp.syntax.nodes import BAD, END, NAME, NUMBER, SKIPPED, STRING, Node, Token
from shader_lsp.syntax.parsing.indentation import Lines, surplus_brace, unclosed_brace
from shader_lsp.syntax.parsing.parser import Parser
from shader_lsp.syntax.parsing.tables import load_tables

Stack = list[int]

_CHANNELS = re.compile(r"[rgba]{1,4}")
_PHRASES = {
    NAME: "a name",
    NUMBER: "a number",
    STRING: "a string",
    "BLEND_FACTOR": "a blend factor such as 'SrcAlpha'",
    "BLEND_OPERATION": "an operation such as 'Add'",
    "COMPARISON": "a comparison such as 'LEqual'",
    "STENCIL_OPERATION": "an operation such as 'Replace'",
    "CHANNELS": "channels such as 'RGB'",
    "ON": "'On'",
    "OFF": "'Off'",
    "[": "a property in brackets",
}
# What leads into each kind of block, to ask the grammar where a misplaced word may stand.
_IN_SHADER = ("Shader", STRING, "{")
_IN_SUBSHADER = (*_IN_SHADER, "SubShader", "{")
_HOMES = {
    "the Shader": _IN_SHADER,
    "a SubShader": _IN_SUBSHADER,
    "a Pass": (*_IN_SUBSHADER, "Pass", "{"),
    "a Stencil block": (*_IN_SUBSHADER, "Stencil", "{"),
}


class Fault(NamedTuple):
    code: Code
    start: int
    end: int
    message: str
    meant: str | None = None  # a word to put in its place


@dataclass(slots=True)
class Parsed:
    tree: Node = field(default_factory=lambda: Node("start", [], 0, 0))
    faults: list[Fault] = field(default_factory=list)
    tokens: list[Token] = field(default_factory=list)  # as the grammar took them; one that was made up has no text
    # By the start of each token that was read or passed over: the parser's stack before it, and after it.
    stacks: dict[int, tuple[Stack, Stack]] = field(default_factory=dict)


@cache
def _parser() -> Parser:
    return Parser(load_tables("shaderlab"))


def after(stack: Stack, *kinds: str) -> Stack | None:
    stack = stack.copy()
    return stack if all(_parser().advance(stack, kind) for kind in kinds) else None


def first_stack() -> Stack:
    return [_parser().tables.start]


def fitting_kinds(stack: Stack) -> list[str]:
    kinds = (kind for kind in _parser().tables.actions[stack[-1]] if kind[0] != "<")
    return sorted(kind for kind in kinds if kind not in (SKIPPED, END, ARGUMENTS) and after(stack, kind))


def is_between_statements(stack: Stack) -> bool:
    return after(stack, SKIPPED) is not None


def parse(tokens: list[Token], text: str) -> Parsed:
    """Where braces do not pair up, it also tries the repair that the indentation suggests."""
    lines = Lines(text, 0)
    plain = _Reader(tokens, lines).run()
    if not plain.faults or not (repair := _with_paired_braces(tokens, lines)):
        return plain
    repaired = _Reader(repair[0], lines).run()
    repaired.faults.append(repair[1])
    is_plainer = all(each.code is not codes.UNBALANCED_BRACE for each in plain.faults)
    return repaired if len(repaired.faults) + is_plainer <= len(plain.faults) else plain


def _with_paired_braces(tokens: list[Token], lines: Lines) -> tuple[list[Token], Fault] | None:
    if closer := surplus_brace(tokens, lines):
        return [each for each in tokens if each is not closer], _surplus(closer)
    if not (opener := unclosed_brace(tokens, lines)):
        return None
    depth, margin = 0, lines.indentation(opener)
    for index in range(tokens.index(opener) + 1, len(tokens)):
        token = tokens[index]
        may_end = depth == 0 and token.kind not in ("{", PROGRAM) and lines.starts_line(tokens, index)
        if may_end and lines.indentation(token) <= margin:
            end = tokens[index - 1].end
            return [*tokens[:index], Token("}", "", end, end), *tokens[index:]], _unclosed(opener)
        depth += (token.kind == "{") - (token.kind == "}")
    return None


def _surplus(closer: Token) -> Fault:
    return Fault(codes.UNBALANCED_BRACE, closer.start, closer.end, "this '}' closes nothing")


def _unclosed(opener: Token) -> Fault:
    return Fault(codes.UNBALANCED_BRACE, opener.start, opener.end, "this '{' is never closed")


def _kinds_of(token: Token) -> list[str]:
    if token.kind != NAME:
        return [token.kind]
    word = token.text.lower()
    return [*kinds_by_word().get(word, ["CHANNELS"] if _CHANNELS.fullmatch(word) else []), NAME]


def _fit(stack: Stack, token: Token) -> tuple[str, Stack] | None:
    return next(((kind, moved) for kind in _kinds_of(token) if (moved := after(stack, kind))), None)


class _Reader:
    def __init__(self, tokens: list[Token], lines: Lines) -> None:
        self._input = tokens
        self._lines = lines
        self._next = 0
        self._result = Parsed()
        self._stacks = [first_stack()]  # before each token of the result, and after the last
        self._open: list[Token] = []

    def run(self) -> Parsed:
        result = self._result
        while self._next < len(self._input):
            token = self._input[self._next]
            if len(result.faults) >= limits.SYNTAX_ERRORS_PER_ITEM or len(self._open) > limits.FORMAT_NESTING:
                what = "is nested too deeply" if len(self._open) > limits.FORMAT_NESTING else "has too many errors"
                self._report(token, f"the ShaderLab {what}; the rest of it is not checked", code=codes.LIMIT_EXCEEDED)
                break
            if fit := _fit(self._stacks[-1], token):
                self._take(*fit)
            else:
                self._recover(token)
        self._close(is_quiet=self._next < len(self._input))
        result.tree = _parser().parse(result.tokens) or result.tree
        return result

    def _take(self, kind: str, stack: Stack) -> None:
        token = self._input[self._next]
        if token.text:
            self._result.stacks[token.start] = self._stacks[-1], stack
        self._push(Token(kind, token.text, token.start, token.end), stack)
        self._next += 1

    def _push(self, token: Token, stack: Stack) -> None:
        self._result.tokens.append(token)
        self._stacks.append(stack)
        if token.kind == "{":
            self._open.append(token)
        elif token.kind == "}":
            self._open.pop()

    def _insert(self, kind: str) -> bool:
        if stack := after(self._stacks[-1], kind):
            end = self._result.tokens[-1].end if self._result.tokens else 0
            self._push(Token(kind, "", end, end), stack)
        return stack is not None

    def _report(self, token: Token, message: str, meant: str | None = None, code: Code = codes.SYNTAX_ERROR) -> None:
        end = token.start + len(token.text) if token.text else token.end
        self._result.faults.append(Fault(code, token.start, end, message + did_you_mean(meant), meant))

    def _reaches(self, stack: Stack | None, index: int, count: int) -> bool:
        """Whether so many tokens of the input fit from there on."""
        for token in self._input[index : index + count]:
            stack = fit[1] if stack and (fit := _fit(stack, token)) else None
        return stack is not None

    def _recover(self, token: Token) -> None:
        stack, index = self._stacks[-1], self._next
        if not self._open and self._result.tokens and after(stack, END):
            self._result.stacks[token.start] = stack, stack
            if token.kind == "}":
                self._result.faults.append(_surplus(token))
            else:
                self._report(token, f"unexpected '{token.text}' after the end of the Shader")
            self._next = len(self._input)
            return
        meant, kind = _meant(stack, token)
        if meant and (moved := after(stack, kind)) and self._reaches(moved, index + 1, 1):
            self._report(token, _complaint(stack, token), meant)
            self._take(kind, moved)
            return
        if self._reaches(after(stack, "{"), index, 2) and not is_between_statements(stack):
            self._report(self._input[index - 1], f"expected '{{' after '{self._input[index - 1].text}'")
            self._insert("{")
            return
        start = self._statement_start()
        is_cut_short = start < len(self._result.tokens) and self._starts_statement(self._stacks[start], index)
        if is_cut_short:
            previous = self._input[index - 1]
            self._report(previous, f"expected {_expected(stack)} after '{previous.text}'")
        else:
            self._report(token, _complaint(stack, token), meant)
        self._skip_statement(start, is_cut_short=is_cut_short)

    def _statement_start(self) -> int:
        stacks = self._stacks
        return next((at for at in range(len(stacks) - 1, 0, -1) if is_between_statements(stacks[at])), 0)

    def _starts_statement(self, stack: Stack, index: int) -> bool:
        token = self._input[index]
        may_start = token.kind in ("}", PROGRAM) or self._lines.starts_line(self._input, index)
        # A property may have any name, so it takes a second token to tell.
        is_name = (fit := _fit(stack, token)) is not None and fit[0] in (NAME, STRING, "[")
        return may_start and self._reaches(stack, index, 1 + is_name)

    def _skip_statement(self, start: int, *, is_cut_short: bool) -> None:
        """Takes back what was read of it, and goes on at the next line that starts one."""
        result, before = self._result, self._stacks[start]
        dropped = [each for each in result.tokens[start:] if each.kind == "{"]
        result.stacks[self._input[self._next].start] = self._stacks[-1], before
        del result.tokens[start:], self._stacks[start + 1 :], self._open[len(self._open) - len(dropped) :]
        if start:
            self._insert(SKIPPED)
        depth, first = len(dropped), self._next
        while self._next < len(self._input):
            token, may_stop = self._input[self._next], is_cut_short or self._next > first
            if not start and token.kind == "{":  # the Shader's heading is broken, but its body can be read
                self._insert("Shader")
                self._insert(STRING)
                return
            if depth <= 0 and may_stop and self._starts_statement(before, self._next):
                return
            depth += (token.kind == "{") - (token.kind == "}")
            result.stacks.setdefault(token.start, (before, before))
            self._next += 1

    def _close(self, *, is_quiet: bool) -> None:
        result = self._result
        if not result.tokens or after(self._stacks[-1], END):
            return
        if not is_between_statements(self._stacks[-1]):
            if not is_quiet:
                self._report(last := result.tokens[-1], f"expected {_expected(self._stacks[-1])} after '{last.text}'")
            start = self._statement_start()
            del result.tokens[start:], self._stacks[start + 1 :]
        elif not is_quiet and self._open:
            result.faults.append(_unclosed(self._open[-1]))
        while self._insert("}"):
            pass


def _meant(stack: Stack, token: Token) -> tuple[str | None, str]:
    """The word that fits here and that the token may be a slip for, and its kind."""
    if token.kind != NAME or _homes(token):
        return None, ""
    kinds = {word.text: kind for kind in fitting_kinds(stack) for word in words_by_kind().get(kind, {}).values()}
    meant = closest(token.text, kinds)
    return meant, kinds[meant] if meant else ""


def _homes(token: Token) -> list[str]:
    kinds = _kinds_of(token)
    return [name for name, path in _HOMES.items() if any(after(first_stack(), *path, kind) for kind in kinds)]


def _complaint(stack: Stack, token: Token) -> str:
    if stack == first_stack():
        return "expected 'Shader', with which a ShaderLab file starts"
    if token.kind == BAD and token.text in ";#":
        hint = "ShaderLab has no semicolons" if token.text == ";" else "a directive must stand inside a program"
        return f"unexpected '{token.text}'; {hint}"
    if not is_between_statements(stack):
        return f"expected {_expected(stack)}, not '{token.text}'"
    if homes := _homes(token):
        return f"'{token.text}' cannot stand here; it belongs in {listed(homes)}"
    return f"'{token.text}' is not a command here" if token.kind == NAME else f"unexpected '{token.text}'"


def _expected(stack: Stack) -> str:
    return listed(sorted(_phrases(stack), key=lambda each: each == _PHRASES["["]))


def _phrases(stack: Stack) -> Iterator[str]:
    for kind in fitting_kinds(stack):
        if kind in _PHRASES:
            yield _PHRASES[kind]
        elif kind in words_by_kind():
            yield from (f"'{word.text}'" for word in words_by_kind()[kind].values())
        else:
            yield f"'{kind}'"
