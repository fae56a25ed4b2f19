"""What sokol-shdc sets up for a section."""

from shader_lsp.dialects.dialect import Dialect, Site
from shader_lsp.dialects.setup import Setup
from shader_lsp.languages.glsl.overlay import GlslOverlay
from shader_lsp.semantics.model.options import Target

_BACK_ENDS = ("SOKOL_GLSL", "SOKOL_HLSL", "SOKOL_MSL", "SOKOL_WGSL")
_SETUP = Setup(
    Target.VULKAN,
    defines={_BACK_ENDS[0]: "1"},
    default_version="450",
    overlay=GlslOverlay(assigns_slots=True),
    # Each kind of resource counts its bindings by itself.
    silent_codes=("shared-binding", "resource-mismatch"),
)


class Sokol(Dialect):
    def setup(self, site: Site) -> Setup:
        return _SETUP


DIALECT = Sokol()
