"""Where an attribute, and the piece of syntax that it stands on, end. This works on tokens that do not parse too."""

from typing import NamedTuple

CONDITIONALS = ("if", "elif", "else")

_SCOPES_SEARCHED = 128  # WGSL lets blocks nest no deeper
_WITH_BLOCK = ("{", "fn", "struct", "if", "switch", "loop", "for", "while", "continuing", "case", "default")
_DEPTHS = {"(": 1, "[": 1, "<": 1, ")": -1, "]": -1, ">": -1, ">>": -2}


def after_attribute(texts: list[str], index: int) -> int:
    """`index` is that of its `@`."""
    if texts[index + 2 : index + 3] != ["("] or texts[index + 1] == "else":
        return min(index + 2, len(texts))
    depth = 0
    for at in range(index + 2, len(texts)):
        depth += (texts[at] == "(") - (texts[at] == ")")
        if depth == 0 or texts[at] in (";", "{", "}"):
            return at + (depth == 0)
    return len(texts)


def after_element(texts: list[str], index: int) -> int:
    """For a member or a parameter, with its comma."""
    depth = 0
    for at in range(index, len(texts)):
        depth += _DEPTHS.get(texts[at], 0)
        if depth < 0 or texts[at] in ("{", "}"):
            return at
        if texts[at] == ";" or (texts[at] == "," and depth == 0):
            return at + 1
    return len(texts)


def after_statement(texts: list[str], index: int, closers: dict[int, int]) -> int:
    """For a declaration, a statement or a clause of a switch. `closers` pairs the braces."""
    if index < len(texts) and texts[index] in _WITH_BLOCK:
        end = _after_block(texts, index, closers)
        while texts[index] == "if" and texts[end : end + 1] == ["else"]:
            end = _after_block(texts, end + 1, closers)
        return end
    at = index
    while at < len(texts) and texts[at] not in (";", "}"):
        if at > index and texts[at] == "@":  # the statement lacks its `;`
            return at
        at = closers.get(at, at) + 1
    return at + (texts[at : at + 1] == [";"])


def _after_block(texts: list[str], index: int, closers: dict[int, int]) -> int:
    brace = next((at for at in range(index, len(texts)) if texts[at] in ("{", "}")), len(texts))
    return brace if texts[brace : brace + 1] != ["{"] else closers.get(brace, len(texts) - 1) + 1


def brace_pairs(texts: list[str]) -> dict[int, int]:
    pairs, opened = {}, []
    for index, text in enumerate(texts):
        if text == "{":
            opened.append(index)
        elif text == "}" and opened:
            pairs[opened.pop()] = index
    return pairs


def after_attributes(texts: list[str], index: int) -> int:
    while texts[index : index + 1] == ["@"]:
        index = after_attribute(texts, index)
    return index


def is_conditional(texts: list[str], first: int, end: int) -> bool:
    """Whether a run of attributes has a condition."""
    return any(texts[at] == "@" and texts[at + 1] in CONDITIONALS for at in range(first, end - 1))


class _Block(NamedTuple):
    opener: int | None  # if it is conditional
    certain: set[str]  # the names that it declares under any flags
    declared: dict[str, set[int]]  # all, each with the conditional blocks within this one that hold its declaration


def transparent_blocks(texts: list[str]) -> set[int]:
    """The `{` of each conditional block whose declarations are used after it.

    By the specification such a block is a scope, but the linker in Bevy drops its braces. Code tells which it expects.
    """
    found: set[int] = set()
    blocks, conditional_at, index = [_Block(None, set(), {})], -1, 0
    while index < len(texts):
        text, block = texts[index], blocks[-1]
        if text == "@":
            end = after_attributes(texts, index)
            conditional_at, index = end if is_conditional(texts, index, end) else -1, end
            continue
        if text == "{":
            blocks.append(_Block(index if index == conditional_at else None, set(), {}))
        elif text == "}" and len(blocks) > 1:
            blocks.pop()
            for name, inner in block.declared.items() if block.opener is not None else ():
                blocks[-1].declared.setdefault(name, set()).update(inner, [block.opener or 0])
        elif index and texts[index - 1] in ("let", "var", "const"):
            block.declared.setdefault(text, set())
            block.certain.update([text] if index - 1 != conditional_at else [])
        elif texts[index + 1 : index + 2] == [":"] and len(blocks) == 1:  # a parameter
            block.certain.add(text)
        elif texts[index - 1] != "." and not any(text in each.certain for each in blocks[-_SCOPES_SEARCHED:]):
            for each in blocks[-_SCOPES_SEARCHED:]:
                if openers := each.declared.get(text):
                    found |= openers
                    openers.clear()
        index += 1
    return found
