"""The text of files: an editor's open buffers first, then the disk."""

import errno
import os
import stat
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from pathlib import Path

from shader_lsp.source import limits
from shader_lsp.source.text import SourceFile, decode
from shader_lsp.workspace.files.paths import absolute_path, in_any_case, normal_path
from shader_lsp.workspace.files.programs import Programs

__all__ = ["Files", "folder_of", "joined", "normal_path", "walk"]


@lru_cache(maxsize=1024)
def _read(path: str, *version: int) -> SourceFile:
    try:
        return SourceFile(path, decode(Path(path).read_bytes()))
    except UnicodeDecodeError:
        raise OSError(errno.EILSEQ, "it starts as UTF-16, but is damaged", path) from None


def _from_disk(path: str) -> SourceFile:
    try:
        status = os.stat(path)  # noqa: PTH116 - for every include, where Path is slow
    except OSError as error:
        if error.errno in (errno.ENOENT, errno.EINVAL):  # the second is for a name that Windows does not allow
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path) from None
        raise
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "not a regular file", path)
    if status.st_size > limits.FILE_BYTES:
        raise OSError(errno.EFBIG, f"larger than {limits.FILE_BYTES >> 20} MiB", path)
    return _read(path, status.st_mtime_ns, status.st_ctime_ns, status.st_size)


class Files:
    """It takes a path in any spelling. The files that it gives, and the keys of its tables, go by `normal_path`."""

    def __init__(self) -> None:
        self.buffers: dict[str, SourceFile] = {}
        self.spellings: dict[str, str] = {}  # of the files that the user reached through a link
        self.programs = Programs()

    def reach(self, spelt: str) -> str:
        """The identity of a file that the user names. Its settings and includes are then sought from that place."""
        spelt, path = absolute_path(spelt), normal_path(spelt)
        if spelt.lower() == path.lower():
            self.spellings.pop(path, None)
        else:
            self.spellings[path] = spelt
        return path

    def meet(self, spelt: str) -> str:
        """As `reach`, for a file that we come upon: how the user spelt it, if they did, still holds."""
        if spelt in self.buffers or spelt in self.programs.documents:
            return spelt
        path = normal_path(spelt)
        return path if path in self.buffers or path in self.spellings else self.reach(spelt)

    def spelling(self, path: str) -> str:
        """For a program, that of its document."""
        path = self.programs.document_of(path)
        return self.spellings.get(path, path)

    def read(self, path: str) -> SourceFile:
        """Raises OSError. An unchanged file gives the same object again, without being read."""
        if path in self.programs.documents:
            return self._program(path)
        return self.buffers.get(path) or self.buffers.get(path := normal_path(path)) or _from_disk(path)

    def _program(self, path: str) -> SourceFile:
        """As its document is now."""
        if known := self.programs.latest(path):
            cut = self.programs.cut(self.read(known.container.file.path), known.cutter)
            if path in cut.parts:
                return cut.parts[path].file
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)

    def get(self, path: str) -> SourceFile | None:
        try:
            return self.read(path)
        except (OSError, ValueError):
            return None

    def find(self, name: str, folders: Iterable[str]) -> SourceFile | None:
        return found[1] if (found := self.locate(name, folders)) else None

    def locate(self, name: str, folders: Iterable[str]) -> tuple[str, SourceFile] | None:
        """The path as spelt, and the file. Names with backslashes or in the wrong case are found on every system."""
        paths = [joined(folder, name) for folder in dict.fromkeys(folders)]
        return next(((path, file) for path in chain(paths, map(in_any_case, paths)) if (file := self.get(path))), None)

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


@lru_cache(maxsize=4096)
def joined(folder: str, name: str) -> str:
    """As spelt: it touches no disk, and is no identity."""
    return absolute_path(Path(folder, name.replace("\\", "/")))


def folder_of(path: str) -> str:
    return os.path.dirname(path)  # noqa: PTH120 - on every keystroke for every include, where Path is slow


def walk(folder: str) -> Iterator[tuple[str, list[str]]]:
    """Each folder with the names of its files, in order. Hidden folders and installed packages are passed over."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "node_modules")
        yield parent, sorted(names)
