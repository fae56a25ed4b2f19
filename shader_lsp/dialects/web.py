"""What holds for any GLSL that goes to a browser with no `#version` line."""

import re

from shader_lsp.dialects import bundlers
from shader_lsp.dialects.dialect import Site
from shader_lsp.dialects.setup import Setup
from shader_lsp.semantics.detection import defines_function

PRECISION = re.compile(r"\bprecision\s+\w+\s+\w+")

_OF_300 = re.compile(
    r"^[ \t]*(?:flat[ \t]+)?(?:in|out)\s[^;(){},]*;|\blayout\s*\("
    r"|\b(?:uint|uvec[234]|[iu]sampler\w+|sampler3D|sampler2DArray)\b",
    re.MULTILINE,
)
# Libraries often enable these for their users, or move the code to GLSL ES 3.00.
_NEEDS_EXTENSION = re.compile(r"\b(?:dFd[xy]|fwidth|texture\w+EXT|gl_FragDepthEXT|gl_FragData)\b")
_OLD_WORDS = re.compile(r"\b(?:attribute|varying|gl_FragColor|gl_Position)\b")


def web_setup(site: Site, *, may_be_converted: bool = False) -> Setup:
    """GLSL ES 1.00, unless the code shows that the host makes something else of it."""
    code, version = site.code, None
    is_whole = defines_function(code, "main") and not (site.program and site.program.setup.omitted)
    if is_whole and not may_be_converted and _OLD_WORDS.search(code) and not _OF_300.search(code):
        version = None if _NEEDS_EXTENSION.search(code) and "#extension" not in code else "100"
    # A host that puts the precision first is common, and only it can tell.
    precision = ("<precision>", "precision highp float;\n")
    return Setup(
        default_version=version,
        preludes=(precision,) if version and not PRECISION.search(code) else (),
        preprocessor=bundlers.Bundler(),
    ).overridden_by(bundlers.packages_setup(site.path, code))
