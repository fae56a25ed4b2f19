"""Reads C's declarations, `?:` and bodies with no braces in WGSL, and says how WGSL writes them."""

import itertools
import re
from typing import NamedTuple

from shader_lsp.languages.wgsl.syntax.lexer import LEXER
from shader_lsp.languages.wgsl.syntax.templates import OPEN, discover_templates
from shader_lsp.languages.wgsl.tables import builtins
from shader_lsp.languages.wgsl.tables.words import words_of
from shader_lsp.semantics.foreign_names import translations
from shader_lsp.source.problems import Reporter
from shader_lsp.syntax.nodes import NAME, Token, spell
from shader_lsp.syntax.parsing.indentation import Lines
from shader_lsp.syntax.parsing.translation import (
    CLOSERS,
    MOST_TRANSLATED,
    OPENERS,
    closer,
    kind_at,
    made,
    report_foreign,
)

_OWN_TYPE = re.compile(r"bool|[iuf]32|f16|vec[234][iufh]?|mat[234]x[234][fh]?|array")
_AROUND_CHOICE = frozenset((",", ";", "{", "}", ":", "?", "return", "if", "while", "switch"))
_ASSIGNMENTS = frozenset(("=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="))
_SIMPLE_STARTS = (NAME, "return", "break", "continue", "discard")
_CHANGING = re.compile(r"atomic|textureStore|workgroup")


class _Choice(Token):
    """A `?:` that has been rewritten. Its text is WGSL's."""

    __slots__ = ("is_pure", "parts")
    parts: list[Token]
    is_pure: bool


class _Typed(NamedTuple):
    """`type name`"""

    type: str
    name: Token
    end: int  # the index after it


def translated(tokens: list[Token], lines: Lines, reporter: Reporter) -> list[Token]:
    translator = _Translator(list(tokens), lines, reporter)
    if any(each.text == "?" for each in tokens):
        translator.choices()
    translator.statements()
    return translator.tokens


def _native(text: str, at: Token) -> list[Token]:
    """WGSL that the source lacks."""
    keywords = words_of("keyword")
    found = (made(each.text, at, "" if each.text in keywords else each.kind) for each in LEXER.tokens(text))
    return discover_templates(list(found))


def _unfolded(tokens: list[Token]) -> list[Token]:
    return [part for each in tokens for part in (each.parts if isinstance(each, _Choice) else [each])]


