"""The one thread that analyses. The event loop stays free to read edits, and work that they outdate is dropped."""

import logging
import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

_T = TypeVar("_T")
_SLICE = 0.01  # seconds of work between looks at what has come in
_NAP = 0.0005  # a real sleep: sleep(0) does not let the thread that reads requests run
_STACK_BYTES = 256 << 20

_log = logging.getLogger(__name__)


class _Superseded(BaseException):
    """Not an Exception, so that the guards against our own faults let it through."""


class Worker:
    """Requests come first, in order. Background jobs are keyed: asking again before one has run adds no work."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._requests: deque[Callable[[], None]] = deque()
        self._jobs: OrderedDict[str, Callable[[], None]] = OrderedDict()
        self._running_job: str | None = None
        self._slice_ends = 0.0
        previous = threading.stack_size(_STACK_BYTES)
        threading.Thread(target=self._run, name="analysis", daemon=True).start()
        threading.stack_size(previous)

    def request(self, compute: Callable[[], _T]) -> "Future[_T]":
        future: Future[_T] = Future()

        def run() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(compute())
                except Exception as error:
                    future.set_exception(error)

        with self._changed:
            self._requests.append(run)
            self._changed.notify()
        return future

    def schedule(self, key: str, job: Callable[[], None], *, urgent: bool = False) -> None:
        with self._changed:
            self._jobs[key] = job
            if urgent:
                self._jobs.move_to_end(key, last=False)
            self._changed.notify()

    def pause(self) -> None:
        """Call between pieces of work. A job that is put aside starts again later, and finds its work so far cached."""
        if time.monotonic() < self._slice_ends:
            return
        time.sleep(_NAP)
        self._slice_ends = time.monotonic() + _SLICE
        if self._running_job is not None and (self._requests or self._running_job in self._jobs):
            raise _Superseded

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._requests or self._jobs)
                key = None if self._requests else next(iter(self._jobs))
                work = self._requests.popleft() if key is None else self._jobs.pop(key)
            self._running_job, self._slice_ends = key, time.monotonic() + _SLICE
            try:
                work()
            except _Superseded:
                assert key is not None
                with self._changed:
                    self._jobs.setdefault(key, work)
            except Exception:
                _log.exception("a background job failed")
