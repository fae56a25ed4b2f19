"""Formats one part of a file, and proves that only white space has changed."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from shader_lsp.formatting.edits import Edit, edits_between
from shader_lsp.formatting.errors import UnsafeResultError
from shader_lsp.formatting.layout.alignment import align_code, align_comments
from shader_lsp.formatting.layout.braces import with_braces_moved
from shader_lsp.formatting.layout.indentation import indent_rows
from shader_lsp.formatting.layout.printer import print_rows
from shader_lsp.formatting.layout.spacing import space
from shader_lsp.formatting.rows import Row, read_rows
from shader_lsp.formatting.structure.nesting import nest
from shader_lsp.formatting.structure.parsed import Part, mark_items
from shader_lsp.formatting.structure.templates import mark_templates
from shader_lsp.formatting.structure.verbatim import ignore_foreign_branches, keep_marked, keep_quoted_arguments
from shader_lsp.formatting.style import Braces, Indent
from shader_lsp.syntax.language import Syntax
from shader_lsp.syntax.nodes import Token

_MOST_PASSES = 5


class Rules(NamedTuple):
    """What holds for all parts of a file."""

    syntax: Syntax
    indent: Indent
    written_size: int  # of a level, before formatting
    braces: Braces
    line_break: str
    ends_with_newline: bool
    keeps_lines: bool
    templates: frozenset[str]


class Result(NamedTuple):
    edits: list[Edit]
    unpaired: list[int]  # where each stretch starts whose brackets do not pair up


@dataclass(frozen=True)
class _Reading:
    text: str
    rows: list[Row]

    @cached_property
    def tokens(self) -> list[Token]:
        return [token for row in self.rows for token in row.tokens]


def format_part(part: Part, rules: Rules) -> Result:
    """Lining one thing up can bring another into line, so it goes on until a pass changes nothing."""
    reading = original = _read(part.text, rules)
    mark_items(original.rows, part)
    unpaired = _nest(original.rows, rules)
    moves_braces = rules.braces != "keep" and not rules.keeps_lines
    for _ in range(_MOST_PASSES):
        text = reading.text
        if moves_braces:
            text, moves_braces = with_braces_moved(reading.rows, text, rules.braces, rules.line_break), False
        if text == reading.text:
            text = _laid_out(reading, rules, is_last=part.is_last)
            rules = rules._replace(written_size=rules.indent.size)
        if text == reading.text:
            break
        reading = _verified(original, text, rules)
        _carry_over(original.rows, reading.rows)
        _nest(reading.rows, rules)
    if reading is original:
        return Result([], unpaired)
    return Result(edits_between(original.text, original.tokens, reading.text, reading.tokens), unpaired)


def verify(old: str, new: str, rules: Rules) -> None:
    """Raises UnsafeResultError."""
    _verified(_read(old, rules), new, rules)


def _read(text: str, rules: Rules) -> _Reading:
    syntax = rules.syntax
    rows = read_rows(text, syntax, rules.indent.tab_width)
    mark_templates(rows, syntax, rules.templates)
    return _Reading(text, rows)


def _nest(rows: list[Row], rules: Rules) -> list[int]:
    keep_marked(rows)
    if rules.syntax.has_preprocessor:
        ignore_foreign_branches(rows)
        keep_quoted_arguments(rows)
    return nest(rows, rules.syntax, rules.indent.base_level)


def _laid_out(reading: _Reading, rules: Rules, *, is_last: bool) -> str:
    rows, text, tab_width = reading.rows, reading.text, rules.indent.tab_width
    space(rows, text, rules.syntax, tab_width)
    align_code(rows, text, tab_width)
    indent_rows(rows, text, rules.indent, rules.written_size)
    align_comments(rows, text, rules.indent)
    last_break = rules.line_break if rules.ends_with_newline else ""
    return print_rows(rows, text, rules.indent, last_break, keeps_lines=rules.keeps_lines, is_last=is_last)


def _verified(old: _Reading, text: str, rules: Rules) -> _Reading:
    """Lexes it again. A directive is one token, so one that has changed, moved or grown is seen too."""
    new = _read(text, rules)
    before, after = [each.text for each in old.tokens], [each.text for each in new.tokens]
    if before != after:
        pairs = zip(old.tokens, after, strict=False)
        raise UnsafeResultError(next((token.start for token, other in pairs if token.text != other), len(old.text)))
    return new


def _carry_over(old: list[Row], new: list[Row]) -> None:
    """What the parser said of the rows, which have the same tokens."""
    known = {(row.ordinal, bool(row.tokens)): row for row in old if row.is_ignored or row.starts_item}
    for row in new:
        if earlier := known.get((row.ordinal, bool(row.tokens))):
            row.starts_item, row.is_ignored = earlier.starts_item, earlier.is_ignored
            row.is_kept |= row.is_ignored
