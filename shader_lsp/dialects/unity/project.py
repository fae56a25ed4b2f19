"""Where a Unity project keeps what its shaders include: its packages, and the built-in includes of its editor."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath

from shader_lsp.source import limits
from shader_lsp.source.text import decode

_VERSION_FILE = "ProjectSettings/ProjectVersion.txt"
_VERSION = re.compile(r"^m_EditorVersion:[ \t]*(\d+\.\d+\.\d+\w*)", re.MULTILINE)
_PACKAGE_NAME = re.compile(r"[a-z\d_-]+(?:\.[a-z\d_-]+)+")
_EDITOR_DATA = ("Editor/Data", "Unity.app/Contents")
_BUILT_IN_INCLUDES = ("CGIncludes", "Resources/CGIncludes")
_BUILT_IN_PACKAGES = "Resources/PackageManager/BuiltInPackages"


@dataclass(frozen=True, slots=True)
class Project:
    root: Path | None  # the folder above Assets
    version: str | None  # of its editor
    built_in_includes: Path | None
    packages: dict[str, Path]

    def locate(self, name: str, folder: Path) -> Path | None:
        """The file that an `#include` in the folder means."""
        first, _, rest = name.partition("/")
        package, _, inner = rest.partition("/")
        places = [self.packages[package] / inner] if first == "Packages" and package in self.packages else []
        places += (each / name for each in (folder, self.root, self.built_in_includes) if each)
        return next((each for each in places if os.path.isfile(each)), None)  # noqa: PTH113 - it never raises


def project_root(path: str) -> Path | None:
    return next((each for each in Path(path).parents if os.path.lexists(each / _VERSION_FILE)), None)


def project_of(path: str) -> Project:
    """A file outside any project, as in a package's own repository, gets the newest editor and the packages nearby."""
    root = project_root(path) or next((each.parent for each in Path(path).parents if each.name == "Assets"), None)
    stated = _VERSION.search(text_of(root / _VERSION_FILE)) if root else None
    version, data = _editor(stated[1] if stated else None)
    packages = _packages_in(data / _BUILT_IN_PACKAGES) if data else {}
    if root:
        packages |= _cached_packages(root) | _local_packages(root / "Packages") | _packages_in(root / "Packages")
    if own := next(filter(None, map(_package_at, Path(path).parents)), None):
        packages = {**({} if root else _packages_in(own[1].parent)), **packages, own[0]: own[1]}
    return Project(root, version, _built_in_includes(data) if data else None, packages)


def text_of(path: Path) -> str:
    """Empty if it cannot be read."""
    try:
        return decode(path.read_bytes()) if path.is_file() and path.stat().st_size <= limits.FILE_BYTES else ""
    except (OSError, ValueError):
        return ""


def _json_of(path: Path) -> object:
    try:
        return json.loads(text_of(path))
    except (ValueError, RecursionError):
        return None


def _folders_in(folder: Path) -> list[Path]:
    try:
        with os.scandir(folder) as entries:
            return sorted(Path(each.path) for each in entries if each.is_dir())
    except (OSError, ValueError):
        return []


def _package_at(folder: Path) -> tuple[str, Path] | None:
    manifest = _json_of(folder / "package.json")
    name = manifest.get("name") if isinstance(manifest, dict) else None
    return (name, folder) if isinstance(name, str) and _PACKAGE_NAME.fullmatch(name) else None


def _packages_in(folder: Path) -> dict[str, Path]:
    """A package's folder may have any name."""
    named = (_package_at(each) or (each.name, each) for each in _folders_in(folder))
    return {name: place for name, place in named if _PACKAGE_NAME.fullmatch(name)}


def _dependencies(path: Path) -> dict[str, str]:
    """The version of each package, by the project's manifest or its lock file."""
    content = _json_of(path)
    listed = content.get("dependencies") if isinstance(content, dict) else None
    rows = listed.items() if isinstance(listed, dict) else ()
    return {name: str(row.get("version") if isinstance(row, dict) else row) for name, row in rows}


def _local_packages(folder: Path) -> dict[str, Path]:
    """Not those on another machine: a project that was only opened must not make us connect to one."""
    versions = _dependencies(folder / "manifest.json").items()
    paths = ((name, each.removeprefix("file:")) for name, each in versions if each.startswith("file:"))
    places = ((name, folder / each) for name, each in paths if not each.replace("\\", "/").startswith("//"))
    return {name: Path(os.path.normpath(each)) for name, each in places if os.path.isdir(each)}  # noqa: PTH112


def _cached_packages(root: Path) -> dict[str, Path]:
    """Of several copies, the locked version wins, and then the highest."""
    locked = _dependencies(root / "Packages/manifest.json") | _dependencies(root / "Packages/packages-lock.json")

    def rank(folder: PurePath) -> tuple[bool, list[int]]:
        name, _, version = folder.name.partition("@")
        return locked.get(name) == version, version_numbers(version)

    return {each.name.partition("@")[0]: each for each in sorted(_folders_in(root / "Library/PackageCache"), key=rank)}


def version_numbers(version: str) -> list[int]:
    return [int(each) for each in re.findall(r"[0-9]{1,9}", version)]


def _built_in_includes(data: Path) -> Path | None:
    return next((data / each for each in _BUILT_IN_INCLUDES if os.path.isdir(data / each)), None)  # noqa: PTH112


def _editor(version: str | None) -> tuple[str | None, Path | None]:
    """Its version, and its data folder if it is installed."""
    installed = [(each.name.removeprefix("Unity").strip(" -"), each) for each in _editor_folders()]
    for name, folder in sorted(installed, key=lambda each: version_numbers(each[0]), reverse=True):
        # The Hub adds the processor to the name where a Mac has editors for both.
        if name.partition("-")[0] == version or (version is None and len(version_numbers(name)) >= 3):
            for data in (folder / each for each in _EDITOR_DATA):
                if _built_in_includes(data):
                    return version or name, data
    return version, None


def _editor_folders() -> Iterator[Path]:
    """Every system's usual places are tried, as the server may run where it cannot tell which it is on."""
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 - it never raises
    programs = [Path(each) for each in (os.environ.get("PROGRAMFILES"), "/Applications") if each]
    for folder in (*programs, home):
        yield from _folders_in(folder / "Unity/Hub/Editor")
    for settings in (os.environ.get("APPDATA"), home / "Library/Application Support", home / ".config"):
        chosen = _json_of(Path(settings, "UnityHub/secondaryInstallPath.json")) if settings else None
        yield from _folders_in(Path(chosen)) if chosen and isinstance(chosen, str) else ()
    for folder in programs:
        yield from (each for each in _folders_in(folder) if each.name.startswith("Unity"))
