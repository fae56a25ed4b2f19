"""What the checks of saved files have found, and what that rests on. All of it belongs to the analysis thread."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from shader_lsp.source import codes
from shader_lsp.source.problems import Diagnostic
from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.files.importers import possible_modules
from shader_lsp.workspace.workspace import Workspace


class _Stored(NamedTuple):
    found: list[Diagnostic]
    has_all_branches: bool
    versions: dict[str, object]  # of the files that it may read
    context: object


def _version(path: str) -> object:
    try:
        status = os.stat(path)  # noqa: PTH116 - for thousands of files, where Path is slow
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


class StoredFindings:
    """By the file that was checked, or root. One with no findings is not kept."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._by_root: dict[str, _Stored] = {}
        self._by_path: dict[str, dict[str, list[Diagnostic]]] = defaultdict(dict)  # where they lie, then by root
        self._shown_live: dict[str, set[tuple[int, str]]] = defaultdict(set)

    def roots(self) -> list[str]:
        return list(self._by_root)

    def has(self, root: str) -> bool:
        return root in self._by_root

    def has_all_branches(self, root: str) -> bool:
        return root in self._by_root and self._by_root[root].has_all_branches

    def store(self, root: str, found: list[Diagnostic], *, has_all_branches: bool) -> set[str]:
        """Returns the files whose diagnostics may have changed."""
        old = self._by_root.pop(root, None)
        affected = {each.location.file.path for each in (*found, *(old.found if old else ()))}
        for path in affected:
            self._by_path[path].pop(root, None)
        if found:
            index = self._workspace.indexes.of(root)
            read = (*index.included_by([root]), *possible_modules(index, self._workspace.files, root)) if index else ()
            versions = {path: _version(path) for path in {root, *affected, *read}}
            self._by_root[root] = _Stored(found, has_all_branches, versions, self._context(root, found))
        for each in found:
            self._by_path[each.location.file.path].setdefault(root, []).append(each)
        return affected

    def outdated(self, pause: Callable[[], None]) -> list[str]:
        version, found = cache(_version), []
        for root, stored in self._by_root.items():
            pause()
            is_same = all(version(path) == old for path, old in stored.versions.items())
            if not is_same or stored.context != self._context(root, stored.found):
                found.append(root)
        return found

    def in_closed(self, path: str) -> Iterator[Diagnostic]:
        self._shown_live.pop(path, None)
        return (each for found in self._by_path.get(path, {}).values() for each in found)

    def beside(self, file: SourceFile, live: list[Diagnostic]) -> list[Diagnostic]:
        """For an open file: the faults of its other variants and includers, while its text is the one that was checked.

        A fault that the open file has shown by itself is left to that, which follows unsaved headers too.
        """
        if not (stored := self._by_path.get(file.path)):
            return []
        shown = self._shown_live[file.path]
        shown.update((each.location.start, each.code) for each in live)
        found = (each for group in stored.values() for each in group if each.location.file.text == file.text)
        return [*{key: each for each in found if (key := (each.location.start, each.code)) not in shown}.values()]

    def _context(self, root: str, found: list[Diagnostic]) -> object:
        workspace = self._workspace
        index = workspace.indexes.of(root) if any(each.code == codes.MISSING_INCLUDE.name for each in found) else None
        return workspace.defaults_for(root), workspace.projects.of(root), index and index.version
