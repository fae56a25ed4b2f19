"""What the text of a file says of its language, whatever its name."""

import re
from collections.abc import Collection
from functools import lru_cache

from shader_lsp import dialects, languages
from shader_lsp.dialects.dialect import Detected, Site
from shader_lsp.dialects.markers import is_conditional
from shader_lsp.source.text import LINE_BREAK, SourceFile
from shader_lsp.workspace.files.names import dialect_from_name, has_version_line, is_header_name, language_from_name
from shader_lsp.workspace.files.store import folder_of
from shader_lsp.workspace.planning.plan import ForeignDialect

_HOST_CODE = re.compile(r"^[ \t]*(?:(?:using|namespace)[ \t]+[A-Z]|(?:open|module|let)[ \t])", re.MULTILINE)
_ANY_SHADER = re.compile(r'\bvoid\s+main\w*\s*\(|^#include[ \t]+"', re.MULTILINE)


class UnknownLanguageError(Exception):
    """The message is for the user."""


@lru_cache(maxsize=16)
def code_of(file: SourceFile) -> str:
    """The text without comments, on the same lines. Its language may not be known yet, so its name picks the lexer."""
    return _without_comments(file, _language_by_name(file))


def _language_by_name(file: SourceFile) -> str:
    return language_from_name(file.path) or "glsl"  # whose comments are C's


def _without_comments(file: SourceFile, language: str) -> str:
    text = LINE_BREAK.sub("\n", file.text) if "\r" in file.text else file.text
    lexer = languages.detection_for(language).lexer
    return lexer.without_comments(text, lambda comment: " " + "\n" * comment.count("\n"))


def is_shader_text(file: SourceFile) -> bool:
    """For a file whose extension C#, F# or another language uses too."""
    code = code_of(file)
    if _HOST_CODE.search(code):
        return False
    signs = (languages.detection_for(name).is_plausible(code) for name in languages.NAMES)
    return has_version_line(code) or _ANY_SHADER.search(code) is not None or any(signs)


def _sign(language: str, code: str) -> str | None:
    match = languages.detection_for(language).signs.search(code)
    return match and " ".join(match[0].split())


@lru_cache(maxsize=16)
def choose_language(file: SourceFile, editor_language: str | None) -> tuple[str, str] | None:
    """The language and why. The code wins only if it shows no sign of the language that it was said to be in."""
    code, dialect = code_of(file), dialect_from_name(file.path)
    is_glsl = has_version_line(code.lstrip().partition("\n")[0])
    # Godot's code shows GLSL's signs, editors often call it GLSL, and Godot 3 named its files as ShaderLab does.
    if language_from_name(file.path) == "godot":
        return "godot", "the file's name says so"
    if languages.detection_for("godot").signs.match(code.lstrip()):
        return "godot", "the code starts with 'shader_type'"
    if dialect and not is_glsl:
        return dialect[0], "the file's name says so"
    by_name = language_from_name(file.path)
    said = editor_language or by_name
    if said != "glsl" and is_glsl:
        return "glsl", "the code starts with '#version'"
    is_settled = by_name is not None and is_header_name(file.path)
    if not (is_settled or (said and languages.detection_for(said).is_plausible(code))):
        shown = {name: sign for name in languages.NAMES if name != said and (sign := _sign(name, code))}
        if len(shown) == 1:
            ((name, sign),) = shown.items()
            return name, f"the code has '{sign}'"
    if said is None:
        return None
    return said, "the file's name says so" if said == by_name else "the editor says so"


def dialect_of(site: Site, language: str, stated: str | None) -> tuple[str, Detected] | None:
    """The dialect that we read the file in. The site has no root yet."""
    path, program = site.path, site.program
    stated = stated or (program.dialect if program else None)
    for name in dialects.NAMES:
        detector = dialects.detector_for(name)
        if detector.language != language or stated not in (None, name):
            continue
        # A host that is known by a prelude is turned off by an empty list of them.
        if detector.prelude_name and site.preludes == () and not stated:
            continue
        found = detector.detect_program(path, site.code, program) if program else detector.detect(path, site.code)
        if (found := found or detector.detect_text(path, site.text)) or stated:
            return name, found or Detected(folder_of(path), "")
    return None


def dialect_of_prelude(names: Collection[str]) -> str | None:
    return next((each for each in dialects.NAMES if dialects.detector_for(each).prelude_name in names), None)


@lru_cache(maxsize=16)
def foreign_dialect(file: SourceFile, language: str, *, heeds_name: bool) -> ForeignDialect | None:
    detection = languages.detection_for(language)
    code = "\n" + (code_of(file) if language == _language_by_name(file) else _without_comments(file, language))
    for name, pattern in detection.dialects.items():
        # A language that has conditionals of its own may never see the sign.
        match = pattern.search(code)
        if match and (detection.dialect_syntax or not is_conditional(code, match.start())):
            return ForeignDialect(name, code.count("\n", 1, match.end()), detection.dialect_syntax)
    by_name = dialect_from_name(file.path) if heeds_name else None
    return (
        ForeignDialect(by_name[1], own_syntax=detection.dialect_syntax) if by_name and by_name[0] == language else None
    )
