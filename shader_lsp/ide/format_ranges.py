"""The part of a file that is formatted for a selection, or after a keystroke."""

from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.raw_tokens import raw_tokens


def lines_between(file: SourceFile, start: int, end: int) -> tuple[int, int]:
    """Whole lines. A selection that ends at the start of a line does not have that line."""
    first, last = file.line_of(start), file.line_of(max(end - 1, start))
    return file.line_starts[first], file.offset(last, len(file.text))


def typed_range(analysis: Analysis, cursor: int, typed: str) -> tuple[int, int] | None:
    """The line that `;` or a line break ends, or the block that `}` closes. Nothing after the cursor moves."""
    file = analysis.file
    line = file.line_of(cursor)
    if typed == "\n":
        is_code = line > 0 and file.line_text(line - 1).strip()
        return (file.line_starts[line - 1], file.offset(line - 1, len(file.text))) if is_code else None
    lines = raw_tokens(file, analysis.language.syntax.lexer).lines
    tokens = [token for each in lines if each[0].text != "#" for token in each if token.end <= cursor]
    if not tokens or (tokens[-1].text, tokens[-1].end) != (typed, cursor):  # it is in a comment or a directive
        return None
    depth = 0
    for token in reversed(tokens):
        depth += (token.text == "}") - (token.text == "{")
        if depth == 0:
            return file.line_starts[file.line_of(token.start)], cursor
    return None
