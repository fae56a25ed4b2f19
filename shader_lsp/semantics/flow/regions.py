"""What calls reach, kept for each stretch of items, so that an edit does not walk the calls of a header again."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, Generic, TypeVar

from shader_lsp.semantics.stretches import Items, stretches_of

_F = TypeVar("_F")
_T = TypeVar("_T")
_KEPT = 16  # for one stretch; each entry point may enter it in its own way


class Region(Generic[_F]):
    """The functions of one stretch that can be reached from some of them."""

    def __init__(
        self, known: Mapping[Hashable, _F], entered: Iterable[Hashable], callees_of: Callable[[_F], Iterable[Hashable]]
    ) -> None:
        self.functions: dict[Hashable, _F] = {}
        self.leaving: set[Hashable] = set()  # what they call outside the stretch
        self._memo: dict[object, Any] = {}
        pending = list(entered)
        for key in pending:
            if key not in known:
                self.leaving.add(key)
            elif key not in self.functions:
                self.functions[key] = known[key]
                pending += callees_of(known[key])

    def remembered(self, key: object, find: Callable[[Mapping[Hashable, _F]], _T]) -> _T:
        if key not in self._memo:
            self._memo[key] = find(self.functions)
        found: _T = self._memo[key]
        return found


def regions_from(
    items: Items,
    roots: Iterable[Hashable],
    functions_in: Callable[[Items], Mapping[Hashable, _F]],
    callees_of: Callable[[_F], Iterable[Hashable]],
) -> tuple[list[Region[_F]], bool]:
    """They may overlap. The flag says that each function called has a body. Both callables are keys of the cache."""
    regions: list[Region[_F]] = []
    pending, seen, count = set(roots), set[Hashable](), -1
    while pending and count < len(regions):
        count = len(regions)
        for stretch in reversed(stretches_of(items)):  # most calls go up the file
            known = stretch.remembered(functions_in, functions_in)
            if entered := frozenset(known.keys() & pending):
                kept: dict[frozenset[Hashable], Region[_F]] = stretch.remembered(callees_of, lambda _: {})
                if entered not in kept:
                    if len(kept) == _KEPT:
                        del kept[next(iter(kept))]
                    kept[entered] = Region(known, entered, callees_of)
                regions.append(region := kept[entered])
                seen.update(region.functions)
                pending = (pending | region.leaving) - seen
    return regions, not pending
