"""Tells a template's `<` from less-than, and a cast's `(` from a parenthesis, by the names declared so far.

The names of types and templates are kept with the macros, whatever their scope.
"""

from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from shader_lsp.languages.hlsl.syntax.keywords import (
    CAST,
    CLOSE,
    DECLTYPE,
    OPEN,
    QUALIFIER,
    RECORD,
    UNSIZED,
    VULKAN_TEMPLATES,
)
from shader_lsp.languages.hlsl.tables.builtins import template_names, type_names
from shader_lsp.languages.hlsl.types.names import basic_types
from shader_lsp.source import codes
from shader_lsp.source.environment import Environment, Key
from shader_lsp.source.problems import Fix, Reporter
from shader_lsp.syntax.nodes import NAME, NUMBER, STRING, Token
from shader_lsp.syntax.preprocessing.macros import Macro

_TYPE = Key[bool]("type")
_TEMPLATE = Key[str]("template")
_ENUM = Key[bool]("enum")
# What a `<` may open. Unless that is a type, what follows the `>` must fit too.
_OF_TYPE, _OF_FUNCTION, _OF_METHOD, _UNKNOWN, _HIDDEN = "type", "function", "method", "unknown", "hidden"
_FOLLOWERS = {_OF_FUNCTION: ("(", ")"), _OF_METHOD: ("(",), _UNKNOWN: (NAME,), _HIDDEN: (NAME, "(", "::")}
_TEMPLATE_FUNCTIONS = frozenset(("Load", "Store", "RawBufferLoad", "RawBufferStore"))
_ANGLE_EVENTS = frozenset(("<", ">", ">>", "(", ")", "[", "]", ";", "{", "}", "&&", "||", "?", "="))
_TYPE_EVENTS = frozenset(("{", "[", OPEN, "}", "]", CLOSE, RECORD, "enum", "using", "typename"))
_AFTER_VARIABLE = frozenset(";=,):[")
_STATEMENT_STARTS = frozenset((";", "{", "}", QUALIFIER))
_NEVER_BEFORE_CAST = frozenset((NAME, CLOSE, "if", "while", "for", "switch", "sizeof", "_Static_assert"))
_ONLY_OPERAND_STARTS = frozenset((NAME, NUMBER, STRING, "!", "~", "sizeof"))
_EITHER_STARTS = frozenset(("+", "-", "++", "--", "(", "::"))


class _Pending(NamedTuple):
    token: Token
    depth: int
    role: str


class _Variables:
    """The names that an item declares. One may hide a type, as in `Light Light;` or `float half = 0.5;`."""

    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = tokens

    def __contains__(self, name: str) -> bool:
        return name in self.names

    @cached_property
    def names(self) -> set[str]:
        tokens = self._tokens
        return {
            name.text
            for index, (type_, name, following) in enumerate(zip(tokens, tokens[1:], tokens[2:], strict=False))
            if type_.kind == NAME == name.kind
            and following.kind in _AFTER_VARIABLE
            and not any(token.text == "typedef" for token in tokens[max(index - 3, 0) : index])
        }


def is_local(tokens: list[Token], environment: Environment[Macro]) -> bool:
    """Whether no statement's marks depend on the variables that another declares."""
    texts = [token.text for token in tokens]
    if "typename" in texts or "template" in texts or "])(" in "".join(texts):
        return False
    names = _Variables(tokens).names
    return not any(is_type_name(name, environment) or environment.state(_TEMPLATE.of(name)) for name in names)


def mark_templates(tokens: list[Token], environment: Environment[Macro]) -> list[Token]:
    """Gives a new list, as a `>>` may close two."""
    result: list[Token] = []
    pending: list[_Pending] = []
    depth, variables = 0, _Variables(tokens)
    for index, token in enumerate(tokens):
        kind = token.kind
        result.append(token)
        if kind not in _ANGLE_EVENTS:
            continue
        if kind == "<":
            if role := _template_role(tokens, index, environment, variables):
                pending.append(_Pending(token, depth, role))
        elif kind in ("(", "["):
            depth += 1
        elif kind in (")", "]"):
            depth -= 1
            while pending and pending[-1].depth > depth:
                pending.pop()
        elif not pending or pending[-1].depth != depth:
            pass
        elif kind in (";", "{", "}"):
            pending.clear()
        elif kind in (">", ">>"):
            _close(result, pending, tokens[index + 1].kind if index + 1 < len(tokens) else "")
        elif pending[-1].role not in (_OF_TYPE, _OF_FUNCTION):
            pending.pop()
    return result


