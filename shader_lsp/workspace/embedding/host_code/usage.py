"""What host code does with a string: its name, what it is given to, and whether it is joined with others."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from shader_lsp.source import limits
from shader_lsp.workspace.embedding.host_code.expressions import (
    FORMATTERS,
    NEUTRAL_FUNCTIONS,
    NEUTRAL_METHODS,
    PRINTF,
    Expressions,
    StringExpression,
    Value,
)
from shader_lsp.workspace.embedding.host_code.quoting import Format
from shader_lsp.workspace.embedding.host_code.tokens import DIRECTIVE_END, DIRECTIVE_START, HOLE, HostToken, Kind
from shader_lsp.workspace.embedding.hosts import Host
from shader_lsp.workspace.embedding.recognition import FOREIGN_TAGS, TAGS

_JOINING = {"+", "+=", "<<", "%"}
_REPLACING = {"replace", "replaceAll", "replacen"}
_EXTENDING = {"append", "push", "push_str", "concat", "insert", "insert_str", "unshift", "splice"}
_COPYING = {"strcat", "strncat", "strlcat", "strcat_s", "strcpy", "strncpy", "memcpy"}
_TAKING_PIECES = {*_REPLACING, *_EXTENDING, *_COPYING, *FORMATTERS, "join", "sub", "substitute"}
_WRAPPING = {"", *NEUTRAL_FUNCTIONS, "Template", "Some"}
_LOOKUPS = {"getElementById", "querySelector", "$"}
_TAG = re.compile(r"(?:/\*+|//+|#)\s*(?:lang(?:uage)?\s*=\s*(\w+).*|(\w+)\s*(?:\*+/)?\s*)", re.DOTALL)
_LOOK_BACK = 16  # tokens, to the start of a declaration
_ATTRIBUTES = 200  # tokens, to the start of a JSX tag


@dataclass(eq=False)
class Usage:
    name: str = ""
    tag: str = ""  # in lower case
    keys: list[str] = field(default_factory=list)  # of the properties and arguments that it is given as
    groups: list[int] = field(default_factory=list)  # the calls and objects that it is given to
    callee: str = ""
    format: Format | None = None  # how it is formatted, away from its literal
    replaced: list[str] = field(default_factory=list)  # text in it that the host replaces
    options: dict[str, str] = field(default_factory=dict)
    defines: dict[str, Value] = field(default_factory=dict)
    is_piece: bool = False
    is_exported: bool = False
    is_discarded: bool = False  # as a docstring is

    def add(self, other: Usage) -> None:
        self.keys += other.keys
        self.groups += other.groups
        self.replaced += other.replaced
        self.options |= other.options
        self.defines |= other.defines
        self.callee, self.format = self.callee or other.callee, other.format or self.format
        self.is_piece |= other.is_piece
        self.is_exported |= other.is_exported


class Usages:
    def __init__(self, expressions: Expressions) -> None:
        self._expressions, self._code, self._names = expressions, expressions.code, expressions.names
        self._by_variable: dict[int, Usage] = {}  # by the identity of its list of occurrences
        self._by_receiver: dict[int, Usage] = {}

    def of(self, expression: StringExpression) -> Usage:
        code, usage = self._code, Usage()
        first, end = self._unwrapped(expression.first, expression.end)
        variable = self._variable_before(first)
        commented = (
            expression.first,
            first,
            first - 2 * (code[first - 1].text in (":", "=")),
            self._line_start(variable),
        )
        tags = (_TAG.fullmatch(code[index].comment) for index in commented)
        literal = code[expression.first].literal
        delimiter = literal.quoting.closer[1:-1] if literal else ""  # `R"glsl(...)glsl"`
        words = (expression.tag, *(each[1] or each[2] for each in tags if each), delimiter)
        usage.tag = next((each for each in map(str.lower, words) if each in TAGS or each in FOREIGN_TAGS), "")
        usage.is_discarded = code.starts_statement(first) and code[end].starts_line
        usage.is_exported = code[first - 1].text in ("default", "return", "=>")
        self._add_site(usage, first, end)
        if variable:
            usage.name = variable.text
            self._add_variable(usage, variable)
        usage.name = usage.name or next(iter(usage.keys), "")
        return usage

    def of_element(self, identifier: str) -> Usage:
        usage = Usage(identifier)
        for call in self._lookups.get(identifier, ()):
            first, end = self._expressions.operand_around(call)
            self._add_site(usage, first, end)
            if variable := self._variable_before(first):
                self._add_variable(usage, variable)
        return usage

    @cached_property
    def imports(self) -> list[str]:
        """The modules, and the classic scripts' globals that stand for one."""
        code, found = self._code, ["three"] if self._names.occurrences("THREE") else []
        for word in ("from", "import", "require", "use"):
            for token in self._names.occurrences(word):
                index = token.index + 1 + (code[token.index + 1].text == "(")
                if code[index].literal if code.host.is_web else token.starts_line:
                    found.append(code.text_of(index))
        return list(dict.fromkeys(each for each in found if each.split() == [each]))

    @cached_property
    def _lookups(self) -> dict[str, list[int]]:
        code, found = self._code, dict[str, list[int]]()
        for token in (each for name in _LOOKUPS for each in self._names.occurrences(name)):
            if code[token.index + 2].literal:
                found.setdefault(code.text_of(token.index + 2).removeprefix("#"), []).append(token.index)
        return found

    def _add_variable(self, usage: Usage, variable: HostToken) -> None:
        uses = self._names.same_variable(variable)
        if id(uses) not in self._by_variable:
            self._by_variable[id(uses)] = self._of_uses(uses[: limits.STRING_USES])
        usage.add(self._by_variable[id(uses)])
        usage.is_exported |= self._code[self._line_start(variable)].text in ("export", "pub", "module", "exports")

    def _of_uses(self, uses: list[HostToken]) -> Usage:
        code, usage = self._code, Usage()
        for use in uses:
            before = code[use.index - 1].text
            is_bound = (
                before == "define" or code[use.index + 1].text in ("=", ":") or self._names.value_after(use.index)
            )
            if not is_bound or before == "?":
                self._add_site(usage, *self._unwrapped(self._expressions.operand_around(use.index)[0], use.index + 1))
                usage.is_exported |= "export" in (code[use.index - 2].text, code[(use.parent or 0) - 1].text)
        return usage

    def _add_site(self, usage: Usage, first: int, end: int) -> None:
        code = self._code
        while code[end].text == "." and code[end + 2].text == "(" and (last := code[end + 2].partner):
            method = code[end + 1].text
            if method == "format":
                usage.format = Format.BRACES
            elif method in _REPLACING and (literal := code[end + 3].literal) and not literal.interpolations:
                usage.replaced.append(code.text_of(end + 3))
            elif method in _REPLACING or method in _EXTENDING:
                usage.is_piece = True
            elif method not in NEUTRAL_METHODS:
                break
            end = last + 1
        before, after, parent = code[first - 1], code[end], code[first].parent
        callee = code.callee(parent)
        if PRINTF.fullmatch(callee) and code.follows_literal(first):
            usage.is_piece = True
        elif after.text == "%" or PRINTF.fullmatch(callee):
            usage.format = Format.PERCENT
        is_adjacent = code.host is Host.C and (before.literal or after.literal or before.text == DIRECTIVE_END)
        is_adjacent = is_adjacent or after.text == DIRECTIVE_START
        is_joined = before.text in _JOINING or (after.text in _JOINING and after.text != "%") or is_adjacent
        usage.is_piece |= bool(
            is_joined or code[parent].text == HOLE or callee in _TAKING_PIECES or self._is_joined(parent)
        )
        if before.text == "{" and code[first - 2].text == "=" and after.text == "}" and code.host.is_web:
            self._add_attribute(usage, first - 3)
            return
        if before.text in (":", "=") and (parent is not None or code[first - 3].text == "."):
            usage.keys.append(code.text_of(first - 2))
        elif before.text in (",", "{") and after.text in (",", "}") and code[parent].text == "{":
            usage.keys.append(code[first].text)
        if parent is not None and before.text != "?" and after.text in (",", ")", "}", "]"):
            usage.groups.append(parent)
            if parent not in self._by_receiver:
                self._by_receiver[parent] = self._of_receiver(parent)
            usage.add(self._by_receiver[parent])

    def _is_joined(self, bracket: int | None) -> bool:
        code = self._code
        if bracket is None or code[bracket].text not in ("[", "("):
            return False
        after = (code[bracket].partner or 0) + 1
        is_summed = not code.callee(bracket) and _JOINING & {code[bracket - 1].text, code[after].text}
        return (
            bool(is_summed) or code[after + 1].text in ("join", "concat") or code.callee(code[bracket].parent) == "join"
        )

    def _add_attribute(self, usage: Usage, name: int) -> None:
        """`<shaderMaterial vertexShader={...} />`"""
        code = self._code
        usage.keys.append(code[name].text)
        for index in range(name, max(name - _ATTRIBUTES, 0), -1):
            if code[index].text == "<" and code[index].parent == code[name].parent:
                usage.groups.append(index)
                usage.callee = usage.callee or code[index + 1].text
                break

    def _of_receiver(self, bracket: int) -> Usage:
        code = self._code
        usage = Usage(callee=code.callee(bracket) or code.callee(code[bracket].parent))
        if usage.callee == "super":
            words = self._names.occurrences("extends")
            base = words[at - 1].index + 1 if (at := bisect_left(words, bracket, key=lambda each: each.index)) else -3
            usage.callee = code[base + 2 * (code[base + 1].text == ".")].text if at else ""
        for key, first, end in self._properties(bracket):
            if key == "glslVersion":
                usage.options[key] = code.text_of(end - 1)
            elif key == "defines":
                for name, start, stop in self._properties(self._object_at(first)):
                    usage.defines[name] = None if name in self._redefined else self._expressions.value(start, stop)
        return usage

    @cached_property
    def _redefined(self) -> set[str]:
        """The macros that `material.defines.NAME = ...` gives another value."""
        code, found = self._code, self._names.occurrences("defines")
        return {
            code.text_of(each.index + 2)
            for each in found
            if code[each.index + 3 + (code[each.index + 1].text == "[")].text == "="
        }

    def _object_at(self, index: int) -> int:
        token = self._code[index]
        return (self._names.constant(token.text, token.start) or index) if token.kind is Kind.NAME else index

    def _properties(self, bracket: int) -> Iterator[tuple[str, int, int]]:
        code = self._code
        if code[bracket].text in ("{", "("):
            for first, end in code.items(bracket):
                if code[first + 1].text in (":", "="):
                    yield code.text_of(first), first + 2, end
                elif end == first + 1 and code[first].kind is Kind.NAME:
                    yield code[first].text, first, end

    def _unwrapped(self, first: int, end: int) -> tuple[int, int]:
        """The range with the brackets and calls around it that only pass the string on."""
        code = self._code
        while code[first - 1].text == "(" and (last := code[first - 1].partner):
            callee = code.callee(first - 1)
            is_formatted = callee in FORMATTERS and code[first - 2].text != "." and code[first - 3].text != "."
            if not (is_formatted and code[first].literal) and (
                callee not in _WRAPPING or last > end + (code[end].text == ",")
            ):
                break
            first, end = min(self._expressions.operand_around(first - 1)[0], first - 1), last + 1
        return first, end

    def _variable_before(self, first: int) -> HostToken | None:
        code = self._code
        if code[first - 2].text == "define":
            return code[first - 1]
        if code[first - 1].text != "=" or code[code[first].parent].text == "(":
            return None
        candidates = (code[index] for index in range(first - 2, first - _LOOK_BACK, -1))
        declared = [
            each for each in candidates if each.kind is Kind.NAME and self._names.value_after(each.index) == first
        ]
        return declared[-1] if declared else None

    def _line_start(self, token: HostToken | None) -> int:
        if token is None:
            return -1
        indexes = range(token.index, token.index - _LOOK_BACK, -1)
        return next(
            (index for index in indexes if self._code[index].starts_line or self._code[index - 1].text == ";"), -1
        )
