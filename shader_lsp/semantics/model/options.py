"""The context that a file is analysed in. None means "work it out"."""

from dataclasses import dataclass
from enum import StrEnum

from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.preprocessing.hooks import HostPreprocessor


class Stage(StrEnum):
    VERTEX = "vert"
    TESS_CONTROL = "tesc"
    TESS_EVALUATION = "tese"
    GEOMETRY = "geom"
    FRAGMENT = "frag"
    COMPUTE = "comp"
    TASK = "task"
    MESH = "mesh"
    RAY_GENERATION = "rgen"
    INTERSECTION = "rint"
    ANY_HIT = "rahit"
    CLOSEST_HIT = "rchit"
    MISS = "rmiss"
    CALLABLE = "rcall"

    @property
    def words(self) -> str:
        return self.name.lower().replace("_", " ").replace("tess", "tessellation")


class Target(StrEnum):
    OPENGL = "opengl"
    VULKAN = "vulkan"
    D3D = "d3d"
    WEBGPU = "webgpu"


class Overlay:
    """What a dialect changes in its base language. Each language says which subclass it understands."""

    def stand_in(self, name: str) -> SourceFile | None:
        """Our own declarations for a header that comes with the host, if an `#include` finds no file of the name."""
        return None


@dataclass(frozen=True, slots=True)
class Options:
    language: str
    stage: Stage | None = None
    target: Target | None = None
    entry: str | None = None
    defines: tuple[tuple[str, str], ...] = ()
    # Settings that only one language reads, by their names in `workspace/settings/model.py`.
    switches: tuple[tuple[str, str | int | bool], ...] = ()
    dialect: str | None = None
    host_preprocessor: HostPreprocessor | None = None
    overlay: Overlay | None = None
    undefined: tuple[str, ...] = ()  # macros that are known not to be defined, where the others are unknown

    def switch(self, name: str) -> str | int | bool | None:
        """None where the user did not set it."""
        return dict(self.switches).get(name)
