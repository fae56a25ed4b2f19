"""Puts each program of a ShaderLab file together, as Unity does."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from shader_lsp.dialects.programs import Program
from shader_lsp.dialects.setup import Omitted, Setup
from shader_lsp.dialects.unity import macros
from shader_lsp.dialects.unity.container import program_text
from shader_lsp.dialects.unity.included_pragmas import Surroundings
from shader_lsp.dialects.unity.pragmas import ENTRY_STAGES, Pragma, arguments_of, keywords_in, pragmas_in
from shader_lsp.dialects.unity.shaderlab.document import Document, tag_value
from shader_lsp.dialects.unity.shaderlab.lexer import CodeBlock
from shader_lsp.source import limits
from shader_lsp.syntax.nodes import Node

_STAGE_MACRO = "SHADER_STAGE_"


class Snippet(NamedTuple):
    """A program's block, with what is put before it."""

    block: CodeBlock
    includes: list[CodeBlock]
    scopes: list[Node]
    pragmas: tuple[Pragma, ...]


class Assembled(NamedTuple):
    program: Program
    snippet: Snippet


def snippets_of(document: Document, surroundings: Surroundings) -> list[Snippet]:
    """An include block that no program takes is read by itself."""
    blocks = [each for each in document.blocks if each.family != "GLSL"][: limits.PROGRAMS]
    scopes = {each: document.frame.scopes_at(document.to_frame(each.start)) for each in blocks}
    families = {each.family for each in blocks if each.is_program}
    shared = [each for each in blocks if not each.is_program]

    def snippet(block: CodeBlock) -> Snippet:
        includes = [
            each
            for each in shared
            if (each.family == block.family or each.family not in families)
            and scopes[each] == scopes[block][: len(scopes[each])]
            and (block.is_program or each.start < block.start)
        ]
        pragmas = (pragma for each in (*includes, block) for pragma in pragmas_in(_code(document, each)))
        return Snippet(block, includes, scopes[block], tuple(surroundings.with_included(pragmas)))

    found = [snippet(each) for each in blocks if each.is_program]
    taken = {each for whole in found for each in whole.includes}
    return found + [snippet(each) for each in shared if each not in taken]


def _code(document: Document, block: CodeBlock) -> str:
    return document.file.text[block.code_start : block.code_end]


def assembled(document: Document, snippets: list[Snippet], version: str | None) -> Iterator[Assembled]:
    """One program serves all stages, unless its own text asks which stage it is in."""
    keywords = tuple(dict.fromkeys(word for each in snippets for word in keywords_in(each.pragmas)))
    counts: Counter[str] = Counter()
    for snippet in snippets:
        block, blocks = snippet.block, (*snippet.includes, snippet.block)
        ranges = [(each.code_start, each.code_end) for each in blocks]
        text = program_text(document.file, (block.start, block.code_start), ranges)
        named = [word for word in ENTRY_STAGES if arguments_of(snippet.pragmas, word)]
        is_split = len(named) > 1 and any(_STAGE_MACRO in _code(document, each) for each in blocks)
        counts[name := _name(document, snippet)] += 1
        name += f" {counts[name]}" if counts[name] > 1 else ""
        for stage in reversed(named) if is_split else ["fragment" if block.is_program else ""]:
            mode = tag_value(snippet.scopes, "lightmode")
            setup = _setup(snippet.pragmas, block.family, stage, mode, keywords, version)
            reason = f"it is in ShaderLab's {block.opener}"
            label = f"{name} {stage}" if is_split else name
            setup = setup if block.is_program else replace(setup, omitted=Omitted.DECLARATIONS)
            yield Assembled(Program(label, text, "hlsl", reason, "unity", setup), snippet)


def _name(document: Document, snippet: Snippet) -> str:
    labels = document.frame.labels
    names = [labels[each] for each in snippet.scopes if each in labels]
    names = names[1:] if names[1:] and names[0] == "SubShader 0" else names
    return " ".join(names if snippet.block.is_program and names else [*names, snippet.block.opener])


@lru_cache(maxsize=128)
def _setup(
    pragmas: tuple[Pragma, ...],
    family: str,
    stage: str,
    light_mode: str,
    keywords: tuple[str, ...],
    version: str | None,
) -> Setup:
    surface = next(iter(arguments_of(pragmas, "surface")), None)
    passed = "FORWARDBASE" if surface is not None else light_mode.upper()
    stage = "ray_tracing" if arguments_of(pragmas, "raytracing") else stage
    lines = [f"#define {_STAGE_MACRO}{stage.upper()} 1"] if stage else []
    lines += macros.default(f"UNITY_PASS_{passed}") if passed.isidentifier() else ()
    lines += macros.cg_lines() if family == "CG" or surface is not None else ()
    lines += macros.surface_lines("".join(surface[1:2])) if surface is not None else ()
    own = set(keywords_in(pragmas))
    return macros.compiler_setup(pragmas, lines, [each for each in keywords if each not in own], version)
