"""ShaderLab's words, and what they mean."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from shader_lsp.semantics.builtin_table import table_lines

_WORDS = Path(__file__).with_name("words.txt")
KEYWORD = "keyword"


class Word(NamedTuple):
    text: str
    documentation: str


@cache
def sections(table: Path = _WORDS) -> dict[str, dict[str, Word]]:
    """Each by its name, with its words by their lower case."""
    found: dict[str, dict[str, Word]] = {}
    for line, section in table_lines(table):
        words, _, documentation = line.partition(": ")
        found.setdefault(section, {}).update((word.lower(), Word(word, documentation)) for word in words.split())
    return found


@cache
def words_by_kind() -> dict[str, dict[str, Word]]:
    keywords = {word.text: {lowered: word} for lowered, word in sections()[KEYWORD].items()}
    return keywords | {kind: words for kind, words in sections().items() if kind.isupper()}


@cache
def kinds_by_word() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for kind, words in words_by_kind().items():
        for word in words:
            found.setdefault(word, []).append(kind)
    return found


def tag_values(tag: str) -> dict[str, Word]:
    known = sections()["tag"].get(tag.lower())
    return sections()[f"tag {known.text}"] if known else {}
