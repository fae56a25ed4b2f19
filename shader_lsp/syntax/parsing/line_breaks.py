"""A seam is a line break inside a statement where the layout says that a new statement begins.

It is what a half-typed line leaves: the finished line below is not indented as its continuation would be.
"""

from collections.abc import Container, Iterator

from shader_lsp.syntax.nodes import NAME, NUMBER, STRING, Token
from shader_lsp.syntax.parsing.indentation import Lines

_BOUNDS = frozenset("{};")
_OPENERS, _CLOSERS = frozenset(("(", "[", "_CAST", "_OPEN")), frozenset((")", "]", "_CLOSE"))
_EFFECTS = frozenset(("=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "^=", "|=", "++", "--", ":"))
_WITHIN_OPERAND = frozenset((NAME, ".", "::", *_OPENERS, *_CLOSERS))
_ONLY_CONTINUING = frozenset((NUMBER, STRING, "BOOLEAN", "else", *"+-/%<>!~&|^?:.,;=)]"))
_CONTROL_WORDS = frozenset(("if", "else", "for", "while"))
_LONGEST_HEAD = 200


def reads_as_statement(tokens: list[Token], index: int) -> bool:
    """Whether what starts here is likelier a statement or a declaration than an operand."""
    if tokens[index].kind not in (NAME, "(", "_CAST", "*", "::"):
        return tokens[index].kind not in _ONLY_CONTINUING
    depth, previous = 0, ""
    for token in tokens[index + (tokens[index].kind == "*") : index + _LONGEST_HEAD]:
        kind = token.kind
        if kind in _BOUNDS:
            return depth == 0 and kind == ";" and previous == ")"
        if depth == 0 and (kind in _EFFECTS or (kind == NAME and previous in (NAME, "]", "_CLOSE"))):
            return True
        if depth == 0 and (kind not in _WITHIN_OPERAND or kind in _CLOSERS):
            return False
        depth += (kind in _OPENERS) - (kind in _CLOSERS)
        previous = kind
    return True


def is_seam(tokens: list[Token], index: int, first: Token, lines: Lines) -> bool:
    """`first` starts the statement that is still open at the index."""
    return (
        lines.starts_line(tokens, index)
        and lines.indentation(tokens[index]) <= lines.indentation(first)
        and reads_as_statement(tokens, index)
    )


def seams(tokens: list[Token], lines: Lines, keywords: Container[str]) -> Iterator[int]:
    """Those that the grammar may have read across, in a way that changes what the later line means."""
    first = done = 0
    for index in lines.line_starts(tokens):
        if tokens[index - 1].kind in _BOUNDS or tokens[index].kind == "{":
            continue
        first = next((at for at in range(index - 1, done, -1) if _starts_statement(tokens, at, lines)), first)
        done = index - 1
        if tokens[index - 1].kind == "]" and tokens[lines.line_start(tokens, index - 1)].kind == "[":
            continue  # a line of attributes, whatever stands above it
        is_keyword = tokens[index - 1].kind == "." and tokens[index].text in keywords  # it was taken for a member
        if is_keyword or (is_seam(tokens, index, tokens[first], lines) and not _is_usual(tokens, first, index)):
            yield index


def _starts_statement(tokens: list[Token], index: int, lines: Lines) -> bool:
    if tokens[index - 1].kind == ":":
        return tokens[lines.line_start(tokens, index - 1)].kind in ("case", "default")
    return tokens[index - 1].kind in _BOUNDS or tokens[index].kind in _CONTROL_WORDS


def _is_usual(tokens: list[Token], first: int, index: int) -> bool:
    """Attributes have a line of their own by custom, and so has the heading of a loop that is not indented."""
    head, following = [each.text for each in tokens[first : first + 2]], tokens[index : index + 2]
    last = tokens[index - 1]
    if head[0] in ("@", "[", "layout", "template") and (last.kind in _CLOSERS or tokens[index - 2].kind == "@"):
        texts = [each.text for each in tokens[first:index]]
        return following[0].kind != "@" or following[-1].text not in texts
    return (last.kind == ":" and head[0] in ("case", "default")) or (
        head[0] == "for" and following[0].kind == "for" and last.kind == ")"
    )
