"""Keywords, shader types, modes, hints and outdated names, from words.txt."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from shader_lsp.semantics.builtin_table import names_in, parse_tags, table_lines
from shader_lsp.semantics.model.options import Stage

# The functions that Godot runs, for each shader type.
PROCESSORS = {
    "spatial": {"vertex": Stage.VERTEX, "fragment": Stage.FRAGMENT, "light": Stage.FRAGMENT},
    "canvas_item": {"vertex": Stage.VERTEX, "fragment": Stage.FRAGMENT, "light": Stage.FRAGMENT},
    "particles": {"start": Stage.COMPUTE, "process": Stage.COMPUTE},
    "sky": {"sky": Stage.FRAGMENT},
    "fog": {"fog": Stage.COMPUTE},
}


class Word(NamedTuple):
    text: str  # what it does, or what replaces it
    tags: Mapping[str, str]

    @property
    def shader_types(self) -> list[str]:
        return [each for each in PROCESSORS if each in self.tags] or list(PROCESSORS)

    def is_for(self, shader_type: str) -> bool:
        """An unknown shader type may have any word."""
        return not shader_type or shader_type in self.shader_types


@cache
def _sections() -> dict[str, dict[str, Word]]:
    sections: dict[str, dict[str, Word]] = {}
    for line, section in table_lines(Path(__file__).with_name("words.txt")):
        (kind, _, tags), (names, _, text) = section.partition(" "), line.partition(" : ")
        for name in names_in("|".join(names.split())):
            sections.setdefault(kind, {})[name] = Word(text, parse_tags(tags))
    return sections


def words(kind: str) -> Mapping[str, Word]:
    """`kind` is the first word of the table's sections."""
    return _sections()[kind]


@cache
def keywords() -> Mapping[str, Word]:
    return {**words("qualifier"), **words("jump"), **words("keyword")}
