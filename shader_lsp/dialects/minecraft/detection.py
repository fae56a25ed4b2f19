"""Recognises a shader pack by its folder."""

import os
import re
from pathlib import PurePath

from shader_lsp.dialects.dialect import Detected, Detector
from shader_lsp.source.problems import Code, Severity

WRONG_LOADER_TYPE = Code(
    "wrong-loader-type", "A uniform or attribute of Minecraft's shader loader has another type.", Severity.WARNING
)

_PROGRAM = re.compile(r"(?:gbuffers_\w+|composite\d*|deferred\d*|final)\.[vf]sh")
_DIMENSION = "world0"  # a pack may keep all its programs in a folder for each dimension


class PackDetector(Detector):
    language = "glsl"
    codes = (WRONG_LOADER_TYPE,)

    def detect(self, path: str, code: str) -> Detected | None:
        for folder in PurePath(path).parents:
            if folder.name.lower() == "shaders" and (sign := _sign(folder)):
                return Detected(str(folder), f"'{sign}' shows that its folder is a Minecraft shader pack")
        return None


def _sign(folder: PurePath) -> str | None:
    if os.path.lexists(folder / "shaders.properties"):
        return "shaders.properties"
    for place in (folder, folder / _DIMENSION):
        try:
            names = sorted(entry.name for entry in os.scandir(place) if _PROGRAM.fullmatch(entry.name))
        except (OSError, ValueError):
            continue
        if names:
            return names[0]
    return None


DETECTOR = PackDetector()
