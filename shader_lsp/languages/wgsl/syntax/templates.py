"""Tells the angle brackets of template lists from comparisons and shifts, by the specification's algorithm."""

from shader_lsp.syntax.nodes import NAME, Token

OPEN, CLOSE = "_OPEN", "_CLOSE"

_STARTS_WITH_GREATER = frozenset((">", ">>", ">=", ">>="))
_ENDS_EXPRESSION = frozenset((";", "{", ":", "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<="))
_ENDS_EXPRESSION |= {"if", "while", "switch", "return", "const_assert"}  # below a half-typed `a <`
_SIGNIFICANT = _STARTS_WITH_GREATER | _ENDS_EXPRESSION | {"<", "(", "[", ")", "]", "&&", "||"}


def discover_templates(tokens: list[Token]) -> list[Token]:
    """Gives the brackets their own kinds, splitting a token such as `>>=` that starts with one."""
    result: list[Token] = []
    done = 0
    for index in [index for index, token in enumerate(tokens) if token.kind == "<"]:
        if index >= done:
            result += tokens[done:index]
            done = _settle(tokens, index, result)
    return result + tokens[done:]


def _settle(tokens: list[Token], start: int, result: list[Token]) -> int:
    """Copies from the `<` at `start` until no list can be open, and returns the index of the next token."""
    candidates: list[tuple[Token, int]] = []  # each `<` that may open a list, and how deep in brackets it is
    depth = 0
    for index in range(start, len(tokens)):
        token = tokens[index]
        kind = token.kind
        if kind == "<":
            if result and result[-1].kind in (NAME, "var"):
                candidates.append((token, depth))
        elif kind not in _SIGNIFICANT:
            pass
        elif kind in ("(", "["):
            depth += 1
        elif kind == ">" and candidates[-1][1] == depth:
            candidates.pop()[0].kind, token.kind = OPEN, CLOSE
        elif kind in _STARTS_WITH_GREATER:
            while token.kind in _STARTS_WITH_GREATER and candidates and candidates[-1][1] == depth:
                candidates.pop()[0].kind = OPEN
                result.append(Token(CLOSE, ">", token.start, token.start + 1))
                token = Token(token.text[1:], token.text[1:], token.start + 1, token.end)
            if token.kind in ("=", ">>="):
                candidates.clear()
        elif kind in _ENDS_EXPRESSION:
            candidates.clear()
        else:
            while candidates and candidates[-1][1] >= depth:
                candidates.pop()
            depth -= kind in (")", "]")
        if token.text:
            result.append(token)
        if not candidates:
            return index + 1
    return len(tokens)
