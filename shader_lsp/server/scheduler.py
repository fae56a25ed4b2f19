"""The one thread that analyses. The event loop stays free to read edits, and work that they outdate is dropped."""

import logging
import math
import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from shader_lsp.server.collector import Collector
from shader_lsp.source.deep_stack import start_deep_thread
from shader_lsp.source.interludes import interludes

_T = TypeVar("_T")
_LEAST_WORK = 0.01  # seconds that a job may always have: one that is nearly done is better finished
_LONG_REQUEST = 0.05  # seconds after which a request gives way to others, as idle work does
_LULL = 0.05  # seconds after an edit's job in which no idle work starts: the editor's requests are on their way

_log = logging.getLogger(__name__)


class _Superseded(BaseException):
    """Not an Exception, so that the guards against internal errors let it through."""


class _Task(NamedTuple):
    """Its future is never marked as running, since it could then no longer be cancelled."""

    future: "Future[Any]"
    compute: Callable[[], object]
    patience: float  # seconds until it gives way
    is_request: bool

    def run(self) -> None:
        if self.future.cancelled():
            return
        with suppress(InvalidStateError):  # it was cancelled after its last pause
            try:
                result = self.compute()
            except Exception as error:
                self.future.set_exception(error)
            else:
                self.future.set_result(result)


class Scheduler:
    """Requests come first, in order; then jobs, which are keyed, so that asking twice adds no work; then idle work.

    Cancelling a future stops its work at the next `pause`.
    """

    def __init__(self) -> None:
        self.collector: Collector | None = None
        self._changed = threading.Condition()
        self._requests: deque[_Task] = deque()
        self._jobs: OrderedDict[str, Callable[[], None]] = OrderedDict()
        self._idle: deque[_Task] = deque()
        self._running_job: str | None = None
        self._running_task: _Task | None = None
        self._gives_way_at = 0.0
        self._was_edited = False
        self._lull_ends = 0.0
        self._last_wanted = 0.0  # when a request or a job last ended
        self._start()

    def request(self, compute: Callable[[], _T], *, is_repeatable: bool = False) -> "Future[_T]":
        """One that can start again becomes idle work if it takes long while others wait."""
        return self._enqueue(self._requests, compute, _LONG_REQUEST if is_repeatable else math.inf)

    def when_idle(self, compute: Callable[[], _T]) -> "Future[_T]":
        """It gives way at each `pause`, and then starts again from the top."""
        return self._enqueue(self._idle, compute, 0)

    def schedule(self, key: str, job: Callable[[], None], *, urgent: bool = False) -> None:
        with self._changed:
            self._jobs[key] = job
            if urgent:
                self._jobs.move_to_end(key, last=False)
                self._was_edited = True
            self._changed.notify()

    def retry_requests(self) -> None:
        """Gives those that have become idle work another try, for when they may now be quick."""
        with self._changed:
            self._requests += [each for each in self._idle if each.is_request]
            others = [each for each in self._idle if not each.is_request]
            self._idle.clear()
            self._idle += others

    def pause(self) -> None:
        """Call between pieces of work. Work that is put aside starts again later, and finds what it did cached."""
        task = self._running_task
        if self.collector:
            self.collector.during_work()
        if task and task.future.cancelled():
            raise _Superseded
        is_wanted_elsewhere = self._requests or (self._jobs if task else self._running_job in self._jobs)
        if is_wanted_elsewhere and time.monotonic() >= self._gives_way_at:
            raise _Superseded

    def with_interludes(self, compute: Callable[[], _T]) -> _T:
        """Within a request: serves what comes in meanwhile at each `interlude`, and then goes on from there."""
        task, next_look = self._running_task, 0.0

        def serve_others() -> None:
            nonlocal next_look
            if time.monotonic() < next_look:
                return
            self.pause()
            with interludes(None):
                for _ in range(len(self._requests) + len(self._jobs)):
                    self.run_next()
            self._running_job, self._running_task, self._gives_way_at = None, task, math.inf
            next_look = time.monotonic() + _LEAST_WORK

        self._gives_way_at = math.inf
        with interludes(serve_others):
            return compute()

    def has_work(self) -> bool:
        return bool(self._requests or self._jobs or self._idle)

    def run_next(self) -> None:
        """Waits for work, and does one piece of it."""
        work = self._take()
        is_wanted = self._running_task is None or self._running_task.is_request
        if self.collector and not is_wanted:
            self.collector.at_rest(time.monotonic() - self._last_wanted)
        try:
            work()
        except _Superseded:
            with self._changed:
                if self._running_task:
                    self._idle.appendleft(self._running_task._replace(patience=0))
                elif self._running_job is not None:
                    self._jobs.setdefault(self._running_job, work)
        except Exception:
            _log.exception("a background job failed")
        if is_wanted:
            self._last_wanted = time.monotonic()
        if self.collector and self._running_job is None:  # a job's diagnostics have yet to be sent
            self.collector.during_work()

    def _start(self) -> None:
        start_deep_thread(self._run, "analysis")

    def _enqueue(self, queue: deque[_Task], compute: Callable[[], _T], patience: float) -> "Future[_T]":
        future: Future[_T] = Future()
        with self._changed:
            queue.append(_Task(future, compute, patience, queue is self._requests))
            self._changed.notify()
        return future

    def _take(self) -> Callable[[], None]:
        with self._changed:
            self._running_job = self._running_task = None
            self._changed.wait_for(self.has_work)
            if self._jobs and not self._requests:
                self._gives_way_at = time.monotonic() + _LEAST_WORK
                self._running_job, job = self._jobs.popitem(last=False)
                return job
            self._running_task = (self._requests or self._idle).popleft()
            self._gives_way_at = time.monotonic() + self._running_task.patience
            return self._running_task.run

    def _run(self) -> None:
        while True:
            self._await_turn()
            self.run_next()

    def _await_turn(self) -> None:
        with self._changed:
            if self._was_edited and not self._jobs:
                self._was_edited, self._lull_ends = False, time.monotonic() + _LULL
            self._changed.wait_for(self.has_work)
            self._changed.wait_for(lambda: self._requests or self._jobs, self._lull_ends - time.monotonic())
