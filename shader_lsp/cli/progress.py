"""A count of the files done, which overwrites itself on a terminal and is silent anywhere else."""

import os
from typing import TextIO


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
