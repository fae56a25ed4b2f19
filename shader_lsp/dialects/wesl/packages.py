"""Finds WESL's packages: the file's own, those of `wesl.toml`, of `node_modules`, and of Cargo."""

# This runs for every module of a project, where Path is slow.
# ruff: noqa: PTH113, PTH118, PTH119, PTH120, PTH122

import ast
import os
import re
import warnings
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from shader_lsp.dialects import cargo
from shader_lsp.dialects.project_files import ancestors, files_under, nearest, part_of, segments, table_of, text_of
from shader_lsp.languages.wgsl.modules.project import ModuleFile, ModulePath

MANIFEST, OWN = "wesl.toml", "package"

_NPM_MANIFEST, _BUNDLE = "package.json", "weslBundle.js"
_NOT_INSTALLED = "it is not in node_modules; run 'npm install'"
_ROOT_MODULES = ("package", "lib")  # the file of that name stands for the package itself too
_STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|`(?:[^`\\]|\\.)*+`"""
_MEMBER = re.compile(rf"""["']([\w./-]+\.w[eg]sl)["']\s*:\s*({_STRING})""", re.DOTALL)
_BUILT_ROOT = re.compile(r'(?:\bWesl::new|\.scan_root)\(\s*"([^"\0]+)"')
_FIRST_SEGMENT = re.compile(r"\bpackage\s*::\s*\{?\s*(\w+)")


def settings_in(folder: str) -> dict[str, Any]:
    """Earlier editions have no `[package]` table."""
    table = table_of(folder, MANIFEST)
    return {**table, **part_of(table, "package")}


def stated_root(folder: str) -> str:
    root = settings_in(folder).get("root")
    path = os.path.normpath(os.path.join(folder, root if isinstance(root, str) and "\0" not in root else "shaders"))
    return os.path.splitext(path)[0] if path.endswith((".wesl", ".wgsl")) else path


def built_roots(crate: str) -> list[str]:
    """Those that a crate's build script gives the linker, which then reads no `wesl.toml`. The innermost first."""
    named = _BUILT_ROOT.findall(text_of(os.path.join(crate, "build.rs")))
    return sorted((os.path.normpath(os.path.join(crate, each)) for each in named), key=len, reverse=True)


def npm_name(folder: str) -> str | None:
    name = table_of(folder, _NPM_MANIFEST).get("name")
    return _code_name(name) if isinstance(name, str) else None


def guessed_root(path: str, code: str) -> str:
    """The host's code names it, so take a folder around the file that has what the file asks `package` for."""
    top = nearest(path, MANIFEST, _NPM_MANIFEST, cargo.MANIFEST, "deno.json", ".git")
    around = [each for each in ancestors(path) if top is None or len(each) >= len(top)]
    wanted = set(_FIRST_SEGMENT.findall(code))

    def fit(folder: str) -> tuple[int, bool]:
        paths = ([os.path.join(folder, name + ending) for ending in ("", ".wesl", ".wgsl")] for name in wanted)
        return sum(any(map(os.path.exists, each)) for each in paths), os.path.basename(folder) == "shaders"

    # Each `super` needs a folder above.
    climbs = max((each.count("super") for each in re.findall(r"(?:\bsuper\s*::\s*)+", code)), default=1)
    return max(around[climbs - 1 :] or around[-1:], key=fit, default=os.path.dirname(path))


@lru_cache(maxsize=64)
def bundled(text: str) -> dict[str, str]:
    """The source of each module in a `weslBundle.js`, by its file's name. The script is read, never run."""
    found = {}
    for name, literal in _MEMBER.findall(text):
        try:
            with warnings.catch_warnings(action="ignore"):  # JavaScript has escapes that Python lacks
                found[name] = literal[1:-1] if literal[0] == "`" else str(ast.literal_eval(literal))
        except (SyntaxError, ValueError):
            continue
    return found


def _code_name(package: str) -> str:
    return package.removeprefix("@").replace("/", "__").replace("-", "_")


