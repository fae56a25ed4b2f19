"""Comments that silence warnings and hints by their codes.

`// shader-lsp: ignore a, b` is for its own line, or for the next if it stands alone. `ignore-file` is for the file.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from shader_lsp.ide.refactoring.speculative_edits import Replacement
from shader_lsp.source.problems import Diagnostic, Severity
from shader_lsp.source.text import Location, SourceFile, indentation, line_break_of
from shader_lsp.syntax.lexer import Lexer
from shader_lsp.syntax.nodes import COMMENT, Token
from shader_lsp.syntax.raw_tokens import is_line_comment, starts_line

_COMMENT = re.compile(r"/[/*][ \t]*shader-lsp:[ \t]*ignore(-file)?[ \t]+([\w-]+(?:[ \t]*,[ \t]*[\w-]+)*)")


def is_ignored(diagnostic: Diagnostic, lexer: Lexer) -> bool:
    if diagnostic.severity is Severity.ERROR:
        return False
    ignored = _ignored(diagnostic.location.file, lexer)
    return bool(ignored) and not ignored.isdisjoint(
        (line, diagnostic.code) for line in (None, diagnostic.location.line)
    )


@lru_cache(maxsize=16)
def _ignored(file: SourceFile, lexer: Lexer) -> frozenset[tuple[int | None, str]]:
    """Each code with its line, or with None for the whole file."""
    requests = list(_requests(file, lexer))
    standing_alone = {file.line_of(comment.start) for comment, _ in requests if starts_line(file, comment)}
    found: set[tuple[int | None, str]] = set()
    for comment, match in requests:
        line = file.line_of(comment.start)
        while starts_line(file, comment) and line in standing_alone:
            line += 1
        found.update((None if match[1] else line, code.strip()) for code in match[2].split(","))
    return frozenset(found)


def _requests(file: SourceFile, lexer: Lexer) -> Iterator[tuple[Token, re.Match[str]]]:
    last = file.text.rfind("shader-lsp:")  # this runs on keystrokes, so it reads no further
    for start, end in lexer.comments(file.text) if last >= 0 else ():
        if start > last:
            return
        if "shader-lsp:" in (text := file.text[start:end]):
            comment = Token(COMMENT, text, start, end)
            # One may follow a remark on its line, but in a block comment it has been commented out.
            matches = (each for each in _COMMENT.finditer(text) if each.start() == 0 or is_line_comment(comment))
            yield from ((comment, match) for match in matches)


def silencing_comment(diagnostic: Diagnostic) -> Replacement | None:
    """None where a line cannot be put above."""
    file, line = diagnostic.location.file, diagnostic.location.line
    text, start = file.line_text(line), file.line_starts[line]
    is_continued = line > 0 and file.line_text(line - 1).endswith("\\")
    if diagnostic.severity is Severity.ERROR or is_continued or re.match(r"\ufeff|\s*#\s*version", text):
        return None
    comment = f"{indentation(text)}// shader-lsp: ignore {diagnostic.code}{line_break_of(file)}"
    return Replacement(Location(file, start, start), comment)
