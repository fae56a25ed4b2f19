"""Tells from the indentation which brace is to blame when they do not pair up."""

from collections.abc import Iterator

from shader_lsp.syntax.lines import Lines
from shader_lsp.syntax.nodes import Token


def surplus_brace(tokens: list[Token], lines: Lines) -> Token | None:
    """If there are more `}` than `{`: the first that is indented deeper than the `{` it would close."""
    kinds = [token.kind for token in tokens]
    if kinds.count("}") <= kinds.count("{"):
        return None
    for opener, index in _pairs(tokens):
        closer = tokens[index]
        if opener is None or (
            lines.starts_line(tokens, index) and lines.indentation(closer) > lines.indentation(opener)
        ):
            return closer
    return None


def unclosed_brace(tokens: list[Token], lines: Lines) -> Token | None:
    """If there are more `{` than `}`: the first whose `}` is indented less, else the last one left open."""
    openers = [token for token in tokens if token.kind == "{"]
    pairs = [(opener, index) for opener, index in _pairs(tokens) if opener is not None]
    if len(pairs) == len(openers):
        return None
    for opener, index in pairs:
        if lines.starts_line(tokens, index) and lines.indentation(tokens[index]) < lines.indentation(opener):
            return opener
    closed = {opener for opener, _ in pairs}
    return next(opener for opener in reversed(openers) if opener not in closed)


def _pairs(tokens: list[Token]) -> Iterator[tuple[Token | None, int]]:
    """Each `}` by index, with the `{` that it closes."""
    opened: list[Token] = []
    for index, token in enumerate(tokens):
        if token.kind == "{":
            opened.append(token)
        elif token.kind == "}":
            yield (opened.pop() if opened else None), index
