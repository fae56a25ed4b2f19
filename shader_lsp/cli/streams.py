"""Standard output and error: their encoding, closed pipes, and the progress line."""

import errno
import io
import os
import sys
from contextlib import suppress
from typing import TextIO


def prepare_streams() -> None:
    """What is redirected is UTF-8, whatever the locale: it may be source code."""
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the caller
            setattr(sys, name, open(os.devnull, "r+", encoding="utf-8"))  # noqa: PTH123, SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if is_chosen else "utf-8", errors="backslashreplace")
    if sys.platform == "win32":
        from colorama import just_fix_windows_console

        just_fix_windows_console()


def is_closed_pipe(error: OSError) -> bool:
    is_windows_kind = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or is_windows_kind


def settle_streams() -> None:
    """Writes what can still be written and drops the rest, or Python would complain of it as it exits."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            with suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


class Progress:
    def __init__(self, stream: TextIO, total: int) -> None:
        self._stream = stream
        self._total = total
        self._is_wanted = total > 1 and stream.isatty() and os.environ.get("TERM") != "dumb"
        self._width = 0

    def show(self, done: int) -> None:
        self._write(f"checked {done} of {self._total} files")

    def clear(self) -> None:
        """Call before anything else is written."""
        self._write("")

    def _write(self, text: str) -> None:
        if self._is_wanted and (text or self._width):
            print(f"\r{text:{self._width}}\r", end="", file=self._stream, flush=True)
            self._width = len(text)
