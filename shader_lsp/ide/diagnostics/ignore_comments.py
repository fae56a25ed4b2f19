"""Comments that silence warnings and hints by their codes.

`// shader-lsp: ignore a, b` is for its own line, or for the next if it stands alone. `ignore-file` is for the file.
"""

import re
from functools import lru_cache

from shader_lsp.ide.raw_tokens import indentation, line_break_of
from shader_lsp.ide.refactoring.speculative_edits import Replacement
from shader_lsp.source.problems import Diagnostic, Severity
from shader_lsp.source.text import Location, SourceFile

_COMMENT = re.compile(r"/[/*][ \t]*shader-lsp:[ \t]*ignore(-file)?[ \t]+([\w-]+(?:[ \t]*,[ \t]*[\w-]+)*)")


def is_silenced(diagnostic: Diagnostic) -> bool:
    if diagnostic.severity is Severity.ERROR:
        return False
    silenced = _silenced(diagnostic.location.file)
    return bool(silenced) and not silenced.isdisjoint(
        (line, diagnostic.code) for line in (None, diagnostic.location.line)
    )


@lru_cache(maxsize=16)
def _silenced(file: SourceFile) -> frozenset[tuple[int | None, str]]:
    found: set[tuple[int | None, str]] = set()
    for match in _COMMENT.finditer(file.text) if "shader-lsp:" in file.text else ():
        line = file.line_of(match.start())
        if not file.text[file.line_starts[line] : match.start()].strip():
            while _COMMENT.match(file.line_text(line).lstrip()):
                line += 1
        found.update((None if match[1] else line, code.strip()) for code in match[2].split(","))
    return frozenset(found)


def silencing_comment(diagnostic: Diagnostic) -> Replacement | None:
    """None where a line cannot be put above."""
    file, line = diagnostic.location.file, diagnostic.location.line
    text, start = file.line_text(line), file.line_starts[line]
    is_continued = line > 0 and file.line_text(line - 1).endswith("\\")
    if diagnostic.severity is Severity.ERROR or is_continued or re.match(r"\ufeff|\s*#\s*version", text):
        return None
    comment = f"{indentation(text)}// shader-lsp: ignore {diagnostic.code}{line_break_of(file)}"
    return Replacement(Location(file, start, start), comment)
