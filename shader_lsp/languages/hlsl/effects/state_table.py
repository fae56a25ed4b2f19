"""Reads a table of the states that passes and objects can set."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from shader_lsp.languages.hlsl.effects.compiler import EffectCompiler
from shader_lsp.languages.hlsl.tables import objects
from shader_lsp.languages.hlsl.tables.rows import Row, rows_in
from shader_lsp.semantics.builtin_table import names_in
from shader_lsp.semantics.model.types import Opaque, Sampler, Type, innermost

PASS, SAMPLER = "pass", "sampler"
ANNOTATION = "annotation"  # its rows only feed completion and hover, as any name is allowed


class StateTable(NamedTuple):
    """The keys of states and words are in lower case."""

    blocks: Mapping[str, Mapping[str, Row]]
    words: Mapping[str, Mapping[str, str]]  # each list's, with their usual spellings


@cache
def state_table(path: Path) -> StateTable:
    blocks: dict[str, dict[str, Row]] = defaultdict(dict)
    words = {}
    for row in rows_in(path):
        if "words" in row.tags:
            prefixes = dict.fromkeys((row.tags.get("prefix", ""), ""))
            words[row.name] = {(start + each).lower(): each for start in prefixes for each in names_in(row.tags["are"])}
        for block in row.listed("in"):
            blocks[block][row.name.lower()] = row
    return StateTable(dict(blocks), words)


def block_of(compiler: EffectCompiler, type_: Type) -> str:
    """The kind of state block that a variable of the type takes; empty if it takes none."""
    element = innermost(type_)
    if own := compiler.block_of(element):
        return own
    if isinstance(element, Sampler) or objects.tag_of(element, "combined"):
        return SAMPLER
    name = element.name if isinstance(element, Opaque) else ""
    return PASS if name == "stateblock" else name if name in state_table(compiler.states).blocks else ""
