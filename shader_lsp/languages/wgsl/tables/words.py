"""Reads the tables of WGSL's words: keywords, enumerants, attributes and built-in inputs and outputs."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from shader_lsp.semantics.builtin_table import table_lines

TABLES = Path(__file__).parent


class AttributeRule(NamedTuple):
    counts: range  # of arguments
    places: tuple[str, ...]
    extension: str
    documentation: str


class BuiltinValue(NamedTuple):
    type: str  # as it is spelled
    spirv_name: str
    uses: tuple[str, ...]  # "vert-out", "frag-in"
    extension: str
    same_within: str  # "workgroup", "subgroup" or nothing
    documentation: str


@cache
def words_of(part: str, for_naga: bool = False) -> dict[str, str]:
    """The words of a section of words.txt, each with its documentation."""
    sections = (part, f"naga {part}") if for_naga else (part,)
    lines = (line.partition(": ") for line, section in table_lines(TABLES / "words.txt") if section in sections)
    return {word: text for words, _, text in lines for word in words.split()}


def inclusive_range(text: str) -> range:
    low, _, high = text.partition("..")
    return range(int(low), int(high) + 1)


def _rows(name: str, for_naga: bool) -> Iterator[list[str]]:
    for line in (line for line, section in table_lines(TABLES / name) if for_naga or not section):
        cells, _, text = line.partition(" : ")
        yield [*("" if cell == "-" else cell for cell in cells.split()), text]


@cache
def attribute_rules(for_naga: bool = False) -> dict[str, AttributeRule]:
    return {
        name: AttributeRule(inclusive_range(counts), tuple(places.split("|")), extension, text)
        for name, counts, places, extension, text in _rows("attributes.txt", for_naga)
    }


@cache
def builtin_values(for_naga: bool = False) -> dict[str, BuiltinValue]:
    return {
        name: BuiltinValue(type_.replace(",", ", "), spirv_name, tuple(uses.split("|")), *rest)
        for name, type_, spirv_name, uses, *rest in _rows("inputs.txt", for_naga)
    }
