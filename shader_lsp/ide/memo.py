"""Keeps what a feature works out from one item for as long as the item's check is reused."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar, cast

from shader_lsp.semantics.checker import CheckedItem

_P = ParamSpec("_P")
_T = TypeVar("_T")


def per_item(compute: Callable[Concatenate[CheckedItem, _P], _T]) -> Callable[Concatenate[CheckedItem, _P], _T]:
    """The other arguments are no part of the key: pass only what cannot change while the item stays."""

    @wraps(compute)
    def remembered(checked: CheckedItem, /, *arguments: _P.args, **keywords: _P.kwargs) -> _T:
        if compute not in checked.memo:
            checked.memo[compute] = compute(checked, *arguments, **keywords)
        return cast(_T, checked.memo[compute])

    return remembered
