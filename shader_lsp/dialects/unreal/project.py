"""Finds the folders behind Unreal's virtual paths: those of the project, of its plugins and of the engine."""

import configparser
import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from shader_lsp.dialects.project_files import ancestors, text_of
from shader_lsp.source import limits

_SHADERS = "Shaders"
_VERSION = re.compile(r"(\d{1,2})\.(\d{1,2})")
# `AddShaderSourceDirectoryMapping(TEXT("/Name"), ...)`, which a module calls as it starts.
_MAPPING = re.compile(r'AddShaderSourceDirectoryMapping\s*\(\s*(?:\w+\s*\(\s*)*"(/[\w/]+)"')
_FOLDER = re.compile(r'"([\w/]*Shaders[\w/]*)"')
_MODULES_READ = 64
_is_folder = os.path.isdir  # unlike `Path.is_dir`, it never raises


class Project(NamedTuple):
    virtual_paths: dict[str, str]
    version: tuple[int, int] | None  # the engine's


def project_of(path: str) -> Project:
    folders = list(map(Path, ancestors(path)))
    manifest = next(filter(None, (_file_in(each, ".uproject") for each in folders)), None)
    own_plugin = next(filter(None, (_file_in(each, ".uplugin") for each in folders)), None)
    association = str(_json(manifest).get("EngineAssociation", "")) if manifest else ""
    if own_plugin and not association:
        association = str(_json(own_plugin).get("EngineVersion", "")).removesuffix(".0")
    nearby = (each / "Engine" for each in folders)
    engine = next((each for each in (*nearby, *_installed(association)) if _is_folder(each / _SHADERS)), None)
    found = {"/Engine/": engine / _SHADERS, **_engine_plugins(engine)} if engine else {}
    for owner in (*(_plugins_under(manifest.parent / "Plugins") if manifest else ()), manifest, own_plugin):
        if owner and _is_folder(shaders := owner.parent / _SHADERS):
            found["/Project/" if owner is manifest else f"/Plugin/{owner.stem}/"] = shaders
        found.update(_mapped_by_modules(owner.parent) if owner else ())
    stated = _VERSION.fullmatch(association)
    version = (int(stated[1]), int(stated[2])) if stated else None
    return Project({start: str(folder) for start, folder in found.items()}, version)


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except (OSError, ValueError):
        return []


def _file_in(folder: Path, suffix: str) -> Path | None:
    return next((each for each in _entries(folder) if each.suffix == suffix), None)


def _json(path: Path) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(found := json.loads(text_of(str(path))), dict):
            return found
    return {}


def _installed(association: str) -> Iterator[Path]:
    """The `Engine` folders where the launcher's list, a registered build or a usual installation may have it."""
    if not association:
        return
    home, name = Path(os.path.expanduser("~")), f"UE_{association}"  # noqa: PTH111 - never raises
    support = home / "Library" / "Application Support"
    for folder in (Path(os.environ.get("PROGRAMDATA", "C:/ProgramData")), support):
        listed = _json(folder / "Epic" / "UnrealEngineLauncher" / "LauncherInstalled.dat").get("InstallationList")
        for each in listed if isinstance(listed, list) else ():
            if isinstance(each, dict) and each.get("AppName") == name:
                yield Path(str(each.get("InstallLocation")), "Engine")
    for folder in (home / ".config", support):
        builds = configparser.ConfigParser(interpolation=None, strict=False)
        with suppress(configparser.Error):
            builds.read_string(text_of(str(folder / "Epic" / "UnrealEngine" / "Install.ini")))
            for key in (association, association.strip("{}"), name):
                if place := builds.get("Installations", key, fallback=""):
                    yield Path(place, "Engine")
    if _VERSION.fullmatch(association):
        for programs in (os.environ.get("PROGRAMFILES", "C:/Program Files"), "/Users/Shared"):
            yield Path(programs, "Epic Games", name, "Engine")


def _plugins_under(folder: Path) -> Iterator[Path]:
    """Their manifests. A plugin holds no others."""
    pending = [folder]
    for current in islice(pending, limits.PROJECT_FOLDERS):
        if manifest := _file_in(current, ".uplugin"):
            yield manifest
        else:
            pending += filter(_is_folder, _entries(current))


@lru_cache(maxsize=4)
def _engine_plugins(engine: Path) -> dict[str, Path]:
    """There are hundreds, and they seldom change. Some go by their category too, as `/Plugin/FX/Niagara/`."""
    root = engine / "Plugins"
    manifests = (each for each in _plugins_under(root) if _is_folder(each.parent / _SHADERS))
    return {
        f"/Plugin/{name}/": each.parent / _SHADERS
        for each in manifests
        for name in (each.stem, each.parent.relative_to(root).as_posix())
    }


def _mapped_by_modules(owner: Path) -> Iterator[tuple[str, Path]]:
    """Each name that a module maps, with the folder of shaders that a string in the same file spells."""
    for module in _entries(owner / "Source")[:_MODULES_READ]:
        stems = (module.name, f"{module.name}Module", f"{module.name}Plugin")
        for path in (folder / f"{stem}.cpp" for folder in (module, module / "Private") for stem in stems):
            if names := _MAPPING.findall(text := text_of(str(path))):
                spelt = (owner / each.strip("/") for each in _FOLDER.findall(text))
                if folder := next(filter(_is_folder, spelt), None):
                    yield f"{names[0].rstrip('/')}/", folder
