"""What is wrong in ShaderLab that parses, and in the way that its blocks of code begin and end."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from shader_lsp.dialects.unity import codes as unity_codes
from shader_lsp.dialects.unity.container import unchecked_glsl
from shader_lsp.dialects.unity.shaderlab.document import Document, Frame, unquoted
from shader_lsp.dialects.unity.shaderlab.lexer import DIRECTIVE
from shader_lsp.dialects.unity.shaderlab.parser import Fault
from shader_lsp.dialects.unity.shaderlab.words import sections, tag_values
from shader_lsp.source import codes
from shader_lsp.source.phrases import closest, did_you_mean, listed, slips_between
from shader_lsp.source.problems import Diagnostic, Edit
from shader_lsp.source.text import Location
from shader_lsp.syntax.nodes import COMMENT, NUMBER, STRING, Node

_QUEUE = re.compile(r"\s*(\w+)\s*(?:[-+]\s*\d+\s*)?")
_LAST_TARGET = 7


def shaderlab_diagnostics(document: Document) -> Iterator[Diagnostic]:
    for code, start, end, message, meant in _faults(document.frame):
        place = document.location(start, end)
        yield unity_codes.diagnostic(
            code, place, message, fix=Edit(f"Change to '{meant}'", place, meant) if meant else None
        )
    for block in document.blocks:
        opener, wanted = Location(document.file, block.start, block.code_start), f"END{block.family}"
        if not block.closer:
            yield unity_codes.diagnostic(codes.SYNTAX_ERROR, opener, f"this '{block.opener}' has no '{wanted}'")
        elif block.closer != wanted:
            place = Location(document.file, block.code_end, block.end)
            message = f"a '{block.opener}' ends with '{wanted}', not '{block.closer}'"
            yield unity_codes.diagnostic(
                codes.SYNTAX_ERROR, place, message, fix=Edit(f"Change to '{wanted}'", place, wanted)
            )
        if block.family == "GLSL" and block.is_program:
            yield unchecked_glsl(document.file, block)


@lru_cache(maxsize=16)
def _faults(frame: Frame) -> list[Fault]:
    # What an open string has swallowed is missing after it.
    lexical = list(_lexical_faults(frame))
    syntax = frame.parsed.faults if all(each.code is codes.ERROR_DIRECTIVE for each in lexical) else []
    return [*lexical, *syntax, *_property_faults(frame), *_tag_faults(frame), *_target_faults(frame)]


def _lexical_faults(frame: Frame) -> Iterator[Fault]:
    for token in frame.tokens:
        text = token.text
        if token.kind == STRING and (len(text) < 2 or text[-1] != '"'):
            yield Fault(codes.SYNTAX_ERROR, token.start, token.end, "this string is never closed")
        elif token.kind == COMMENT and text.startswith("/*") and not text[2:].endswith("*/"):
            yield Fault(codes.UNTERMINATED_COMMENT, token.start, token.start + 2, "this comment is never closed")
        elif token.kind == DIRECTIVE and text.startswith("#error"):
            yield Fault(codes.ERROR_DIRECTIVE, token.start, token.end, text.rstrip())


def _slip_for(word: str, names: list[str]) -> str | None:
    meant = closest(word, names)
    return meant if meant and slips_between(word, meant) <= 2 else None


def _property_faults(frame: Frame) -> Iterator[Fault]:
    names: dict[str, None] = {}
    for name, _, _ in frame.properties:
        if name.text in names:
            yield Fault(
                unity_codes.DUPLICATE_PROPERTY, name.start, name.end, f"there is already a property '{name.text}'"
            )
        names[name.text] = None
    # A script may set any name, so only what looks like a slip is worth a word.
    used = {each.text for each in frame.references}
    for token in frame.references if not frame.parsed.faults else ():
        if token.text not in names and (meant := _slip_for(token.text, [each for each in names if each not in used])):
            message = f"there is no property '{token.text}'{did_you_mean(meant)}"
            yield Fault(unity_codes.UNKNOWN_PROPERTY, token.start, token.end, message, meant)


def _tag_faults(frame: Frame) -> Iterator[Fault]:
    """A script or a render pipeline may read any tag, but for the queue."""
    tags, queues = sections()["tag"], tag_values("Queue")
    for node in frame.nodes_of("tag"):
        name, value = unquoted(node.name), unquoted(node.value)
        if name.lower() not in tags and (meant := _slip_for(name, [each.text for each in tags.values()])):
            yield _tag_fault(node.name, name, f"Unity has no tag '{name}'", meant)
        elif name.lower() == "queue":
            base = found[1] if (found := _QUEUE.fullmatch(value)) else value
            if base.lower() not in queues and not base.isdigit():
                known = [each.text for each in queues.values()]
                meant = closest(base, known)
                hint = "" if meant else f"; it has {listed(known, 'and')}"
                yield _tag_fault(node.value, base, f"Unity has no queue '{base}'{hint}", meant)


def _tag_fault(token: Node, word: str, message: str, meant: str | None) -> Fault:
    start = token.start + token.text.index(word)
    return Fault(unity_codes.UNKNOWN_TAG, start, start + len(word), message + did_you_mean(meant), meant)


def _target_faults(frame: Frame) -> Iterator[Fault]:
    tokens = frame.parsed.tokens
    for before, token in pairwise(tokens):
        if (
            before.kind in ("Blend", "BlendOp")
            and token.kind == NUMBER
            and token.text not in map(str, range(_LAST_TARGET + 1))
        ):
            message = f"the number of a render target goes from 0 to {_LAST_TARGET}"
            yield Fault(codes.SYNTAX_ERROR, token.start, token.end, message)
