"""What the parser knows of a file: where declarations start, which do not parse, and which names are templates."""

from bisect import bisect_right
from collections.abc import Iterator

from shader_lsp.formatting.roles import is_macro_like, is_numeric_type
from shader_lsp.formatting.rows import Row
from shader_lsp.semantics.analyzer import Analyzer
from shader_lsp.semantics.language import Language
from shader_lsp.semantics.model.options import Options
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.language import Syntax
from shader_lsp.syntax.nodes import BAD, NAME, Token
from shader_lsp.syntax.segments import INLINE_STRIDE, Item
from shader_lsp.syntax.translation_unit import NO_PRELUDES, SegmentCache, Unit

_BOUNDS = frozenset(";{}")


def parse_alone(file: SourceFile, language: Language) -> Unit:
    """With no includes, so that no other file is read."""
    analyzer = Analyzer(language, SegmentCache())
    return analyzer.read(file, Options(language.name), lambda *_: None, lambda: None, NO_PRELUDES)[0]


def _items(unit: Unit) -> Iterator[tuple[Item, int]]:
    for segment, offset in unit.own_placements():
        for item in segment.items:
            if item.tokens and max(item.tokens[0].start, item.tokens[-1].start) < INLINE_STRIDE:
                yield item, offset


def template_names(unit: Unit) -> set[str]:
    return {
        item.tokens[index - 1].text
        for item, _ in _items(unit)
        for index, token in enumerate(item.tokens)
        if token.text == "<" and token.kind != "<"
    }


def mark_items(rows: list[Row], unit: Unit, syntax: Syntax) -> list[int]:
    """Gives the offset of each declaration that does not parse. Its rows are ignored from now on."""
    starts, broken = [row.start for row in rows], []
    for item, offset in _items(unit):
        start, end = offset + item.tokens[0].start, offset + item.tokens[-1].start
        first = bisect_right(starts, start) - 1
        if item.is_broken and not (syntax.has_preprocessor and _fails_at_macro(item.tokens, syntax)):
            broken.append(start)
            for row in rows[first : bisect_right(starts, end)]:
                row.is_ignored = row.is_kept = True
        elif not item.is_broken and rows[first].code and rows[first].code[0].start == start:
            rows[first].starts_item = True
    return broken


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
    start = failed
    while start and tokens[start - 1].kind not in _BOUNDS:
        start -= 1
    for index in range(start, min(failed + 1, len(tokens))):
        if tokens[index].kind == NAME and is_macro_like(tokens[index].text):
            is_called = index + 1 < len(tokens) and tokens[index + 1].kind == "("
            is_prefix = index + 1 < len(tokens) and tokens[index + 1].kind == NAME
            if is_called or is_prefix or index == start or index >= failed - 1:
                return True
    return False
