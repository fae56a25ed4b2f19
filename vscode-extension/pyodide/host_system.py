"""Makes Python see the machine that Node runs on, in place of Pyodide's file system in memory.

The few calls that the rest of the standard library is built on go to Node. On Windows, paths become Windows' too, so
the server's code runs just as it does there natively. Files can be written only in a temporary folder.
"""

import builtins
import errno
import io
import json
import ntpath
import os
import shutil  # noqa: F401 - once os.name has changed, it would ask for Windows' own C module
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

import node

StrPath = str | os.PathLike[str]

temporary_folders: set[str] = set()


def _error(failure: dict[str, str], path: str) -> OSError:
    number = getattr(errno, failure.get("code", ""), errno.EIO)
    return OSError(number, os.strerror(number), path)


def _checked(path: StrPath) -> str:
    if "\0" in (text := os.fsdecode(path)):
        raise ValueError("embedded null character in path")
    return text


def ask(question: Any, path: StrPath, *more: object) -> Any:
    answer = json.loads(question(text := _checked(path), *more))
    if isinstance(answer, dict):
        raise _error(answer, text)
    return answer


def _stat(path: StrPath, *, dir_fd: None = None, follow_symlinks: bool = True) -> os.stat_result:
    *numbers, accessed, modified, changed = map(int, ask(node.stat, path, follow_symlinks).split(","))
    times = accessed, modified, changed
    return os.stat_result((*numbers, *(each // 10**9 for each in times), *(each / 1e9 for each in times), *times))


class _Entry:
    """As os.DirEntry, which cannot be made from Python."""

    def __init__(self, folder: str, name: str, kind: str) -> None:
        self.name, self.path, self._kind = name, folder + name, kind

    def __fspath__(self) -> str:
        return self.path

    def is_symlink(self) -> bool:
        return self._kind == "l"

    def is_junction(self) -> bool:
        return False  # Node calls it a link

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return self._kind == "d" or (follow_symlinks and self._leads_to(stat.S_IFDIR))

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return self._kind == "-" or (follow_symlinks and self._leads_to(stat.S_IFREG))

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        return _stat(self.path, follow_symlinks=follow_symlinks)

    def _leads_to(self, kind: int) -> bool:
        with suppress(FileNotFoundError):
            return self.is_symlink() and stat.S_IFMT(self.stat().st_mode) == kind
        return False


class _Entries:
    def __init__(self, path: StrPath = ".") -> None:
        folder = os.path.join(path, "")
        self._entries = (_Entry(folder, name, kind) for name, kind in ask(node.entries, path))

    def __iter__(self) -> Iterator[_Entry]:
        return self

    def __next__(self) -> _Entry:
        return next(self._entries)

    def __enter__(self) -> "_Entries":
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def close(self) -> None:
        self._entries.close()


def read_bytes(path: StrPath) -> bytes:
    data = node.read(text := _checked(path))
    if isinstance(data, str):
        raise _error(json.loads(data), text)
    return data.to_bytes()


class _Written(io.BytesIO):
    def __init__(self, path: StrPath) -> None:
        self._path = path

    def close(self) -> None:
        if not self.closed:
            ask(node.write, self._path, self.getvalue().decode("latin-1"))
        super().close()


def _open(
    file: StrPath,
    mode: str = "r",
    buffering: int = -1,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
) -> IO[Any]:
    if mode == "wb" and os.path.dirname(file) in temporary_folders:
        return _Written(file)
    if set(mode) - set("rbt"):
        raise _error({"code": "EROFS"}, os.fspath(file))
    data = io.BytesIO(read_bytes(file))
    data.name = os.fspath(file)
    return data if "b" in mode else io.TextIOWrapper(data, encoding, errors, newline)


def _windows_realpath(path: StrPath, *, strict: bool = False) -> str:
    """Of a path that does not exist, the part that does is resolved."""
    path = ntpath.abspath(path)
    try:
        return ask(node.realpath, path)
    except OSError:
        if strict:
            raise
    folder, name = ntpath.split(path)
    return ntpath.join(_windows_realpath(folder), name) if name else path


def _become_windows() -> None:
    os.name, os.sep, os.altsep, os.pathsep = "nt", ntpath.sep, ntpath.altsep, ntpath.pathsep
    os.path = sys.modules["os.path"] = ntpath
    ntpath.realpath = _windows_realpath


def install() -> None:
    system = json.loads(node.describe())
    if system["isWindows"]:
        _become_windows()
    os.stat, os.scandir = _stat, _Entries
    os.lstat = lambda path, dir_fd=None: _stat(path, follow_symlinks=False)
    os.listdir = lambda path=".": [name for name, _ in ask(node.entries, path)]
    os.readlink = lambda path: ask(node.readlink, path)
    os.getcwd = lambda: system["folder"]
    io.open = builtins.open = _open
    time.thread_time = time.monotonic  # Pyodide has no clock for it
    # Windows' variables ignore case.
    key = str.upper if system["isWindows"] else str
    os.environ = os._Environ({key(name): value for name, value in system["variables"].items()}, key, str, str, str)  # noqa: B003
    os.putenv = os.unsetenv = lambda *variable: None
    # These have taken their own copies of what was replaced.
    for name in [each for each in sys.modules if each.partition(".")[0] in ("pathlib", "glob")]:
        del sys.modules[name]
