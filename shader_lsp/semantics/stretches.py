"""Runs of items that an edit left alone. Each is replayed in one step, and keeps what was gathered from it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any, TypeVar

from shader_lsp.semantics.checker import CheckedItem, Summary
from shader_lsp.source.environment import Leap
from shader_lsp.source.spans import Anchor

_T = TypeVar("_T")
_K = TypeVar("_K")
Items = list[CheckedItem[Any]]


class ItemStretch:
    def __init__(self, checked: Items) -> None:
        self.checked = checked
        self.leap: Leap | None = None
        self.items: list[Any] = []  # as they were given: a result may hold another reading of its item
        self.failures = 0
        self._memo: dict[object, Any] = {}
        self._part: tuple[set[Anchor], ItemStretch] | None = None

    def remembered(self, key: object, find: Callable[[Items], _T]) -> _T:
        if key not in self._memo:
            self._memo[key] = find(self.checked)
        found: _T = self._memo[key]
        return found

    @cached_property
    def _anchors(self) -> dict[Anchor, None]:
        return dict.fromkeys(checked.item.anchor for checked in self.checked)

    def within(self, anchors: Mapping[Anchor, object]) -> ItemStretch:
        shared = self._anchors.keys() & anchors.keys()  # this goes through the shorter
        if self._part is None or self._part[0] != shared:
            self._part = shared, ItemStretch([checked for checked in self.checked if checked.item.anchor in shared])
        return self._part[1]


class CheckedItems(list[CheckedItem[Summary]]):
    """A list that knows its stretches. It is not to be changed."""

    def __init__(self, stretches: list[ItemStretch]) -> None:
        super().__init__()
        for each in stretches:
            self.extend(each.checked)
        self.stretches = stretches


def stretches_of(items: Items) -> list[ItemStretch]:
    return items.stretches if isinstance(items, CheckedItems) else [ItemStretch(items)]


def within(items: Items, anchors: Mapping[Anchor, object]) -> Items:
    return CheckedItems([each.within(anchors) for each in stretches_of(items)])


def gathered(items: Items, find: Callable[[Items], Iterable[_T]], key: object = None) -> list[_T]:
    """`find(items)`, for rules that run on every edit. Only the stretches that are new are looked at.

    What `find` gives for an item must depend on that item alone. It is itself the key, unless one is given.
    """
    found: list[_T] = []
    for stretch in stretches_of(items):
        found += stretch.remembered(key or find, lambda checked: list(find(checked)))
    return found


def merged(items: Items, find: Callable[[Items], dict[_K, _T]]) -> dict[_K, _T]:
    """As `gathered`, for a table."""
    found: dict[_K, _T] = {}
    for stretch in stretches_of(items):
        found |= stretch.remembered(find, find)
    return found


def summaries_of(items: list[CheckedItem[Summary]]) -> list[Summary]:
    return gathered(items, _summaries)


def _summaries(items: Items) -> Iterable[Any]:
    return (checked.summary for checked in items if checked.summary)
