"""The stretches of a file that can be folded away. They come from the text, so inactive code folds too."""

from collections.abc import Iterator
from enum import Enum
from itertools import groupby
from typing import NamedTuple

from shader_lsp.ide.brackets import CLOSERS, OPENERS
from shader_lsp.ide.inactive_branches import CONTINUING, OPENING
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.nodes import Token
from shader_lsp.syntax.raw_tokens import Line, directive_of, ends_line, is_line_comment, raw_tokens, starts_line


class FoldKind(Enum):
    CODE = "code"
    COMMENT = "comment"
    INCLUDES = "includes"
    REGION = "region"


class Fold(NamedTuple):
    """The first line stays visible; so does a closing bracket or directive, on the line after the last."""

    first: int
    last: int
    kind: FoldKind


def folds(analysis: Analysis) -> list[Fold]:
    file = analysis.file
    raw = raw_tokens(file, analysis.language.syntax.lexer)
    found = (*_brackets(file, raw.lines), *_directives(file, raw.lines), *comment_folds(file, raw.comments))
    by_line = {each.first: each for each in sorted(found, key=lambda each: each.last) if each.last > each.first}
    return [by_line[line] for line in sorted(by_line)]


def _brackets(file: SourceFile, lines: list[Line]) -> Iterator[Fold]:
    opened: list[Token] = []
    at_branch: list[list[Token]] = []  # each branch of an `#if` may open the same brace
    for line in lines:
        directive = directive_of(line)
        if directive in OPENING:
            at_branch.append(opened.copy())
        elif directive in CONTINUING and at_branch:
            opened = at_branch[-1].copy()
        elif directive == "endif" and at_branch:
            at_branch.pop()
        for token in line if directive is None else ():
            if token.text in OPENERS:
                opened.append(token)
            elif token.text in CLOSERS:
                while token.text == "}" and opened and opened[-1].text != "{":
                    opened.pop()
                if opened and (token.text == "}" or opened[-1].text != "{"):
                    yield Fold(file.line_of(opened.pop().start), file.line_of(token.start) - 1, FoldKind.CODE)


def _directives(file: SourceFile, lines: list[Line]) -> Iterator[Fold]:
    branches: list[int] = []
    regions: list[int] = []
    for directive, run in groupby(lines, directive_of):
        group = list(run) if directive else []
        if directive == "include":
            yield Fold(file.line_of(group[0][0].start), file.line_of(group[-1][-1].end), FoldKind.INCLUDES)
        for line in group:
            number, pragma = file.line_of(line[0].start), line[2].text if directive == "pragma" and line[2:] else ""
            if directive in (*CONTINUING, "endif") and branches:
                yield Fold(branches.pop(), number - 1, FoldKind.REGION)
            if directive in (*OPENING, *CONTINUING):
                branches.append(number)
            elif directive == "define":
                yield Fold(number, file.line_of(line[-1].end), FoldKind.CODE)
            elif pragma == "region":
                regions.append(number)
            elif pragma == "endregion" and regions:
                yield Fold(regions.pop(), number - 1, FoldKind.REGION)


def comment_folds(file: SourceFile, comments: list[Token]) -> list[Fold]:
    """Comments of one style that start consecutive lines fold as one."""
    found: list[Fold] = []
    previous_style = None
    for comment in comments:
        first, last = file.line_of(comment.start), file.line_of(comment.end - 1)
        style = is_line_comment(comment) if starts_line(file, comment) else None
        if style is not None and style == previous_style and first == found[-1].last + 1:
            first = found.pop().first
        found.append(Fold(first, last, FoldKind.COMMENT))
        previous_style = style if ends_line(file, comment) else None
    return found
