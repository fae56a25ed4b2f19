"""What a build list says of each shader."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import NamedTuple

from shader_lsp.workspace.files.paths import path_below
from shader_lsp.workspace.settings.model import Settings


class Build(NamedTuple):
    """One compilation of a shader."""

    settings: Settings
    list_name: str
    is_sample: bool = False  # its line has too many combinations, of which these cover each pair of values


@dataclass(frozen=True, slots=True, eq=False)
class BuildList:
    by_path: Mapping[str, tuple[Build, ...]] = field(default_factory=dict)
    # By the end of a path, in lower case. The tool's own options may name the folder that the sources are in.
    by_ending: Mapping[str, tuple[Build, ...]] = field(default_factory=dict)
    folder: str = ""  # those sources lie below this one

    def of(self, path: str) -> tuple[Build, ...]:
        if (found := self.by_path.get(path)) or not self.by_ending:
            return found or ()
        parts = PurePath((path_below(self.folder, path) or "").lower()).parts
        endings = ("/".join(parts[start:]) for start in range(len(parts)))
        return next((self.by_ending[each] for each in endings if each in self.by_ending), ())
