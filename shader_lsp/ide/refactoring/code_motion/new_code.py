"""Names, types and indentation for the code that a refactoring writes, in the manner of the code around it."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import chain, count

from shader_lsp.ide.refactoring.code_motion.body import Body, Range
from shader_lsp.ide.refactoring.code_motion.precision import HIGHEST, highest, precision_of, takes_precision
from shader_lsp.ide.refactoring.speculative_edits import RefusalError
from shader_lsp.ide.scope import Scope
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.types import (
    VOID,
    Array,
    Atomic,
    Numeric,
    Pointer,
    Special,
    Type,
    contains,
    is_opaque,
)
from shader_lsp.source.text import LINE_BREAK, indentation, line_break_of

_NONUNIFORM = re.compile("nonuniform", re.IGNORECASE)


def is_plain(type_: Type) -> bool:
    """Whether a value of it can be kept in a variable and means the same there."""
    return type_ is not VOID and not contains(type_, _is_place_or_handle)


def _is_place_or_handle(type_: Type) -> bool:
    return is_opaque(type_) or isinstance(type_, Pointer | Atomic) or (isinstance(type_, Array) and not type_.length)


def is_abstract(type_: Type) -> bool:
    return contains(type_, lambda part: isinstance(part, Numeric) and part.scalar.flavor == "abstract")


class Writer:
    def __init__(self, body: Body) -> None:
        self._body = body
        self.newline = line_break_of(body.analysis.file)

    def fresh_name(self, wishes: Iterable[str], offset: int, *, is_global: bool = False) -> str:
        """The last wish is numbered if need be."""
        body, wishes = self._body, list(wishes)
        scope = Scope(body.analysis, body.base + offset)
        texts = [file.text for file in body.analysis.files().values()] if is_global else [body.text]
        hidden = body.hidden_names(body.definition)

        def is_free(name: str) -> bool:
            is_known = scope.lookup(name) or name in scope.macros or body.ide_support.is_reserved(name, scope.situation)
            pattern = re.compile(rf"(?<![.\w]){name}\b")
            return not (is_known or name in hidden or any(name in text and pattern.search(text) for text in texts))

        return next(filter(is_free, chain(wishes, (f"{wishes[-1]}{number}" for number in count(2)))))

    def spelled(self, type_: Type, variables: Iterable[Variable]) -> Type:
        """By the alias or macro that one of the variables is declared with, as that may differ between variants."""
        words = (self._type_words.get(each.span.start) for each in variables if each.span and each.type == type_)
        word = next(filter(None, words), None)
        return Special(word) if word and not isinstance(type_, Array) else type_

    @cached_property
    def _type_words(self) -> dict[int, str]:
        """By where a variable's name starts."""
        body, words = self._body, {}
        for node, parent in body.syntax_parents.items():
            if node.kind == "declarator":
                holder = body.syntax_parents[parent] if parent.kind == "declarators" else parent
                holder = holder.specifier if "specifier" in holder.shape else holder
                if "type" in holder.shape and (word := body.text_of(holder.type)).isidentifier():
                    words[node.name.start] = word
        return words

    def value_precision(self, value: tree.Expression) -> str:
        """What a variable needs to hold the value. One made of literals is as precise as the code around it."""
        if not takes_precision(value.type):
            return ""
        around = (highest([parent, *parent.children()]) for _, parent in self._body.around(value))
        return precision_of(value) or next(filter(None, around), HIGHEST)

    def require_uniformity_kept(self, value: tree.Expression) -> None:
        """A compiler need not carry the mark on an index through a variable or a call."""
        tokens = (each for each in self._body.checked.item.tokens if value.start <= each.start < value.end)
        is_index = isinstance(value.type, Numeric) and value.type.scalar.is_integer
        if is_index and any(_NONUNIFORM.match(each.text) for each in tokens):
            raise RefusalError("the index would no longer be marked as non-uniform where it is used")

    # Layout

    def line_start(self, offset: int) -> int:
        return max(self._body.text.rfind("\n", 0, offset), self._body.text.rfind("\r", 0, offset)) + 1

    def indent_at(self, offset: int) -> str:
        return indentation(self._body.text[self.line_start(offset) : offset])

    def starts_line(self, offset: int) -> bool:
        return not self._body.text[self.line_start(offset) : offset].strip()

    def line_rest(self, offset: int) -> tuple[str, int]:
        """The text up to the end of the line, and where the next line starts."""
        text = self._body.text
        end = LINE_BREAK.search(text, offset)
        return (text[offset : end.start()], end.end()) if end else (text[offset:], len(text))

    @cached_property
    def step(self) -> str:
        """One level of indentation."""
        block = self._body.definition.body
        outer, first = self.indent_at(block.start), self._body.token_at(block.start + 1)
        return (self.starts_line(first.start) and self.indent_at(first.start).removeprefix(outer)) or "    "

    def reindented(self, text: str, old: str, new: str) -> str:
        """Its lines after the first."""
        return re.sub(rf"(?<=[\r\n]){old}(?=[ \t]*[^ \t\r\n#])", lambda _: new, text)

    def braced(self, statement: Range, lines: Iterable[str]) -> tuple[Range, str]:
        """What to replace, and with which text, so that these lines stand in braces in the statement's place."""
        text = self._body.text
        gap = len(text[: statement.start].rstrip())
        joins = not any(each.end == gap for each in self._body.comments) and text[gap - 1] not in ";:{}"
        outer = self.indent_at(gap - 1 if joins else statement.start)
        inner = outer + self.step
        moved = (self.reindented(each, self.indent_at(statement.start), inner) for each in lines)
        block = "".join(["{", *(self.newline + inner + each for each in moved), self.newline, outer, "}"])
        return (Range(gap, statement.end), f" {block}") if joins else (statement, block)
