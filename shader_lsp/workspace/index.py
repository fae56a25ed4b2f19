"""The files under one folder, and which includes which. It goes by `#include` lines alone, so it is cheap."""

import os
import re
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from itertools import islice, takewhile
from operator import eq
from pathlib import Path, PurePath
from typing import NamedTuple

from shader_lsp.source import limits
from shader_lsp.source.text import decode
from shader_lsp.workspace.file_names import has_shared_extension, has_version_line, is_header_name, language_from_name
from shader_lsp.workspace.files import Files, folder_of, joined, walk

_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\r\n\0]+)', re.MULTILINE)
_MOST_FILES = 200_000
_NAMES_PER_STEP = 200


class _Entry(NamedTuple):
    stamp: object
    includes: frozenset[str]
    is_shader: bool


def _base_name(name: str) -> str:
    return name.replace("\\", "/").rpartition("/")[2].lower()


def _tail(name: str) -> str:
    """The end of the path of any file that an included name could stand for."""
    parts = [part for part in name.replace("\\", "/").lower().split("/") if part not in ("", ".", "..")]
    # The first part of "/Engine/Private/Common.ush" is virtual.
    return "/" + "/".join(parts[1:] if name.startswith("/") and len(parts) > 1 else parts)


def _ends_with(path: str, tail: str) -> bool:
    return path.replace("\\", "/").lower().endswith(tail)


def distance(start: str, end: str) -> tuple[int, int]:
    """The steps up and then down between the folders of two files. Going up counts most: it leaves a sub-project."""
    first, second = PurePath(start).parts[:-1], PurePath(end).parts[:-1]
    shared = len(list(takewhile(bool, map(eq, first, second))))
    return len(first) - shared, len(second) - shared


class Index:
    """Built in small steps. A question takes steps itself until `patience` seconds have gone into it."""

    def __init__(self, files: Files, folder: str, *, is_deep: bool, patience: float) -> None:
        self.folder = folder
        self.version = 0  # changes whenever an answer might
        self.is_read = False
        self.progress = (0, 0)  # files read, and files to read
        self.seconds_spent = 0.0
        self._is_listed = False
        self._files = files
        self._is_deep = is_deep
        self._patience = patience
        self._by_name: dict[str, list[str]] = {}
        self._entries: dict[str, _Entry] = {}
        self._users: dict[str, set[str]] = defaultdict(set)  # by base name, the files that include such a name
        self._steps: Iterator[None] | None = None

    def step(self) -> bool:
        """Does a little of a pass over the folder. False when the pass is over; the next step starts another."""
        started, self._steps = time.monotonic(), self._steps or self._scan()
        if next(self._steps, "over"):
            self._steps = None
        self.seconds_spent += time.monotonic() - started
        return self._steps is not None

    def find(self, name: str, near: str) -> list[str]:
        """The files that an included name could stand for, the nearest first."""
        self._work_until(lambda: self._is_listed)
        tail = _tail(name)
        paths = (path for path in self._by_name.get(_base_name(name), ()) if _ends_with(path, tail))
        return sorted(paths, key=lambda path: (distance(near, path), path))

    def shaders(self) -> list[str]:
        self._read_all()
        return sorted(path for path, entry in self._entries.items() if entry.is_shader)

    def paths(self) -> list[str]:
        """The shaders, and the files that they may include."""
        self._read_all()
        return list(self._entries)

    def includers(self, path: str) -> list[str]:
        """The files that may include it, directly or not. Those likeliest to give it its whole context come first."""
        self._read_all()
        depths, included, pending = {path: 0}, set(), deque([path])
        while pending:
            current = pending.popleft()
            for user in self._direct_includers(current):
                included.add(current)
                if user not in depths:
                    depths[user] = depths[current] + 1
                    pending.append(user)
        shaders = (each for each in depths if each != path and self._entries[each].is_shader)

        def rank(each: str) -> tuple[object, ...]:
            up, down = distance(path, each)  # one in another sub-project may well mean its own file of this name
            return is_header_name(each), each in included, up, depths[each], down, each

        return sorted(shaders, key=rank)

    def update(self, path: str) -> None:
        """Reads the file again if it has changed."""
        before = self._entries.get(path)
        entry = self._entry(path, before)
        if entry is before:
            return
        if (entry and entry[1:]) != (before and before[1:]):
            self.version += 1
        for name in before.includes if before else ():
            self._users[_base_name(name)].discard(path)
        if entry is None:
            del self._entries[path]
            return
        self._entries[path] = entry
        for name in entry.includes:
            self._users[_base_name(name)].add(path)

    def _entry(self, path: str, before: _Entry | None) -> _Entry | None:
        buffer = self._files.buffers.get(path)
        try:
            status = None if buffer else Path(path).stat()
            stamp = (status.st_mtime_ns, status.st_size) if status else buffer
            if before and before.stamp == stamp:
                return before
            if status and (status.st_size > limits.FILE_BYTES or not Path(path).is_file()):
                return None
            text = buffer.text if buffer else decode(Path(path).read_bytes())
        except (OSError, ValueError):
            return None
        is_named = language_from_name(path) is not None
        is_shader = is_named and (bool(buffer) or not has_shared_extension(path) or has_version_line(text))
        return _Entry(stamp, frozenset(_INCLUDE.findall(text)), is_shader)

    def _direct_includers(self, path: str) -> list[str]:
        base = _base_name(path)

        def may_mean(name: str, user: str) -> bool:
            beside = joined(folder_of(user), name)
            if beside == path or beside in self._by_name.get(base, ()):
                return beside == path
            return name.startswith("/") or _ends_with(path, _tail(name))

        return [
            user
            for user in self._users.get(base, ())
            if any(_base_name(name) == base and may_mean(name, user) for name in self._entries[user].includes)
        ]

    def _read_all(self) -> None:
        self._work_until(lambda: self.is_read)
        for path in list(self._files.buffers):
            if PurePath(path).is_relative_to(self.folder):
                self.update(path)

    def _work_until(self, is_done: Callable[[], bool]) -> None:
        while self.seconds_spent < self._patience and not is_done():
            self.step()

    def _scan(self) -> Iterator[None]:
        by_name: dict[str, list[str]] = {}
        pending, count = deque[str](), 0
        for parent, names in islice(walk(self.folder), None if self._is_deep else 1):
            for name in names[: _MOST_FILES - count]:
                path = os.path.join(parent, name)  # noqa: PTH118 - for every file, where Path is slow
                by_name.setdefault(name.lower(), []).append(path)
                if language_from_name(name):
                    pending.append(path)
                if (count := count + 1) % _NAMES_PER_STEP == 0:
                    yield
            if count >= _MOST_FILES:
                break
            yield
        self.version += by_name != self._by_name
        self._by_name, self._is_listed = by_name, True
        pending += self._entries.keys() - set(pending)  # those that have gone, and headers with other extensions
        seen = set(pending)
        while pending:
            self.progress = len(seen) - len(pending), len(seen)
            yield
            self.update(path := pending.popleft())
            for name in entry.includes if (entry := self._entries.get(path)) else ():
                others = [each for each in by_name.get(_base_name(name), ()) if each not in seen]
                seen.update(others)
                pending += others
        self.version += not self.is_read
        self.is_read = True
