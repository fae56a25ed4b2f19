"""Resolves the includes of one plan, and caches them so that a keystroke does not read the disk."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from shader_lsp import dialects, languages
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.segments import IncludeRequest, UnreadableIncludeError
from shader_lsp.workspace.files.index import Index
from shader_lsp.workspace.files.store import Files, folder_of, joined
from shader_lsp.workspace.planning.plan import Plan


class _Key(NamedTuple):
    name: str
    is_system: bool = False  # in angle brackets
    folder: str = ""  # the includer's
    linked_folder: str = ""  # the one that the includer was reached in, which differs if that was through a link


@lru_cache(maxsize=4096)
def _key(name: str, is_system: bool, includer: str, spelling: str) -> _Key:
    return _Key(name, is_system, folder_of(includer), folder_of(spelling))


class _Found(NamedTuple):
    file: SourceFile | None
    spelling: str | None = None
    candidates: tuple[str, ...] = ()  # if only a search of the workspace found it


class Includes:
    def __init__(self, files: Files, plan: Plan, index: Callable[[], Index | None]) -> None:
        # The includes that only a search of the workspace found, by name and includer's folder; the chosen file first.
        self.guesses: dict[tuple[str, str], list[str]] = {}
        self._files = files
        self._plan = plan
        self._index = index
        self._made = {path: SourceFile(path, text) for path, text, _ in plan.preludes if text is not None}
        self._found: dict[_Key, _Found] = {}
        self._texts: dict[str, SourceFile] = {}  # the versions that are known to be text
        self._reasons: dict[_Key, str] = {}
        self._spellings = {plan.root: files.spelling(plan.root)}

    def resolve(self, request: IncludeRequest, includer: SourceFile) -> SourceFile | None:
        path = includer.path
        key = _key(request.name, request.is_system, path, self._spellings.get(path, path))
        if (file := self._current(key)) is None and (reason := self._reasons.get(key)):
            raise UnreadableIncludeError(reason)
        if file and self._texts.get(file.path) is not file:
            if "\0" in file.text.rstrip("\0"):
                raise UnreadableIncludeError("it has NUL bytes, so it is not text")
            self._texts[file.path] = file
        return file

    def root(self) -> SourceFile | None:
        root = self._plan.root
        return self._files.buffers.get(root) or self._current(_Key(root))

    def has_read(self, path: str) -> bool:
        return path == self._plan.root or any(each.file and each.file.path == path for each in self._found.values())

    def paths(self) -> list[str] | None:
        """The files that were read. None if one was not found."""
        files = [each.file for each in self._found.values()]
        return [each.path for each in files if each] if all(files) else None

    def is_stale(self) -> bool:
        """Whether a file has changed, come or gone, or a guess would differ. This one does touch the disk."""
        return any(self._find(key) != old._replace(file=self._current(key)) for key, old in self._found.items())

    def _current(self, key: _Key) -> SourceFile | None:
        if (found := self._found.get(key)) is None:
            found = self._found[key] = self._find(key)
            if found.file is None:
                self._reasons[key] = self._files.why_unreadable(key.name, self._folders(key))
            elif found.spelling:
                self._spellings.setdefault(found.file.path, found.spelling)
            if found.candidates:
                self.guesses[key.name, key.folder] = list(found.candidates)
        return found.file and self._files.buffers.get(found.file.path, found.file)

    def _find(self, key: _Key) -> _Found:
        name = key.name
        if name in self._made:
            return _Found(self._made[name])
        if name == self._plan.root or any(name == each.path and not each.is_sought for each in self._plan.preludes):
            return _Found(self._files.get(name))
        places = [(rest, [folder]) for folder, rest in self._mapped(name.replace("\\", "/"))]
        for rest, folders in (*places, (name, self._folders(key))):
            if located := self._files.locate(rest, folders):
                return _Found(self._code_in(located[1]), located[0])
        paths = index.find(name.rpartition("://")[2], joined(key.folder, "_")) if (index := self._index()) else []
        if index and not paths and "://" in name:
            alias = languages.detection_for(self._plan.options.language).include_alias
            aliased = next((each for each in index.paths() if alias(each, self._files.get) == name), None)
            return _Found(self._files.get(aliased) if aliased else None)
        files = {file.path: file for file in map(self._files.get, paths) if file}
        if not files and (overlay := self._plan.options.overlay):
            return _Found(overlay.stand_in(name))
        return _Found(next(iter(files.values()), None), candidates=tuple(files))

    def _code_in(self, file: SourceFile) -> SourceFile:
        dialect = self._plan.options.dialect
        if cutter := dialect and dialects.dialect_named(dialect).include_cutter(file.path):
            return next(iter(self._files.programs.cut(file, cutter).parts.values())).file
        return file

    def _folders(self, key: _Key) -> list[str]:
        root, configured = self._plan.root, self._plan.settings.include_dirs
        nearby = [key.linked_folder, folder_of(self._spellings[root])]
        behind_links = [key.folder, folder_of(root)]
        return [*configured, *nearby, *behind_links] if key.is_system else [*nearby, *configured, *behind_links]

    def _mapped(self, name: str) -> Iterator[tuple[str, str]]:
        """The folder and the rest of the name for each virtual path that fits, the longest first."""
        for start, folder in sorted(self._plan.settings.virtual_paths.items(), reverse=True):
            prefix = start if start.endswith("://") else start.rstrip("/") + "/"
            if name.lower().startswith(prefix.lower()):
                yield folder, name[len(prefix) :]
