"""Reads the tables whose lines are names, tags, and after ` : ` a line of documentation."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from shader_lsp.semantics.builtin_table import names_in, parse_tags, table_lines

TABLES = Path(__file__).parent


class Row(NamedTuple):
    name: str
    tags: Mapping[str, str]
    documentation: str

    def listed(self, tag: str) -> list[str]:
        return self.tags[tag].split(",") if tag in self.tags else []

    @property
    def parameters(self) -> list[str]:
        return self.listed("takes")


def read_rows(table: str) -> Iterator[Row]:
    return rows_in(TABLES / f"{table}.txt")


def rows_in(path: Path) -> Iterator[Row]:
    for line, section in table_lines(path):
        head, _, documentation = line.partition(" : ")
        names, _, tags = head.partition(" ")
        yield from (Row(name, parse_tags(f"{section} {tags}"), documentation) for name in names_in(names))


@cache
def rows_by_lower_name(table: str) -> dict[str, Row]:
    return {row.name.lower(): row for row in read_rows(table)}
