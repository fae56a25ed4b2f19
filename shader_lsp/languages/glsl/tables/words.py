"""Keywords, layout qualifiers and gated constructs, from their tables."""

from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from shader_lsp.languages.glsl.version import Gate, LanguageVersion
from shader_lsp.semantics.builtin_table import names_in, parse_tags, table_lines


class Word(NamedTuple):
    text: str
    tags: Mapping[str, str]
    gate: Gate


class Construct(NamedTuple):
    description: str
    gates: tuple[Gate, ...]


_TABLES = Path(__file__).parent


def _load(table: str) -> list[Word]:
    result = []
    for line, section in table_lines(_TABLES / table):
        words, _, own = line.partition(";")
        tags = parse_tags(f"{section} {own}")
        gate = Gate.of(tags)
        result += [Word(text, tags, gate) for each in words.split() for text in names_in(each)]
    return result


@cache
def keywords() -> dict[str, Word]:
    return {word.text: word for word in _load("keywords.txt")}


@lru_cache(maxsize=64)
def keywords_of(version: LanguageVersion) -> frozenset[str]:
    return frozenset(text for text, word in keywords().items() if word.gate.admits_version(version))


@cache
def layout_rows() -> dict[str, list[Word]]:
    """By their names in lower case: compilers ignore the case."""
    rows: dict[str, list[Word]] = {}
    for word in _load("layout.txt"):
        rows.setdefault(word.text.lower(), []).append(word)
    return rows


@cache
def layout_qualifiers() -> dict[str, Word]:
    """Each name's first row. All its rows agree on `value`, `mode`, `format` and `group`."""
    return {key: rows[0] for key, rows in layout_rows().items()}


def layout_group(key: str) -> str | None:
    word = layout_qualifiers().get(key)
    return word.tags.get("group") if word else None


@cache
def constructs() -> dict[str, Construct]:
    result = {}
    for line, _ in table_lines(_TABLES / "constructs.txt"):
        keys, _, rest = line.partition(": ")
        description, *ways = rest.split(" ; ")
        construct = Construct(description, tuple(Gate.of(parse_tags(tags)) for tags in ways))
        result.update(dict.fromkeys(names_in(keys), construct))
    return result
