"""Keywords and layout qualifiers, from their tables."""

from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from shader_lsp.languages.glsl.dialect import Dialect, Gate
from shader_lsp.semantics.builtin_table import parse_tags, table_lines


class Word(NamedTuple):
    text: str
    tags: Mapping[str, str]
    gate: Gate


def _load(table: str) -> list[Word]:
    result = []
    for line, section in table_lines(Path(__file__).parent / "tables" / table):
        words, _, own = line.partition(";")
        tags = parse_tags(f"{section} {own}")
        gate = Gate.of(tags)
        result += [Word(text, tags, gate) for text in words.split()]
    return result


@cache
def keywords() -> dict[str, Word]:
    return {word.text: word for word in _load("keywords.txt")}


@cache
def layout_qualifiers() -> dict[str, Word]:
    """By their names in lower case: compilers ignore the case."""
    return {word.text.lower(): word for word in _load("layout.txt")}


@lru_cache(maxsize=64)
def keywords_of(dialect: Dialect) -> frozenset[str]:
    return frozenset(text for text, word in keywords().items() if word.gate.admits_dialect(dialect))


def requirement(gate: Gate, dialect: Dialect) -> str:
    """What would make something available, to follow "needs"."""
    version = gate.es if dialect.is_es else gate.desktop
    ways = [f"'#version {version}{' es' if dialect.is_es else ''}'"] if version else []
    ways += [f"'#extension {name} : enable'" for name in gate.extensions[:1]]
    return " or ".join(ways) or ("desktop GLSL" if dialect.is_es else "GLSL ES")
