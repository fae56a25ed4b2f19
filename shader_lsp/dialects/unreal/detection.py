"""Recognises Unreal's shaders by their names, or by the virtual paths that they include."""

import re
from pathlib import PurePath

from shader_lsp.dialects.dialect import Detected, Detector
from shader_lsp.source.problems import Code, Severity

ABSENT_UNREAL_FILES = Code(
    "absent-unreal-files",
    "A header of Unreal is not on this machine, or exists only while the engine compiles.",
    Severity.INFORMATION,
    leaves_unchecked=True,
)

_SIGN = re.compile(r'#[ \t]*include[ \t]*"(/(?:Engine|Plugin|Project)/)[^"\n]+\.us[fh]"')


class UnrealDetector(Detector):
    language = "hlsl"
    codes = (ABSENT_UNREAL_FILES,)

    def detect(self, path: str, code: str) -> Detected | None:
        file = PurePath(path)
        if file.suffix.lower() in (".usf", ".ush"):
            return Detected(str(file.parent), "the file's name says so")
        sign = _SIGN.search(code)
        return sign and Detected(str(file.parent), f"it includes a file from '{sign[1]}'")


DETECTOR = UnrealDetector()
