"""Runs the garbage collector at times of our choosing, in pauses short enough for a hover to wait out.

Python's own schedule counts net allocations. While analyses replace one another that count stands still, and the pause
that comes at last takes seconds.
"""

import gc
import time

# In seconds of processor time. A collection takes about a tenth of the time that went into what it looks at.
_LONGEST_SPELL = 0.6
_SHORTEST_SPELL = 0.1
_BETWEEN_FULL = 5.0
_LONGEST_WITHOUT_FULL = 300.0
_LONG_REST = 3.0  # seconds with no edit or request


class Collector:
    """Takes over from the automatic one, for the whole process."""

    def __init__(self) -> None:
        gc.freeze()  # what has been imported stays for good, so it need never be walked
        gc.disable()
        self._last = self._last_full = time.process_time()

    def during_work(self) -> None:
        if time.process_time() - self._last > _LONGEST_SPELL:
            self._collect(is_full=self._last - self._last_full > _LONGEST_WITHOUT_FULL)

    def at_rest(self, seconds: float) -> None:
        """After so long with no edit or request."""
        now = time.process_time()
        is_full = seconds > _LONG_REST and now - self._last_full > _BETWEEN_FULL
        if is_full or now - self._last > _SHORTEST_SPELL:
            self._collect(is_full=is_full)

    def _collect(self, *, is_full: bool) -> None:
        gc.collect(2 if is_full else 1)
        self._last = time.process_time()
        if is_full:
            self._last_full = self._last
