"""The names of all files under some folders. Links are followed, and a file is listed once, by its identity."""

import os
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path, PurePath

from shader_lsp.workspace.files.names import is_shader_name
from shader_lsp.workspace.files.paths import normal_path

MOST_FILES = 200_000
_NAMES_PER_STEP = 200
_MOST_SPELLINGS = 16  # links in a circle give a file any number


def base_name(name: str) -> str:
    return name.replace("\\", "/").rpartition("/")[2].lower()


def is_too_wide(folder: PurePath) -> bool:
    return folder.parent == folder or folder == Path(os.path.expanduser("~"))  # noqa: PTH111 - never raises


def _tail(name: str) -> str:
    """The end of the path of any file that an included name could stand for."""
    path = name.rpartition("://")[2]  # Godot's "res://" stands for the project's folder
    parts = [part for part in path.replace("\\", "/").lower().split("/") if part not in ("", ".", "..")]
    # The first part of "/Engine/Private/Common.ush" is virtual.
    return "/" + "/".join(parts[1:] if name.startswith("/") and len(parts) > 1 else parts)


def _is_below(path: str, folder: str) -> bool:
    return path.startswith(folder) and (folder.endswith(os.sep) or path[len(folder) : len(folder) + 1] in ("", os.sep))


def _entries_in(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return sorted(entries, key=attrgetter("name"))
    except (OSError, ValueError):
        return []


@dataclass
class Listing:
    """Hidden folders and installed packages are passed over."""

    folders: tuple[str, ...]
    is_deep: bool
    is_whole: bool = True  # False if the folders hold more than MOST_FILES
    by_name: dict[str, list[str]] = field(default_factory=dict)  # in lower case
    shaders: list[str] = field(default_factory=list)  # the files that are named as shaders
    links: dict[str, list[str]] = field(default_factory=dict)  # by the file or folder that they lead to

    def named(self, name: str) -> list[str]:
        """The files with the same last part."""
        return self.by_name.get(base_name(name), [])

    def lists(self, path: str) -> bool:
        return any(path in self.named(each) for each in self.spellings(path))

    def covers(self, path: str) -> bool:
        """Whether it lies in the folders, or behind a link in them."""
        return any(map(self._holds, self.spellings(path)))

    def through_link(self, path: str) -> str | None:
        """For a file outside the folders: its path within them."""
        return None if self._holds(path) else next(filter(self._holds, self.spellings(path)), None)

    def spellings(self, path: str) -> list[str]:
        """The identity first, and then the paths through links."""
        found = [path]
        for each in found if self.links else ():
            for start in map(str, (each, *PurePath(each).parents)):
                others = (link + each[len(start) :] for link in self.links.get(start, ()))
                found += [other for other in others if other not in found][: _MOST_SPELLINGS - len(found)]
        return found

    def may_be_called(self, path: str, name: str) -> bool:
        """Whether an included name could stand for the file, from some include folder."""
        return any(each.replace("\\", "/").lower().endswith(_tail(name)) for each in self.spellings(path))

    def read(self) -> Iterator[None]:
        """In small steps. What lies behind links comes last, as it may be vast."""
        pending, linked, seen, count = deque(self.folders), deque[str](), set[str](), 0
        while pending or linked:
            if (folder := (pending or linked).popleft()) in seen:
                continue
            seen.add(folder)
            for entry in _entries_in(folder):
                if (count := count + 1) > MOST_FILES:
                    self.is_whole = not self._holds(folder)
                    return
                if count % _NAMES_PER_STEP == 0:
                    yield
                try:
                    if not entry.is_dir():
                        self._add(entry)
                    elif self.is_deep and (inner := self._folder_to_read(entry)):
                        (pending if inner == entry.path else linked).append(inner)
                except OSError:  # a link to itself
                    continue
            yield

    def _holds(self, path: str) -> bool:
        return any(_is_below(path, folder) for folder in self.folders)

    def _add(self, entry: os.DirEntry[str]) -> None:
        path = self._followed(entry.path) if entry.is_symlink() else entry.path
        self.by_name.setdefault(entry.name.lower(), []).append(path)
        if is_shader_name(entry.name):
            self.shaders.append(path)

    def _folder_to_read(self, entry: os.DirEntry[str]) -> str | None:
        if entry.name.startswith(".") or entry.name == "node_modules":
            return None
        # Windows does not call a junction a link.
        if not entry.is_symlink() and os.name != "nt":
            return entry.path
        path = self._followed(entry.path)
        leads_up = any(_is_below(folder, path) for folder in self.folders)
        return None if leads_up or is_too_wide(PurePath(path)) else path

    def _followed(self, link: str) -> str:
        if (path := normal_path(link)) != link:
            self.links.setdefault(path, []).append(link)
        return path
