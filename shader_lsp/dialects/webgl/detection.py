"""Tells a file that is plainly for the web."""

import re
from collections.abc import Iterable
from itertools import islice
from pathlib import PurePath

from shader_lsp.dialects import bundlers, npm
from shader_lsp.dialects.dialect import Detected, Detector
from shader_lsp.dialects.programs import Program
from shader_lsp.dialects.project_files import files_in, text_of
from shader_lsp.dialects.web import PRECISION

_VERSION = re.compile(r"^[ \t]*#[ \t]*version[ \t]+(\d+)", re.MULTILINE)
_OF_DESKTOPS = re.compile(
    r"\b(?:gl_(?:Vertex|Normal\w*|Color|Front\w*Color|(?:Multi)?TexCoord\d?|ModelView\w+|Projection\w+|LightSource|Fog)"
    r"|ftransform|sampler2DRect|sampler1D|shadow2D\w*|PROCESSING_\w+_SHADER)\b"
)
_BUNDLERS = ("vite-plugin-glsl", "glslify", "esbuild-plugin-glsl", "webpack-glsl-loader")
_SHADERS = (".frag", ".fs", ".fsh", ".glsl")
_SIBLINGS_READ = 4


def _sign(path: str, code: str) -> str | None:
    version = _VERSION.search(code)
    if version and version[1] not in ("100", "300"):
        return None
    if found := bundlers.SIGN.search("\n" + code):
        return found[1].split()[-1] if "glslify" in found[1] else "#include"
    if "#include" in code and not npm.dependencies(path).keys().isdisjoint(_BUNDLERS):
        return "package.json"
    if version or _OF_DESKTOPS.search(code):
        return None
    if PRECISION.search(code):
        return "precision"
    # A vertex shader needs no such line, but the fragment shader beside it has one.
    siblings = (each for each in files_in(str(PurePath(path).parent)) if each.endswith(_SHADERS) and each != path)
    for sibling in islice(siblings, _SIBLINGS_READ) if "attribute" in code else ():
        if PRECISION.search(text := text_of(sibling)) and not _VERSION.search(text):
            return PurePath(sibling).name
    return None


def _found(path: str, sign: str | None) -> Detected | None:
    return Detected(str(PurePath(path).parent), f"'{sign}' shows that the code is for the web") if sign else None


class WebGlDetector(Detector):
    language = "glsl"

    def detect(self, path: str, code: str) -> Detected | None:
        return _found(path, _sign(path, code))

    def detect_program(self, path: str, code: str, program: Program) -> Detected | None:
        if program.clues.get("host") == "web":
            return None if _OF_DESKTOPS.search(code) else _found(path, PurePath(path).name)
        return None

    def included_names(self, text: str) -> Iterable[str]:
        return bundlers.included_names(text)


DETECTOR = WebGlDetector()
