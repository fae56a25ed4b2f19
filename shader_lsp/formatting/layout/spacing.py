"""The spaces between two tokens of a row, by their roles."""

from functools import cache

from shader_lsp.formatting.roles import (
    ATTRIBUTE_CLOSE,
    ATTRIBUTE_OPEN,
    CAST_CLOSE,
    CONDITION_CLOSE,
    LABEL_COLON,
    LIST_CLOSE,
    LIST_OPEN,
    LOOSE_NAME,
    OPERAND_ENDS,
    POSTFIX,
    PREFIX,
    TEMPLATE_CLOSE,
    TEMPLATE_OPEN,
    UNKNOWN,
    is_macro_like,
)
from shader_lsp.formatting.rows import Row, columns_of
from shader_lsp.syntax.language import Syntax
from shader_lsp.syntax.nodes import COMMENT, NAME, NUMBER, Token

# Besides 0 and 1:
_EITHER = -1  # none or one, as the author has it
_AS_WRITTEN = -2
_BY_TEXT = -3  # none, unless the texts speak against it

_HUG_NEXT = frozenset(("(", "[", ATTRIBUTE_OPEN, TEMPLATE_OPEN, ".", "::", "@", PREFIX))
_HUG_PREVIOUS = frozenset((")", "]", ",", ";", POSTFIX, LABEL_COLON, TEMPLATE_CLOSE, ATTRIBUTE_CLOSE, CAST_CLOSE))
_HUG_PREVIOUS |= {CONDITION_CLOSE}
_NEVER_JOINS = frozenset("()[]{},;@")


@cache
def _rule(left: str, right: str) -> int:
    if COMMENT in (left, right) or (UNKNOWN in (left, right) and right not in (",", ";")):
        return _AS_WRITTEN
    if (left, right) in ((";", ";"), ("{", "}"), (ATTRIBUTE_CLOSE, ATTRIBUTE_OPEN), (NUMBER, "."), (".", NUMBER)):
        return _EITHER
    if left == LIST_OPEN or right == LIST_CLOSE or (left == CAST_CLOSE and right not in _HUG_PREVIOUS):
        return _EITHER
    if left == LOOSE_NAME and right in ("(", "[", TEMPLATE_OPEN):
        return _EITHER
    if left in _HUG_NEXT or right in _HUG_PREVIOUS:
        return 0 if left in _NEVER_JOINS or right in _NEVER_JOINS else _BY_TEXT
    if right in ("(", "[", ".", "::", TEMPLATE_OPEN) and left in OPERAND_ENDS:
        return _EITHER if right == "::" else _BY_TEXT if (left, right) == (NAME, "(") else 0
    return 1


def space(rows: list[Row], text: str, syntax: Syntax, tab_width: int) -> None:
    rules: dict[str, dict[str, int]] = {}
    for row in rows:
        if row.is_kept or not row.tokens:
            continue
        gaps, left, is_regular = [0], row.tokens[0], True
        for right in row.tokens[1:]:
            try:
                gap = rules[left.kind][right.kind]
            except KeyError:
                gap = rules.setdefault(left.kind, {})[right.kind] = _rule(left.kind, right.kind)
            written = right.start - left.end
            if gap != written:
                if gap < 0:
                    gap = _settled(gap, left, right, syntax) if written else 0
                is_regular &= gap == written
            gaps.append(gap)
            left = right
        row.gaps, row.is_regular = gaps, is_regular
        if text.find("\t", row.tokens[0].end, left.start) >= 0:
            row.is_regular = False
            _measure_tabs(row, text, tab_width)
        if left.kind == COMMENT and len(gaps) > 1 and not gaps[-1]:
            gaps[-1], row.is_regular = 1, False


def _settled(rule: int, left: Token, right: Token, syntax: Syntax) -> int:
    """For tokens that have space between them."""
    if rule == _AS_WRITTEN:
        return right.start - left.end
    if rule == _EITHER:
        return 1
    if right.kind == "(" and left.kind == NAME:  # the macro may stand for `return`, or for an operator
        return int(syntax.has_preprocessor and is_macro_like(left.text) is not None)
    if left.kind == right.kind == TEMPLATE_CLOSE and not syntax.is_c_like:
        return 0
    return int([each.text for each in syntax.lexer.tokens(left.text + right.text)] != [left.text, right.text])


def _measure_tabs(row: Row, text: str, tab_width: int) -> None:
    tokens, columns = row.tokens, columns_of(row, text, tab_width)
    for index in range(1, len(tokens)):
        if _rule(tokens[index - 1].kind, tokens[index].kind) == _AS_WRITTEN:
            written = columns[index] - columns[index - 1] - len(tokens[index - 1].text)
            row.gaps[index] = max(written, int(tokens[index].start > tokens[index - 1].end))
