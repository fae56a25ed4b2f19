"""A file as a tree of its conditional branches, with the directives that change what later conditions see."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from shader_lsp.source.problems import Reporter
from shader_lsp.source.spans import Anchor
from shader_lsp.source.text import LINE_BREAK, Location, SourceFile
from shader_lsp.syntax.lexer import Lexer
from shader_lsp.syntax.nodes import NAME
from shader_lsp.syntax.preprocessing.macros import Macro, parse_definition
from shader_lsp.syntax.raw_tokens import Line, directive_of, raw_tokens

_OPENING = ("if", "ifdef", "ifndef")
_DEEPEST = 256  # conditionals within these count as part of them
_BEFORE_DECLARED = (NAME, ">", "]")
_SENTENCE = re.compile(r"\s*[A-Z][A-Za-z]*+[:,]?(?:[ \t]++[a-z]++,?){2}[ \t][^;{}=#]*+")


@dataclass(slots=True, eq=False)
class Branch:
    """The whole file is one too, with no directive."""

    file: SourceFile
    directive: Line | None = None
    parent: Branch | None = None
    group: list[Branch] = field(default_factory=list)  # all of its conditional's
    end: int = 0
    steps: list[Step] = field(default_factory=list)
    first_code: int | None = None  # the offset of its first line that could hold a fault, inner branches aside
    declared: set[str] = field(default_factory=set)  # the names that it defines, or seems to declare
    is_refusal: bool = False  # it holds just a sentence, which stops a compiler as `#error` does

    @property
    def heading(self) -> Location:
        line = self.directive
        return Location(self.file, line[0].start, line[-1].end) if line else Location(self.file, 0, 0)

    @property
    def tested_names(self) -> list[str]:
        return [each.text for each in (self.directive or [])[2:] if each.kind == NAME and each.text != "defined"]

    def outwards(self) -> Iterator[Branch]:
        """Itself, and the conditional branches around it."""
        branch = self
        while branch.parent:
            yield branch
            branch = branch.parent

    def holds(self, offset: int) -> bool:
        return self.heading.start <= offset < self.end


class Definition(NamedTuple):
    name: str
    macro: Macro | None  # None for an `#undef`
    branch: Branch
    line: Location

    @property
    def is_switch(self) -> bool:
        """Whether it is one that authors change by hand: its value is a whole number, one word, or nothing."""
        body = self.macro.body if self.macro and self.macro.parameters is None else None
        return (
            body is not None
            and (not body or (len(body) == 1 and body[0].text.replace("_", "").isalnum()))
            and self._is_one_line
        )

    @property
    def _is_one_line(self) -> bool:
        return not LINE_BREAK.search(self.line.text)

    def rewritten(self, value: str | None) -> str | None:
        """A line of the same length that gives this value, or defines nothing. None if there is no room."""
        text = "" if value is None else f"#define {self.name} {value}"
        return text.ljust(len(self.line.text)) if len(text) <= len(self.line.text) else None

    @property
    def is_default(self) -> bool:
        """Whether it is there for when the host has not defined the macro. An include guard's is too."""
        return self.macro is not None and any(self.name in each.tested_names for each in self.branch.group)


class Action(NamedTuple):
    """An `#include`, an `#error` or a `#pragma once`."""

    line: Line


Step = Definition | Action | list[Branch]


class Outline(NamedTuple):
    top: Branch
    branches: list[Branch]  # in the order of the text, the top first

    def branch_at(self, offset: int) -> Branch:
        return next((each for each in reversed(self.branches) if each.holds(offset)), self.top)


@lru_cache(maxsize=256)
def outline_of(file: SourceFile, lexer: Lexer) -> Outline:
    current = top = Branch(file, end=len(file.text))
    branches, reporter, depth = [top], Reporter(Anchor()), 0
    for line in raw_tokens(file, lexer).lines:
        name = directive_of(line)
        is_followed = (depth := depth + (name in _OPENING)) <= _DEEPEST
        if name in _OPENING and is_followed:
            current.steps.append(group := list[Branch]())
            current = Branch(file, line, current, group, top.end)
        elif name in ("elif", "else") and is_followed and current.parent:
            current.end = line[0].start
            current = Branch(file, line, current.parent, current.group, top.end)
        elif name == "endif" and current.parent:
            depth -= 1
            if is_followed:
                current.end, current = line[0].start, current.parent
        else:
            _add(current, line, name, reporter)
        if current.directive is line:
            current.group.append(current)
            branches.append(current)
    for each in branches[1:]:
        if each.first_code is not None and not each.steps and _SENTENCE.fullmatch(file.text, each.first_code, each.end):
            each.is_refusal, each.first_code = True, None
    return Outline(top, branches)


def _add(branch: Branch, line: Line, directive: str | None, reporter: Reporter) -> None:
    if branch.first_code is None and directive != "error":
        branch.first_code = line[0].start
    if directive is None:
        pairs = pairwise(line)
        branch.declared.update(each.text for before, each in pairs if _declares(before.kind, before.text, each.kind))
    elif directive in ("define", "undef") and len(line) > 2:
        macro = parse_definition(line[2], line[3:], reporter) if directive == "define" else None
        branch.steps.append(Definition(line[2].text, macro, branch, Location(branch.file, line[0].start, line[-1].end)))
        branch.declared.update([line[2].text] if macro else ())
    elif directive in ("include", "error") or [each.text for each in line[1:]] == ["pragma", "once"]:
        branch.steps.append(Action(line))


def _declares(kind_before: str, text_before: str, kind: str) -> bool:
    return kind == NAME and kind_before in (*_BEFORE_DECLARED, "}") and text_before not in ("return", "else")
