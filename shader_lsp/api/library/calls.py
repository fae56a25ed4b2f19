"""Runs our work inside someone else's process."""

import threading
from collections.abc import Callable
from typing import TypeVar

from shader_lsp.source.deep_stack import on_deep_stack

_T = TypeVar("_T")
_ONE_AT_A_TIME = threading.Lock()  # types are interned, and tables are filled, with no locks of their own


def isolated(compute: Callable[[], _T]) -> _T:
    """On a stack that holds deep code. The work itself takes the lock, as it goes on if its caller is interrupted."""

    def locked() -> _T:
        with _ONE_AT_A_TIME:
            return compute()

    return on_deep_stack(locked)
