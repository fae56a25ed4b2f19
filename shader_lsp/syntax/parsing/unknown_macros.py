"""Passes over lines such as `CBUFFER_START(x)`, whose macro a missing include would have defined."""

from shader_lsp.syntax.nodes import NAME, SKIPPED, Token
from shader_lsp.syntax.parsing.indentation import Lines

_STATEMENT_ENDS = (";", "{", "}", SKIPPED)


def without_macro_lines(tokens: list[Token], lines: Lines) -> tuple[list[Token], set[str]]:
    """The tokens with SKIPPED for each such line, so that the code around it is checked; and the names in those."""
    kept: list[Token] = []
    names: set[str] = set()
    index = 0
    while index < len(tokens):
        end = _macro_line_end(tokens, index, lines) if not kept or kept[-1].kind in _STATEMENT_ENDS else None
        if end is None:
            kept.append(tokens[index])
        else:
            kept.append(Token(SKIPPED, "", tokens[index].start, tokens[end - 1].end))
            names.update(token.text for token in tokens[index:end] if token.kind == NAME)
        index = end or index + 1
    return kept, names


def _macro_line_end(tokens: list[Token], start: int, lines: Lines) -> int | None:
    """The index after a name in capitals and its arguments, if a new statement starts on the next line."""
    if tokens[start].kind != NAME or not tokens[start].text.isupper():
        return None
    end, depth = start + 1, 0
    while end < len(tokens) and (depth or (end == start + 1 and tokens[end].kind == "(")):
        if tokens[end].kind in _STATEMENT_ENDS:
            return None
        depth += (tokens[end].kind == "(") - (tokens[end].kind == ")")
        end += 1
    if end == len(tokens) or tokens[end].kind == "}":
        return None if depth else end
    starts_statement = tokens[end].text.isidentifier() or tokens[end].kind == "["
    return end if starts_statement and lines.starts_line(tokens, end) else None
