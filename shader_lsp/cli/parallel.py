"""Spreads the inputs of a command over the machine's cores."""

import gc
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from shader_lsp.api.checking import InputChecker, Task
from shader_lsp.api.inputs import STDIN, Outcome
from shader_lsp.source.deep_stack import on_deep_stack

if TYPE_CHECKING:
    from multiprocessing.synchronize import Semaphore

_LEAST_PER_PROCESS = 8  # with fewer inputs, starting a process and filling its caches costs more than it saves
_LARGEST_BATCH = 8  # neighbours in a folder share headers and pipelines, so they stay together
_MOST_PROCESSES = 61  # Windows cannot wait on more

_T = TypeVar("_T")
_Work = Callable[[str], _T]  # on one input

_worker: "tuple[_Work[Any], Semaphore] | None" = None  # in a worker process; the semaphore is raised to stop it


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_worker(make: Callable[[], _Work[Any]], thresholds: tuple[int, int, int], stop: "Semaphore") -> None:
    global _worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent stops its workers
    gc.set_threshold(*thresholds)
    _worker = make(), stop


def _work_on(given: str) -> Any:
    assert _worker
    work, stop = _worker

    def heed_parent() -> None:
        if stop.acquire(False):
            stop.release()
            raise KeyboardInterrupt

    heed_parent()
    return on_deep_stack(partial(work, given), heed_parent)


def check_all(inputs: Sequence[str], task: Task, jobs: int | None) -> Iterator[Outcome]:
    return work_on_all(inputs, partial(_checker, task), jobs)


def _checker(task: Task) -> _Work[Outcome]:
    return InputChecker(task).check


def work_on_all(inputs: Sequence[str], make: Callable[[], _Work[_T]], jobs: int | None) -> Iterator[_T]:
    """In the order of the inputs. `make` is called once in each process, so it must be picklable."""
    count = min(jobs, len(inputs)) if jobs else min(usable_cores(), len(inputs) // _LEAST_PER_PROCESS)
    done = 0
    if count > 1 and STDIN not in inputs:
        for outcome in _work_in_processes(inputs, make, min(count, _MOST_PROCESSES)):
            yield outcome
            done += 1
    work = make()
    for given in inputs[done:]:
        yield on_deep_stack(partial(work, given))


def _work_in_processes(inputs: Sequence[str], make: Callable[[], _Work[_T]], count: int) -> Iterator[_T]:
    """Stops early where processes cannot be started, as in some sandboxes, or if one is killed."""
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor  # slow to import
    from multiprocessing import Semaphore

    with suppress(BrokenExecutor, NotImplementedError, OSError):
        stop = Semaphore(0)
        pool = ProcessPoolExecutor(count, initializer=_start_worker, initargs=(make, gc.get_threshold(), stop))
        try:
            yield from pool.map(_work_on, inputs, chunksize=max(1, min(_LARGEST_BATCH, len(inputs) // (4 * count))))
        finally:
            # Not by killing them: one that died while sending a result would leave the pool waiting for the rest.
            for _ in range(count):
                stop.release()
            pool.shutdown(cancel_futures=True)
