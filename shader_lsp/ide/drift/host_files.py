"""Finds the C++ files of the workspace that include a header, from their `#include` lines alone."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from shader_lsp.ide.drift.cpp.library_types import GLM_ALIGNMENT_MACROS
from shader_lsp.ide.drift.cpp.preprocessing import LEXER
from shader_lsp.ide.drift.scanning import FileFacts, Tables, listing_of
from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.files.index import Index
from shader_lsp.workspace.files.listing import base_name
from shader_lsp.workspace.files.store import folder_of
from shader_lsp.workspace.workspace import Workspace

_SOURCES = (".cpp", ".cc", ".cxx", ".c++", ".cppm", ".ixx", ".mm", ".cu")
_CPP_HEADERS = (".hpp", ".hh", ".hxx")
_HEADERS = (".h", ".inl", *_CPP_HEADERS)
_BUILD_FILES = ("cmakelists.txt", ".cmake", ".vcxproj", ".props", "makefile", "meson.build", ".lua", ".bazel", ".gn")
_INCLUDE = re.compile(r'#[ \t]*include[ \t]*["<]([^">\r\n\0]+)')
_MOST_FOLLOWED = 200


class _Facts(NamedTuple):
    includes: tuple[str, ...]
    aligns_glm: bool


class _Table(NamedTuple):
    users: dict[str, list[tuple[str, str]]]  # by an included name's last part: the name, and the file that has it
    aligns_glm: bool


class Host(NamedTuple):
    """The C++ file that includes a header directly, and the name by which it does."""

    path: str
    name: str


def _facts(file: SourceFile) -> _Facts:
    # glm's own files name the macros too.
    is_glm = "/glm/" in file.path.replace("\\", "/")
    return _Facts(tuple(_INCLUDE.findall(file.text)), not is_glm and any(m in file.text for m in GLM_ALIGNMENT_MACROS))


def include_end(file: SourceFile, name: str) -> int | None:
    """Where the file's `#include` of the name ends. None if it has that only in a comment."""
    code = LEXER.without_comments(file.text, lambda comment: " " * len(comment))
    return next((each.end() + 1 for each in _INCLUDE.finditer(code) if each[1] == name), None)


class HostFiles:
    def __init__(self, workspace: Workspace, pause: Callable[[], None]) -> None:
        self._workspace = workspace
        self._facts = FileFacts(workspace.files, _facts, pause)
        self._tables = Tables[_Table]()
        self._has_sources = Tables[bool]()
        self._hosts = Tables[Host | None]()

    def look_again(self) -> None:
        for each in (self._tables, self._has_sources, self._hosts):
            each.look_again()

    def are_near(self, path: str) -> bool:
        """Whether its workspace has any C++. This reads no file."""
        index = self._workspace.indexes.of(path)
        return index is not None and self._has_sources.get(
            index, lambda: any(name.endswith((*_SOURCES, *_CPP_HEADERS)) for name in listing_of(index).by_name)
        )

    def may_align_glm(self, path: str) -> bool:
        index = self._workspace.indexes.of(path)
        return index is not None and self._table(index).aligns_glm

    def host_of(self, header: str) -> Host | None:
        index = self._workspace.indexes.of(header)
        return self._hosts.get(header, lambda: self._search(index, header)) if index else None

    def _search(self, index: Index, header: str) -> Host | None:
        """A `.h` may be a shader's, so it counts only if C++ includes it in turn."""
        pending, seen = self._includers(index, header), {header}
        firsts = {each.path: each for each in pending}
        for each in pending:
            if each.path in seen or len(seen) > _MOST_FOLLOWED:
                continue
            seen.add(each.path)
            if each.path.lower().endswith((*_SOURCES, *_CPP_HEADERS)):
                return firsts[each.path]
            for further in self._includers(index, each.path):
                firsts.setdefault(further.path, firsts[each.path])
                pending.append(further)
        return None

    def _includers(self, index: Index, path: str) -> list[Host]:
        files, found = self._workspace.files, []
        for name, user in self._table(index).users.get(base_name(path), ())[:_MOST_FOLLOWED]:
            beside = files.find(name, [folder_of(user)])
            is_meant = beside.path == path if beside else index.find(name, user)[:1] == [path]
            if is_meant and (file := files.get(user)) and include_end(file, name):
                found.append(Host(user, name))
        return found

    def _table(self, index: Index) -> _Table:
        def make() -> _Table:
            users, aligns_glm = defaultdict(list), False
            for name, paths in listing_of(index).by_name.items():
                is_code = name.endswith((*_SOURCES, *_HEADERS))
                for path in paths if is_code or name.endswith(_BUILD_FILES) else ():
                    if facts := self._facts.of(path):
                        aligns_glm |= facts.aligns_glm
                        for included in facts.includes if is_code else ():
                            users[base_name(included)].append((included, path))
            return _Table(users, aligns_glm)

        return self._tables.get(index, make)
