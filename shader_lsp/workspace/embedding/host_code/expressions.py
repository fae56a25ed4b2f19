"""The expressions of host code that make strings: literals, joined and formatted, and the constants in them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from shader_lsp.source import limits
from shader_lsp.workspace.embedding.host_code.names import MEMBER_ACCESS, Names
from shader_lsp.workspace.embedding.host_code.quoting import ESCAPES, Format, Quoting, unescaped
from shader_lsp.workspace.embedding.host_code.tokens import DIRECTIVE_END, HostCode, Kind, Literal
from shader_lsp.workspace.embedding.hosts import Host

# They leave a shader's meaning as it is.
NEUTRAL_METHODS = {
    *("trim", "trimStart", "trimEnd", "strip", "lstrip", "rstrip", "encode", "trim_start"),
    *("to_string", "to_owned", "into", "as_str", "as_bytes", "c_str", "data", "clone"),
}
NEUTRAL_FUNCTIONS = {"dedent", "cleandoc", "string", "String", "from", "str", "Borrowed", "indoc"}
PRINTF = re.compile(r"(?i)\w*printf\w*")
FORMATTERS = {"format", "vformat", "formatdoc", "format_args", "write", "writeln", "formatcp"}

_ARITHMETIC = {"*", "/", "%", "-", "**", "//"}
_KEYWORDS = {"return", "else", "case", "yield", "in", "of", "default", "throw", "await", "if", "and", "or", "not"}
_INTEGER = re.compile(r"(0[xX][\da-fA-F]{1,16}|0|[1-9]\d{0,18})(?:[uUlL]*|[iu](?:\d+|size))")
_FLOAT = re.compile(r"((?:\d+\.\d*|\.\d+|\d+(?=[eE]))(?:[eE][+-]?\d+)?)(?:[fF]|f32|f64)?")


@dataclass(eq=False)
class Arguments:
    """Those that a format string is given, by position and by name."""

    format: Format
    values: dict[int | str, Value] = field(default_factory=dict)


class Run(NamedTuple):
    """Text of a literal, with no interpolation in it."""

    start: int
    end: int
    quoting: Quoting
    arguments: Arguments | None = None


class Gap(NamedTuple):
    """Host code that stands for text. Its value is None if that is not known."""

    start: int
    end: int
    value: Value


@dataclass(eq=False)
class StringExpression:
    first: int  # the index of its first token
    end: int  # and of the one after its last
    parts: list[Run | Gap]
    tag: str = ""  # the name before a template
    is_closed: bool = True


Value: TypeAlias = int | float | str | StringExpression | None


class Expressions:
    def __init__(self, code: HostCode) -> None:
        self.code = code
        self.names = Names(code)
        self._at: dict[int, StringExpression | None] = {}
        self._joined: set[int] = set()  # the tokens that start an operand of some expression
        self._depth = 0

    def all(self) -> list[StringExpression]:
        """In order. One that lies within another comes after it."""
        code = self.code
        for token in code.tokens:
            index = token.index
            if token.text == "+" and code[index - 1].kind is Kind.NAME is code[index + 1].kind:
                index += 1
            elif not (token.literal or (token.text in ("[", "concat") and self._joined_list(index))):
                continue
            found = None if index in self._joined else self.at(self._start_of(index))
            if token.literal and index not in self._joined:  # what is before it was not understood
                found = self.at(index)
            while found and self._is_bracketed(found):
                found = self.at(self._start_of(found.first - 1))
        return sorted(filter(None, self._at.values()), key=lambda each: (code[each.first].start, -each.end))

    def _is_bracketed(self, expression: StringExpression) -> bool:
        before = self.code[expression.first - 1]
        return before.text == "(" and before.partner == expression.end and not self._is_applied(before.index)

    def at(self, first: int) -> StringExpression | None:
        if first not in self._at:
            self._at[first] = None  # in case it refers to itself
            if self._depth < limits.STRING_NESTING:
                self._depth += 1
                self._at[first] = self._read(first)
                self._depth -= 1
        return self._at[first]

    def constant(self, name: str, offset: int) -> Value:
        first = self.names.constant(name, offset)
        if first is None or self._depth >= limits.STRING_NESTING:
            return None
        self._depth += 1
        value, end = self._value_at(first)
        self._depth -= 1
        after = self.code[end]
        is_all = after.text in (";", ",", "}", "as", DIRECTIVE_END) or (
            after.starts_line and after.kind is not Kind.MARK
        )
        return value if is_all else None

    def value(self, first: int, end: int) -> Value:
        """That of the tokens in this range."""
        value, reached = self._value_at(first)
        return value if reached == end else None

    def operand_around(self, index: int) -> tuple[int, int]:
        first = self._operand_start(index)
        return first, self._operand_end(first)

    def _value_at(self, first: int) -> tuple[Value, int]:
        code = self.code
        token = code[first]
        if token.kind is Kind.NAME and self._operand_end(first) == first + 1 and self._joint(first + 1) is None:
            if token.text in ("true", "false"):
                return token.text, first + 1
            return self.constant(token.text, token.start), first + 1
        if expression := self.at(first):
            return expression, expression.end
        if token.text == "[" and code.host.is_web and token.partner:  # JavaScript writes an array with commas
            items = [_number(code[start].text) if end == start + 1 else None for start, end in code.items(first)]
            return ",".join(map(str, items)) if all(type(each) is int for each in items) else None, token.partner + 1
        if token.text == "-" and (number := _number(code[first + 1].text)):
            return -number, first + 2
        return _number(token.text), first + 1

    # Operands, and what joins them

    def _read(self, first: int) -> StringExpression | None:
        code, result, index = self.code, StringExpression(first, first, []), first
        starts, is_string = [], False
        while (end := self._operand_end(index)) > index:
            starts.append(index)
            if (reached := self._add_string(result, index)) is not None:
                end, is_string = reached, True
            else:
                while code[end].text in _ARITHMETIC:
                    end = max(self._operand_end(end + 1), end + 1)
                is_lone = index == first and self._joint(end) is None
                is_plain = end == index + 1 and code[index - 1].text not in _ARITHMETIC and not is_lone
                value = self.constant(code[index].text, code[index].start) if is_plain else None
                is_text = isinstance(value, StringExpression)
                # Before the first string, `+` adds numbers.
                result.parts.append(Gap(code[index].start, code[end - 1].end, value if is_text or is_string else None))
                is_string = is_string or is_text
            result.end = end
            if not result.is_closed or (following := self._joint(end)) is None:
                break
            index = following
        self._joined.update(starts if len(starts) > 1 or is_string else ())
        return result if is_string else None

    def _joint(self, index: int) -> int | None:
        """Where the next operand starts, if the expression goes on here."""
        code = self.code
        if code[index].text == "+":
            return index + 1 + (code[index + 1].text == "&")
        before, token = code[index - 1], code[index]
        is_adjacent = code.host is Host.C and (
            (token.literal and (before.kind is not Kind.MARK or before.text == ")"))
            or (token.kind is Kind.NAME and (before.literal or (token.text.isupper() and before.text.isupper())))
        )
        return index if is_adjacent else None

    def _operand_end(self, index: int) -> int:
        code = self.code
        token = code[index]
        if token.text in ("(", "[") and token.partner:
            index = token.partner
        elif token.kind is Kind.MARK or token.text in _KEYWORDS:
            return index
        index += 1
        while not code.starts_statement(index):
            token = code[index]
            if token.text in MEMBER_ACCESS and code[index + 1].kind is Kind.NAME:
                index += 2
            elif token.text in ("(", "[") and token.partner:
                index = token.partner + 1
            elif (token.text == "!" and code[index + 1].text == "(") or self._is_tagged(index):
                index += 1
            else:
                break
        return index

    def _is_tagged(self, index: int) -> bool:
        literal, before = self.code[index].literal, self.code[index - 1]
        is_template = literal is not None and literal.quoting.interpolation is Format.DOLLAR
        is_tag = before.kind is Kind.NAME and before.text not in _KEYWORDS and not self.code[index].starts_line
        return is_template and is_tag

    def _start_of(self, index: int) -> int:
        """The first token of the expression that has this operand."""
        code = self.code
        index = self._operand_start(index)
        while True:
            last = index - 1 - (code[index - 1].text == "+")
            if last == index - 1 and (code.host is not Host.C or code[last].text in ("(", ",")):
                return index
            start = self._operand_start(last)
            if last == index - 1:
                is_macro = code[start].kind is Kind.NAME and code[start - 1].text != "define"
                if not (is_macro and (code[start].text.isupper() or self.names.visible(code[start].text, 0))):
                    return index
            if self._operand_end(start) != last + 1 or self._joint(last + 1) != index:
                return index
            index = start

    def _operand_start(self, index: int) -> int:
        code = self.code
        while index >= 0:
            token, before = code[index], code[index - 1]
            if token.text in (")", "]") and token.partner is not None:
                index = token.partner
            elif before.text in MEMBER_ACCESS or (before.text == "!" and token.text == "("):
                index -= 2
            elif self._is_tagged(index) or (token.text in ("(", "[") and self._is_applied(index)):
                index -= 1
            else:
                break
        return index

    def _is_applied(self, bracket: int) -> bool:
        before = self.code[bracket - 1]
        is_operand = (before.kind is Kind.NAME and before.text not in _KEYWORDS) or before.text in (")", "]")
        return is_operand and not self.code.starts_statement(bracket)

    # Operands that are strings

    def _add_string(self, result: StringExpression, index: int) -> int | None:
        """Returns the index after it, or None if the operand is no string."""
        code, parts = self.code, list[Run | Gap]()
        if joined := self._joined_list(index):
            bracket, separator, end = joined
            for first, last in code.items(bracket):
                parts.append(Gap(code[first].start, code[first].start, separator if parts else ""))
                inner = self.at(first) if code[first].kind is not Kind.NAME or last > first + 1 else None
                is_own = inner is not None and inner.end == last
                parts += (
                    inner.parts
                    if inner and is_own
                    else [Gap(code[first].start, code[last - 1].end, self.value(first, last))]
                )
        elif code[index].text == "(" and (inner := self.at(index + 1)) and inner.end == code[index].partner:
            parts, end, result.tag = list(inner.parts), inner.end + 1, result.tag or inner.tag
        else:
            end = self._operand_end(index) - 1 if code[index].kind is Kind.NAME else index
            if self._is_tagged(index + 1):
                end = index + 1
            if end > index and self._is_tagged(end):
                result.tag = result.tag or code[end - 1].text
            elif code[index].literal is None:
                return None
            while (literal := code[end].literal) and not (parts and code.starts_statement(end)):
                self._joined.add(end)
                parts += self._parts_of(literal)
                result.is_closed &= literal.is_closed
                end += 1
                if code.host not in (Host.PYTHON, Host.C) or not literal.is_closed:
                    break
            if code.host is Host.C and code[end].text in ("s", "sv") and code[end].start == code[end - 1].end:
                end += 1
        arguments, end = self._formatting(index, end)
        result.parts += (
            each._replace(arguments=arguments) if arguments and isinstance(each, Run) else each for each in parts
        )
        return end

    def _joined_list(self, index: int) -> tuple[int, str, int] | None:
        """For `[...].join("\\n")`, `"\\n".join([...])` and `concat!(...)`: the bracket, the separator and the end."""
        code = self.code
        if code[index].text == "concat" and code[index + 1].text == "!":
            return index + 2, "", (code[index + 2].partner or index + 2) + 1
        if code[index].text == "[" and (last := code[index].partner) and not self._is_applied(index):
            bracket, separator, call = index, last + 4, last + 3
        elif code[index].literal and code[index + 4].text in ("[", "("):
            bracket, separator, call = index + 4, index, index + 3
        else:
            return None
        if code[call - 1].text != "join" or not code[separator].literal or not (end := code[call].partner):
            return None
        if any(each.text == "for" for each in code.tokens[bracket:end] if each.parent == bracket):
            return None
        self._joined.add(separator)
        escapes = ESCAPES[Host.JAVASCRIPT]
        return bracket, re.sub(escapes, lambda match: unescaped(match[0]), code.text_of(separator)), end + 1

    def _parts_of(self, literal: Literal) -> Iterator[Run | Gap]:
        start = literal.start
        for each in literal.interpolations:
            if each.start >= start:  # else it lies in the format specification of another
                yield Run(start, each.start, literal.quoting)
                value = self.value(each.tokens[0].index, each.tokens[-1].index + 1) if each.tokens else None
                is_bare = each.tokens and not self.code.text[each.tokens[-1].end : each.end - 1].strip()
                yield Gap(each.start, each.end, value if is_bare else None)
                start = each.end
        yield Run(start, max(literal.end, start), literal.quoting)

    def _formatting(self, first: int, end: int) -> tuple[Arguments | None, int]:
        """What formats the string in this range of tokens, and the index after that and any neutral methods."""
        code, arguments = self.code, None
        callee, parent = code.callee(code[first].parent), code[first].parent or 0
        is_argument = code[first - 1].text in ("(", ",") and code[end].text in (")", ",")
        if is_argument and code.host in (Host.C, Host.RUST) and not code.follows_literal(first):
            is_printf = PRINTF.fullmatch(callee)
            if is_printf or (callee in FORMATTERS and (code.host is Host.RUST) == (code[parent - 1].text == "!")):
                arguments = self._arguments(Format.PERCENT if is_printf else Format.BRACES, parent, after=first)
        while code[end].text == "." and code[end + 2].text == "(" and (last := code[end + 2].partner):
            if code[end + 1].text == "format" and not arguments and code.host is Host.PYTHON:
                arguments = self._arguments(Format.BRACES, end + 2)
            elif code[end + 1].text not in NEUTRAL_METHODS:
                break
            end = last + 1
        if code[end].text == "%" and code.host is Host.PYTHON and not arguments:
            operand, end = end + 1, max(self._operand_end(end + 1), (code[end + 1].partner or 0) + 1)
            is_list = code[operand].text in ("(", "{") or code[operand].text == "dict"
            arguments = self._arguments(Format.PERCENT, operand + (code[operand].text == "dict")) if is_list else None
            arguments = arguments or Arguments(Format.PERCENT, {0: self.value(operand, end)})
        return arguments, end

    def _arguments(self, format_: Format, bracket: int, after: int = 0) -> Arguments:
        code, result = self.code, Arguments(format_)
        for position, (first, end) in enumerate(item for item in code.items(bracket) if item[0] > after):
            if code[first].text in ("*", "**"):
                break
            if code[first + 1].text in ("=", ":"):
                result.values[code.text_of(first)] = self.value(first + 2, end)
            else:
                result.values[position] = self.value(first, end)
        return result


def _number(text: str) -> int | float | None:
    text = text.replace("_", "").replace("'", "") if text[:1].isdigit() else text
    if match := _INTEGER.fullmatch(text):
        return int(match[1], 0)
    return float(match[1]) if (match := _FLOAT.fullmatch(text)) else None
