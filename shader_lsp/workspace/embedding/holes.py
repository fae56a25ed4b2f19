"""Finds the holes in a shader, and fills each with text that keeps the code around it readable.

A hole for a value gets a name that nothing declares, so that it has no type and the expression around it stays quiet.
The filling of one that may hold declarations starts with white space, and has the effect of a missing include.
"""

import re
from collections.abc import Iterator, Sequence

from shader_lsp import languages
from shader_lsp.dialects.setup import Omitted
from shader_lsp.semantics.detection import VARYING_NAME
from shader_lsp.source.source_map import UNKNOWN_NAME, PieceKind
from shader_lsp.syntax.preprocessing.preprocessor import UNKNOWN_CODE
from shader_lsp.workspace.embedding.drafts import UNKNOWN, Draft, Replacement
from shader_lsp.workspace.embedding.hole_values import HoleValues

# None of these can be code: `$x`, `${x}`, `${ x }$`, `{{ x }}`, `{$ x $}`, `%X%`, `<%= x %>`, `@X@` and `{x}`.
_PLACEHOLDER = re.compile(
    r"\$\{[^{}\n]*\}\$?|\$\((\w+)\)|\$(?<!\$\$)\$*+\w+\$*|\{\{[ \t]*[a-zA-Z_][^{};\n]*\}\}"
    r"|\{\$[^$\n]*\$\}|%[A-Z_][A-Z\d_]*%"
    r"|<%[^%\n]*%>|@[A-Z][A-Z\d_]*@|\{(?<!#\{)(?!(?:discard|break|continue|return)\})[A-Za-z_]\w*\}"
)
_PLACEHOLDER_MARK = re.compile(r"[$%{@](?:(?<=[$%])|(?<=\{)[{\w]|(?<=@)[A-Z])")
_HOLE = re.compile(rf"(?<![\w.])\d*\.?\w*{UNKNOWN}(?:\w|\.(?![a-zA-Z_]))*|(?<!\w)\w*{UNKNOWN}\w*")
_BEFORE_KEYWORD = re.compile(
    rf"({UNKNOWN}+)(?:void|float|precision|uniform|varying|attribute|in|out|layout|const|struct|fn|var|let|return)"
)
_STRUCT = re.compile(r"\b(?:struct|uniform|buffer|cbuffer|in|out)\s+\w+\s*(?::[^{};]*)?\Z")
_STARTS_STATEMENT = re.compile(r"\s*(?:\Z|[}#@])|[ \t]*[\r\n]\s*[\w{]|[ \t]+\w+[ \t]+\w")
_DECLARES = re.compile(r"(?:\w[ \t]+|\bvar<[^<>]*>[ \t]*)\Z(?<!return )(?<!case )(?<!else )")
_CONDITION = re.compile(r"^[ \t]*#[ \t]*(?:el)?if\b.*", re.MULTILINE)
_FOREIGN_INCLUDE = re.compile(r"""(#[ \t]*include[ \t]++)(?!["<]|\w+\s)(\S+)""")  # in the host's own syntax
_LOGIC = re.compile(r"\{%-?\s*(?:if|for|include|macro|set)\b|^[ \t]*\$\$[ \t]*(?:if|for)\b|<%[^=]", re.MULTILINE)
_NAMED = re.compile(r"[${%@(\s]*([A-Za-z_]\w*)(?:[}$%@)\s]*|\)[sd])")
_GLUED = re.compile(r"\w|\.\d")
_NEAR = 200  # characters


def has_logic(text: str) -> bool:
    """Whether a template engine repeats or leaves out some of it."""
    return ("%" in text or "$$" in text) and _LOGIC.search(text) is not None


def without_comments(text: str, language: str) -> str:
    """At the same offsets, and with a line feed at the end of each line."""
    text = re.sub(r"\r(?!\n)", "\n", text) if "\r" in text else text
    return languages.detection_for(language).lexer.without_comments(
        text, lambda comment: re.sub(r"[^\r\n]", " ", comment) if "\n" in comment else " " * len(comment)
    )


def masked(draft: Draft, replaced: Sequence[str], language: str = "glsl") -> str:
    """The text with blanks for comments and `UNKNOWN` for placeholders, at the same offsets."""
    code = without_comments(draft.text, language)
    if _PLACEHOLDER_MARK.search(code):
        code = _PLACEHOLDER.sub(lambda match: UNKNOWN * len(match[0]), code)
    if "include" in code:
        code = _FOREIGN_INCLUDE.sub(lambda match: match[1] + UNKNOWN * len(match[2]), code)
    for text in filter(None, replaced):
        code = code.replace(text, UNKNOWN * len(text))
    return code


