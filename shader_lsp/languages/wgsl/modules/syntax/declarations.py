"""Finds declarations in tokens that hold all branches at once, and so cannot be parsed."""

from typing import NamedTuple

from shader_lsp.syntax.nodes import NAME, Token

_KEYWORDS = frozenset(("fn", "struct", "alias", "override", "const", "let", "var"))
_OPENERS = {"(": 1, "<": 1, "[": 1, ")": -1, ">": -1, "]": -1, ">>": -2}


class Declaration(NamedTuple):
    """The indices are those of tokens. What decides the name's type lies from `first` to before `end`."""

    keyword: str  # or "member", or "parameter"
    at: int  # of the name
    first: int
    end: int
    is_global: bool


def declarations_in(tokens: list[Token]) -> dict[str, list[Declaration]]:
    found: dict[str, list[Declaration]] = {}
    texts = [token.text for token in tokens]
    depth, owner, statement = 0, "", 0
    for index, text in enumerate(texts):
        if text in ("{", "}", ";"):
            depth, statement = max(depth + (text == "{") - (text == "}"), 0), index + 1
            owner = owner if owner == "struct" and text == "{" else ""
        elif text in _KEYWORDS and not (index and texts[index - 1] in (".", "@")):
            if text in ("fn", "struct"):
                depth, owner = 0, text
            name = _after_template(texts, index + 1)
            if name < len(tokens) and tokens[name].kind == NAME:
                end = name + 1 if text == "struct" else _find(texts, name, ("{", "}", ";"))
                first = statement if depth == 0 else index
                found.setdefault(texts[name], []).append(Declaration(text, name, first, end, depth == 0))
        elif text == ":" and owner and index and tokens[index - 1].kind == NAME:
            keyword = "member" if owner == "struct" else "parameter"
            entry = Declaration(keyword, index - 1, index - 1, _end_of_type(texts, index + 1), False)
            found.setdefault(texts[index - 1], []).append(entry)
    return found


def _after_template(texts: list[str], index: int) -> int:
    return _find(texts, index, (">", ";", "{")) + 1 if texts[index : index + 1] == ["<"] else index


def _find(texts: list[str], start: int, wanted: tuple[str, ...]) -> int:
    return next((index for index in range(start, len(texts)) if texts[index] in wanted), len(texts))


def _end_of_type(texts: list[str], start: int) -> int:
    depth = 0
    for index in range(start, len(texts)):
        depth += _OPENERS.get(texts[index], 0)
        if depth < 0 or texts[index] in ("{", "}", ";", ":") or (depth == 0 and texts[index] == ","):
            return index
    return len(texts)
