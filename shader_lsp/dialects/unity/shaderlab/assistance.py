"""Hover, completion, the outline, folding and indentation for ShaderLab."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from shader_lsp.dialects.outer_text import CodeRange, Explanation, Layout, Section, Suggestions
from shader_lsp.dialects.unity.container import candidates_of
from shader_lsp.dialects.unity.shaderlab.document import Document, Frame, Property, tag_value, unquoted
from shader_lsp.dialects.unity.shaderlab.lexer import ARGUMENTS, DIRECTIVE, INCLUDE, PROGRAM
from shader_lsp.dialects.unity.shaderlab.parser import Stack, after, first_stack, fitting_kinds, is_between_statements
from shader_lsp.dialects.unity.shaderlab.words import Word, sections, tag_values, words_by_kind
from shader_lsp.semantics.ide_support import CompletionCandidate, NameKind
from shader_lsp.source.text import LINE_BREAK
from shader_lsp.syntax.nodes import COMMENT, NAME, STRING, Token

_WORD_END = re.compile(r"\w{0,200}\Z")
_HEADINGS = {"shader": "Shader", "properties": "Properties", "category": "Category", "grab_pass": "GrabPass"}


def _token_at(tokens: list[Token], offset: int) -> int | None:
    """A cursor just after a word counts as on it."""
    last = bisect_right(tokens, offset, key=lambda each: each.start) - 1
    near = (at for at in (last, last - 1) if at >= 0 and offset <= tokens[at].start + len(tokens[at].text))
    return next((at for at in near if tokens[at].text[:1].isalnum() or tokens[at].text[:1] in ('"', "_")), None)


def _declaration(frame: Frame, declared: Property) -> str:
    return " ".join(frame.text[declared.node.start : declared.node.end].split())


def explanation(document: Document, offset: int) -> Explanation | None:
    frame, at = document.frame, document.to_frame(offset)
    if (index := _token_at(frame.tokens, at)) is None:
        return None
    token = frame.tokens[index]
    extent = document.range(token.start, token.start + len(token.text))
    is_property = token.start in {each.start for each in (*frame.references, *(it.name for it in frame.properties))}
    if is_property and (declared := next((each for each in frame.properties if each.name.text == token.text), None)):
        kind = _word_at(frame, declared.node.type.start, declared.type)
        return Explanation(*extent, _declaration(frame, declared), f"A property. {kind.documentation if kind else ''}")
    if is_property:
        return Explanation(*extent, token.text, "It is no property of this shader, so Unity or a script must set it.")
    word = _word_at(frame, token.start, unquoted(token).lower())
    return Explanation(*extent, word.text, word.documentation) if word else None


def _word_at(frame: Frame, start: int, text: str) -> Word | None:
    tokens = frame.parsed.tokens
    index = next((at for at, each in enumerate(tokens) if each.start == start and each.text), None)
    if index is None or tokens[index].kind == PROGRAM:
        return sections()["code"].get(text)
    if tokens[index].kind in words_by_kind():
        return words_by_kind()[tokens[index].kind].get(text)
    before = [each for each in tokens[max(index - 3, 0) : index] if each.text]
    return _free_words(before, frame.parsed.stacks[start][0]).get(re.split(r"[-+]", text)[0].strip())


def _free_words(before: list[Token], stack: Stack) -> dict[str, Word]:
    """Those for a place where the grammar takes any name or string."""
    kinds = [each.kind for each in before]
    if kinds[-1:] == ["["]:
        return sections()["attribute"] if after(stack, NAME, "]", NAME, "(") else {}
    if kinds[-2:] == [")", "="]:
        return sections()["default texture"] if after(stack, STRING) else {}
    if kinds[-1:] == ["="] and len(before) > 1:
        return tag_values(unquoted(before[-2]))
    return sections()["tag"] if after(stack, NAME, "=") else {}


def suggestions(document: Document, offset: int) -> Suggestions:
    frame, at = document.frame, document.to_frame(offset)
    typed = _WORD_END.search(frame.text, max(at - 200, 0), at)
    start = typed.start() if typed else at
    earlier = frame.tokens[: bisect_right(frame.tokens, start - 1, key=lambda each: each.start)]
    holder = earlier[-1] if earlier and _is_inside(earlier[-1], start) else None
    if holder and (holder.kind != STRING or start != holder.start + 1):
        return Suggestions(offset, [])
    before = [each for each in earlier if each is not holder and each.start in frame.parsed.stacks]
    stack = frame.parsed.stacks[before[-1].start][1] if before else first_stack()
    found = candidates_of(_free_words(before, stack).values(), NameKind.ATTRIBUTE)
    if before and before[-1].kind == "[":
        found = found or _property_candidates(frame)
    elif not holder:
        found = [each._replace(name=f'"{each.name}"') for each in found] + list(_keywords(stack))
    return Suggestions(offset - (at - start), found)


def _is_inside(token: Token, offset: int) -> bool:
    is_open = token.text.startswith("//") or (token.kind == STRING and not token.text[1:].endswith('"'))
    return token.kind in (COMMENT, STRING, DIRECTIVE, ARGUMENTS) and offset < token.end + is_open


def _property_candidates(frame: Frame) -> list[CompletionCandidate]:
    return [CompletionCandidate(it.name.text, NameKind.VARIABLE, _declaration(frame, it)) for it in frame.properties]


def _keywords(stack: Stack) -> Iterator[CompletionCandidate]:
    kinds = fitting_kinds(stack)
    for kind in kinds:
        role = NameKind.TYPE if kind.endswith("_TYPE") else NameKind.CONSTANT if kind.isupper() else NameKind.KEYWORD
        yield from candidates_of(words_by_kind().get(kind, {}).values(), role)
    if PROGRAM in kinds or "SubShader" in kinds:
        blocks = sections()["code"].values()
        yield from candidates_of(each for each in blocks if PROGRAM in kinds or each.text.endswith(INCLUDE))


def outline(document: Document) -> Iterator[Section]:
    frame = document.frame
    for node in frame.nodes:
        heading = node.start, node.start + len(_HEADINGS.get(node.kind) or node.kind.replace("_", ""))
        if node.kind in ("shader", "use_pass") and unquoted(node.name).strip():
            name, detail = unquoted(node.name), "Shader" if node.kind == "shader" else "UsePass"
            heading = node.name.start, node.name.end
        elif node.kind in _HEADINGS or node in frame.labels:
            tag = {"pass": "lightmode", "subshader": "renderpipeline"}.get(node.kind)
            name, detail = _HEADINGS.get(node.kind) or frame.labels[node], tag_value([node], tag) if tag else ""
        elif node.kind == "property":
            name, detail, heading = node.name.text, node.type.text or "Range", (node.name.start, node.name.end)
        else:
            continue
        kind = NameKind.MEMBER if node.kind == "property" else NameKind.NAMESPACE
        heading = heading[0], min(heading[1], node.end)
        yield Section(name, kind, detail, document.range(*heading), document.range(node.start, node.end))


def foldable(document: Document) -> Iterator[tuple[int, int]]:
    """Each starts with the command before its brace, as that is the line that should stay."""
    opened: list[int] = []
    for before, token in pairwise(document.frame.parsed.tokens):
        if token.kind == "{":
            opened.append(before.start)
        elif token.kind == "}" and opened:
            yield document.range(opened.pop(), token.start)
    yield from ((each.start, each.code_end) for each in document.blocks)


def comments(document: Document) -> Iterator[tuple[int, int]]:
    return (document.range(each.start, each.end) for each in document.frame.tokens if each.kind == COMMENT)


def layout(document: Document) -> Layout:
    """A line that goes on with a command is indented once more. Code is at the level of the word that opens it."""
    frame, levels, depth, end = document.frame, dict[int, int](), 0, -1
    if frame.parsed.faults or not all(each.closer for each in document.blocks):
        faults = [document.to_file(each.start) for each in frame.parsed.faults]
        return Layout((), (), [min((*faults, *(each.start for each in document.blocks if not each.closer)))])
    depths, kinds = {}, {each.start: each.kind for each in frame.parsed.tokens}
    for token in frame.tokens:
        depth -= token.kind == "}"
        if end < 0 or LINE_BREAK.search(frame.text, end, token.start):
            stack = frame.parsed.stacks.get(token.start, ((), ()))[0]
            goes_on = bool(stack) and token.kind not in "{}" and not _starts_statement(list(stack), kinds[token.start])
            levels[document.to_file(token.start)] = depth + goes_on
        depths[document.to_file(token.start)], end = depth, token.end
        depth += token.kind == "{"
    code = []
    for block in document.blocks:
        level = depths.get(block.start, 0)
        code.append(CodeRange(block.code_start, block.code_end, None if block.family == "GLSL" else "hlsl", level))
        line_start = document.file.line_starts[document.file.line_of(block.code_end)]
        if not document.file.text[line_start : block.code_end].strip():
            levels[block.code_end] = level
    return Layout(code, sorted(levels.items()))


def _starts_statement(stack: Stack, kind: str) -> bool:
    """A property may stand below its attributes."""
    is_property = kind in (NAME, "[") and after(stack, NAME, "(", STRING) is not None
    return is_property or is_between_statements(stack)
