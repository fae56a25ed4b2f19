"""Reads HLSL's casts and `static` in GLSL, and says how GLSL writes them."""

import re

from shader_lsp.semantics.foreign_names import translations
from shader_lsp.source.problems import Reporter
from shader_lsp.syntax.nodes import NAME, NUMBER, Token, is_written
from shader_lsp.syntax.parsing.indentation import Lines
from shader_lsp.syntax.parsing.translation import MOST_TRANSLATED, closer, kind_at, made, made_name, report_foreign

_NUMERIC = re.compile(r"float|double|u?int|bool|[biud]?vec[234]|d?mat[234](?:x[234])?")
_BEFORE_NO_CAST = (NAME, ")", "]", "if", "for", "while", "switch")
_PREFIXES = ("+", "-", "!", "~")


def translated(tokens: list[Token], lines: Lines, reporter: Reporter) -> list[Token]:
    result, left = list(tokens), MOST_TRANSLATED
    for index in range(len(tokens) - 2, -1, -1):  # from the end, so that a rewriting moves nothing still to come
        token = result[index]
        if left and token.text in ("static", "(") and is_written(token):
            left -= (_static if token.text == "static" else _cast)(result, index, lines, reporter)
    return result


def _static(tokens: list[Token], index: int, lines: Lines, reporter: Reporter) -> bool:
    word, following = tokens[index : index + 2]
    if following.text != "const" and not (index == 0 and _native_type(following.text)):
        return False
    message = "'static' comes from HLSL; in GLSL, a constant or private global needs no such word"
    report_foreign(reporter, lines, word, following, message, following.text if is_written(following) else None)
    del tokens[index]
    return True


def _native_type(name: str) -> str | None:
    if _NUMERIC.fullmatch(name):
        return name
    return next((row.replacement for row in translations("glsl", name) if row.use == "name"), None) or None


def _cast(tokens: list[Token], index: int, lines: Lines, reporter: Reporter) -> bool:
    if kind_at(tokens, index + 2) != ")" or kind_at(tokens, index - 1) in _BEFORE_NO_CAST:
        return False
    opener, type_, end = tokens[index], tokens[index + 1], _operand_end(tokens, index + 3)
    if end is None or lines.starts_line(tokens, index + 3) or not (name := _native_type(type_.text)):
        return False
    operand, new = tokens[index + 3 : end], None
    # A scalar fills all of a matrix in a cast, but only its diagonal in a constructor.
    if all(map(is_written, tokens[index:end])) and "mat" not in name:
        text = lines.text_between(operand[0].start, operand[-1].end)
        is_enclosed = operand[0].kind == "(" and closer(operand, 0) == len(operand) - 1
        is_list = any(each.kind == "," for each in operand)
        space = " " * (kind_at(tokens, index - 1) in ("return", "else") and tokens[index - 1].end == opener.start)
        new = f"{space}{name}{text}" if is_enclosed and not is_list else f"{space}{name}({text})"
    message = f"a cast comes from HLSL; GLSL converts with a constructor, '{name}(x)'"
    report_foreign(reporter, lines, opener, operand[-1], message, new)
    tokens[index:end] = [made_name(name, opener), made("(", type_), *operand, made(")", operand[-1])]
    return True


def _operand_end(tokens: list[Token], index: int) -> int | None:
    while kind_at(tokens, index) in _PREFIXES:
        index += 1
    if kind_at(tokens, index) not in (NAME, NUMBER, "("):
        return None
    index += tokens[index].kind != "("
    while (kind := kind_at(tokens, index)) in ("(", "[", ".", "++", "--"):
        last = closer(tokens, index) if kind in ("(", "[") else index + (kind == ".")
        if last is None or last >= len(tokens):
            return None
        index = last + 1
    return index
