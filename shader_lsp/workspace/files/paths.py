"""Canonical paths, and conversions between them and the paths that the user wrote."""

import os
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path, PurePath

_DEEPEST = 100  # folders; the work grows with the square of the depth, and no real path comes near


def absolute_path(path: str | Path) -> str:
    """With no `..`, but still as it was spelt. It touches no disk."""
    return os.path.abspath(path)


def normal_path(path: str | Path) -> str:
    """The file's identity: absolute, with links followed, and in the letter case that it has on disk."""
    path = absolute_path(path)
    if path.count(os.sep) > _DEEPEST:
        return path
    folder, name = os.path.split(path)
    try:
        if os.name == "nt" or os.path.islink(path):  # Windows also has junctions, and short names
            folder, name = os.path.split(os.path.realpath(path))
        return _in_own_case(_normal_folder(folder), name)
    except (OSError, ValueError):
        return path


def forget_folders() -> None:
    """Call when a folder may have been renamed, or a link turned elsewhere."""
    _normal_folder.cache_clear()


@lru_cache(maxsize=4096)
def _normal_folder(folder: str) -> str:
    if folder.count(os.sep) > _DEEPEST or "\0" in folder:
        return folder
    parent, name = os.path.split(os.path.realpath(folder))
    if name:
        return _in_own_case(_normal_folder(parent), name)
    return parent.upper() if parent[1:2] == ":" else parent.lower()  # a drive, a share or `/`


def _in_own_case(folder: str, name: str) -> str:
    """Any system may have folders that ignore case, so the folder itself is asked."""
    path, other = os.path.join(folder, name), name.swapcase()
    if name.isascii() and (other == name or not os.path.lexists(os.path.join(folder, other))):
        return path
    names = _names_like(folder, name)
    return os.path.join(folder, names[0]) if names and name not in names and os.path.lexists(path) else path


def in_any_case(path: str) -> str:
    """The path of the file that Windows would open for this one."""
    folder, name = os.path.split(path)
    if not name or os.path.lexists(path):
        return path
    folder = in_any_case(folder)
    return os.path.join(folder, next(iter(_names_like(folder, name)), name))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).lower()  # macOS ignores how an accent is encoded, too


def _names_like(folder: str, name: str) -> list[str]:
    try:
        return _listing(folder, os.stat(folder).st_mtime_ns).get(_folded(name), [])
    except (OSError, ValueError):
        return []


@lru_cache(maxsize=256)
def _listing(folder: str, version: int) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name in sorted(os.listdir(folder)):
        found.setdefault(_folded(name), []).append(name)
    return found


def spelt_like(path: str, examples: Iterable[str]) -> str:
    """An identity as the user would spell it, who spelt those other files or folders so."""
    place = PurePath(path)
    for example in map(PurePath, examples):
        for start in (example, *example.parents[:-1]):
            if place.is_relative_to(identity := _normal_folder(str(start))):
                return str(start / place.relative_to(identity))
    return path


def path_below(folder: str, path: str) -> str | None:
    """The rest of the path from the folder on, if it leads through that folder, as spelt or with links followed."""
    place = PurePath(path)
    if place.is_relative_to(folder):
        return place.relative_to(folder).as_posix()
    start = next((each for each in place.parents if _normal_folder(str(each)) == folder), None)
    if start is None and (place := PurePath(normal_path(path))).is_relative_to(folder):
        start = PurePath(folder)
    return place.relative_to(start).as_posix() if start else None
