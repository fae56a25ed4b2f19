"""Lines of documentation for the words of a language that are no symbols: qualifiers, attributes, keywords."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from shader_lsp.semantics.builtin_table import names_in, table_lines
from shader_lsp.semantics.ide_support import NameKind, Offer


@cache
def section_of(table: Path, wanted: str) -> dict[str, str]:
    """Each line is `words : text`."""
    rows = (line.partition(" : ") for line, section in table_lines(table) if section == wanted)
    return {name: text for words, _, text in rows for word in words.split() for name in names_in(word)}


def explained(names: Iterable[str], kind: NameKind, table: Path, section: str) -> list[Offer]:
    texts = section_of(table, section)
    return [Offer(name, kind, "", texts.get(name, "")) for name in names]
