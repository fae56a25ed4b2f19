"""Tells the angle brackets of templates from comparisons, also where nothing says what the names are."""

from collections.abc import Container

from shader_lsp.formatting.roles import TEMPLATE_CLOSE, TEMPLATE_OPEN, UNKNOWN, is_macro_like, is_numeric_type
from shader_lsp.formatting.rows import Row
from shader_lsp.syntax.language import Syntax
from shader_lsp.syntax.nodes import COMMENT, NAME, NUMBER, Token

ANNOTATIONS = "ANNOTATIONS"  # the `<` of an effect's `< string name = "a"; >`
_LONGEST_LIST = 100  # tokens
_IN_ARGUMENTS = frozenset((NAME, NUMBER, ",", "::", ".", "*", "+", "-", "/"))
_OPERAND_STARTS = frozenset((NAME, "(", "["))
_NEVER_AFTER = frozenset((NUMBER, "-", "+", "!", "~"))


def mark_templates(rows: list[Row], syntax: Syntax, known: Container[str]) -> None:
    """`known` are the names that the parser took for templates. A token that ends two lists may be split."""
    tokens = [token for row in rows for token in row.code]
    marked = syntax.with_templates(tokens)
    if marked is None:
        for index in [index for index, token in enumerate(tokens) if token.kind == "<"]:
            if index and tokens[index].kind == "<":
                _guess(tokens, index, known)
    elif marked != tokens:
        _share_out(marked, rows)


def _share_out(tokens: list[Token], rows: list[Row]) -> None:
    done = ordinal = 0
    for row in rows:
        end = done + len(row.code)
        while end < len(tokens) and tokens[end].start < row.stop:
            end += 1
        if end - done != len(row.code):
            comments = [each for each in row.tokens if each.kind == COMMENT]
            row.code = tokens[done:end]
            row.tokens = sorted(row.code + comments, key=lambda each: each.start)
        row.ordinal, done = ordinal, end
        ordinal += len(row.tokens)


def _guess(tokens: list[Token], start: int, known: Container[str]) -> None:
    name, ahead = tokens[start - 1], [each.kind for each in tokens[start + 1 : start + 4]]
    if [NAME, "="] in (ahead[:2], ahead[1:]) and ahead[0] == NAME and name.text != "template":
        tokens[start].kind = ANNOTATIONS
        return
    if name.kind not in (NAME, "=") or name.text == "operator":
        return
    is_known = name.text == "template" or name.text in known
    angles = _angles(tokens, start, is_declaration=name.text == "template")
    if not angles:
        return
    inside = tokens[start + 1 : angles[-1]]
    following = tokens[angles[-1] + 1].kind if angles[-1] + 1 < len(tokens) else ";"
    if following in _NEVER_AFTER:
        return
    # `f(a < b, c > d)` is two comparisons.
    is_open = following in _OPERAND_STARTS and not is_known and any(each.kind == "," for each in inside)
    if is_open and not (_is_type_like(name.text) or is_numeric_type(inside[0].text)):
        if tokens[start].start == name.end and tokens[angles[-1]].end < tokens[angles[-1] + 1].start:
            tokens[start].kind = tokens[angles[-1]].kind = UNKNOWN
        return
    for index in angles:
        tokens[index].kind = TEMPLATE_OPEN if tokens[index].text == "<" else TEMPLATE_CLOSE


def _is_type_like(name: str) -> bool:
    return name in ("vector", "matrix") or (len(name) > 1 and name[0].isupper() and not is_macro_like(name))


def _angles(tokens: list[Token], start: int, *, is_declaration: bool) -> list[int]:
    """The brackets of the list that may start there and of those in it; none if it cannot be one."""
    angles, depth, nesting = [], 0, 0
    for index in range(start, min(start + _LONGEST_LIST, len(tokens))):
        kind = tokens[index].kind
        if kind in ("(", "[", ")", "]"):
            nesting += 1 if kind in "([" else -1
        elif kind in (";", "{", "}"):
            break
        elif nesting:
            continue
        elif kind in ("<", ">", ">>"):
            depth += 1 if kind == "<" else -len(kind)
            angles.append(index)
            if depth <= 0:
                return [] if depth else angles
        elif kind not in _IN_ARGUMENTS and not (is_declaration and kind in ("=", "...")):
            break
        if nesting < 0:
            break
    return []
