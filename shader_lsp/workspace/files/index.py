"""The include graph of some folders, built from `#include` lines without parsing."""

import os
import re
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from operator import eq
from pathlib import Path, PurePath
from typing import NamedTuple

from shader_lsp import dialects
from shader_lsp.source import limits
from shader_lsp.source.text import SourceFile, decode
from shader_lsp.workspace.files.listing import Listing, base_name
from shader_lsp.workspace.files.names import has_shared_extension, is_header_name, is_shader_name
from shader_lsp.workspace.files.paths import in_any_case, normal_path
from shader_lsp.workspace.files.store import Files, folder_of, joined
from shader_lsp.workspace.planning.language_detection import is_shader_text

# A macro that is defined as a file's name counts, as `#include MACRO` may follow.
_INCLUDE = re.compile(
    r'#[ \t]*(?:include\w*[ \t]*["<]|define[ \t]+\w+[ \t]+["<](?=[^">\r\n]*\.\w+[">]))([^">\r\n\0]+)',
)
_COMPUTED_INCLUDE = re.compile(r'#[ \t]*include\b[ \t]*[^ \t"<]')


class _Entry(NamedTuple):
    stamp: object
    includes: frozenset[str]
    is_shader: bool
    has_computed_include: bool


def distance(start: str, end: str) -> tuple[int, int]:
    """The steps up and then down between the folders of two files. Going up counts most: it leaves a sub-project."""
    first, second = PurePath(start).parts[:-1], PurePath(end).parts[:-1]
    shared = len(list(takewhile(bool, map(eq, first, second))))
    return len(first) - shared, len(second) - shared


def _closure(start: Iterable[str], neighbours: Callable[[str], Iterable[str]]) -> dict[str, int]:
    """All that can be reached, each with its number of steps."""
    depths = dict.fromkeys(start, 0)
    pending = deque(depths)
    while pending:
        for each in neighbours(current := pending.popleft()):
            if each not in depths:
                depths[each] = depths[current] + 1
                pending.append(each)
    return depths


