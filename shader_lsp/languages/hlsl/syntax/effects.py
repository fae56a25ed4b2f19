"""Marks what is left of the old effects framework, so that the parser passes over it."""

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.syntax.keywords import BUFFER, CLOSE, EFFECT, KINDS, STATE_WORDS, TECHNIQUES
from shader_lsp.source.problems import Reporter
from shader_lsp.syntax.nodes import NAME, Token
from shader_lsp.syntax.parsing.near_keywords import respellings

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_AFTER_NAME = frozenset("[:<{=")


def opens_annotations(tokens: list[Token], index: int) -> bool:
    """Whether the `<` at the index starts a list such as `< string label = "Tint"; >`."""
    ahead = [token.kind for token in tokens[index + 1 : index + 4]]
    return ahead == [NAME, NAME, "="] or ahead[:1] == [">"]


def mark_effects(tokens: list[Token], reporter: Reporter) -> None:
    for index in range(1, len(tokens) - 1):
        token, before = tokens[index], tokens[index - 1]
        if before.text in TECHNIQUES and before.kind == NAME and (index == 1 or tokens[index - 2].kind in (";", "}")):
            _mark_technique(tokens, index - 1, reporter)
        elif token.kind == NAME and tokens[index + 1].kind in _AFTER_NAME and before.kind in (NAME, CLOSE, BUFFER):
            is_block = tokens[index + 1].kind in ("{", ":") and any(respellings(before, KINDS))  # after `stuct`
            _mark_declarator(tokens, index + 1, reporter, has_state=before.kind != BUFFER and not is_block)


def _kind(tokens: list[Token], index: int) -> str:
    return tokens[index].kind if index < len(tokens) else ""


def _after_group(tokens: list[Token], start: int) -> int:
    opener, depth = tokens[start].kind, 0
    for index in range(start, len(tokens)):
        depth += (tokens[index].kind == opener) - (tokens[index].kind == _CLOSERS[opener])
        if depth == 0:
            return index + 1
    return len(tokens)


def _mark(tokens: list[Token], start: int, stop: int, what: str, reporter: Reporter) -> None:
    reporter.report(hlsl_codes.EFFECT_SYNTAX, tokens[start], f"{what} belongs to the effects framework, and is ignored")
    for token in tokens[start:stop]:
        token.kind = EFFECT


def _mark_technique(tokens: list[Token], start: int, reporter: Reporter) -> None:
    brace = next((index for index in range(start, len(tokens)) if tokens[index].kind == "{"), None)
    if brace is not None:
        _mark(tokens, start, _after_group(tokens, brace), "a technique", reporter)
        tokens[start].kind = "technique"


def _mark_declarator(tokens: list[Token], index: int, reporter: Reporter, *, has_state: bool) -> None:
    while _kind(tokens, index) == "[":
        index = _after_group(tokens, index)
    while _kind(tokens, index) == ":" and _kind(tokens, index + 1) == NAME:
        index = _after_group(tokens, index + 2) if _kind(tokens, index + 2) == "(" else index + 2
    if _kind(tokens, index) == "<" and opens_annotations(tokens, index):
        ends = (at for at in range(index, len(tokens) - 1) if tokens[at].kind in (";", "<"))
        stop = next((at + 2 for at in ends if tokens[at + 1].kind == ">" and _kind(tokens, at + 2) != NAME), index + 1)
        _mark(tokens, index, stop, "an annotation", reporter)
        index = stop
    brace = index + 2 if _kind(tokens, index) == "=" and _is_state_word(tokens, index + 1) else index
    if has_state and _kind(tokens, brace) == "{":
        _mark(tokens, index, _after_group(tokens, brace), "a state block", reporter)


def _is_state_word(tokens: list[Token], index: int) -> bool:
    return index < len(tokens) and tokens[index].text in STATE_WORDS
