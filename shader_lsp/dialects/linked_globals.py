"""Finds the globals of a program that the text around it names."""

from collections.abc import Set

from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.stretches import stretches_of


def declaring_items(analysis: Analysis, names: Set[str]) -> dict[str, CheckedItem]:
    tables = [each.remembered(_by_name, _by_name) for each in stretches_of(analysis.module.items)] if names else []
    return {name: table[name] for table in tables for name in table.keys() & names}


def _by_name(items: list[CheckedItem]) -> dict[str, CheckedItem]:
    return {name: each for each in items for name in each.declared}
