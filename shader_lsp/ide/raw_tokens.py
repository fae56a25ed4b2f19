"""A file's tokens as they are written: before macros, and with directives and inactive branches."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source.text import LINE_BREAK, Location, SourceFile
from shader_lsp.syntax.lexer import Lexer
from shader_lsp.syntax.nodes import Token

Line = list[Token]  # a logical line; never empty

OPENERS = frozenset("([{")
CLOSERS = frozenset(")]}")


def lines_in(lexer: Lexer, text: str, base: int = 0) -> list[Line]:
    """`base` is the offset of the text in its file."""
    lines, position = [], 0
    while position < len(text):
        line, position = lexer.line(text, position, -base)
        if line:
            lines.append(line)
    return lines


@lru_cache(maxsize=32)
def _latest(lexer: Lexer, path: str) -> dict[str, list[Line]]:
    """By text. It holds one, so that the versions of a file that is being typed in do not pile up."""
    return {}


def written_lines(analysis: Analysis, file: SourceFile) -> list[Line]:
    lexer = analysis.language.syntax.lexer
    known = _latest(lexer, file.path)
    if file.text not in known:
        known.clear()
        known[file.text] = lines_in(lexer, file.text)
    return known[file.text]


def directive_of(line: Line) -> str | None:
    """None for a line of code."""
    return None if line[0].text != "#" else line[1].text if len(line) > 1 else ""


def files_of(analysis: Analysis) -> dict[str, SourceFile]:
    """All that the unit reads, by path."""
    unit = analysis.unit
    included = (file for _, file in unit.includes if file)
    return {file.path: file for file in (*included, *(each[1].file for each in unit.placements), analysis.file)}


def written_names(analysis: Analysis, name: str) -> Iterator[tuple[Location, Line]]:
    """Every place in the unit's files where the name stands outside a comment."""
    for file in files_of(analysis).values():
        for line in written_lines(analysis, file) if name in file.text else ():
            if directive_of(line) != "include" or line[-1].text != ">":
                own = line[2:] if line[0].text == "#" else line
                yield from ((Location(file, each.start, each.end), line) for each in own if each.text == name)


def is_within(location: Location, outer: Location | None) -> bool:
    """None stands for everywhere."""
    return outer is None or (location.file.path == outer.file.path and outer.start <= location.start < outer.end)


def indentation(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def line_break_of(file: SourceFile) -> str:
    found = LINE_BREAK.search(file.text)
    return found[0] if found else "\n"


def partner(tokens: Sequence[Token], index: int) -> int | None:
    """The index of the bracket that pairs with the one at `index`."""
    step, depth = 1 if tokens[index].text in OPENERS else -1, 0
    while 0 <= index < len(tokens):
        depth += (tokens[index].text in OPENERS) - (tokens[index].text in CLOSERS)
        if depth == 0:
            return index
        index += step
    return None


def split_at_commas(tokens: Sequence[Token]) -> list[list[Token]]:
    """Commas inside brackets, or inside a template list that is closed, do not count."""
    parts: list[list[Token]] = [[]]
    index = 0
    while index < len(tokens):
        text = tokens[index].text
        last = partner(tokens, index) if text in OPENERS else _template_end(tokens, index) if text == "<" else index
        last = len(tokens) - 1 if last is None else last
        if text == ",":
            parts.append([])
        else:
            parts[-1] += tokens[index : last + 1]
        index = last + 1
    return parts


def _template_end(tokens: Sequence[Token], opener: int) -> int:
    """The `>` of `name<a, b>(`; the opener itself if this is no such list."""
    depth = 0
    for index in range(opener, len(tokens) - 1):
        text = tokens[index].text
        depth += {"<": 1, ">": -1, ">>": -2}.get(text, 0)
        if depth <= 0 or text in OPENERS or text in CLOSERS:
            return index if depth == 0 and tokens[index + 1].text == "(" else opener
    return opener


def name_before(tokens: Sequence[Token], opener: int) -> int | None:
    """The index of the name that the `(` at `opener` calls, passing over a template list."""
    index, depth = opener - 1, 0
    while index >= 0 and (depth or tokens[index].text in (">", ">>")):
        if tokens[index].text in OPENERS or tokens[index].text in CLOSERS or tokens[index].text == ";":
            return None
        depth += {"<": -1, ">": 1, ">>": 2}.get(tokens[index].text, 0)
        index -= 1
    return index if index >= 0 and tokens[index].text.isidentifier() else None


def member_end(tokens: Sequence[Token], name: int, next_name: int | None) -> int:
    """The index of the last token of a member's declaration. `next_name` is where the next member's name starts."""
    comma, index = None, name
    while index + 1 < len(tokens) and tokens[index].text != ";":
        following = tokens[index + 1]
        if following.text == "}":
            break
        if following.start == next_name:
            return index if comma is None else comma
        index += 1
        if following.text == ",":
            comma = index
        elif following.text in OPENERS:
            index = partner(tokens, index) or index
    return index