class _Translator:
    def __init__(self, tokens: list[Token], lines: Lines, reporter: Reporter) -> None:
        self.tokens = tokens
        self._lines = lines
        self._reporter = reporter

    def _report(self, first: Token, last: Token, message: str, new: str | None) -> None:
        report_foreign(self._reporter, self._lines, first, last, message, new)

    # `c ? a : b`

    def choices(self) -> None:
        marks = [index for index, each in enumerate(self.tokens) if each.text == "?"][:MOST_TRANSLATED]
        while marks:  # the last first, as `?:` nests to the right; but one in a condition before its user
            mark = marks.pop()
            first = self._edge(mark, -1) + 1
            inner = [each for each in marks if each >= first]
            size = len(self.tokens)
            for at in reversed(inner):
                self._fold(at)
            self._fold(mark - (size - len(self.tokens)))
            del marks[len(marks) - len(inner) :]
        for each in self.tokens:
            if isinstance(each, _Choice):
                message = (
                    "WGSL has no '?:'; write 'select(ifFalse, ifTrue, condition)', which evaluates both, or an 'if'"
                )
                self._report(each, each, message, each.text if each.is_pure else None)
        self.tokens = _unfolded(self.tokens)

    def _edge(self, index: int, step: int) -> int:
        """The index of the token that bounds the operand beside `index`."""
        depth, tokens = 0, self.tokens
        while 0 <= (index := index + step) < len(tokens):
            kind = "?" if tokens[index].text == "?" else tokens[index].kind
            depth += step * ((kind in OPENERS) - (kind in CLOSERS))
            if (
                depth < 0
                or kind in (";", "{", "}")
                or (depth == 0 and (kind in _AROUND_CHOICE or kind in _ASSIGNMENTS))
            ):
                break
        return index

    def _fold(self, mark: int) -> None:
        tokens, first, colon = self.tokens, self._edge(mark, -1) + 1, self._edge(mark, 1)
        end = self._edge(colon, 1)
        condition, then, otherwise = tokens[first:mark], tokens[mark + 1 : colon], tokens[colon + 1 : end]
        if kind_at(tokens, colon) != ":" or not (condition and then and otherwise):
            return
        if tokens[mark].text != "?" or any(each.text == "?" for each in condition):
            return
        text = f"select({self._argument(otherwise)}, {self._argument(then)}, {self._text(condition)})"
        choice = _Choice(NAME, text, condition[0].start, otherwise[-1].end)
        comma, branches = made(",", tokens[mark]), _unfolded([*then, *otherwise])
        parts = [
            *_native("select(", condition[0]),
            *otherwise,
            comma,
            *then,
            comma,
            *condition,
            made(")", otherwise[-1]),
        ]
        choice.parts = _unfolded(parts)
        choice.is_pure = all(each.is_pure for each in condition if isinstance(each, _Choice)) and all(
            _is_pure(each.text)
            for each, after in itertools.pairwise(branches)
            if each.kind == NAME and after.kind == "("
        )
        tokens[first:end] = [choice]

    def _text(self, tokens: list[Token]) -> str:
        pieces, done = [], tokens[0].start
        for each in tokens:
            pieces += [self._lines.text_between(done, each.start), each.text]
            done = each.end
        return "".join(pieces)

    def _argument(self, tokens: list[Token]) -> str:
        """In a list of arguments, `a < b, c > d` would be a template list."""
        return f"({self._text(tokens)})" if any(each.kind == "<" for each in tokens) else self._text(tokens)

    # Declarations and bodies

    def statements(self) -> None:
        tokens, index, left = self.tokens, 0, MOST_TRANSLATED
        kinds = [each.kind for each in tokens]
        is_balanced, is_struct = kinds.count("{") == kinds.count("}"), kinds[:1] == ["struct"]
        is_in_body = False
        while index < len(tokens) and left:
            kind, before = tokens[index].kind, tokens[index - 1].kind if index else ""
            if kind in ("if", "while", "for", "else"):
                left -= is_balanced and self._unbraced(index)
            elif kind not in (NAME, "const"):
                is_in_body = is_in_body or kind == "{"
            elif is_struct:
                left -= before in ("{", ",", ";") and self._member(index)
            elif not is_in_body and before in ("(", ","):
                left -= kinds.count("fn") == 1 and self._parameter(index)
            elif before in ("", "{", "}", ";") or (before == "(" and kind_at(tokens, index - 2) == "for"):
                left -= self._variable(index, is_local=is_in_body) or (not is_in_body and self._function(index))
            elif before == ")" and not is_in_body:  # after attributes
                left -= self._function(index)
            index += 1

    def _typed(self, index: int) -> _Typed | None:
        tokens = self.tokens
        if kind_at(tokens, index) != NAME:
            return None
        word, last = tokens[index].text, closer(tokens, index + 1) if kind_at(tokens, index + 1) == OPEN else index
        if last is None or kind_at(tokens, last + 1) != NAME or self._lines.starts_line(tokens, last + 1):
            return None
        rows = [row for row in translations("wgsl", word) if row.use == "name" and last == index]
        is_struct = word[0].isupper() and not word.isupper() and word.lower() not in words_of("keyword")
        if word != "void" and not (rows[0].replacement if rows else _OWN_TYPE.fullmatch(word) or is_struct):
            return None
        return _Typed(rows[0].replacement if rows else spell(tokens[index : last + 1]), tokens[last + 1], last + 2)

    def _rewrite(self, index: int, end: int, new: str, parts: list[Token], what: str) -> bool:
        message = f"this is how GLSL and HLSL declare {what}; WGSL writes '{new}'"
        self._report(self.tokens[index], self.tokens[end - 1], message, new)
        self.tokens[index:end] = parts
        return True

    def _variable(self, index: int, *, is_local: bool) -> bool:
        first = self.tokens[index]
        if kind_at(self.tokens, index + 1) not in (NAME, OPEN):  # as after the first word of most statements
            return False
        typed = self._typed(index + (first.kind == "const"))
        if not typed or not typed.type or kind_at(self.tokens, typed.end) not in ("=", ";"):
            return False
        word = ("var" if is_local else "var<private>") if first.kind != "const" else "let" if is_local else "const"
        parts = [*_native(word, first), *_named(typed)]
        return self._rewrite(index, typed.end, f"{word} {typed.name.text}: {typed.type}", parts, "a variable")

    def _member(self, index: int) -> bool:
        typed = self._typed(index)
        if not typed or not typed.type or kind_at(self.tokens, typed.end) not in (",", ";"):
            return False
        parts = [*_named(typed), made(",", self.tokens[typed.end])]
        return self._rewrite(index, typed.end + 1, f"{typed.name.text}: {typed.type},", parts, "a member")

    def _parameter(self, index: int) -> bool:
        typed = self._typed(index)
        if not typed or not typed.type or kind_at(self.tokens, typed.end) not in (",", ")"):
            return False
        return self._rewrite(index, typed.end, f"{typed.name.text}: {typed.type}", _named(typed), "a parameter")

    def _function(self, index: int) -> bool:
        tokens, head = self.tokens, self._typed(index)
        last = closer(tokens, head.end) if head and kind_at(tokens, head.end) == "(" else None
        if not head or not last or kind_at(tokens, last + 1) != "{":
            return False
        parameters, at = [], head.end + 1
        while at < last and not (tokens[at].text == "void" and at + 1 == last):
            typed = self._typed(at + (tokens[at].text in ("in", "const")))
            if not typed or not typed.type or tokens[typed.end].kind not in (",", ")"):
                return False
            parameters.append(typed)
            at = typed.end + 1
        result = f" -> {head.type}" if head.type else ""
        listed = [part for each in parameters for part in (*_named(each), made(",", each.name))]
        parts = [*_native("fn", tokens[index]), head.name, tokens[head.end], *listed, tokens[last]]
        new = f"fn {head.name.text}({', '.join(f'{each.name.text}: {each.type}' for each in parameters)}){result}"
        return self._rewrite(index, last + 1, new, [*parts, *_native(result, tokens[last])], "a function")

    def _unbraced(self, index: int) -> bool:
        tokens, word = self.tokens, self.tokens[index]
        last = (
            index if word.kind == "else" else closer(tokens, index + 1) if kind_at(tokens, index + 1) == "(" else None
        )
        if last is None or kind_at(tokens, last + 1) not in _SIMPLE_STARTS:
            return False
        lines = self._lines
        if lines.starts_line(tokens, last + 1) and lines.indentation(tokens[last + 1]) <= lines.indentation(word):
            return False  # the line above is still being typed
        end = next((at for at in range(last + 1, len(tokens)) if tokens[at].kind in (";", "{", "}")), last)
        if tokens[end].kind != ";":
            return False
        first, semicolon = tokens[last + 1], tokens[end]
        new = f"{{ {self._lines.text_between(first.start, semicolon.end)} }}"
        self._report(first, semicolon, f"WGSL needs braces around the body of '{word.text}'", new)
        tokens[last + 1 : end + 1] = [made("{", first), *tokens[last + 1 : end + 1], made("}", semicolon)]
        return True


def _named(typed: _Typed) -> list[Token]:
    return [typed.name, *_native(f": {typed.type}", typed.name)]


def _is_pure(callee: str) -> bool:
    return bool(_OWN_TYPE.fullmatch(callee)) or (callee in builtins.FUNCTIONS.names and not _CHANGING.match(callee))
