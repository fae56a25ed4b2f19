"""Threads whose stack holds `limits.CALL_DEPTH` calls. A main thread's does not, least of all on Windows."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from shader_lsp.source import limits

_T = TypeVar("_T")
_STACK_BYTES = 128 << 20  # Windows refuses 256 MiB
_WAKE_SECONDS = 0.05  # on Windows, Ctrl-C does not end a wait

_lock = threading.Lock()
_limits_before: list[int] = []  # one for each open `deep_recursion`, of any thread


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Raises the process's recursion limit, until the last thread that needs it has left."""
    with _lock:
        _limits_before.append(sys.getrecursionlimit())
        sys.setrecursionlimit(max(_limits_before[-1], limits.CALL_DEPTH))
    try:
        yield
    finally:
        with _lock:
            sys.setrecursionlimit(_limits_before.pop())


def start_deep_thread(work: Callable[[], None], name: str) -> threading.Thread:
    thread = threading.Thread(target=deep_recursion()(work), name=name, daemon=True)
    with _lock:  # or one caller could restore the size that another had set
        previous = threading.stack_size(_STACK_BYTES)
        try:
            thread.start()
        finally:
            threading.stack_size(previous)
    return thread


def on_deep_stack(compute: Callable[[], _T], meanwhile: Callable[[], None] = lambda: None) -> _T:
    """Waits for the result. If `meanwhile` raises, or the user interrupts, the work is left to die with the process."""
    results: list[_T] = []
    failures: list[BaseException] = []

    def work() -> None:
        try:
            results.append(compute())
        except BaseException as failure:
            failures.append(failure)

    try:
        thread = start_deep_thread(work, "command")
    except RuntimeError:  # a sandbox may allow no threads, or little address space
        with deep_recursion():
            return compute()
    while thread.is_alive():
        thread.join(_WAKE_SECONDS)
        meanwhile()
    if failures:
        raise failures.pop()
    return results[0]
