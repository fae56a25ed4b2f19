"""What the projects of WESL and naga_oil share. Unlike `wgsl_hosts.py`, this loads WGSL's front end."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from shader_lsp.dialects.project_files import text_of
from shader_lsp.languages.wgsl.modules.flags.conditions import ON, Values
from shader_lsp.languages.wgsl.modules.linker import WgslLinker, parsed_alone
from shader_lsp.languages.wgsl.modules.project import ModulePath, Project
from shader_lsp.semantics.modules import Linker
from shader_lsp.source.phrases import closest
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.translation_unit import SegmentCache, Unit

# For a lit mesh with normals and texture coordinates, in the forward pass on a desktop.
_BEVY_FLAGS = {
    **dict.fromkeys(("VERTEX_POSITIONS", "VERTEX_NORMALS", "VERTEX_UVS", "VERTEX_UVS_A"), ON),
    **dict.fromkeys(("VERTEX_OUTPUT_INSTANCE_INDEX", "VIEW_PROJECTION_PERSPECTIVE"), ON),
    **dict.fromkeys(("SHADOW_FILTER_METHOD_GAUSSIAN", "TONEMAP_METHOD_TONY_MC_MAPFACE"), ON),
    **dict.fromkeys(("AVAILABLE_STORAGE_BUFFER_BINDINGS__GE_3", "AVAILABLE_STORAGE_BUFFER_BINDINGS__GE_6"), ON),
    "AVAILABLE_STORAGE_BUFFER_BINDINGS": "8",
}
_BEVY_CONSTANTS = {
    "MATERIAL_BIND_GROUP": "3",
    "MAX_DIRECTIONAL_LIGHTS": "10",
    "MAX_CASCADES_PER_LIGHT": "4",
    "MAX_RECT_LIGHTS": "8",
    "SCREEN_SPACE_SPECULAR_TRANSMISSION_BLUR_TAPS": "8",
    "TONEMAPPING_LUT_TEXTURE_BINDING_INDEX": "18",
    "TONEMAPPING_LUT_SAMPLER_BINDING_INDEX": "19",
}


def bevy_defaults(*, is_bevy: bool) -> tuple[Values, dict[str, str]]:
    """The usual flags and constants."""
    return (_BEVY_FLAGS, _BEVY_CONSTANTS) if is_bevy else ({}, {})


@dataclass(frozen=True)
class DiskProject(Project):
    __hash__ = Project.__hash__

    def new_linker(self, cache: SegmentCache) -> Linker:
        return WgslLinker(self, cache)

    def parse_alone(self, file: SourceFile) -> Unit:
        return parsed_alone(file, self)

    def declarers(self, name: str) -> Iterator[ModulePath]:
        pattern = re.compile(rf"^(?:@.*?|\w+ )?(?:fn|struct|alias|const|override|var\s*(?:<.*?>)?)\s*\b{name}\b", re.M)
        for module, path in self.names.items():
            file = SourceFile(module.path, text_of(module.path))
            inner = self.unbundled(file, module.member) if module.member and name in file.text else file
            if inner and name in inner.text and pattern.search(inner.text):
                yield path

    def why_absent(self, package: str, *, is_imported: bool) -> str | None:
        """A host can add a module under any name, so only a near miss of a known package is surely a slip."""
        if reason := self.absent.get(package):
            return reason
        is_slip = not is_imported or closest(package, self.first_segments())
        return None if is_slip else "no file of the project or of its dependencies has that name"
