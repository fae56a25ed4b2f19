"""WESL's paths, and the package that a file is in."""

# This runs for every module of a project, where Path is slow.
# ruff: noqa: PTH117, PTH118, PTH122

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar

from shader_lsp.dialects import cargo
from shader_lsp.dialects.dialect import Dialect, Site
from shader_lsp.dialects.project_files import nearest, segments
from shader_lsp.dialects.setup import Setup
from shader_lsp.dialects.wesl.packages import (
    MANIFEST,
    OWN,
    Packages,
    built_roots,
    bundled,
    guessed_root,
    npm_name,
    stated_root,
)
from shader_lsp.dialects.wesl.syntax import SYNTAX
from shader_lsp.dialects.wgsl_hosts import NAGA, WESL_SYNTAX, absent_crates, assets_folder, naga_user, uses_bevy
from shader_lsp.dialects.wgsl_projects import DiskProject, bevy_defaults
from shader_lsp.languages.wgsl.modules.project import ModularWgsl, ModuleFile, ModulePath
from shader_lsp.source.text import SourceFile

_LANGUAGE = ModularWgsl(SYNTAX)
_VIRTUAL = ("env", "test")  # what WESL's own player and test runner supply
_OF_TESTS = ("test", "snapshot", "extent", "test_texture", "texture", "sampler", "buffer")
_OF_THE_PLAYER = ("toy", "uniforms", "auto", "range", "color", "toggle")


@dataclass(frozen=True)
class WeslProject(DiskProject):
    __hash__ = DiskProject.__hash__

    constant_modules: ClassVar = (("constants",),)
    forbids_hiding_imports: ClassVar = True
    tool_attributes: ClassVar = frozenset((*_OF_TESTS, *_OF_THE_PLAYER))

    @property
    def language(self) -> ModularWgsl:
        return _LANGUAGE

    def is_used_in(self, text: str) -> bool:
        return "::" in text or WESL_SYNTAX.search(text) is not None

    def absolute(self, importer: ModulePath, path: ModulePath) -> ModulePath | None:
        if path[:1] == (OWN,):
            return importer[:1] + path[1:]
        climbs = next((index for index, each in enumerate(path) if each != "super"), len(path))
        if climbs == 0:
            return path
        return importer[:-climbs] + path[climbs:] if climbs < len(importer) else None

    def import_line(self, path: ModulePath) -> str:
        return f"import {'::'.join((OWN if path[0] == self.own[0] else path[0], *path[1:]))};"

    def first_segments(self) -> Iterable[str]:
        return [OWN, "super", *(name for name in self.children.get((), ()) if name != self.own[0])]

    def why_absent(self, package: str, *, is_imported: bool) -> str | None:
        if package in _VIRTUAL:
            return "the host supplies that module"
        return super().why_absent(package, is_imported=is_imported)

    def unbundled(self, bundle: SourceFile, member: str) -> SourceFile | None:
        text = bundled(bundle.text).get(member)
        return None if text is None else _member_file(bundle.path, member, text)


@lru_cache(maxsize=1024)
def _member_file(bundle: str, member: str, text: str) -> SourceFile:
    package = bundle.replace(os.sep, "/").rpartition("node_modules/")[2].partition("/dist/")[0]
    return SourceFile(f"<{package}/{member}>", text)


def _own_package(site: Site, folders: list[str], crates: cargo.Crates | None, *, is_bevy: bool) -> tuple[str, str]:
    """Its name and its root folder."""
    manifest = nearest(site.path, MANIFEST)
    crate = next((each for each in crates.found if each.folder == folders[0]), None) if crates else None
    choices = [(OWN, each) for each in built_roots(folders[0])] if folders else []
    choices += [(OWN, stated_root(manifest))] if manifest else []
    if is_bevy and crate and crate.name:
        choices.append((crate.name, os.path.join(crate.folder, "src")))
    if is_bevy and (assets := assets_folder(site.path, folders)):
        choices.append((OWN, assets))
    around = (each for each in choices if site.path.startswith(each[1] + os.sep) or site.path[:-5] == each[1])
    return next(around, None) or (
        (OWN, stated_root(manifest)) if manifest and site.program else (OWN, guessed_root(site.path, site.code))
    )


class Wesl(Dialect):
    def setup(self, site: Site) -> Setup:
        folders, packages = cargo.manifest_folders(site.path), Packages()
        crates, is_bevy = cargo.crates_of(folders) if folders else None, uses_bevy(folders)
        name, root = _own_package(site, folders, crates, is_bevy=is_bevy)
        stem = os.path.splitext(site.path)[0]
        own = (name, *(() if stem == root else segments(stem, root) if stem.startswith(root) else ("main",)))
        if os.path.isabs(root):
            packages.add(name, root)
        packages.modules.setdefault(own, ModuleFile(site.path))
        if manifest := nearest(site.path, MANIFEST):
            packages.add_dependencies(manifest, crates)
        if folder := nearest(site.path, "package.json"):
            packages.add_npm_dependencies(folder)
            if os.path.isabs(root) and (published := npm_name(folder)):  # a library's modules use that name too
                packages.add(published, root)
        for crate in (each for each in crates.found if each.name and each.name != name) if crates else ():
            packages.add_crate(crate.name, crate, is_bevy=is_bevy)
        absent = {**(absent_crates(crates, is_bevy=is_bevy) if crates else {}), **packages.absent}
        project = WeslProject(packages.modules, own, absent, *bevy_defaults(is_bevy=is_bevy))
        return Setup(switches=NAGA if naga_user(site.path) else {}, overlay=project)


DIALECT = Wesl()
