"""How an `#include` can name a file, and the edits that keep includes right when files move."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import PurePath
from typing import NamedTuple

from shader_lsp.ide.refactoring.affected_shaders import Readers
from shader_lsp.ide.refactoring.speculative_edits import Replacement, Steps
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.syntax.preprocessing.macros import NOWHERE
from shader_lsp.syntax.segments import IncludeRequest, find_include
from shader_lsp.workspace.files.listing import base_name
from shader_lsp.workspace.files.names import is_shader_name
from shader_lsp.workspace.files.store import folder_of, joined
from shader_lsp.workspace.planning.plan import Plan

_INCLUDE = re.compile(r'#[ \t]*include\w*[ \t]*(["<])([^">\r\n\0]+)[">]')
_ROOTS_TRIED = 4  # of a header's includers, for a name that only their settings or folders lead to


class Base(NamedTuple):
    """A folder that included names count from, and what such names start with."""

    folder: str
    prefix: str = ""

    def name_of(self, path: str, *, may_go_up: bool = False) -> str | None:
        try:
            relative = PurePath(os.path.relpath(path, self.folder))
        except ValueError:  # on another drive
            return None
        return self.prefix + relative.as_posix() if may_go_up or relative.parts[0] != ".." else None


def configured_bases(plan: Plan) -> list[Base]:
    mapped = plan.settings.virtual_paths.items()
    virtual = (Base(folder, start if start.endswith("://") else f"{start.rstrip('/')}/") for start, folder in mapped)
    return [*map(Base, plan.settings.include_dirs), *virtual]


def include_names(plan: Plan, includer: str, target: str) -> Iterator[str]:
    """The plainest first."""
    own = Base(folder_of(includer))
    names = (*(each.name_of(target) for each in (own, *configured_bases(plan))), own.name_of(target, may_go_up=True))
    return filter(None, names)


def includes_after_moves(moves: Mapping[str, str], readers: Readers) -> Steps[list[Replacement]]:
    """For files and folders that are about to move, by their old paths. Inactive branches follow too."""
    known: dict[str, None] = {}
    for path in moves:
        for index in (yield from readers.indexes(path)):
            known |= dict.fromkeys(index.included_by(index.shaders()))
    moved = {path: new for path in known if (new := _new_path(path, moves)) != path}
    names, edits = set(map(base_name, moved)), []
    for path in known if moved else ():
        yield None
        file = readers.workspace.files.get(path)
        for line in _INCLUDE.finditer(file.text) if file else ():
            if file and (path in moved or base_name(line[2]) in names):
                edits += yield from _include_after(file, line, moves, readers)
    return readers.in_real_files(edits)


def _new_path(path: str, moves: Mapping[str, str]) -> str:
    place = PurePath(path)
    old = next((each for each in (place, *place.parents) if str(each) in moves), None)
    return str(moves[str(old)] / place.relative_to(old)) if old else path


def _include_after(
    file: SourceFile, line: re.Match[str], moves: Mapping[str, str], readers: Readers
) -> Steps[list[Replacement]]:
    files, name, is_system = readers.workspace.files, line[2], line[1] == "<"
    own, own_after = Base(folder_of(file.path)), Base(folder_of(_new_path(file.path, moves)))
    bases: list[Base] = []
    if is_system or not (target := files.find(name, [own.folder])):
        target, bases = yield from _found_by_settings(file, IncludeRequest(name, is_system, NOWHERE), readers)
    if target is None:
        return []
    plain, path = name.replace("\\", "/"), _new_path(target.path, moves)
    used = next((each for each in (*bases, own) if _leads_to(each, plain, target, readers)), None)
    if used is None and target.path.replace("\\", "/").endswith(f"/{plain}"):  # the build knows the folder
        used = Base(target.path[: -len(plain) - 1])
    undone = {new: old for old, new in moves.items()}
    for base in (used, *bases) if used and used != own else ():
        if new := base.name_of(path, may_go_up=base is used and plain.startswith("..")):
            beside = files.get(_new_path(joined(own_after.folder, new), undone))
            if is_system or beside is None or beside.path == target.path:  # else that one would be found first
                return _rewritten(file, line, new, is_system=is_system)
    new = own_after.name_of(path, may_go_up=True) or PurePath(path).as_posix()
    new = f"./{new}" if plain.startswith("./") and not new.startswith(".") else new
    return _rewritten(file, line, new, is_system=is_system and used == own)


def _leads_to(base: Base, name: str, target: SourceFile, readers: Readers) -> bool:
    has_prefix = name.lower().startswith(base.prefix.lower())
    found = readers.workspace.files.find(name[len(base.prefix) :], [base.folder]) if has_prefix else None
    return found is not None and found.path == target.path


def _found_by_settings(
    file: SourceFile, request: IncludeRequest, readers: Readers
) -> Steps[tuple[SourceFile | None, list[Base]]]:
    workspace = readers.workspace
    roots = [file.path] * is_shader_name(file.path) + workspace.includers(file.path)[:_ROOTS_TRIED]
    for root in roots:
        for plan in (yield from readers.plans(root))[:1]:
            if target := find_include(workspace.includes_for(plan).resolve, request, file)[0]:
                return target, configured_bases(plan)
    return None, []


def _rewritten(file: SourceFile, line: re.Match[str], name: str, *, is_system: bool) -> list[Replacement]:
    old = Location(file, line.start(1), line.end())
    name = name.replace("/", "\\") if "\\" in line[2] and "/" not in line[2] else name
    new = f"<{name}>" if is_system else f'"{name}"'
    return [Replacement(old, new)] if new != old.text else []
