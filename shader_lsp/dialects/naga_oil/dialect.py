"""Finds naga_oil's modules: by the path that each one states, and by its place among Bevy's assets."""

# This runs for every module of a project, where Path is slow.
# ruff: noqa: PTH117, PTH118, PTH119, PTH120

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from shader_lsp.dialects import cargo
from shader_lsp.dialects.dialect import Dialect, Site
from shader_lsp.dialects.naga_oil.syntax import SYNTAX
from shader_lsp.dialects.project_files import ancestors, files_under, nearest, segments, text_of
from shader_lsp.dialects.setup import Setup
from shader_lsp.dialects.wgsl_hosts import NAGA, absent_crates, assets_folder, uses_bevy
from shader_lsp.dialects.wgsl_projects import DiskProject, bevy_defaults
from shader_lsp.languages.wgsl.modules.project import ModularWgsl, ModuleFile, ModulePath

_LANGUAGE = ModularWgsl(SYNTAX)
_STATED_PATH = re.compile(r"^[ \t]*#[ \t]*define_import_path[ \t]+([^\s/]+)", re.MULTILINE)


@dataclass(frozen=True)
class NagaOilProject(DiskProject):
    __hash__ = DiskProject.__hash__

    @property
    def language(self) -> ModularWgsl:
        return _LANGUAGE

    def is_used_in(self, text: str) -> bool:
        return "#" in text or "::" in text

    def absolute(self, importer: ModulePath, path: ModulePath) -> ModulePath | None:
        first = path[0] if path else ""
        if not first.startswith('"') or (first,) in self.modules:
            return path
        # An application can load its assets from any folder, and from sources of its own.
        ending = "/" + first[1:].rpartition("://")[2].removeprefix("./").lstrip("/")
        named = (name for name in self.children.get((), ()) if f"/{name[1:]}".endswith(ending))
        return (next(named, first), *path[1:])

    def import_line(self, path: ModulePath) -> str:
        return f"#import {'::'.join(path)}"

    def first_segments(self) -> Iterable[str]:
        return [name for name in self.children.get((), ()) if not name.startswith('"')]

    def why_absent(self, package: str, *, is_imported: bool) -> str | None:
        if package.startswith('"'):
            return "the application supplies that source of assets" if "://" in package else None
        reason = super().why_absent(package, is_imported=is_imported)
        return reason or (cargo.NOT_FETCHED if package.startswith("bevy") and self.absent else None)


@lru_cache(maxsize=2048)
def _stated_path(text: str) -> ModulePath | None:
    code = SYNTAX.lexer.without_comments(text, lambda _: " ") if "define_import_path" in text else ""
    found = _STATED_PATH.findall(code.replace("\r", "\n"))
    return tuple(found[-1].split("::")) if found else None


def _quoted(parts: Iterable[str], scheme: str = "") -> ModulePath:
    return (f'"{scheme}{"/".join(parts)}"',)


def _paths(path: str, crate: cargo.Crate, assets: str | None, top: str, code: str | None) -> Iterator[ModulePath]:
    if stated := _stated_path(text_of(path) if code is None else code):
        yield stated
    if assets and path.startswith(assets + os.sep):
        yield _quoted(segments(path, assets))
    elif crate.name and path.startswith(source := os.path.join(crate.folder, "src") + os.sep):
        yield _quoted((crate.name, *segments(path, source)), "embedded://")
    elif not crate.is_installed and path.startswith(top):
        yield _quoted(segments(path, top))


class NagaOil(Dialect):
    def setup(self, site: Site) -> Setup:
        folders = cargo.manifest_folders(site.path)
        assets = assets_folder(site.path, folders)
        if folders:
            top, crates = folders[-1], cargo.crates_of(folders)
        else:
            top = (assets and os.path.dirname(assets)) or nearest(site.path, ".git") or site.root
            crates = cargo.Crates([cargo.Crate("", top, files_under(top) if os.path.isabs(top) else [], False)], [])
        files = [(path, crate) for crate in crates.found for path in crate.files if path.endswith(".wgsl")]
        around = [each + os.sep for each in ancestors(site.path)]
        # Of two files that state one path, the nearer is likelier to be in the same application, and the
        # shorter to be an empty stand-in.
        files.sort(
            key=lambda each: (each[1].is_installed, -sum(map(each[0].startswith, around)), -len(text_of(each[0])))
        )
        home = next((crate for path, crate in files if path == site.path), crates.found[0])
        own = list(_paths(site.path, home, assets, top, site.code))
        modules: dict[ModulePath, ModuleFile] = {} if site.program else dict.fromkeys(own, ModuleFile(site.path))
        for path, crate in files:
            for name in _paths(path, crate, assets, top, None) if path != site.path else ():
                modules.setdefault(name, ModuleFile(path, is_installed=crate.is_installed))
        is_bevy = uses_bevy(folders) or (not folders and "bevy_" in site.code)
        absent = absent_crates(crates, is_bevy=is_bevy)
        name = own[0] if own else _quoted([os.path.basename(site.path)])
        return Setup(switches=NAGA, overlay=NagaOilProject(modules, name, absent, *bevy_defaults(is_bevy=is_bevy)))


DIALECT = NagaOil()
