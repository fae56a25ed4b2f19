"""Temporary read-only files that show a view in clients with no virtual documents. A user's edits are kept."""

import re
import stat
from collections.abc import Hashable
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple


class _Written(NamedTuple):
    path: Path
    data: bytes

    def remove(self) -> None:
        """Unless it has been changed."""
        with suppress(OSError):
            if self.path.read_bytes() == self.data:
                self.path.chmod(stat.S_IRUSR | stat.S_IWUSR)  # Windows deletes no read-only file
                self.path.unlink()


class ShownFiles:
    def __init__(self) -> None:
        self._folder: Path | None = None  # only its user can read it
        self._written: dict[Hashable, _Written] = {}

    def write(self, key: Hashable, stem: str, suffix: str, text: str) -> Path:
        """In place of the earlier file for the key, or beside it if that has been changed."""
        if self._folder is None or not self._folder.is_dir():
            self._folder = Path(mkdtemp(prefix="shader-lsp-"))
        if earlier := self._written.pop(key, None):
            earlier.remove()
        stem = re.sub(r"[^\w.-]", "_", stem.encode(errors="replace")[:150].decode(errors="ignore"))
        paths = (self._folder / (f"{stem}-{number}{suffix}" if number > 1 else stem + suffix) for number in count(1))
        path = next(each for each in paths if not each.exists())
        self._written[key] = written = _Written(path, text.encode(errors="replace"))
        path.write_bytes(written.data)
        path.chmod(stat.S_IRUSR)
        return path

    def remove(self) -> None:
        for each in self._written.values():
            each.remove()
        if self._folder:
            with suppress(OSError):  # it holds something of the user's
                self._folder.rmdir()
