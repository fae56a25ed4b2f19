"""The one thread that analyses. The event loop stays free to read edits, and work that they outdate is dropped."""

import logging
import sys
import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

_T = TypeVar("_T")
_LEAST_WORK = 0.01  # seconds that a job may always have: one that is nearly done is better finished
_SWITCH_INTERVAL = 0.0005  # seconds that a message waits for this thread, at each of its steps between threads
_STACK_BYTES = 128 << 20  # Windows refuses 256 MiB

_log = logging.getLogger(__name__)


class _Superseded(BaseException):
    """Not an Exception, so that the guards against our own faults let it through."""


def _fulfil(future: "Future[_T]", compute: Callable[[], _T]) -> None:
    if future.running() or future.set_running_or_notify_cancel():
        try:
            future.set_result(compute())
        except Exception as error:
            future.set_exception(error)


class Worker:
    """Requests come first, in order; then jobs, which are keyed, so that asking twice adds no work; then idle work."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._requests: deque[Callable[[], None]] = deque()
        self._jobs: OrderedDict[str, Callable[[], None]] = OrderedDict()
        self._idle: deque[Callable[[], None]] = deque()
        self._running_job: str | None = None
        self._is_idle = False
        self._started = 0.0
        sys.setswitchinterval(_SWITCH_INTERVAL)
        previous = threading.stack_size(_STACK_BYTES)
        threading.Thread(target=self._run, name="analysis", daemon=True).start()
        threading.stack_size(previous)

    def request(self, compute: Callable[[], _T]) -> "Future[_T]":
        return self._enqueue(self._requests, compute)

    def when_idle(self, compute: Callable[[], _T]) -> "Future[_T]":
        """It gives way at each `pause`, and then starts again from the top."""
        return self._enqueue(self._idle, compute)

    def schedule(self, key: str, job: Callable[[], None], *, urgent: bool = False) -> None:
        with self._changed:
            self._jobs[key] = job
            if urgent:
                self._jobs.move_to_end(key, last=False)
            self._changed.notify()

    def pause(self) -> None:
        """Call between pieces of work. A job that is put aside starts again later, and finds its work so far cached."""
        if self._is_idle and (self._requests or self._jobs):
            raise _Superseded
        is_wanted_elsewhere = self._running_job is not None and (self._requests or self._running_job in self._jobs)
        if is_wanted_elsewhere and time.monotonic() > self._started + _LEAST_WORK:
            raise _Superseded

    def _enqueue(self, queue: deque[Callable[[], None]], compute: Callable[[], _T]) -> "Future[_T]":
        future: Future[_T] = Future()
        with self._changed:
            queue.append(partial(_fulfil, future, compute))
            self._changed.notify()
        return future

    def _take(self) -> Callable[[], None]:
        with self._changed:
            self._changed.wait_for(lambda: self._requests or self._jobs or self._idle)
            self._running_job, self._is_idle = None, not (self._requests or self._jobs)
            if self._requests or self._is_idle:
                return (self._requests or self._idle).popleft()
            self._running_job, work = self._jobs.popitem(last=False)
            return work

    def _run(self) -> None:
        while True:
            work = self._take()
            self._started = time.monotonic()
            try:
                work()
            except _Superseded:
                with self._changed:
                    if self._running_job is None:
                        self._idle.appendleft(work)
                    else:
                        self._jobs.setdefault(self._running_job, work)
            except Exception:
                _log.exception("a background job failed")
