"""What Godot sets up when it imports a GLSL file."""

import os

from shader_lsp import languages
from shader_lsp.dialects.dialect import Dialect, Site
from shader_lsp.dialects.setup import Setup
from shader_lsp.semantics.model.options import Target


class RenderingDevice(Dialect):
    def setup(self, site: Site) -> Setup:
        return Setup(
            Target.VULKAN, virtual_paths=languages.detection_for("godot").virtual_paths(site.path, os.path.isfile)
        )


DIALECT = RenderingDevice()
