"""The names that a file seems to declare outside functions, from its raw tokens alone, so in inactive branches too.

It knows no macro, and no language but for a few words. It is many times quicker than an analysis.
"""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from typing import NamedTuple

from shader_lsp.semantics.ide_support import NameKind
from shader_lsp.syntax.nodes import NAME, Token
from shader_lsp.syntax.raw_tokens import Line, directive_of

_HOLDERS = {
    **dict.fromkeys(("struct", "class", "interface"), NameKind.STRUCT),
    **dict.fromkeys(("cbuffer", "tbuffer"), NameKind.BLOCK),
    "enum": NameKind.TYPE,
    "namespace": NameKind.NAMESPACE,
}
_KINDS = {"const": NameKind.CONSTANT, "override": NameKind.CONSTANT}
_KINDS |= dict.fromkeys(("typedef", "alias", "using"), NameKind.TYPE)
_NO_DECLARATIONS = frozenset(
    ("precision", "enable", "requires", "diagnostic", "const_assert", "import", "shader_type", "render_mode")
)
_DEPTHS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
_ANGLES = {"<": 1, ">": -1, ">>": -2}
_ENDS_NAME = frozenset(";,=[:{}")


class Declared(NamedTuple):
    token: Token
    kind: NameKind | None  # None for an argument of a macro that stands for a declaration, and so may declare it
    holder: str  # the struct, block or namespace
    is_global: bool  # it can be named with no `.` before it
    argument: tuple[str, int] | None = None  # if it is the first word of a macro's argument: that macro, and which


@dataclass
class _State:
    holders: tuple[tuple[str, NameKind], ...] = ()
    words: tuple[Token, ...] = ()  # of the declaration so far, outside brackets
    depth: int = 0  # of brackets that are being passed over
    angles: int = 0
    is_in_macro: bool = False  # those brackets hold a macro's arguments
    commas: int = 0  # between those arguments, so far
    is_function: bool = False
    is_named: bool = False  # what follows is a type, a semantic or a value, up to the next declarator
    is_value: bool = False
    is_annotated: bool = False  # Godot's hints follow one another as declarators do
    previous: Token | None = None


def declared_names(lines: list[Line]) -> Iterator[Declared]:
    state, before_branches = _State(), list[_State]()
    for line in lines:
        directive = directive_of(line)
        if directive is None:
            for token in line:
                if state.depth and not state.is_in_macro and token.text not in _DEPTHS:  # most of a file
                    continue
                yield from _read(state, token)
                state.previous = token
        elif directive == "define" and len(line) > 2:
            yield Declared(line[2], NameKind.MACRO, "", True)
        elif directive.startswith("if"):
            before_branches.append(copy(state))
        elif directive.startswith("el") and before_branches:  # each branch may open the same bracket
            state = copy(before_branches[-1])
        elif directive == "endif":
            del before_branches[-1:]


def _read(state: _State, token: Token) -> Iterator[Declared]:
    text = token.text
    if state.depth:
        state.depth += _DEPTHS.get(text, 0)
        if state.is_in_macro and token.kind == NAME:
            is_first = state.depth == 1 and state.previous and state.previous.text in ("(", ",")
            yield _declared(state, token, None)._replace(
                argument=(state.words[0].text, state.commas) if is_first else None
            )
        state.commas += text == "," and state.depth == 1
        if not state.depth and (state.is_in_macro or (text == "}" and state.is_function)):
            _end_declaration(state)
    elif not state.is_value and (text == "<" or state.angles) and text not in ";{":
        state.angles = max(state.angles + _ANGLES.get(text, 0), 0)
    elif text == "(":
        yield from _at_parenthesis(state)
    elif text == "operator":
        state.is_function = state.is_named = state.is_value = True
    elif token.kind == NAME:
        is_attribute = state.previous and state.previous.text == "@"
        state.words += () if state.is_named or is_attribute else (token,)
    elif text in _ENDS_NAME:
        yield from _at_sign(state, text)


def _at_parenthesis(state: _State) -> Iterator[Declared]:
    state.depth = 1
    if state.is_named or not state.words or state.words[-1] is not state.previous:
        return
    if state.previous.text == "layout":
        state.words = state.words[:-1]
    elif len(state.words) == 1:
        state.is_in_macro, state.commas = True, 0
    else:
        state.is_function = state.is_named = True
        yield _declared(state, state.words[-1], NameKind.FUNCTION)


def _at_sign(state: _State, sign: str) -> Iterator[Declared]:
    words = [each.text for each in state.words]
    holder = next((_HOLDERS[each] for each in words if each in _HOLDERS), None)
    is_in = state.holders[-1][1] if state.holders else None
    # A member of WGSL and an enumerator have no word before their names.
    is_lone = bool(words) and (is_in is NameKind.TYPE or (is_in is NameKind.STRUCT and sign == ":"))
    kind = holder or (NameKind.BLOCK if sign == "{" else _kind_of(words, is_in))
    has_name = (len(words) > 1 or is_lone) and words[-1] not in _HOLDERS and words[0] not in _NO_DECLARATIONS
    is_hint = state.is_annotated and sign != ":"
    state.is_annotated |= sign == ":" and not state.is_value
    if has_name and not (state.is_named or is_hint) and not (holder and sign == ";"):
        state.is_named = True
        yield _declared(state, state.words[-1], kind)
    if sign == "[" or (sign == "{" and (state.is_function or state.is_value)):
        state.depth = 1
    elif sign == "{":
        state.holders += ((words[-1] if has_name else "", kind),)
        _end_declaration(state)
    elif sign == "}":
        state.holders = state.holders[:-1]
        _end_declaration(state)
        state.words = (Token(NAME, "}", 0, 0),) if is_in in (NameKind.STRUCT, NameKind.BLOCK) else ()
    elif sign == ";" or (sign == "," and len(words) == 1):
        _end_declaration(state)
    elif sign == ",":
        state.is_named = state.is_value = False
    state.is_value |= sign == "="


def _kind_of(words: list[str], holder: NameKind | None) -> NameKind:
    if holder is NameKind.TYPE:
        return NameKind.CONSTANT
    default = NameKind.MEMBER if holder in (NameKind.STRUCT, NameKind.BLOCK) else NameKind.VARIABLE
    return next((_KINDS[each] for each in words if each in _KINDS), default)


def _declared(state: _State, token: Token, kind: NameKind | None) -> Declared:
    is_global = all(each is not NameKind.STRUCT for _, each in state.holders)
    return Declared(token, kind, state.holders[-1][0] if state.holders else "", is_global)


def _end_declaration(state: _State) -> None:
    state.words, state.angles = (), 0
    state.is_in_macro = state.is_function = state.is_named = state.is_value = state.is_annotated = False
