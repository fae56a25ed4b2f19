"""Loads settings files, and finds those that apply to a shader."""

import os
import stat
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path, PurePath

from shader_lsp.source import limits
from shader_lsp.source.problems import Diagnostic, Severity
from shader_lsp.source.text import Location, SourceFile, decode
from shader_lsp.workspace.codes import INVALID_SETTING
from shader_lsp.workspace.files.paths import forget_folders, normal_path, path_below
from shader_lsp.workspace.files.store import Files
from shader_lsp.workspace.settings.builds.build_list import Build, BuildList
from shader_lsp.workspace.settings.model import Settings

PROJECT_FILE = "shader-lsp.toml"
SHADER_TOOLS_FILE = "shadertoolsconfig.json"
COMPILE_COMMANDS = "compile_commands.json"
_COMPILE_COMMANDS_BYTES = 256 << 20

Matcher = Callable[[str], bool]  # takes a path below the settings file's folder


@dataclass(frozen=True, slots=True, eq=False)
class Project:
    """All paths are absolute."""

    file: SourceFile
    folder: str  # the one that it applies to, even if the file is a link to elsewhere
    settings: Settings = field(default_factory=Settings)
    problems: tuple[Diagnostic, ...] = ()
    overrides: tuple[tuple[Matcher, Settings], ...] = ()
    excluded: Matcher | None = None
    pipelines: tuple[tuple[str, ...], ...] = ()
    named_codes: tuple[tuple[str, Location], ...] = ()  # the keys of `severities`, which only a later layer can judge
    named_files: tuple[tuple[str, Location], ...] = ()  # those of `pipelines`, which may come and go
    named_folders: tuple[tuple[str, Location], ...] = ()  # include folders, which may come and go too
    is_outermost: bool = True  # False if the settings files above it count too
    build_list_paths: tuple[str, ...] | None = None  # if it names them, they are not looked for
    builds: BuildList | None = None  # if it is a build list itself

    def settings_for(self, path: str) -> Settings:
        result = self.settings
        for matches, settings in self.overrides:
            if matches(self._relative(path)):
                result = result.overridden_by(settings)
        return result

    def excludes(self, path: str) -> bool:
        return self.excluded is not None and self.excluded(self._relative(path))

    def has_prelude(self, path: str) -> bool:
        return any(path in (each.preludes or ()) for each in (self.settings, *(pair[1] for pair in self.overrides)))

    def _relative(self, path: str) -> str:
        return path_below(self.folder, path) or ""


@dataclass(frozen=True, slots=True)
class SettingsFiles:
    """Those of one folder."""

    project: Project | None = None  # the nearest shader-lsp.toml
    shader_tools: tuple[Project, ...] = ()  # the outermost first
    build_lists: tuple[Project, ...] = ()  # the nearest first

    @property
    def all(self) -> list[Project]:
        return [each for each in (self.project, *self.shader_tools, *self.build_lists) if each]

    def builds_of(self, path: str) -> tuple[Build, ...]:
        """The same object again, while the lists are unchanged."""
        return _builds_in(self.build_lists, path) if self.build_lists else ()

    def borrowed_settings(self, language: str) -> Settings:
        """From shadertoolsconfig.json, whose defines are meant for HLSL alone."""
        result = Settings()
        for each in self.shader_tools:
            result = result.overridden_by(each.settings)
        return result if language == "hlsl" else replace(result, defines={})


@lru_cache(maxsize=64)
def _builds_in(lists: tuple[Project, ...], path: str) -> tuple[Build, ...]:
    return tuple(build for each in lists if each.builds for build in each.builds.of(path))


@lru_cache(maxsize=64)
def read_settings_file(file: SourceFile, spelling: str | None = None) -> Project:
    """Its paths start from where it is spelt to be."""
    # Imported here, as they bring in cattrs, which a command with no settings file can do without.
    from shader_lsp.workspace.settings.project_file import read_project_file
    from shader_lsp.workspace.settings.shader_tools_file import read_shader_tools_file

    place = PurePath(spelling or file.path)
    return (read_project_file if place.name == PROJECT_FILE else read_shader_tools_file)(file, str(place.parent))


@lru_cache(maxsize=64)
def _unreadable(path: PurePath, reason: str) -> Project:
    file, message = (
        SourceFile(normal_path(str(path)), ""),
        f"cannot read {path.name}, so it is ignored: {reason.lower()}",
    )
    severity = Severity.ERROR if path.name == PROJECT_FILE else Severity.WARNING
    problem = Diagnostic(INVALID_SETTING.name, severity, message, Location(file, 0, 0))
    return Project(file, normal_path(str(path.parent)), problems=(problem,))


