"""Formats a text, and proves that only white space has changed."""

from dataclasses import dataclass
from functools import cached_property

from shader_lsp.formatting.alignment import align_code, align_comments
from shader_lsp.formatting.braces import with_braces_moved
from shader_lsp.formatting.edits import Edit, applied, edits_between
from shader_lsp.formatting.errors import FormatError, UnsafeResultError
from shader_lsp.formatting.indentation import DEFAULT_SIZE, chosen_indent, indent_rows, written_indent
from shader_lsp.formatting.nesting import nest
from shader_lsp.formatting.parsed import mark_items, parse_alone, template_names
from shader_lsp.formatting.printer import print_rows
from shader_lsp.formatting.rows import Row, read_rows
from shader_lsp.formatting.spacing import space
from shader_lsp.formatting.style import Indent, Style
from shader_lsp.formatting.templates import mark_templates
from shader_lsp.formatting.verbatim import ignore_foreign_branches, keep_marked, keep_quoted_arguments
from shader_lsp.semantics.language import Language
from shader_lsp.source import limits
from shader_lsp.source.text import SourceFile, line_break_of
from shader_lsp.syntax.nodes import Token
from shader_lsp.syntax.translation_unit import Unit

_MOST_PASSES = 5
_NO_STYLE = Style()


@dataclass(frozen=True)
class _Reading:
    text: str
    rows: list[Row]

    @cached_property
    def tokens(self) -> list[Token]:
        return [token for row in self.rows for token in row.tokens]


@dataclass(frozen=True, slots=True)
class Formatted:
    text: str
    left: list[int]  # the offset in the original of each declaration that does not parse, and so stays as it is


class Formatter:
    """For one version of one file. `unit` is its parse, if there is one already. Raises FormatError."""

    def __init__(
        self, file: SourceFile, language: Language, style: Style = _NO_STYLE, unit: Unit | None = None
    ) -> None:
        if len(file.text) > limits.FILE_BYTES:
            raise FormatError(f"it is larger than {limits.FILE_BYTES >> 20} MiB")
        self._file, self._syntax, self._style = file, language.syntax, style
        self._tab_width = style.tab_width or (style.indent_size if style.uses_tabs else None) or DEFAULT_SIZE
        unit = unit or parse_alone(file, language)
        self._templates = template_names(unit) if self._syntax.is_c_like else set()
        self._original = self._read(file.text)
        self._left = mark_items(self._original.rows, unit, self._syntax)
        self._indent = chosen_indent(style, self._written_indent(self._original), self._tab_width)
        # A line that moves would change the value of this macro.
        self._keeps_lines = "__LINE__" in file.text
        self._result = self._settle()

    @property
    def formatted(self) -> Formatted:
        return Formatted(self._result.text, sorted(self._left))

    def edits(self, start: int = 0, end: int | None = None) -> list[Edit]:
        """The least changes to white space, in order. With offsets, only those that lie between them."""
        old, new = self._original, self._result
        found = edits_between(old.text, old.tokens, new.text, new.tokens) if new is not old else []
        wanted = [each for each in found if start <= each.start and (end is None or each.end <= end)]
        if wanted and len(wanted) < len(found):
            self._verified(applied(wanted, old.text))
        return wanted

    def _read(self, text: str) -> _Reading:
        syntax = self._syntax
        rows = read_rows(text, syntax.lexer, self._tab_width, has_directives=syntax.has_preprocessor)
        mark_templates(rows, syntax, self._templates)
        return _Reading(text, rows)

    def _written_indent(self, reading: _Reading) -> Indent | None:
        return written_indent(reading.rows, reading.text, self._tab_width)

    def _settle(self) -> _Reading:
        """Lining one thing up can bring another into line, so it goes on until a pass changes nothing."""
        reading, braces = self._original, self._style.braces or "keep"
        moves_braces = braces != "keep" and not self._keeps_lines
        for _ in range(_MOST_PASSES):
            unpaired = self._nest(reading.rows)
            if reading is self._original:
                self._left += unpaired
            text = reading.text
            if moves_braces:
                text, moves_braces = with_braces_moved(reading.rows, text, braces, line_break_of(self._file)), False
            if text == reading.text and (text := self._laid_out(reading)) == reading.text:
                break
            reading = self._verified(text)
        return reading

    def _nest(self, rows: list[Row]) -> list[int]:
        keep_marked(rows)
        if self._syntax.has_preprocessor:
            ignore_foreign_branches(rows)
            keep_quoted_arguments(rows)
        return nest(rows, self._syntax)

    def _laid_out(self, reading: _Reading) -> str:
        rows, text, tab_width = reading.rows, reading.text, self._tab_width
        space(rows, text, self._syntax, tab_width)
        align_code(rows, text, tab_width)
        indent_rows(rows, text, self._indent, self._written_indent(reading) or self._indent)
        align_comments(rows, text, tab_width)
        last_break = "" if self._style.ends_with_newline is False else line_break_of(self._file)
        return print_rows(rows, text, tab_width, keeps_lines=self._keeps_lines, last_break=last_break)

    def _verified(self, text: str) -> _Reading:
        """Lexes it again. A directive is one token, so one that has changed, moved or grown is seen too."""
        old, new = self._original, self._read(text)
        before, after = [each.text for each in old.tokens], [each.text for each in new.tokens]
        if before != after:
            pairs = enumerate(zip(before, after, strict=False))
            index = next((index for index, (one, other) in pairs if one != other), len(before) - 1)
            raise UnsafeResultError(self._file.line_of(old.tokens[index].start) if before else 0)
        _carry_over(old.rows, new.rows)
        return new


def _carry_over(old: list[Row], new: list[Row]) -> None:
    """What the parser said of the rows, which have the same tokens."""
    known = {(row.ordinal, bool(row.tokens)): row for row in old if row.is_ignored or row.starts_item}
    for row in new:
        if earlier := known.get((row.ordinal, bool(row.tokens))):
            row.starts_item, row.is_ignored = earlier.starts_item, earlier.is_ignored
            row.is_kept |= row.is_ignored
