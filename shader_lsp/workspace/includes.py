"""Finds the files that one plan reads. It remembers them, so that a keystroke touches no disk."""

from collections.abc import Callable, Iterator

from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.segments import IncludeRequest, UnreadableIncludeError
from shader_lsp.workspace.files import Files, folder_of, joined
from shader_lsp.workspace.index import Index
from shader_lsp.workspace.plan import Plan

_Key = tuple[str, bool, str]  # the name, whether it is in angle brackets, and the includer's folder


class Includes:
    def __init__(self, files: Files, plan: Plan, index: Callable[[], Index | None]) -> None:
        self._files = files
        self._plan = plan
        self._index = index
        self._made = {path: SourceFile(path, text) for path, text in plan.preludes if text is not None}
        self._found: dict[_Key, SourceFile | None] = {}
        self._reasons: dict[_Key, str] = {}

    def resolve(self, request: IncludeRequest, includer: SourceFile) -> SourceFile | None:
        key = request.name, request.is_system, folder_of(includer.path)
        if (file := self._current(key)) is None and (reason := self._reasons.get(key)):
            raise UnreadableIncludeError(reason)
        return file

    def root(self) -> SourceFile | None:
        root = self._plan.root
        return self._files.buffers.get(root) or self._current((root, False, ""))

    def has_read(self, path: str) -> bool:
        return path == self._plan.root or any(file and file.path == path for file in self._found.values())

    def is_stale(self) -> bool:
        """Whether a file has changed, come or gone. This one does touch the disk."""
        return any(self._find(key) is not self._current(key) for key in self._found)

    def _current(self, key: _Key) -> SourceFile | None:
        if key not in self._found:
            self._found[key] = self._find(key)
            if self._found[key] is None:
                self._reasons[key] = self._files.why_unreadable(key[0], self._folders(key))
        file = self._found[key]
        return file and self._files.buffers.get(file.path, file)

    def _find(self, key: _Key) -> SourceFile | None:
        name, _, folder = key
        if name in self._made:
            return self._made[name]
        if name == self._plan.root or any(name == each.path for each in self._plan.preludes):
            return self._files.get(name)
        for mapped_folder, rest in self._mapped(name.replace("\\", "/")):
            if file := self._files.find(rest, [mapped_folder]):
                return file
        if file := self._files.find(name, self._folders(key)):
            return file
        index = self._index()
        return next(filter(None, map(self._files.get, index.find(name, joined(folder, "_")))), None) if index else None

    def _folders(self, key: _Key) -> list[str]:
        _, is_system, folder = key
        nearby, configured = [folder, folder_of(self._plan.root)], self._plan.settings.include_dirs
        return [*configured, *nearby] if is_system else [*nearby, *configured]

    def _mapped(self, name: str) -> Iterator[tuple[str, str]]:
        """The folder and the rest of the name for each virtual path that fits, the longest first."""
        for start, folder in sorted(self._plan.settings.virtual_paths.items(), reverse=True):
            prefix = start.rstrip("/") + "/"
            if name.lower().startswith(prefix.lower()):
                yield folder, name[len(prefix) :]
