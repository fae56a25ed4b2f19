"""Finds the crates of a Rust project on disk, from its manifests and `Cargo.lock`. It never runs Cargo."""

# This runs for every module of a project, where Path is slow.
# ruff: noqa: PTH110, PTH111, PTH113, PTH118, PTH119, PTH120

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from shader_lsp.dialects.project_files import ancestors, files_under, part_of, table_of, text_of

MANIFEST, LOCK = "Cargo.toml", "Cargo.lock"
NOT_FETCHED = "its source is not on this machine; run 'cargo fetch'"

_SECTIONS = ("dependencies", "dev-dependencies", "build-dependencies")
_MAY_HOLD_MODULES = re.compile(r"bevy(?:_.*)?|naga_oil|wesl")
_REVISION_DIGITS = 7  # the least that Cargo names a checkout by


class Crate(NamedTuple):
    name: str  # as code spells it
    folder: str
    files: list[str]
    is_installed: bool


class Crates(NamedTuple):
    found: list[Crate]  # the project's own first
    absent: list[str]  # those that it depends on, and that may hold modules


def _code_name(name: object) -> str:
    return str(name).replace("-", "_")


def _package_name(folder: str) -> str | None:
    name = part_of(table_of(folder, MANIFEST), "package").get("name")
    return _code_name(name) if name else None


def manifest_folders(path: str) -> list[str]:
    """Those around the file, from its own crate's out to its workspace's."""
    found = []
    for folder in ancestors(path):
        if os.path.isfile(os.path.join(folder, MANIFEST)):
            found.append(folder)
            if "workspace" in table_of(folder, MANIFEST):
                break
        if found and os.path.exists(os.path.join(folder, ".git")):
            break
    return found


def _dependencies(folder: str) -> Iterator[tuple[str, dict[str, Any]]]:
    manifest = table_of(folder, MANIFEST)
    holders = (manifest, part_of(manifest, "workspace"), *part_of(manifest, "target").values())
    tables = [
        *(part_of(each, section) for each in holders for section in _SECTIONS),
        *part_of(manifest, "patch").values(),
    ]
    for table in map(part_of, tables):
        for name in table:
            yield _code_name(part_of(table, name).get("package", name)), part_of(table, name)


def depends_on(folders: list[str], names: re.Pattern[str]) -> str | None:
    """One of the names that the manifests have, as their own or as a dependency."""
    stated = (name for each in folders for name in (*(name for name, _ in _dependencies(each)), _package_name(each)))
    return next((name for name in stated if name and names.fullmatch(name)), None)


def has_locked(folders: list[str], name: str) -> bool:
    """Whether the project has the crate, however indirectly."""
    return any(f'name = "{name}"' in text_of(os.path.join(each, LOCK)) for each in folders)


def crates_of(folders: list[str]) -> Crates:
    """`folders` are those of `manifest_folders`."""
    found: list[Crate] = []
    pending, seen = [folders[-1]], set[str]()
    for folder in pending:
        if os.path.realpath(folder) in seen:
            continue
        fresh = [each for each in _crates_under(folder) if os.path.realpath(each.folder) not in seen]
        seen.update(map(os.path.realpath, (folder, *(each.folder for each in fresh))))
        found += fresh
        for crate in (each.folder for each in fresh):
            paths = (more["path"] for _, more in _dependencies(crate) if isinstance(more.get("path"), str))
            joined = (os.path.normpath(os.path.join(crate, each)) for each in paths if "\0" not in each)
            pending += (each for each in joined if os.path.isfile(os.path.join(each, MANIFEST)))
    lock = next((table for each in folders if (table := table_of(each, LOCK))), None)
    absent = [] if lock else [name for each in folders for name, _ in _dependencies(each)]
    for package in _locked(lock, _package_name(folders[0])) if lock else ():
        if crate_found := _installed(package):
            found.append(crate_found)
        else:
            absent.append(_code_name(package["name"]))
    names = {each.name for each in found}
    return Crates(found, [name for name in dict.fromkeys(absent) if name not in names])


def _crates_under(folder: str, *, is_installed: bool = False) -> list[Crate]:
    """A file belongs to the innermost. A workspace's own folder counts as one with no name."""
    files = files_under(folder)
    holders = dict.fromkeys((folder, *(os.path.dirname(each) for each in files if os.path.basename(each) == MANIFEST)))
    crates = {each: Crate(_package_name(each) or "", each, [], is_installed) for each in holders}
    for path in (each for each in files if each.endswith((".wgsl", ".wesl"))):
        crates[next(each for each in ancestors(path) if each in crates)].files.append(path)
    return list(crates.values())


def _locked(lock: dict[str, Any], own: str | None) -> list[dict[str, Any]]:
    """Those from elsewhere that may hold modules. Of two versions, the one that is nearer to the crate comes first."""
    listed = lock.get("package")
    packages = [each for each in listed if "name" in part_of(each)] if isinstance(listed, list) else []
    by_name = {key: each for each in packages for key in (str(each["name"]), f"{each['name']} {each.get('version')}")}

    def needs(package: dict[str, Any]) -> list[str]:
        names = package.get("dependencies")
        return [str(each).partition(" (")[0] for each in names] if isinstance(names, list) else []

    local = [each for each in packages if "source" not in each]
    reached = [each for each in local if _code_name(each["name"]) == own] or local
    seen = set(map(id, reached))
    for package in reached:
        for other in filter(None, map(by_name.get, needs(package))):
            if id(other) not in seen:
                seen.add(id(other))
                reached.append(other)
    reached += (each for each in packages if id(each) not in seen)
    found: dict[str, dict[str, Any]] = {}
    for package in (each for each in reached if "source" in each):
        names = (_code_name(package["name"]), *(each.partition(" ")[0] for each in needs(package)))
        if any(map(_MAY_HOLD_MODULES.fullmatch, names)):
            found.setdefault(str(package["name"]), package)
    return list(found.values())


def _installed(package: dict[str, Any]) -> Crate | None:
    home = os.environ.get("CARGO_HOME") or os.path.join(os.path.expanduser("~"), ".cargo")
    source, name = str(package["source"]), str(package["name"])
    if source.startswith("git+"):
        revision = source.rpartition("#")[2]
        checkouts = (each for repository in _folders(home, "git", "checkouts") for each in _folders(repository))
        named = ((os.path.basename(each), each) for each in checkouts)
        folders = [each for digits, each in named if len(digits) >= _REVISION_DIGITS and revision.startswith(digits)]
    else:
        wanted = os.path.basename(f"{name}-{package.get('version')}")
        folders = [os.path.join(each, wanted) for each in _folders(home, "registry", "src")]
    # Cargo writes this file when it has unpacked the rest.
    ready = (each for each in folders if os.path.isfile(os.path.join(each, ".cargo-ok")))
    return next((crate for each in ready for crate in _unpacked(each) if crate.name == _code_name(name)), None)


@lru_cache(maxsize=1024)
def _unpacked(folder: str) -> list[Crate]:
    return _crates_under(folder, is_installed=True)


def _folders(*parts: str) -> list[str]:
    with suppress(OSError, ValueError):
        return sorted(map(str, Path(*parts).iterdir()))
    return []
