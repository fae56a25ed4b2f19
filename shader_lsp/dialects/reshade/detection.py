"""Recognises ReShade FX by what FXC would refuse, or by its folder."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from shader_lsp.dialects.dialect import Detected, Detector
from shader_lsp.dialects.project_files import files_in, text_of
from shader_lsp.source.problems import Code, Severity

INVALID_PASS = Code("invalid-pass", "A pass of ReShade lacks a state, or cannot use a texture in that way.")
SAMPLED_TARGET = Code("sampled-target", "A pass of ReShade samples a texture that it draws to.", Severity.WARNING)

_SIGN = re.compile(
    r"(?i:\bReShade\w*\.fxh)|\bReShade::\w+|\b__RESHADE\w*|\bPostProcessVS\b|\bBUFFER_(?:RCP_)?(?:WIDTH|HEIGHT)\b"
    r"|(?<=[<;])\s*ui_(?:type|label|tooltip|category|min)(?=\s*=)|(?<=<)\s*source(?=\s*=)"
    r"|\btex[123]D(?:fetch|size|store|gather[RGBA])(?=\s*\()"
)
# A texture with a size, or a pass that names a function; in an effect for FXC, that name would be a variable's.
_LIKELY_SIGN = re.compile(r"\btexture(?:[123]D)?\s+\w+\s*\{|\b(?:Vertex|Pixel|Compute)Shader\s*=\s*[\w:]+\s*[;<]")
_FOR_FXC = re.compile(r"\bcompile\s+\w+\s+\w+\s*\(|\bCompileShader\b|\bsampler_state\b|\bcbuffer\s|\bSampler\w*State\s")
_INCLUDE = re.compile(r'#[ \t]*include[ \t]*"([^"\n]+\.fxh)"')
_FILES_READ = 8  # of those that a file includes, and of the effects in a folder


class ReShadeDetector(Detector):
    language = "hlsl"
    codes = (INVALID_PASS, SAMPLED_TARGET)

    def detect(self, path: str, code: str) -> Detected | None:
        file = PurePath(path)
        if file.suffix.lower() not in (".fx", ".fxh"):
            return None
        sign = _SIGN.search(code) or _LIKELY_SIGN.search(code)
        if _FOR_FXC.search(code) and not (sign and "reshade" in sign[0].lower()):
            return None
        if sign:
            return Detected(str(file.parent), f"the code has '{' '.join(sign[0].split())}'")
        if any(each.name.lower() == "reshade-shaders" for each in file.parents):
            return Detected(str(file.parent), "it lies in 'reshade-shaders'")
        for other in _relatives(file, code):
            if _FOR_FXC.search(text := text_of(other)):
                return None
            if _SIGN.search(text):
                return Detected(str(file.parent), f"'{PurePath(other).name}' is written for ReShade")
        return None


def _relatives(file: PurePath, code: str) -> Iterator[str]:
    """What it includes; and for a header, the effects that lie beside it or one folder up."""
    yield from (str(file.parent / name.replace("\\", "/")) for name in _INCLUDE.findall(code)[:_FILES_READ])
    for folder in file.parents[:2] if file.suffix.lower() == ".fxh" and file.is_absolute() else ():
        yield from [each for each in files_in(str(folder)) if each.lower().endswith(".fx")][:_FILES_READ]


DETECTOR = ReShadeDetector()