class Packages:
    def __init__(self) -> None:
        self.modules: dict[ModulePath, ModuleFile] = {}
        self.absent: dict[str, str] = {}
        self._seen: set[tuple[str, str]] = set()

    def add(self, name: str, root: str, files: Iterable[str] | None = None, *, is_installed: bool = False) -> bool:
        """False if the folder has no modules. A `.wesl` file hides a `.wgsl` file of its name."""
        found = [each for each in (files_under(root) if files is None else files) if each.startswith(root + os.sep)]
        found = [each for ending in (".wesl", ".wgsl") for each in found if each.endswith(ending)]
        for path in found:
            self._add_module(name, segments(path[:-5], root), ModuleFile(path, is_installed=is_installed))
        for path in filter(os.path.isfile, (root + ".wesl", root + ".wgsl")):
            self.modules.setdefault((name,), ModuleFile(path, is_installed=is_installed))
        return bool(found)

    def _add_module(self, package: str, path: ModulePath, file: ModuleFile) -> None:
        self.modules.setdefault((package, *path), file)
        if len(path) == 1 and path[0] in _ROOT_MODULES:
            self.modules.setdefault((package,), file)

    def add_dependencies(self, folder: str, crates: cargo.Crates | None) -> None:
        """Those that the `wesl.toml` in the folder names."""
        for name, stated in part_of(settings_in(folder), "dependencies").items():
            path, package = part_of(stated).get("path"), str(part_of(stated).get("package", name))
            crate = next((each for each in crates.found if each.name == _code_name(package)), None) if crates else None
            if isinstance(path, str) and "\0" not in path:
                target = os.path.normpath(os.path.join(folder, path))
                if self._is_new(name, target):
                    has_root = os.path.isfile(os.path.join(target, MANIFEST))
                    self.add(name, stated_root(target) if has_root else target)
                    self.add_dependencies(target, crates)
            elif crate:
                self.add_crate(name, crate, is_bevy=False)
            elif not self._add_npm(name, package, folder):
                self.absent[name] = cargo.NOT_FETCHED if crates else _NOT_INSTALLED

    def add_crate(self, name: str, crate: cargo.Crate, *, is_bevy: bool) -> None:
        root = stated_root(crate.folder) if table_of(crate.folder, MANIFEST) else None
        roots = (os.path.join(crate.folder, *each) for each in (("src", "shaders"), ("shaders",), ("src",)))
        for each in [root] if root else [os.path.join(crate.folder, "src")] if is_bevy else roots:
            if self.add(name, each, crate.files, is_installed=crate.is_installed):
                return

    def add_npm_dependencies(self, folder: str, *, is_installed: bool = False) -> None:
        manifest = table_of(folder, _NPM_MANIFEST)
        sections = ("dependencies", "peerDependencies", *(() if is_installed else ("devDependencies",)))
        for package in (name for section in sections for name in part_of(manifest, section)):
            if not self._add_npm(_code_name(package), package, folder):
                self.absent[_code_name(package)] = _NOT_INSTALLED

    def _add_npm(self, name: str, package: str, importer: str) -> bool:
        """False if it is not installed."""
        places = (os.path.join(each, "node_modules", *package.split("/")) for each in (importer, *ancestors(importer)))
        if (folder := next(filter(os.path.isdir, places), None)) is None:
            return False
        folder, count = os.path.realpath(folder), len(self.modules)
        is_installed = "node_modules" in folder  # or else it is linked in from the workspace
        has_sources = os.path.isfile(os.path.join(folder, MANIFEST))
        is_library = has_sources or "weslBundle" in text_of(os.path.join(folder, _NPM_MANIFEST))
        if not is_library or not self._is_new(name, folder):
            return True
        # Its own modules name it as its author did, whatever the importer calls it.
        for each in dict.fromkeys((name, _code_name(package))):
            if not (has_sources and self.add(each, stated_root(folder), is_installed=is_installed)):
                for path, member in _members(folder):
                    self._add_module(
                        each, tuple(member[:-5].removeprefix("./").split("/")), ModuleFile(path, member, True)
                    )
        if len(self.modules) > count:
            self.add_npm_dependencies(folder, is_installed=True)
        return True

    def _is_new(self, name: str, folder: str) -> bool:
        count = len(self._seen)
        self._seen.add((name, os.path.realpath(folder)))
        return len(self._seen) > count


def _members(folder: str) -> Iterator[tuple[str, str]]:
    for path in (each for each in files_under(folder) if each.endswith(_BUNDLE)):
        yield from ((path, member) for member in bundled(text_of(path)))
