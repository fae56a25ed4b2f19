"""Lets long work that only reads a finished analysis, such as making a view, stop for other work and then go on.

An analysis pauses by starting again from its caches. Such work has none, so starting again would lose all of it.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_handler: ContextVar[Callable[[], None] | None] = ContextVar("interlude", default=None)


def interlude() -> None:
    """Call it often. It may raise, to cancel the work."""
    if handler := _handler.get():
        handler()


@contextmanager
def interludes(handler: Callable[[], None] | None) -> Iterator[None]:
    token = _handler.set(handler)
    try:
        yield
    finally:
        _handler.reset(token)