def with_values(draft: Draft, document: str, given: HoleValues) -> Draft:
    if not (given.fixed or given.varying):
        return draft
    text, values, found = draft.text, dict(given.fixed), list[Replacement]()
    interpolations = (each for each in draft.pieces if each.kind is PieceKind.HOLE)
    written = [(each.start, each.end, document[each.document_start : each.document_end]) for each in interpolations]
    written += [(*each.span(), each[0]) for each in _PLACEHOLDER.finditer(text)]
    for start, end, spelling in written:
        name = match[1] if (match := _NAMED.fullmatch(spelling)) else ""
        is_word = not (_GLUED.match(text, end) or re.fullmatch(r"[\w.]", text[start - 1 : start]))
        if name in values or (name in given.varying and is_word):
            found.append(Replacement(start, end, values.get(name, VARYING_NAME + name), PieceKind.MADE))
    return draft.replaced(found) if found else draft


def fillings(code: str, language: str) -> tuple[list[Replacement], Omitted]:
    if UNKNOWN not in code:
        return [], Omitted.NOTHING
    found = list(_fillings(code, language))
    omitted = Omitted.MEMBERS if any(each.text.endswith((";", ",")) for each in found) else Omitted.NOTHING
    if language == "wgsl" and any(each.text[0].isspace() for each in found):  # its declarations have no order
        omitted |= Omitted.DECLARATIONS
    return found, omitted


def _fillings(code: str, language: str) -> Iterator[Replacement]:
    done, last_word, unknown = 0, ";", unknown_code(language)
    tested = tested_names(code)
    for number, match in enumerate(_HOLE.finditer(code)):
        start, end = match.span()
        if start < done:
            continue
        name, line_start = f"{UNKNOWN_NAME}{number}", max(code.rfind("\n", done, start) + 1, done)
        line = code[code.rfind("\n", 0, start) + 1 : start].lstrip() if start - line_start < _NEAR else ""
        between = re.sub(r"(?m)^[ \t]*#.*", "", code[done:start]).rstrip()
        last_word, done = between[-1:] or last_word, end
        if line.startswith("#"):
            words = re.findall(r"\w+", line)
            line_end = end + len(code[end : end + _NEAR].partition("\n")[0].rstrip())
            if words == ["version"] and code[end:line_end].split() == ["es"]:
                yield Replacement(start, end, "320")
            elif words[:1] in (["if"], ["elif"], ["ifdef"], ["ifndef"]) or (words[:1] == ["define"] and len(words) > 1):
                if (words[0] != "define" or words[1] in tested) and start - len(line) >= line_start:
                    yield Replacement(start - len(line), start - len(line), unknown, PieceKind.MADE)
                yield Replacement(start, end, name)
            else:
                yield Replacement(max(start - len(line), line_start), line_end, unknown)
                done = line_end
        elif last_word in ";{}" and (glued := _BEFORE_KEYWORD.fullmatch(match[0])):
            yield Replacement(start, start + len(glued[1]), unknown)
            last_word = match[0][-1]
        elif last_word in ";{}," and _STARTS_STATEMENT.match(code, end) and _is_member(code, start):
            yield Replacement(start, end, f"{name}: {name}," if language == "wgsl" else f"{name} {name};")
            last_word = ";"
        elif last_word in ";{}" and (_STARTS_STATEMENT.match(code, end) or code.startswith(UNKNOWN, _skip(code, end))):
            yield Replacement(start, end, unknown)
        else:
            declares = _DECLARES.search(line)
            is_open = declares or (last_word in ";{}" and code.startswith(";", _skip(code, end)))
            yield Replacement(start, end, unknown * bool(is_open) + name)
            last_word = name[-1]


def tested_names(code: str) -> set[str]:
    return set(re.findall(r"\w+", " ".join(_CONDITION.findall(code)))) if "#" in code else set()


def unknown_code(language: str) -> str:
    return " " if language == "wgsl" else f"\n#pragma {UNKNOWN_CODE}\n"


def _skip(code: str, offset: int) -> int:
    near = code[offset : offset + _NEAR]
    return offset + len(near) - len(near.lstrip())


def _is_member(code: str, offset: int) -> bool:
    brace = code.rfind("{", max(offset - 50 * _NEAR, 0), offset)
    return brace >= 0 and code.find("}", brace, offset) < 0 and bool(_STRUCT.search(code, max(brace - _NEAR, 0), brace))


def in_comments(code: str, text: str) -> list[Replacement]:
    """A hole there leaves nothing unknown."""
    marks = (each.start() for each in re.finditer(UNKNOWN, text))
    return [Replacement(at, at + 1, "?", PieceKind.MADE) for at in marks if code[at] != UNKNOWN]


def trimmed(code: str, text: str) -> list[Replacement]:
    """Nothing may stand before the `#version` of GLSL ES, and hosts trim the white space that does."""
    blank = len(text) - len(text.lstrip())
    return [Replacement(0, blank, "", PieceKind.MADE)] if blank and code.startswith("#version", blank) else []
