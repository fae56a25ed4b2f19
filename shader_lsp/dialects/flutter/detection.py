"""Recognises a shader by the header that comes with Flutter's compiler."""

from pathlib import PurePath

from shader_lsp.dialects.dialect import Detected, Detector

HEADER = "flutter/runtime_effect.glsl"


class FlutterDetector(Detector):
    language = "glsl"

    def detect(self, path: str, code: str) -> Detected | None:
        return Detected(str(PurePath(path).parent), f"it includes {HEADER}") if HEADER in code else None


DETECTOR = FlutterDetector()
