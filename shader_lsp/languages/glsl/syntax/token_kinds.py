"""Classifies words as keywords or names, which depends on the version and the extensions."""

from functools import cache
from itertools import compress, count
from operator import attrgetter

from shader_lsp.languages.glsl.tables.words import Word, keywords, keywords_of
from shader_lsp.languages.glsl.types.names import PARAMETERIZED, TYPES, gate_of_type
from shader_lsp.languages.glsl.version import LanguageVersion
from shader_lsp.syntax.nodes import NAME, NUMBER, Token

_TEXT = attrgetter("text")
QUALIFIER = "QUALIFIER"
JUMP = "JUMP"
_SPIRV_WORDS = "instruction execution_mode execution_mode_id decorate decorate_id decorate_string storage_class"
_SPIRV_KINDS = {
    **{f"spirv_{word}": "SPIRV_QUALIFIER" for word in (*_SPIRV_WORDS.split(), "by_reference", "literal")},
    "spirv_type": "SPIRV_TYPE",
}
_NEVER_BEFORE_CAST = frozenset(
    (NAME, "]", "_CLOSE_TYPE", "if", "while", "switch", "layout", "subroutine", *_SPIRV_KINDS.values())
)


@cache
def _special_words() -> frozenset[str]:
    return PARAMETERIZED.union(keywords())


def classify(tokens: list[Token], version: LanguageVersion) -> None:
    words = keywords()
    if "GL_EXT_gpu_shader4" in version.extensions:
        _respell_shader4(tokens)
    for index in compress(count(), map(_special_words().__contains__, map(_TEXT, tokens))):
        if word := words.get(tokens[index].text):
            tokens[index].kind = _keyword_kind(word, tokens, index, version)
        else:
            _mark_parameters(tokens, index, version)
    if "GL_EXT_spirv_intrinsics" in version.extensions:
        _mark_intrinsics(tokens)
    if "GL_NV_explicit_typecast" in version.extensions:
        _mark_casts(tokens)


def keyword_kinds() -> dict[str, str]:
    kinds = {"qualifier": QUALIFIER, "jump": JUMP}
    return {text: kinds.get(part, text) for text, word in keywords().items() if (part := word.tags["is"]) != "reserved"}


def _keyword_kind(word: Word, tokens: list[Token], index: int, version: LanguageVersion) -> str:
    """A keyword used as a name is left a name, so that the checker says so once instead of the parser at each use."""
    part = word.tags["is"]
    previous = tokens[index - 1].kind if index else ";"
    if part == "reserved" or previous == ".":
        return NAME
    if part not in ("jump", "qualifier") and word.text not in ("precision", "layout", "subroutine"):
        return word.text
    ahead = [token.kind for token in tokens[index + 1 : index + 3]]
    is_available = word.text in keywords_of(version)
    if part == "jump":
        return JUMP if is_available else NAME
    if part == "qualifier":
        # In older versions `sample s;` may declare a variable of the user's type; two more words leave no doubt.
        is_certain = ahead in ([NAME, NAME], [NAME, "{"])
        is_likely = ahead[:1] == [NAME] or (ahead[:1] == [";"] and previous in (")", QUALIFIER))
        if not (is_certain or (is_available and is_likely)):
            return NAME
    elif word.text == "precision" and previous == NAME:
        return NAME
    elif word.text in ("layout", "subroutine"):
        if previous == NAME and not is_available:
            return NAME
        if ahead[:1] != ["("] and (word.text == "layout" or not is_available):
            return NAME
    return QUALIFIER if part == "qualifier" else word.text


def _mark_parameters(tokens: list[Token], index: int, version: LanguageVersion) -> None:
    """Without its extension the word may name a variable, as in `vector < 1`; a type after the `<` leaves no doubt."""
    ahead = tokens[index + 1 : index + 3]
    if len(ahead) < 2 or ahead[0].kind != "<":
        return
    is_certain = ahead[1].text in TYPES and [each.kind for each in tokens[index + 3 : index + 4]] == [","]
    if not is_certain and not gate_of_type(tokens[index].text).admits_version(version):
        return
    depth = 0
    for position in range(index + 2, len(tokens)):
        kind = tokens[position].kind
        depth += (kind in ("(", "[")) - (kind in (")", "]"))
        if depth < 0 or kind in (";", "{", "}"):
            return
        if kind == ">" and depth == 0:
            ahead[0].kind, tokens[position].kind = "_OPEN_TYPE", "_CLOSE_TYPE"
            return


def _mark_intrinsics(tokens: list[Token]) -> None:
    for token in tokens:
        if token.text in _SPIRV_KINDS:
            token.kind = _SPIRV_KINDS[token.text]


def _mark_casts(tokens: list[Token]) -> None:
    """`(x) -1` is a cast only if `x` is a built-in type; nothing else can be cast from a number."""
    for before, opener, name, closer, following in zip(*(tokens[start:] for start in range(5)), strict=False):
        if (opener.kind, name.kind, closer.kind) == ("(", NAME, ")") and before.kind not in _NEVER_BEFORE_CAST:
            is_signed = following.kind in ("+", "-", "++", "--") and name.text in TYPES
            if is_signed or following.kind in (NAME, NUMBER, "(", "!", "~"):
                opener.kind = "_CAST"


def _respell_shader4(tokens: list[Token]) -> None:
    """`unsigned int` is today's `uint`, and `varying out` is `out`."""
    for index in range(len(tokens) - 2, -1, -1):
        first, second = tokens[index : index + 2]
        if (first.text, second.text) == ("unsigned", "int"):
            tokens[index : index + 2] = [Token(NAME, "uint", first.start, second.end, first.spelled)]
        elif first.text == "varying" and second.text in ("in", "out"):
            del tokens[index]
