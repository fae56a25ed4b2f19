"""What the parser knows of a file: where declarations start, which do not parse, and which names are templates."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from shader_lsp.formatting.roles import TEMPLATE_OPEN, is_numeric_type
from shader_lsp.formatting.rows import Row
from shader_lsp.semantics.analyzer import Analyzer
from shader_lsp.semantics.language import Language
from shader_lsp.semantics.model.options import Options
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.language import Syntax
from shader_lsp.syntax.nodes import BAD, NAME, Token
from shader_lsp.syntax.raw_tokens import starts_line
from shader_lsp.syntax.segments import INLINE_STRIDE, Item
from shader_lsp.syntax.translation_unit import NO_PRELUDES, SegmentCache, Unit

_has_macro_prefix = re.compile(r"_*[A-Z][A-Z0-9]+(?:_\w*)?|_*[A-Z][A-Z0-9_]+").fullmatch
_BOUNDS = frozenset(";{}")
_PART_END = re.compile(r"\}(?:[ \t]*+\r?\n)++(?=[ \t]*+[!-~])").match
_CONDITIONAL = re.compile(r"#[ \t]*+(?:(if)|endif)").finditer
# What one part could start, or define, for the next.
_FAR_REACHING = re.compile(
    r"namespace|@(?:if|el)[^\r\n{]{0,2000}+\s*+\{|format\s++off|define\b(?:[^\r\n#\\]|\\\s*+){0,2000}+#"
).search


class Part(NamedTuple):
    """A run of declarations that is formatted by itself. Offsets count from its start."""

    text: str
    starts: tuple[int, ...]  # of the declarations that parse
    broken: tuple[tuple[int, int], ...]  # the first and the last token of each that does not
    is_last: bool


def parse_alone(file: SourceFile, language: Language) -> Unit:
    """With no includes, so that no other file is read."""
    analyzer = Analyzer(language, SegmentCache())
    return analyzer.read(file, Options(language.name), lambda *_: None, lambda: None, NO_PRELUDES)[0]


def _items(unit: Unit) -> Iterator[tuple[Item, int]]:
    for segment, offset in unit.own_placements():
        for item in segment.items:
            if item.tokens and max(item.tokens[0].start, item.tokens[-1].start) < INLINE_STRIDE:
                yield item, offset


def template_names(unit: Unit) -> frozenset[str]:
    return frozenset(
        item.tokens[index - 1].text
        for item, _ in _items(unit)
        for index, token in enumerate(item.tokens)
        if token.kind == TEMPLATE_OPEN
    )


def parts_of(unit: Unit, syntax: Syntax) -> Iterator[tuple[int, Part]]:
    """Each with its offset. A part ends with a function and the blank lines after it, which nothing lines up across."""
    text, done = unit.file.text, 0
    can_cut = not _FAR_REACHING(text)
    starts: list[int] = []
    broken: list[tuple[int, int]] = []
    conditionals = [(each.start(), 1 if each[1] else -1) for each in _CONDITIONAL(text)][::-1]
    depth = 0
    for item, offset in _items(unit):
        start, end = offset + item.tokens[0].start, offset + item.tokens[-1].start
        if not item.is_broken:
            starts.append(start - done)
        elif not (syntax.has_preprocessor and _fails_at_macro(item.tokens, syntax)):
            broken.append((start - done, end - done))
        while conditionals and conditionals[-1][0] < end:
            depth = max(depth + conditionals.pop()[1], 0)
        if can_cut and not depth and not item.is_broken and (after := _PART_END(text, end)):
            if not starts_line(unit.file, Token("}", "}", end, end + 1)):
                continue
            yield done, Part(text[done : after.end()], tuple(starts), tuple(broken), is_last=False)
            done, starts, broken = after.end(), [], []
    yield done, Part(text[done:], tuple(starts), tuple(broken), is_last=True)


def mark_items(rows: list[Row], part: Part) -> None:
    row_starts, starts = [row.start for row in rows], set(part.starts)
    for row in rows:
        row.starts_item = bool(row.code) and row.code[0].start in starts
    for start, end in part.broken:
        for row in rows[bisect_right(row_starts, start) - 1 : bisect_right(row_starts, end)]:
            row.is_ignored = row.is_kept = True


def _fails_at_macro(tokens: list[Token], syntax: Syntax) -> bool:
    """Whether a macro that another file defines may stand for the syntax that the parser misses."""
    if any(token.kind == BAD for token in tokens):
        return False
    parser = syntax.parser
    states = [parser.tables.start]
    failed = next((index for index, each in enumerate(tokens) if not parser.advance(states, each.kind)), len(tokens))
    if failed >= 2 and [each.kind for each in tokens[failed - 2 : failed + 1]] == [NAME] * 3:
        qualifier, type_ = (each.text for each in tokens[failed - 2 : failed])
        if is_numeric_type(type_) and not is_numeric_type(qualifier):  # `highp float x` in HLSL
            return True
    if 0 < failed < len(tokens) and (tokens[failed - 1].kind, tokens[failed].kind) == (NAME, "<"):
        return True  # or that file declares a template
    start = failed
    while start and tokens[start - 1].kind not in _BOUNDS:
        start -= 1
    for index in range(start, min(failed + 1, len(tokens))):
        if tokens[index].kind == NAME and _has_macro_prefix(tokens[index].text):
            is_called = index + 1 < len(tokens) and tokens[index + 1].kind == "("
            is_prefix = index + 1 < len(tokens) and tokens[index + 1].kind == NAME
            if is_called or is_prefix or index == start or index >= failed - 1:
                return True
    return False
