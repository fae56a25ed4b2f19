"""The command line with which glslang compiles GLSL for the `compiler` view."""

import re

from shader_lsp.semantics.language import ExternalCompiler
from shader_lsp.semantics.model.options import Options, Stage, Target

_VERSION = re.compile(r"^#\s*version\b", re.MULTILINE)
_LIKELY_VERSIONS = ["100", "120", "300es", "460"]  # of code whose host adds the line


def _arguments(options: Options, entry: str | None, code: str) -> list[list[str]]:
    """glslang makes no SPIR-V of older versions, or of what only they have. For those it shows its own tree."""
    stage = ["-S", (options.stage or Stage.FRAGMENT).value]
    spirv = ["--aml", "--amb", "-g", "-H", *stage]
    versions: list[list[str]] = [[]]
    if not _VERSION.search(code):
        chosen = str(options.switch("default_version") or "").split()
        given = ["".join(each for each in chosen if each.isdecimal() or each == "es")] if chosen else _LIKELY_VERSIONS
        versions = [["--glsl-version", each] for each in given]
    if options.target is not Target.OPENGL:
        return [["-V", "--target-env", "vulkan1.3", *versions[-1], *spirv]]
    return [["-G", *versions[-1], *spirv], *(["-i", *each, *stage] for each in versions)]


GLSLANG = ExternalCompiler(("glslang", "glslangValidator"), _arguments)
