"""The macros that ReShade defines, and where it looks for headers."""

import re
from collections.abc import Iterable, Mapping
from pathlib import PurePath

from shader_lsp.dialects.dialect import Dialect, Site
from shader_lsp.dialects.reshade.compiler import RESHADE
from shader_lsp.dialects.setup import Omitted, Setup
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source import codes

# As for a game on Direct3D 11, in full HD.
_MACROS = {
    "__RESHADE__": "60500",
    "__RESHADE_PERFORMANCE_MODE__": "0",
    "__RENDERER__": "0xb000",
    "__APPLICATION__": "0",
    "__VENDOR__": "0",
    "__DEVICE__": "0",
    "__FILE_NAME_HASH__": "0",
    "__FILE_STEM_HASH__": "0",
    "BUFFER_WIDTH": "1920",
    "BUFFER_HEIGHT": "1080",
    "BUFFER_RCP_WIDTH": "(1.0 / BUFFER_WIDTH)",
    "BUFFER_RCP_HEIGHT": "(1.0 / BUFFER_HEIGHT)",
    "BUFFER_COLOR_BIT_DEPTH": "8",
    "BUFFER_COLOR_SPACE": "1",
    "BUFFER_COLOR_FORMAT": "28",
}
_CHOICES = {
    "__RENDERER__": ("0x9000", "0xa000", "0xb000", "0xc000", "0x14300", "0x20000"),
    "__RESHADE_PERFORMANCE_MODE__": ("0", "1"),
    "BUFFER_COLOR_BIT_DEPTH": ("8", "10", "16"),
    "BUFFER_COLOR_SPACE": ("0", "1", "2", "3", "4"),
}
_ERROR = re.compile(r"#[ \t]*error\b")


class ReShade(Dialect):
    def setup(self, site: Site) -> Setup:
        file = PurePath(site.path)
        names = {"__FILE_NAME__": file.name, "__FILE_STEM__": file.stem}
        return Setup(
            defines=_MACROS | {macro: '"{}"'.format(name.replace('"', "")) for macro, name in names.items()},
            include_dirs=tuple(str(each) for each in file.parents if each.name.lower() == "shaders"),
            switches={"hlsl_version": "fxc"},
            harmless_codes=(codes.MISSING_RETURN.name,),  # ReShade adds a `return`
            silent_codes=("uninitialized-variable",),  # it sets them to zero
            overlay=RESHADE,
            omitted=_omitted(site),
        )

    def options(self, analysis: Analysis) -> Mapping[str, Iterable[str]]:
        return {name: values for name, values in _CHOICES.items() if analysis.unit.depends_on({name})}


def _omitted(site: Site) -> Omitted:
    """A header that no effect includes may count on what one would declare first, or demand macros of it."""
    if not site.path.lower().endswith(".fxh"):
        return Omitted.NOTHING
    return Omitted.DECLARATIONS if _ERROR.search(site.code) else Omitted.FEW_NAMES


DIALECT = ReShade()
