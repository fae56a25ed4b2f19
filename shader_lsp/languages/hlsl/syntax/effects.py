"""Marks the syntax of effects: for FXC so that it can be parsed, and for DXC so that the parser passes over it."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.syntax import keywords
from shader_lsp.languages.hlsl.syntax.keywords import BUFFER, CLOSE, EFFECT, KINDS, OPEN, QUALIFIER, STATE_WORDS
from shader_lsp.source.environment import Key
from shader_lsp.source.problems import Reporter
from shader_lsp.syntax.nodes import NAME, Token
from shader_lsp.syntax.parsing.near_keywords import respellings

READS_EFFECTS = Key[bool]("reads effects")
ASSIGNS_LISTS = Key[bool]("assigns lists")

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_AFTER_NAME = frozenset("[:<{=")
_MARKS = frozenset(
    (keywords.ANNOTATIONS, keywords.STATES, keywords.COMPILE, keywords.ASSEMBLY, keywords.TECHNIQUE, keywords.GROUP)
)
_BEFORE_NAME = frozenset((NAME, CLOSE, BUFFER))
_ANNOTATION, _STATE_BLOCK = "an annotation", "a state block"


class _Stretch(NamedTuple):
    what: str
    start: int
    stop: int


def is_technique(word: str) -> bool:
    return word.lower() in keywords.TECHNIQUES


def opens_annotations(tokens: list[Token], index: int) -> bool:
    """Whether the `<` at the index starts a list such as `< string label = "Tint"; >`."""
    ahead = [NAME if token.kind == QUALIFIER else token.kind for token in tokens[index + 1 : index + 5]]
    words = next((count for count, kind in enumerate(ahead) if kind != NAME), 0)
    return ahead[:1] == [">"] or (words > 0 and (ahead[words] == "=" or (words > 1 and ahead[words] in "[;")))


def annotations_end(tokens: list[Token], start: int) -> int | None:
    """The index of the `>` that ends the list, even if the last `;` is missing."""
    for index in range(start + 1, len(tokens)):
        after = _kind(tokens, index + 1)
        if tokens[index].kind == ">" and (tokens[index - 1].kind in (";", "<") or after in ("=", ";", "{")):
            return index
    return None


def pass_over_effects(tokens: list[Token], reporter: Reporter) -> None:
    for what, start, stop in _stretches(tokens):
        message = f"{what} belongs to the effects framework, which DXC ignores"
        reporter.report(hlsl_codes.EFFECT_SYNTAX, tokens[start], message)
        for token in tokens[start:stop]:
            token.kind = EFFECT
        if what not in (_ANNOTATION, _STATE_BLOCK):
            tokens[start].kind = keywords.IGNORED_TECHNIQUE


def mark_effects(tokens: list[Token], *, assigns_lists: bool) -> list[Token]:
    """Gives a new list, with a marker before each state block and without the bodies of `asm`."""
    has_technique = False
    for index, token in enumerate(tokens):
        if token.kind == NAME and (kind := _word_kind(tokens, index, has_technique=has_technique)):
            token.kind = kind
            has_technique |= kind in (keywords.TECHNIQUE, keywords.GROUP)
        elif token.kind in ("<", OPEN) and index:
            _mark_angle(tokens, index)
    blocks = {start for what, start, _ in _stretches(tokens) if what == _STATE_BLOCK and tokens[start].kind == "{"}
    result: list[Token] = []
    skipped = 0
    for index, token in enumerate(tokens):
        if index in blocks or (assigns_lists and token.kind == "{" and index and tokens[index - 1].kind == "="):
            kind = keywords.STATES if index in blocks else keywords.LIST
            result.append(Token(kind, "", result[-1].end, result[-1].end, result[-1].spelled))
        if index >= skipped:
            result.append(token)
            if token.kind == keywords.ASSEMBLY:
                skipped = _after_group(tokens, index + 1)
    return result


def has_marks(tokens: list[Token]) -> bool:
    """Whether `mark_effects` has found anything in them."""
    return any(each.kind in _MARKS or (each.kind == "(" and each.text == "<") for each in tokens)


def _word_kind(tokens: list[Token], index: int, *, has_technique: bool) -> str:
    """The words of effects are names wherever they cannot be keywords."""
    word, after = tokens[index].text.lower(), _kind(tokens, index + 1)
    if word in keywords.TECHNIQUES or (word == "pass" and has_technique):
        if after not in (NAME, "{", "<", OPEN) or (index and tokens[index - 1].kind not in (";", "{", "}")):
            return ""
        return keywords.PASS if word == "pass" else keywords.GROUP if word == "fxgroup" else keywords.TECHNIQUE
    if word in ("compile", "compile_fragment") and after == NAME:
        return keywords.COMPILE if index and tokens[index - 1].kind != NAME else ""
    if after == "{" and index and tokens[index - 1].kind in ("=", ",", "{"):
        return keywords.STATES if word in STATE_WORDS else keywords.ASSEMBLY if word == "asm" else ""
    return ""


def _mark_angle(tokens: list[Token], index: int) -> None:
    before = tokens[index - 1].kind
    if before == "=":  # `Texture = <diffuse>;` means `(diffuse)`
        end = next((at for at in range(index, len(tokens)) if tokens[at].kind in (";", "}", ">")), index)
        if tokens[end].kind == ">":
            tokens[index].kind, tokens[end].kind = "(", ")"
    elif tokens[index].kind == "<" and opens_annotations(tokens, index):
        tokens[index].kind = keywords.ANNOTATIONS
    elif before == NAME and _sizes_group(tokens, index):
        end = next((at for at in range(index, len(tokens)) if tokens[at].kind == ";"), 0) - 1
        if tokens[end].kind == ">":
            tokens[index].kind, tokens[end].kind = OPEN, CLOSE


def _sizes_group(tokens: list[Token], index: int) -> bool:
    """`ComputeShader = Blur::Main<8, 8>;`"""
    while index > 4 and tokens[index - 2].kind == "::":
        index -= 2
    return index > 2 and tokens[index - 3].text == "ComputeShader"


def _stretches(tokens: list[Token]) -> Iterator[_Stretch]:
    for index, (before, token) in enumerate(pairwise(tokens[:-1]), 1):
        if before.kind not in _BEFORE_NAME:
            continue
        if before.kind == NAME and (index == 1 or tokens[index - 2].kind in (";", "}")) and is_technique(before.text):
            brace = next((at for at in range(index, len(tokens)) if tokens[at].kind == "{"), None)
            if brace is not None:
                yield _Stretch("a technique", index - 1, _after_group(tokens, brace))
        elif token.kind == NAME:
            after = tokens[index + 1].kind
            if after == "=" and not _is_state_word(tokens, index + 2):
                continue
            if after in _AFTER_NAME or after == keywords.ANNOTATIONS:
                is_block = after in ("{", ":") and any(respellings(before, KINDS))  # after `stuct`
                yield from _of_declarator(tokens, index + 1, has_state=before.kind != BUFFER and not is_block)


def _kind(tokens: list[Token], index: int) -> str:
    return tokens[index].kind if index < len(tokens) else ""


def _after_group(tokens: list[Token], start: int) -> int:
    opener, depth = tokens[start].kind, 0
    for index in range(start, len(tokens)):
        depth += (tokens[index].kind == opener) - (tokens[index].kind == _CLOSERS[opener])
        if depth == 0:
            return index + 1
    return len(tokens)


def _of_declarator(tokens: list[Token], index: int, *, has_state: bool) -> Iterator[_Stretch]:
    while _kind(tokens, index) == "[":
        index = _after_group(tokens, index)
    while _kind(tokens, index) == ":" and _kind(tokens, index + 1) == NAME:
        index = _after_group(tokens, index + 2) if _kind(tokens, index + 2) == "(" else index + 2
    if _kind(tokens, index) in ("<", keywords.ANNOTATIONS) and opens_annotations(tokens, index):
        stop = (annotations_end(tokens, index) or index) + 1
        yield _Stretch(_ANNOTATION, index, stop)
        index = stop
    brace = index + 2 if _kind(tokens, index) == "=" and _is_state_word(tokens, index + 1) else index
    if has_state and _kind(tokens, brace) == "{":
        yield _Stretch(_STATE_BLOCK, index, _after_group(tokens, brace))


def _is_state_word(tokens: list[Token], index: int) -> bool:
    return index < len(tokens) and tokens[index].text in STATE_WORDS
