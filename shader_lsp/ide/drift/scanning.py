"""Remembers a little about each of many files, so that a second look at them costs no reading."""

import os
from collections.abc import Callable
from typing import Generic, TypeVar

from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.files.index import Index
from shader_lsp.workspace.files.listing import Listing
from shader_lsp.workspace.files.store import Files

_T = TypeVar("_T")


def listing_of(index: Index) -> Listing:
    index.find("", "")  # lists the folders, if that has not been done
    return index.listing


class FileFacts(Generic[_T]):
    def __init__(self, files: Files, find: Callable[[SourceFile], _T], pause: Callable[[], None]) -> None:
        self._files = files
        self._find = find
        self._pause = pause
        self._known: dict[str, tuple[object, _T | None]] = {}

    def of(self, path: str) -> _T | None:
        """None if the file cannot be read."""
        self._pause()
        stamp: object = self._files.buffers.get(path)
        if stamp is None:
            try:
                status = os.stat(path)  # noqa: PTH116 - for every file, where Path is slow
            except (OSError, ValueError):
                return None
            stamp = status.st_mtime_ns, status.st_ctime_ns, status.st_size
        known = self._known.get(path)
        if known is None or known[0] != stamp:
            file = self._files.get(path)
            known = self._known[path] = stamp, self._find(file) if file else None
        return known[1]


class Tables(Generic[_T]):
    """Results that rest on many files. They stand until `look_again`."""

    def __init__(self) -> None:
        self._known: dict[object, _T] = {}

    def get(self, key: object, make: Callable[[], _T]) -> _T:
        if key not in self._known:
            self._known[key] = make()
        return self._known[key]

    def look_again(self) -> None:
        self._known.clear()