@lru_cache(maxsize=256)
def _configurations_in(folder: PurePath, version: int) -> list[PurePath]:
    return [folder / name for name in sorted(os.listdir(folder)) if name.lower().endswith(".cfg")]  # noqa: PTH208


def _possible_build_lists(folder: PurePath) -> list[PurePath]:
    try:
        configurations = _configurations_in(folder, os.stat(folder).st_mtime_ns)  # noqa: PTH116
    except (OSError, ValueError):
        return []
    return [*configurations, folder / COMPILE_COMMANDS, folder / "build" / COMPILE_COMMANDS]


def _build_list(path: PurePath) -> Project | None:
    try:
        status = os.stat(path)  # noqa: PTH116
    except (OSError, ValueError):
        return None
    return _read_build_list(path, status.st_size, status.st_mtime_ns) if stat.S_ISREG(status.st_mode) else None


@lru_cache(maxsize=256)
def _read_build_list(path: PurePath, size: int, version: int) -> Project | None:
    """None if it lists no shaders. `Files` would refuse a large project's compile commands, and keep their text."""
    from shader_lsp.workspace.settings.builds.compile_commands import read_compile_commands
    from shader_lsp.workspace.settings.builds.shadermake import read_shadermake

    is_json, identity, home = path.suffix == ".json", normal_path(str(path)), normal_path(str(path.parent))
    try:
        if size > (most := _COMPILE_COMMANDS_BYTES if is_json else limits.FILE_BYTES):
            raise ValueError(f"it is larger than {most >> 20} MiB")
        text = decode(Path(path).read_bytes())
        builds = read_compile_commands(text, str(path)) if is_json else None
    except (OSError, ValueError) as error:
        return _unreadable(path, getattr(error, "strerror", None) or str(error)) if is_json else None
    if is_json:
        return Project(SourceFile(identity, ""), home, builds=builds) if builds else None
    read = read_shadermake(file := SourceFile(identity, text), str(path.parent))
    return Project(file, home, problems=tuple(read[1]), builds=read[0]) if read else None


def is_settings_file(path: str) -> bool:
    return PurePath(path).name in (PROJECT_FILE, SHADER_TOOLS_FILE)


class Projects:
    """Remembers what it found until it is told to look again."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._by_folder: dict[PurePath, SettingsFiles] = {}

    def of(self, path: str) -> SettingsFiles:
        """Those above the link that the user reached it through; if there are none, those above the file itself."""
        if not (place := PurePath(self._files.spelling(path))).is_absolute():
            return SettingsFiles()
        found = self._in(place.parent)
        return found if found.project or found.shader_tools or str(place) == path else self._behind_link(path, found)

    def _behind_link(self, path: str, above_link: SettingsFiles) -> SettingsFiles:
        found = self._in(PurePath(path).parent)
        return found if found.build_lists else replace(found, build_lists=above_link.build_lists)

    def exclude(self, path: str) -> bool:
        project = self.of(path).project
        return project is not None and project.excludes(self._files.spelling(path))

    def look_again(self) -> None:
        self._by_folder = {}
        forget_folders()

    def _in(self, folder: PurePath) -> SettingsFiles:
        if (found := self._by_folder.get(folder)) is None:
            found = SettingsFiles() if folder.parent == folder else self._in(folder.parent)
            if project := self._read(folder / PROJECT_FILE):
                found = replace(found, project=project)
            if tools := self._read(folder / SHADER_TOOLS_FILE):
                found = replace(found, shader_tools=(tools,) if tools.is_outermost else (*found.shader_tools, tools))
            found = self._by_folder[folder] = replace(found, build_lists=self._build_lists(folder, found))
        return found

    def _build_lists(self, folder: PurePath, found: SettingsFiles) -> tuple[Project, ...]:
        if found.project and (named := found.project.build_list_paths) is not None:
            return tuple(filter(None, map(_build_list, map(PurePath, named))))
        own = filter(None, map(_build_list, _possible_build_lists(folder)))
        # The one at the top of a project is often a link to the one in its build folder.
        return tuple({each.file.path: each for each in (*own, *found.build_lists)}.values())

    def _read(self, path: PurePath) -> Project | None:
        try:
            file = self._files.read(str(path))
        except OSError as error:
            return _unreadable(path, error.strerror or "") if os.path.isfile(path) else None  # noqa: PTH113 - never raises
        except ValueError:
            return None
        return read_settings_file(file) if file.path == str(path) else read_settings_file(file, str(path))
