"""What RetroArch sets up for a pass."""

from shader_lsp.dialects.dialect import Dialect, Site
from shader_lsp.dialects.setup import Setup
from shader_lsp.semantics.model.options import Target

# They tell a shader which of the newer uniforms this RetroArch fills.
_MACROS = ("_HAS_ORIGINALASPECT_UNIFORMS", "_HAS_FRAMETIME_UNIFORMS", "_HAS_SENSOR_UNIFORMS")


class Libretro(Dialect):
    def setup(self, site: Site) -> Setup:
        if not site.path.lower().endswith(".slang"):
            return Setup()
        return Setup(Target.VULKAN, defines=dict.fromkeys(_MACROS, ""))


DIALECT = Libretro()
