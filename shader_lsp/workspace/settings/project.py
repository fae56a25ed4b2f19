"""What one settings file says."""

from collections.abc import Callable
from dataclasses import dataclass, field

from shader_lsp.source.problems import Diagnostic
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.workspace.files.paths import path_below
from shader_lsp.workspace.settings.model import Settings

PROJECT_FILE = "shader-lsp.toml"
SHADER_TOOLS_FILE = "shadertoolsconfig.json"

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
