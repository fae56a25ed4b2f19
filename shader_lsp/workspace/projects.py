"""Finds the settings files that apply to a shader."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import PurePath

from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.files import Files
from shader_lsp.workspace.project import PROJECT_FILE, SHADER_TOOLS_FILE, Project
from shader_lsp.workspace.settings import Settings


@dataclass(frozen=True, slots=True)
class SettingsFiles:
    """Those of one folder."""

    project: Project | None = None  # the nearest shader-lsp.toml
    shader_tools: tuple[Project, ...] = ()  # the outermost first

    @property
    def all(self) -> list[Project]:
        return [each for each in (self.project, *self.shader_tools) if each]

    def borrowed_settings(self, language: str) -> Settings:
        """From shadertoolsconfig.json, whose defines are meant for HLSL alone."""
        result = Settings()
        for each in self.shader_tools:
            result = result.overridden_by(each.settings)
        return result if language == "hlsl" else replace(result, defines={})


@lru_cache(maxsize=64)
def read_settings_file(file: SourceFile) -> Project:
    # Imported here, as they bring in cattrs, which a command with no settings file can do without.
    from shader_lsp.workspace.project_file import read_project_file
    from shader_lsp.workspace.shader_tools_file import read_shader_tools_file

    return (read_project_file if PurePath(file.path).name == PROJECT_FILE else read_shader_tools_file)(file)


def is_settings_file(path: str) -> bool:
    return PurePath(path).name in (PROJECT_FILE, SHADER_TOOLS_FILE)


class Projects:
    """Remembers what it found until it is told to look again."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._by_folder: dict[PurePath, SettingsFiles] = {}

    def of(self, path: str) -> SettingsFiles:
        place = PurePath(path)
        return self._in(place.parent) if place.is_absolute() else SettingsFiles()

    def exclude(self, path: str) -> bool:
        project = self.of(path).project
        return project is not None and project.excludes(path)

    def look_again(self) -> None:
        self._by_folder = {}

    def _in(self, folder: PurePath) -> SettingsFiles:
        if (found := self._by_folder.get(folder)) is None:
            found = SettingsFiles() if folder.parent == folder else self._in(folder.parent)
            if file := self._files.get(str(folder / PROJECT_FILE)):
                found = replace(found, project=read_settings_file(file))
            if file := self._files.get(str(folder / SHADER_TOOLS_FILE)):
                tools = read_settings_file(file)
                found = replace(found, shader_tools=(tools,) if tools.is_outermost else (*found.shader_tools, tools))
            self._by_folder[folder] = found
        return found
