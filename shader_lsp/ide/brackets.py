"""Bracket matching over tokens, for code that may not parse: pairs, argument lists and the ends of members."""

from collections.abc import Sequence

from shader_lsp.syntax.nodes import Token

OPENERS = frozenset("([{")
CLOSERS = frozenset(")]}")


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
