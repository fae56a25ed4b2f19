"""Drops the parentheses around a declared name, as in `float (x) = 1;`, which a grammar would take for a call."""

from operator import attrgetter

from shader_lsp.languages.hlsl.syntax.disambiguation import is_type_name
from shader_lsp.languages.hlsl.syntax.keywords import CLOSE, NAMELESS, OPEN, QUALIFIER
from shader_lsp.languages.hlsl.types.names import basic_types
from shader_lsp.source.environment import Environment
from shader_lsp.syntax.nodes import NAME, Token
from shader_lsp.syntax.preprocessing.macros import Macro

_KIND = attrgetter("kind")
_FOLLOWERS = frozenset(";=,[:()")
_TYPE_ENDS = (NAME, CLOSE)
_LOOK_BACK = 64  # tokens; keeps a long list of constructors linear
_PAIRS = {")": "(", "]": "[", CLOSE: OPEN}


def without_parentheses(tokens: list[Token], environment: Environment[Macro]) -> list[Token]:
    result: list[Token] = []
    done = 0
    for index in [index for index, token in enumerate(tokens) if token.kind == "("]:
        closer = _closer(tokens, index) if index >= done else 0
        if closer and tokens[closer + 1].kind in _FOLLOWERS:
            result += tokens[done:index]
            done = index
            if result and _declares(result, tokens[closer + 1].kind, environment):
                result += tokens[index + 1 : closer]
                done = closer + 1
    return result + tokens[done:] if done else tokens


def with_nameless_marked(tokens: list[Token], environment: Environment[Macro]) -> list[Token]:
    """Marks the `float;` that declares nothing. In a function's body it parses as it is, so the search ends there."""
    marked, start = [], 0
    for index, token in enumerate(tokens):
        if token.kind not in (";", "{"):
            continue
        if token.kind == "{" and any(each.kind == ")" for each in tokens[max(index - 3, start) : index]):
            break
        if token.kind == ";" and index > start and tokens[index - 1].kind == NAME:
            is_alone = set(map(_KIND, tokens[start : index - 1])) <= {QUALIFIER}
            marked += [index] if is_alone and is_type_name(tokens[index - 1].text, environment) else []
        start = index + 1
    for index in reversed(marked):
        end = tokens[index - 1].end
        tokens.insert(index, Token(NAMELESS, "", end, end, tokens[index - 1].spelled))
    return tokens


def _closer(tokens: list[Token], opener: int) -> int:
    """The index of the `)` of `(name)` or `(name[2])`, if a token follows it; else 0."""
    index = opener + 2
    if index >= len(tokens) or tokens[opener + 1].kind != NAME:
        return 0
    while index + 2 < len(tokens) and tokens[index].kind == "[" and tokens[index + 2].kind == "]":
        index += 3
    return index if index + 1 < len(tokens) and tokens[index].kind == ")" else 0


def _declares(before: list[Token], following: str, environment: Environment[Macro]) -> bool:
    last = len(before) - 1
    if before[last].kind == ",":
        start = _list_start(before, last)
        return (
            following in ";=,[" and _starts_statement(before, start) and _starts_declaration(before[start : start + 2])
        )
    name = _opener(before, last) - 1 if before[last].kind == CLOSE else last
    if name < 0 or before[name].kind != NAME:
        return False
    text, previous = before[name].text, before[name - 1].kind if name else ""
    if previous == "(" and before[name - 2].kind == "for":
        is_declaration = following == "="
    elif previous in ("(", ","):
        start = _list_start(before, name) - 1
        is_heading = start > 1 and before[start].kind == "(" and before[start - 1].kind == NAME
        is_declaration = is_heading and before[start - 2].kind in _TYPE_ENDS
    elif previous in ("", QUALIFIER):
        is_declaration = True
    else:
        # A method may have the name of a struct, so `Sample(x);` stays a call.
        is_declaration = (following in "=(" or text in basic_types(True)) and _starts_statement(before, name)
    return is_declaration and is_type_name(text, environment)


def _starts_statement(tokens: list[Token], index: int) -> bool:
    previous = tokens[index - 1].kind if index else ";"
    return previous in (";", "}") or (previous == "{" and (index < 2 or tokens[index - 2].kind not in ("=", ",", "{")))


def _starts_declaration(tokens: list[Token]) -> bool:
    return tokens[0].kind == QUALIFIER or [token.kind for token in tokens] in ([NAME, NAME], [NAME, OPEN])


def _opener(tokens: list[Token], closer: int) -> int:
    kind, depth = tokens[closer].kind, 0
    for index in range(closer, -1, -1):
        depth += (tokens[index].kind == kind) - (tokens[index].kind == _PAIRS[kind])
        if depth == 0:
            return index
    return 0


def _list_start(tokens: list[Token], index: int) -> int:
    """Where the statement or the list in brackets starts that holds the index. Only nearby tokens are looked at."""
    nearest = max(index - _LOOK_BACK, 0)
    while index > nearest and (kind := tokens[index - 1].kind) not in (";", "{", "}", "(", "["):
        index = _opener(tokens, index - 1) if kind in _PAIRS else index - 1
    return index
