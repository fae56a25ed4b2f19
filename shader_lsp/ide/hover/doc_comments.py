"""The comment that documents a declaration: the one right above it, or else the one that ends its line."""

import re

from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source.text import LINE_BREAK, Location, SourceFile
from shader_lsp.syntax.raw_tokens import RawTokens, ends_line, is_line_comment, raw_tokens, starts_line

_TRAILING_MARKS = re.compile(r"\A(?://[/!]?|/\*[*!]?)<?")
_DECORATION = re.compile(r"^\s*(?://[/!]?|/\*[*!]?|\*(?!/))?|\*+/\s*$")
_RULER = re.compile(r"[-=*/#_~\s]*")
_ATTRIBUTES_ONLY = re.compile(r"\s*(?:(?:@\w+(?:\([^()]*\))?|\[.*\]|template\s*<.*>|layout\s*\(.*\))\s*)+")
_MOST_LINES = 40


def doc_comment(analysis: Analysis, declaration: Location) -> str:
    file, line = declaration.file, declaration.line
    raw = raw_tokens(file, analysis.language.syntax.lexer)
    text = file.line_text(line)
    column = declaration.end - file.line_starts[line]
    # A comment above `struct S { int a; };` or `void f(int a)` is not about `a`.
    is_nested = "{" in text[:column] or text.count("(", 0, column) > text.count(")", 0, column)
    if not is_nested and (above := _comment_above(file, raw, line)):
        return above
    line_end = file.line_starts[line] + len(text)
    for comment in raw.comments_between(declaration.end, line_end) if "/" in text[column:] else ():
        follows_code = file.text[declaration.end : comment.start].rstrip().endswith((";", ","))
        if follows_code and comment.end <= line_end and ends_line(file, comment):
            body = comment.text if is_line_comment(comment) else comment.text.removesuffix("*/")
            return _TRAILING_MARKS.sub("", body).strip()
    return ""


def _comment_above(file: SourceFile, raw: RawTokens, line: int) -> str:
    """One block comment, or a run of line comments."""
    while line > 0 and _ATTRIBUTES_ONLY.fullmatch(file.line_text(line - 1)):
        line -= 1
    if line == 0 or "/" not in file.line_text(line - 1):  # finding comments takes a pass over all that comes before
        return ""
    run: list[str] = []
    earliest = file.line_starts[max(line - _MOST_LINES, 0)]
    for comment in reversed(raw.comments_between(earliest, file.line_starts[line])):
        is_adjacent = file.line_of(comment.end) == line - 1 and starts_line(file, comment) and ends_line(file, comment)
        if not is_adjacent or (run and not is_line_comment(comment)):
            break
        run[:0], line = LINE_BREAK.split(comment.text), file.line_of(comment.start)
        if not is_line_comment(comment):
            break
    lines = [_DECORATION.sub("", text.strip()).strip() for text in run]
    return "\n".join("" if _RULER.fullmatch(text) else text for text in lines).strip()