def with_unsized_arguments(tokens: list[Token]) -> list[Token]:
    """Makes one token of the `[]` in `Box<float[]>`."""
    result: list[Token] = []
    depth = 0
    for token in tokens:
        depth += (token.kind == OPEN) - (token.kind == CLOSE)
        if depth > 0 and token.kind == "]" and result[-1].kind == "[":
            result[-1] = Token(UNSIZED, "[]", result[-1].start, token.end, token.spelled)
        else:
            result.append(token)
    return result


def report_joined_closers(written: list[Token], marked: list[Token], reporter: Reporter) -> None:
    """`written` are the tokens before `mark_templates`, which replaces each `>>` that closes two templates."""
    kept = set(marked)
    for token in written:
        if token.kind == ">>" and token not in kept:
            fix = Fix("Change to '> >'", reporter.span(token), ">>", "> >")
            reporter.report(codes.SYNTAX_ERROR, token, "'>>' cannot close two templates; write '> >'", fix=fix)


def _close(result: list[Token], pending: list[_Pending], following: str) -> None:
    closer = result[-1]
    if closer.kind == ">>":
        if len(pending) < 2 or pending[-2].depth != pending[-1].depth:
            return
        pending.pop().token.kind = OPEN
        middle = min(closer.start + 1, closer.end)
        halves = (closer.start, middle), (middle, closer.end)
        result[-1:] = [Token(CLOSE, ">", start, end, closer.spelled) for start, end in halves]
    opener, _, role = pending.pop()
    if role == _OF_TYPE or following in _FOLLOWERS[role]:
        opener.kind, result[-1].kind = OPEN, CLOSE
    elif result[-1] is not closer:
        result[-1].kind = ">"


def _template_role(tokens: list[Token], index: int, environment: Environment[Macro], variables: _Variables) -> str:
    name = tokens[index - 1] if index else tokens[index]
    if name.kind != NAME:
        return _OF_TYPE if name.kind == "template" else ""
    before = tokens[index - 2].kind if index > 1 else ";"
    if name.text in template_names() and before != ".":
        return _HIDDEN if name.text in variables else _OF_TYPE
    if role := environment.state(_TEMPLATE.of(name.text)):
        return _OF_METHOD if before == "." else _HIDDEN if before != "::" and name.text in variables else str(role)
    if before == "::" and tokens[index - 3].text == "vk" and name.text in VULKAN_TEMPLATES:
        return _OF_TYPE
    ahead = [token.text for token in tokens[index + 1 : index + 3]]
    if len(ahead) == 2 and ahead[0] in basic_types(True) and ahead[1] in (">", ",", ">>"):
        return _OF_TYPE
    if name.text in _TEMPLATE_FUNCTIONS:
        return _OF_METHOD
    return _UNKNOWN if before in _STATEMENT_STARTS else ""


def record_templates(tokens: list[Token], environment: Environment[Macro]) -> None:
    """Notes the name that each `template<...>` declares, as a parameter too."""
    for start in (index for index, token in enumerate(tokens) if token.kind == "template"):
        depth = 0
        for index in range(start + 1, len(tokens) - 1):
            kind, following = tokens[index].kind, tokens[index + 1]
            depth += (kind in (OPEN, "[")) - (kind in (CLOSE, "]"))
            is_parameter = kind == "typename" and tokens[start - 1].kind in ("<", OPEN, ",")
            if depth == 0 and (kind in (RECORD, "using") or is_parameter) and following.kind == NAME:
                environment.set_state(_TEMPLATE.of(following.text), _OF_TYPE)
            elif depth == 0 and kind == NAME and following.kind in ("(", "="):
                role = _OF_FUNCTION if following.kind == "(" else _OF_TYPE
                environment.set_state(_TEMPLATE.of(tokens[index].text), role)
            elif kind not in (";", "{"):
                continue
            break


