"""The text of files: an editor's open buffers first, then the disk."""

import errno
import os
import stat
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from shader_lsp.source import limits
from shader_lsp.source.text import SourceFile, decode


def normal_path(path: str | Path) -> str:
    """Absolute, with no `..`. Links are kept, so that a path stays the one that the editor knows."""
    return os.path.abspath(path)  # noqa: PTH100


@lru_cache(maxsize=1024)
def _read(path: str, *version: int) -> SourceFile:
    return SourceFile(path, decode(Path(path).read_bytes()))


class Files:
    def __init__(self) -> None:
        self.buffers: dict[str, SourceFile] = {}

    def read(self, path: str) -> SourceFile:
        """Raises OSError. An unchanged file gives the same object again, without being read."""
        if buffer := self.buffers.get(path):
            return buffer
        status = os.stat(path)  # noqa: PTH116 - for every include, where Path is slow
        if not stat.S_ISREG(status.st_mode):
            raise OSError(errno.EINVAL, "not a regular file", path)
        if status.st_size > limits.FILE_BYTES:
            raise OSError(errno.EFBIG, f"larger than {limits.FILE_BYTES >> 20} MiB", path)
        return _read(path, status.st_mtime_ns, status.st_ctime_ns, status.st_size)

    def find(self, name: str, folders: Iterable[str]) -> SourceFile | None:
        """Names written on Windows, with backslashes or in the wrong case, are found everywhere."""
        paths = [joined(folder, name) for folder in folders]
        for path in paths:
            if file := self.get(path):
                return file
        return next((file for path in paths if (file := self.get(_with_real_case(path)))), None)

    def why_unreadable(self, name: str, folders: Iterable[str]) -> str:
        """For a name that `find` gave nothing for. Empty if there is no such file."""
        for folder in folders:
            try:
                self.read(joined(folder, name))
            except (FileNotFoundError, NotADirectoryError, ValueError):
                continue
            except OSError as error:
                return error.strerror or ""
        return ""

    def get(self, path: str) -> SourceFile | None:
        try:
            return self.read(path)
        except (OSError, ValueError):
            return None


@lru_cache(maxsize=4096)
def joined(folder: str, name: str) -> str:
    return normal_path(Path(folder, name.replace("\\", "/")))


def _with_real_case(path: str) -> str:
    folder, name = os.path.split(path)
    try:
        if not name or os.path.lexists(path):
            return path
        folder = _with_real_case(folder)
        names = sorted(entry.name for entry in os.scandir(folder) if entry.name.lower() == name.lower())
    except (OSError, ValueError):
        return path
    return str(Path(folder, names[0])) if names else path


def folder_of(path: str) -> str:
    return os.path.dirname(path)  # noqa: PTH120 - on every keystroke for every include, where Path is slow


def walk(folder: str) -> Iterator[tuple[str, list[str]]]:
    """Each folder with the names of its files, in order. Hidden folders and installed packages are passed over."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "node_modules")
        yield parent, sorted(names)
