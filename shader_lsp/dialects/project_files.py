"""Reads a host project's folders and manifests. What has not changed since the last plan is not read again."""

# This runs for every module of a project, where Path is slow.
# ruff: noqa: PTH110, PTH113, PTH114, PTH116, PTH117, PTH118, PTH120, PTH202, PTH206

import json
import os
import time
import tomllib
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from shader_lsp.source import limits
from shader_lsp.source.text import decode

_T = TypeVar("_T")

_KEPT = (".wgsl", ".wesl", "Cargo.toml", "weslBundle.js")
_PASSED_OVER = ("node_modules", "target", "__pycache__")
_SETTLED_SECONDS = 2  # a second change within one tick of a disk's clock would not show in the time stamp


class _Folder(NamedTuple):
    folders: list[str]
    files: list[str]


def ancestors(path: str) -> Iterator[str]:
    """The folders around a file, the innermost first."""
    while os.path.isabs(path) and (parent := os.path.dirname(path)) != path:
        yield (path := parent)


def nearest(path: str, *names: str) -> str | None:
    """The innermost folder around the file that has one of the names."""
    return next((each for each in ancestors(path) if any(os.path.exists(os.path.join(each, n)) for n in names)), None)


def _remembered(read: Callable[[str], _T], path: str, default: _T) -> _T:
    try:
        status = os.stat(path)
        if 0 <= time.time() - status.st_mtime < _SETTLED_SECONDS:
            return read(path)
        found: _T = _cached(read, path, status.st_mtime_ns, status.st_size)
    except (OSError, ValueError, RecursionError):
        return default
    return found


@lru_cache(maxsize=2 * limits.PROJECT_FOLDERS)
def _cached(read: Callable[[str], Any], path: str, *version: int) -> Any:
    return read(path)


def _list(folder: str) -> _Folder:
    entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    wanted = [each for each in entries if not each.name.startswith(".") and each.name not in _PASSED_OVER]
    return _Folder([each.path for each in wanted if each.is_dir()], [e.path for e in wanted if e.name.endswith(_KEPT)])


def files_under(folder: str) -> list[str]:
    """The shaders, manifests and bundles, as spelt. The shallowest come first."""
    found: list[str] = []
    pending, seen = [folder], set[str]()
    for current in pending:
        if os.path.islink(current) and current != folder:
            target = os.path.realpath(current)
            if target in seen or Path(os.path.realpath(os.path.dirname(current))).is_relative_to(target):
                continue
            seen.add(target)
        listed = _remembered(_list, current, _Folder([], []))
        found += listed.files
        pending += listed.folders[: max(limits.PROJECT_FOLDERS - len(pending), 0)]
    return found


def _text(path: str) -> str:
    is_readable = os.path.isfile(path) and os.path.getsize(path) <= limits.FILE_BYTES
    return decode(Path(path).read_bytes()) if is_readable else ""


def _table(path: str) -> dict[str, Any]:
    found = (json.loads if path.endswith(".json") else tomllib.loads)(_text(path))
    return found if isinstance(found, dict) else {}


def text_of(path: str) -> str:
    """Empty if it cannot be read."""
    return _remembered(_text, path, "")


def table_of(folder: str, name: str) -> dict[str, Any]:
    """A TOML or JSON file. Empty if it is missing or malformed."""
    return _remembered(_table, os.path.join(folder, name), {})


def part_of(table: object, *keys: str) -> dict[str, Any]:
    """The table under the keys. Empty if there is anything else."""
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table if isinstance(table, dict) else {}


def segments(path: str, folder: str) -> tuple[str, ...]:
    """Of a path that was made by joining names to the folder."""
    return tuple(path[len(folder) :].strip(os.sep).split(os.sep))


def _files(folder: str) -> list[str]:
    return sorted(entry.path for entry in os.scandir(folder) if not entry.is_dir())


def files_in(folder: str) -> list[str]:
    """Those of the folder itself. Empty if it cannot be read."""
    return _remembered(_files, folder, [])


def folders_in(folder: str) -> list[str]:
    """But for hidden ones, and those of packages and builds."""
    return _remembered(_list, folder, _Folder([], [])).folders
