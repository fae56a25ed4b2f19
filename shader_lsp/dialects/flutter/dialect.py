"""What Flutter's compiler sets up. It takes loose uniforms, and numbers them itself."""

from dataclasses import dataclass

from shader_lsp.dialects.dialect import Dialect, Site
from shader_lsp.dialects.flutter.detection import HEADER
from shader_lsp.dialects.preludes import prelude
from shader_lsp.dialects.setup import Setup
from shader_lsp.semantics.model.options import Overlay, Stage, Target
from shader_lsp.source.text import SourceFile

_HEADER = SourceFile(*prelude(__file__, "runtime_effect.glsl", set()))


@dataclass(frozen=True)
class _Headers(Overlay):
    def stand_in(self, name: str) -> SourceFile | None:
        return _HEADER if name == HEADER else None


class Flutter(Dialect):
    def setup(self, site: Site) -> Setup:
        defines = {"IMPELLER_GRAPHICS_BACKEND": "1"}
        return Setup(Target.OPENGL, Stage.FRAGMENT, defines=defines, default_version="460 core", overlay=_Headers())


DIALECT = Flutter()
