"""Finds the globals of a program that the text around it names."""

from collections.abc import Set

from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.checker import CheckedItem


def declaring_items(analysis: Analysis, names: Set[str]) -> dict[str, CheckedItem]:
    items = (each for each in analysis.module.items if not names.isdisjoint(each.declared))
    return {name: each for each in items for name in each.declared if name in names}
