"""Formats a file, part by part."""

from collections.abc import Callable

from shader_lsp.formatting.edits import Edit, applied
from shader_lsp.formatting.errors import FormatError, UnsafeResultError
from shader_lsp.formatting.layout.indentation import DEFAULT_SIZE, chosen_indent, written_indent
from shader_lsp.formatting.passes import Result, Rules, format_part, verify
from shader_lsp.formatting.structure.parsed import Part, parse_alone, parts_of, template_names
from shader_lsp.formatting.style import Indent, Style
from shader_lsp.semantics.language import Language
from shader_lsp.source import limits
from shader_lsp.source.text import SourceFile, line_break_of
from shader_lsp.syntax.translation_unit import Unit

Memory = dict[tuple[Part, Rules], Result]  # of a file's last version, most of whose parts are in the next
_NO_STYLE = Style()


class Formatted:
    """Raises FormatError. `unit` is the file's parse, if there is one already. `memory` is brought up to date."""

    def __init__(
        self,
        file: SourceFile,
        language: Language,
        style: Style = _NO_STYLE,
        unit: Unit | None = None,
        memory: Memory | None = None,
        pause: Callable[[], None] = lambda: None,
    ) -> None:
        if len(file.text) > limits.FILE_BYTES:
            raise FormatError(f"it is larger than {limits.FILE_BYTES >> 20} MiB")
        unit = unit or parse_alone(file, language)
        self._file, self._rules = file, _rules_for(file, language, style, unit)
        self._parts: list[tuple[int, Part, Result]] = []
        memory = {} if memory is None else memory
        known = dict(memory)
        for start, part in parts_of(unit, language.syntax):
            if (result := known.get((part, self._rules))) is None:
                pause()  # if it raises, the memory has what is done so far
                try:
                    result = memory[part, self._rules] = format_part(part, self._rules)
                except UnsafeResultError as error:
                    raise self._own_fault(start + error.offset) from None
            self._parts.append((start, part, result))
        memory.clear()
        memory.update(((part, self._rules), result) for _, part, result in self._parts)

    @property
    def text(self) -> str:
        return applied(self.edits(), self._file.text)

    @property
    def left(self) -> list[int]:
        """The offset of each declaration that does not parse, and so stays as it is."""
        return sorted(
            start + offset
            for start, part, result in self._parts
            for offset in (*(first for first, _ in part.broken), *result.unpaired)
        )

    def edits(self, start: int = 0, end: int | None = None) -> list[Edit]:
        """The least changes to white space, in order. With offsets, only those that lie between them."""
        found, end = list[Edit](), len(self._file.text) if end is None else end
        for base, part, result in self._parts:
            wanted = [each for each in result.edits if start <= base + each.start and base + each.end <= end]
            if 0 < len(wanted) < len(result.edits):
                try:
                    verify(part.text, applied(wanted, part.text), self._rules)
                except UnsafeResultError as error:
                    raise self._own_fault(base + error.offset) from None
            found += [Edit(base + each.start, base + each.end, each.text) for each in wanted]
        return found

    def _own_fault(self, offset: int) -> FormatError:
        place = f"near line {self._file.line_of(offset) + 1}"
        return FormatError(f"the code {place} would have changed; this is a fault in shader-lsp, not in the shader")


def indents_of(code: str, style: Style) -> tuple[Indent, Indent | None]:
    """The one to use, and the one that the code has. It has no comments."""
    tab_width = style.tab_width or (style.indent_size if style.uses_tabs else None) or DEFAULT_SIZE
    written = written_indent(code, tab_width)
    return chosen_indent(style, written, tab_width), written


def _rules_for(file: SourceFile, language: Language, style: Style, unit: Unit) -> Rules:
    indent, written = indents_of(language.syntax.lexer.without_comments(file.text, lambda _: ""), style)
    return Rules(
        language.syntax,
        indent,
        (written or indent).size,
        style.braces or "keep",
        line_break_of(file),
        ends_with_newline=style.ends_with_newline is not False,
        keeps_lines="__LINE__" in file.text,  # a line that moved would change its value
        templates=template_names(unit) if language.syntax.is_c_like else frozenset(),
    )
