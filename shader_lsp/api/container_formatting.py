"""Formats a document that holds programs: each stretch of code by itself, and the indentation around them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from shader_lsp import languages
from shader_lsp.dialects.outer_text import CodeRange, Layout
from shader_lsp.formatting.edits import Edit, applied
from shader_lsp.formatting.formatter import Formatted, indents_of
from shader_lsp.formatting.style import Style
from shader_lsp.source.text import SourceFile, indentation
from shader_lsp.workspace.planning.language_detection import code_of

_SWITCHED_OFF = re.compile(
    r"//[ \t]*(?:shader-lsp: format|clang-format) off\b.*?(?://[ \t]*(?:shader-lsp: format|clang-format) on\b|\Z)",
    re.DOTALL,
)
_BLANK_END = re.compile(r"(?<![ \t\\])[ \t]++(?=[\r\n])")


class FormattedContainer:
    """As `Formatted`. Raises FormatError."""

    def __init__(self, file: SourceFile, layout: Layout, style: Style) -> None:
        self._file, self._layout = file, layout
        self._indent = indent = indents_of(code_of(file), style)[0]
        style = replace(style, uses_tabs=indent.uses_tabs, indent_size=indent.size, tab_width=indent.tab_width)
        self._code: list[tuple[int, Formatted]] = []
        for each in layout.code:
            if each.language and (lines := _own_lines(file, each)):
                code = SourceFile(file.path, file.text[slice(*lines)])
                language = languages.language_named(each.language)
                self._code.append((lines[0], Formatted(code, language, replace(style, base_level=each.level))))

    @property
    def text(self) -> str:
        return applied(self.edits(), self._file.text)

    @property
    def left(self) -> list[int]:
        return sorted((*self._layout.left, *(base + each for base, code in self._code for each in code.left)))

    def edits(self, start: int = 0, end: int | None = None) -> list[Edit]:
        text = self._file.text
        end = len(text) if end is None else end
        inner = (
            Edit(base + each.start, base + each.end, each.text)
            for base, code in self._code
            for each in code.edits(start - base, end - base)
        )
        outer = (each for each in (*self._indentation(), *self._line_ends()) if start <= each.start and each.end <= end)
        kept = [each.span() for each in _SWITCHED_OFF.finditer(text)]
        return sorted(each for each in (*inner, *outer) if not any(low < each.start <= high for low, high in kept))

    def _indentation(self) -> Iterator[Edit]:
        file = self._file
        for offset, level in self._layout.levels:
            start = file.line_starts[file.line_of(offset)]
            written, wanted = file.text[start:offset], self._indent.text(level * self._indent.size)
            if written != wanted and written == indentation(written):
                yield Edit(start, offset, wanted)

    def _line_ends(self) -> Iterator[Edit]:
        """Takes away the blanks that end a line outside the code."""
        text, layout = self._file.text, self._layout
        if not layout.levels:
            return
        done = 0
        for each in layout.code:
            start, end = (each.language and _own_lines(self._file, each)) or each[:2]
            yield from (Edit(*found.span(), "") for found in _BLANK_END.finditer(text, done, start))
            done = end
        yield from (Edit(*found.span(), "") for found in _BLANK_END.finditer(text, done))


def _own_lines(file: SourceFile, code: CodeRange) -> tuple[int, int] | None:
    """From its first line of code to its last. None if code shares a line with the text around it."""
    text = file.text[code.start : code.end]
    first = code.start + len(text) - len(text.lstrip())
    if text.lstrip().startswith("//") and file.line_starts[file.line_of(first)] < code.start:
        below = file.offset(file.line_of(first) + 1, 0)
        return _own_lines(file, code._replace(start=below)) if below < code.end else None
    start, end = (
        file.line_starts[file.line_of(first)],
        file.offset(file.line_of(code.start + len(text.rstrip())) + 1, 0),
    )
    return (start, end) if text.strip() and code.start <= start and end <= code.end else None
