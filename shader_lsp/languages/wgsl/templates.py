"""Tells the angle brackets of template lists from comparisons and shifts, by the specification's algorithm."""

from shader_lsp.syntax.nodes import NAME, Token

OPEN, CLOSE = "_OPEN", "_CLOSE"

_STARTS_WITH_GREATER = frozenset((">", ">>", ">=", ">>="))
_ENDS_EXPRESSION = frozenset((";", "{", ":", "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<="))
_SIGNIFICANT = _STARTS_WITH_GREATER | _ENDS_EXPRESSION | {"<", "(", "[", ")", "]", "&&", "||"}


def discover_templates(tokens: list[Token]) -> list[Token]:
    """Gives the brackets their own kinds, splitting a token such as `>>=` that starts with one."""
    result: list[Token] = []
    candidates: list[tuple[Token, int]] = []  # each `<` that may open a list, and how deep in brackets it is
    depth = 0
    for token in tokens:
        kind = token.kind
        if kind == "<":
            if result and result[-1].kind in (NAME, "var"):
                candidates.append((token, depth))
        elif not candidates or kind not in _SIGNIFICANT:
            pass
        elif kind in ("(", "["):
            depth += 1
        elif kind in _STARTS_WITH_GREATER:
            while token.kind in _STARTS_WITH_GREATER and candidates and candidates[-1][1] == depth:
                candidates.pop()[0].kind = OPEN
                result.append(Token(CLOSE, ">", token.start, token.start + 1))
                token = Token(token.text[1:], token.text[1:], token.start + 1, token.end)
            if not token.text:
                continue
            if token.kind in ("=", ">>="):
                candidates.clear()
        elif kind in _ENDS_EXPRESSION:
            candidates.clear()
        else:
            while candidates and candidates[-1][1] >= depth:
                candidates.pop()
            depth -= kind in (")", "]")
        result.append(token)
    return result
