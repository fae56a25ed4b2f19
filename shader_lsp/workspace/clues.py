"""What the text of a file says of its language, whatever its name."""

import re
from functools import lru_cache

from shader_lsp import languages
from shader_lsp.source.text import LINE_BREAK, SourceFile
from shader_lsp.workspace.file_names import dialect_from_name, has_version_line, is_header_name, language_from_name
from shader_lsp.workspace.plan import Dialect

_STRING_OR_COMMENT = re.compile(r'"[^"\r\n]*"|//[^\r\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)


class UnknownLanguageError(Exception):
    """The message is for the user."""


@lru_cache(maxsize=16)
def code_of(file: SourceFile) -> str:
    """The text without comments, on the same lines."""
    text = LINE_BREAK.sub("\n", file.text) if "\r" in file.text else file.text
    return _STRING_OR_COMMENT.sub(_blank_if_comment, text)


def _blank_if_comment(match: re.Match[str]) -> str:
    return match[0] if match[0][0] == '"' else " " + "\n" * match[0].count("\n")


def _sign(language: str, code: str) -> str | None:
    match = languages.inference_named(language).signs.search(code)
    return match and " ".join(match[0].split())


@lru_cache(maxsize=16)
def choose_language(file: SourceFile, editor_language: str | None) -> tuple[str, str] | None:
    """The language and why. The code wins only if it shows no sign of the language that it was said to be in."""
    code, dialect = code_of(file), dialect_from_name(file.path)
    if dialect:
        return dialect[0], "the file's name says so"
    by_name = language_from_name(file.path)
    said = editor_language or by_name
    if said != "glsl" and has_version_line(code.lstrip().partition("\n")[0]):
        return "glsl", "the code starts with '#version'"
    is_settled = by_name is not None and is_header_name(file.path)
    if not (is_settled or (said and languages.inference_named(said).is_plausible(code))):
        shown = {name: sign for name in languages.NAMES if name != said and (sign := _sign(name, code))}
        if len(shown) == 1:
            ((name, sign),) = shown.items()
            return name, f"the code has '{sign}'"
    if said is None:
        return None
    return said, "the file's name says so" if said == by_name else "the editor says so"


@lru_cache(maxsize=16)
def foreign_dialect(file: SourceFile, language: str) -> Dialect | None:
    code = "\n" + code_of(file)
    for name, pattern in languages.inference_named(language).dialects.items():
        if match := pattern.search(code):
            return Dialect(name, code.count("\n", 1, match.end()))
    by_name = dialect_from_name(file.path)
    return Dialect(by_name[1]) if by_name else None