def record_dependent_templates(tokens: list[Token], environment: Environment[Macro]) -> None:
    """Notes the `f` of `a.template f<T>()`, which may be declared only later."""
    for before, word, name in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if word.text == "template" and before.kind in (".", "::") and not environment.state(_TEMPLATE.of(name.text)):
            environment.set_state(_TEMPLATE.of(name.text), _OF_METHOD if before.kind == "." else _OF_TYPE)


def record_types(tokens: list[Token], environment: Environment[Macro]) -> set[str]:
    """Notes the types that the item declares. Gives its template parameters, which later items do not see."""
    parameters: set[str] = set()
    typedef_depth, depth, previous = None, 0, ""
    for token, following in pairwise(tokens):
        kind = token.kind
        if typedef_depth is None and kind not in _TYPE_EVENTS and token.text != "typedef":
            previous = kind
            continue
        depth += (kind in ("{", "[", OPEN)) - (kind in ("}", "]", CLOSE))
        if token.text == "typedef" or (kind == ";" and depth == typedef_depth):
            typedef_depth = None if kind == ";" else depth
        elif kind == NAME and depth == typedef_depth and following.kind in (";", ",", "["):
            environment.set_state(_TYPE.of(token.text), True)
        elif kind in (RECORD, "enum", "using") and following.kind == NAME:
            environment.set_state(_TYPE.of(following.text), True)
            if "enum" in (kind, previous):
                environment.set_state(_ENUM.of(following.text), True)
        elif kind == "typename":
            parameters.add(following.text)
        previous = kind
    return parameters


def mark_decltypes(tokens: list[Token]) -> None:
    """`__decltype(x)` parses as if it were `__decltype<x>`."""
    opened: list[int] = []
    for index, token in enumerate(tokens):
        if token.kind == "(":
            opened.append(index)
        elif token.kind == ")" and opened and tokens[(start := opened.pop()) - 1].text == DECLTYPE:
            tokens[start].kind, token.kind = OPEN, CLOSE


def mark_casts(tokens: list[Token], environment: Environment[Macro], parameters: set[str]) -> None:
    variables = _Variables(tokens)
    for index in [index for index, token in enumerate(tokens[:-3]) if token.kind == "("]:
        if not index or tokens[index - 1].kind in _NEVER_BEFORE_CAST:
            continue
        name, closer = _type_shape(tokens, index + 1)
        if closer + 1 >= len(tokens) or tokens[closer].kind != ")" or name is None:
            continue
        following = tokens[closer + 1].kind
        if following in _ONLY_OPERAND_STARTS or tokens[index + 1].kind not in (NAME, "::"):
            is_cast = True
        elif following not in _EITHER_STARTS or _is_enumerator(tokens, closer - 1, environment):
            is_cast = False
        else:
            is_type = name.text in parameters or is_type_name(name.text, environment)
            is_array = tokens[closer - 1].kind == "]" and following == "(" and name.text not in variables
            is_cast = is_array or (is_type and (following == "(" or name.text not in variables))
        if is_cast:
            tokens[index].kind = CAST


def _type_shape(tokens: list[Token], start: int) -> tuple[Token | None, int]:
    """If the tokens from `start` read like a type: its last name, and the index after it."""
    name, depth = None, 0
    for index in range(start, len(tokens)):
        kind = tokens[index].kind
        if kind in (OPEN, "[") and name:
            depth += 1
        elif depth:
            depth -= kind in (CLOSE, "]")
        elif kind == NAME and (name is None or tokens[index - 1].kind == "::"):
            name = tokens[index]
        elif kind not in (QUALIFIER, RECORD, "enum", "unsigned", "::"):
            return name, index
    return None, start


def _is_enumerator(tokens: list[Token], index: int, environment: Environment[Macro]) -> bool:
    return tokens[index - 1].kind == "::" and bool(environment.state(_ENUM.of(tokens[index - 2].text)))


def is_type_name(name: str, environment: Environment[Macro]) -> bool:
    if name in basic_types(True) or name in template_names() or name in type_names() or name == DECLTYPE:
        return True
    return bool(environment.state(_TYPE.of(name)))
