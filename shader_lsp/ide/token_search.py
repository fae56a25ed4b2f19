"""Searches the raw tokens of a unit's files, so directives and inactive branches too."""

from collections.abc import Iterator

from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.syntax.raw_tokens import Line, directive_of, raw_tokens


def raw_lines(analysis: Analysis, file: SourceFile) -> list[Line]:
    return raw_tokens(file, analysis.language.syntax.lexer).lines


def raw_occurrences(analysis: Analysis, name: str, *, having: str = "") -> Iterator[tuple[Location, Line]]:
    """Every place where the name stands outside a comment, in those of the unit's files that have the other text."""
    if analysis.linking:
        yield from _in_module(analysis, name)
        return
    for file in analysis.files().values():
        for line in raw_lines(analysis, file) if name in file.text and having in file.text else ():
            if directive_of(line) != "include" or line[-1].text != ">":
                own = line[2:] if line[0].text == "#" else line
                yield from ((Location(file, each.start, each.end), line) for each in own if each.text == name)


def _in_module(analysis: Analysis, name: str) -> Iterator[tuple[Location, Line]]:
    """Only the root's: each module is analysed by itself. An import counts as code, and a module's name as no name."""
    file = analysis.unit.root
    for line in raw_lines(analysis, file) if name in file.text else ():
        code = line[1:] if directive_of(line) == "import" else line
        for token, following in zip(code, [*code[1:], None], strict=True):
            if token.text == name and not (following and following.text == "::"):
                yield Location(file, token.start, token.end), code