class Index:
    """Built in small steps. A question takes steps itself until `patience` seconds have gone into it.

    Paths are file identities. A file outside the folders is known if a link or a relative include leads to it.
    """

    def __init__(self, files: Files, folders: tuple[str, ...], *, is_deep: bool, patience: float) -> None:
        self.version = 0  # changes whenever an answer might
        self.is_read = False
        self.progress = (0, 0)  # files read, and files to read
        self.seconds_spent = 0.0
        self.listing = Listing(folders, is_deep=is_deep)
        self._is_listed = False
        self._files = files
        self._patience = patience
        self._entries: dict[str, _Entry] = {}
        self._users: dict[str, set[str]] = defaultdict(set)  # by base name, the files that include such a name
        self._beside: dict[tuple[str, str], str | None] = {}  # by folder and included name
        self._steps: Iterator[None] | None = None

    def step(self) -> bool:
        """Does a little of a pass over the folders. False when the pass is over; the next step starts another."""
        started, self._steps = time.monotonic(), self._steps or self._scan()
        if next(self._steps, "over"):
            self._steps = None
        self.seconds_spent += time.monotonic() - started
        return self._steps is not None

    def rescan(self) -> Iterator[None]:
        """The steps of a whole new pass, for a caller that must miss nothing that is on disk now."""
        self._steps = None
        yield from self._scan()
        self._steps = None  # one that was started meanwhile has nothing to add

    def find(self, name: str, near: str) -> list[str]:
        """The files that an included name could stand for, the nearest first."""
        self._work_until(lambda: self._is_listed)
        paths = {path for path in self.listing.named(name) if self.listing.may_be_called(path, name)}
        return sorted(paths, key=lambda path: (distance(near, path), path))

    def shaders(self) -> list[str]:
        self._read_all()
        return sorted(path for path, entry in self._entries.items() if entry.is_shader)

    def paths(self) -> list[str]:
        """The shaders, and the files that they may include."""
        self._read_all()
        return list(self._entries)

    def included_files(self) -> list[str]:
        """Those that a shader may include, and that are not named as shaders: `.h`, `.inc` and the like."""
        return sorted(path for path in self.included_by(self.shaders()) if not is_shader_name(path))

    def included_by(self, paths: Iterable[str]) -> list[str]:
        """The files themselves, and all that they may include."""
        return list(_closure(paths, self._direct_includes))

    def includers(self, path: str) -> list[str]:
        """The files that may include it, directly or not. Those likeliest to give it its whole context come first."""
        self._read_all()
        included = set()

        def users(each: str) -> list[str]:
            if found := self._direct_includers(each):
                included.add(each)
            return found

        depths = _closure([path], users)
        shaders = (each for each in depths if each != path and self._entries[each].is_shader)

        def rank(each: str) -> tuple[object, ...]:
            up, down = distance(path, each)  # one in another sub-project may well mean its own file of this name
            return is_header_name(each), each in included, up, depths[each], down, each

        return sorted(shaders, key=rank)

    def reaches(self, path: str) -> bool:
        """Whether a file that may lie outside the folders is included from within them, as far as is known yet."""
        names = self._names_like(path)
        return path in self._entries or any(
            self._is_unknown(name, user) and self.listing.may_be_called(path, name) for name, user in names
        )

    def possible_includers(self, paths: Iterable[str]) -> list[str]:
        """The files themselves, and every file that could include one of them, whatever the settings say."""
        self._read_all()

        def users(path: str) -> Iterator[str]:
            for name, user in self._names_like(path):
                if self._found_beside(name, user) in (None, path) or self._may_look_elsewhere(user, name):
                    yield user

        return list(_closure(paths, users))

    def with_computed_includes(self) -> list[str]:
        """The files that have an `#include MACRO`."""
        return [path for path, entry in self._entries.items() if entry.has_computed_include]

    def with_unknown_includes(self) -> list[str]:
        """The files that include one which is not in the index, and which might include anything in turn."""
        entries = self._entries.items()
        return [path for path, entry in entries if any(self._is_unknown(name, path) for name in entry.includes)]

    def update(self, path: str) -> None:
        """Reads the file again if it has changed."""
        before = self._entries.get(path)
        entry = self._entry(path, before)
        if entry is before:
            return
        if (entry and entry[1:]) != (before and before[1:]):
            self.version += 1
        for name in before.includes if before else ():
            self._users[base_name(name)].discard(path)
        if entry is None:
            del self._entries[path]
            return
        self._entries[path] = entry
        for name in entry.includes:
            self._users[base_name(name)].add(path)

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
        name = next(filter(is_shader_name, self.listing.spellings(path)), None)
        is_shader = name is not None and (
            bool(buffer) or not has_shared_extension(name) or is_shader_text(SourceFile(path, text))
        )
        names = [each[1] for each in _INCLUDE.finditer(text) if _starts_line(each)]
        names += (each for dialect in dialects.NAMES for each in dialects.detector_for(dialect).included_names(text))
        return _Entry(stamp, frozenset(names), is_shader, any(map(_starts_line, _COMPUTED_INCLUDE.finditer(text))))

    def _found_beside(self, name: str, user: str) -> str | None:
        for key in ((folder_of(each), name) for each in (self._files.spelling(user), user)):
            if key not in self._beside:
                path = in_any_case(joined(*key))
                self._beside[key] = normal_path(path) if os.path.isfile(path) else None  # noqa: PTH113 - never raises
            if self._beside[key]:
                return self._beside[key]
        return None

    def _may_look_elsewhere(self, user: str, name: str) -> bool:
        """Before it looks beside itself: in the include folders for `<name>`, or beside a link to it."""
        file = self._files.get(user)
        return len(self.listing.spellings(user)) > 1 or (file is not None and f"<{name}>" in file.text)

    def _is_unknown(self, name: str, user: str) -> bool:
        is_listed = any(self.listing.may_be_called(path, name) for path in self.listing.named(name))
        return not is_listed and self._found_beside(name, user) is None

    def _names_like(self, path: str) -> Iterator[tuple[str, str]]:
        """Each included name that ends as one of the file's does, with the file that includes it."""
        for base in set(map(base_name, self.listing.spellings(path))):
            for user in self._users.get(base, ()):
                yield from ((name, user) for name in self._entries[user].includes if base_name(name) == base)

    def _may_mean(self, name: str, user: str, path: str) -> bool:
        if beside := self._found_beside(name, user):
            return beside == path
        # A name that fits no file may start with a virtual path, such as that of a package.
        return name.startswith("/") or self.listing.may_be_called(path, name) or self._is_unknown(name, user)

    def _direct_includers(self, path: str) -> list[str]:
        return [user for name, user in self._names_like(path) if self._may_mean(name, user, path)]

    def _direct_includes(self, user: str) -> Iterator[str]:
        for name in entry.includes if (entry := self._entries.get(user)) else ():
            if beside := self._found_beside(name, user):
                yield beside
            else:
                yield from (path for path in self.listing.named(name) if self._may_mean(name, user, path))

    def _read_all(self) -> None:
        self._work_until(lambda: self.is_read)
        for path in list(self._files.buffers):
            # An open C++ file that no shader includes is none of our business.
            if path in self._entries or (is_shader_name(path) and self.listing.covers(path)):
                self.update(path)

    def _work_until(self, is_done: Callable[[], bool]) -> None:
        while self.seconds_spent < self._patience and not is_done():
            self.step()

    def _scan(self) -> Iterator[None]:
        listing = Listing(self.listing.folders, is_deep=self.listing.is_deep)
        yield from listing.read()
        self.version += listing != self.listing
        self.listing, self._is_listed, self._beside = listing, True, {}
        # The old entries too: those that have gone, and headers with other extensions.
        pending = deque(dict.fromkeys([*listing.shaders, *self._entries]))
        seen = set(pending)
        while pending:
            self.progress = len(seen) - len(pending), len(seen)
            yield
            self.update(path := pending.popleft())
            if spelling := listing.through_link(path):  # its settings are those above the link
                self._files.spellings.setdefault(path, spelling)
            for name in entry.includes if (entry := self._entries.get(path)) else ():
                for other in (*listing.named(name), self._found_beside(name, path)):
                    if other and other not in seen:
                        seen.add(other)
                        pending.append(other)
        self.version += not self.is_read
        self.is_read = True


def _starts_line(directive: re.Match[str]) -> bool:
    text, start = directive.string, directive.start()
    while start and text[start - 1] in " \t":
        start -= 1
    return start == 0 or text.endswith(("\n", "\r", "*/"), 0, start)
