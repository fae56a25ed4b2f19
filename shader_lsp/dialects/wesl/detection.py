"""Recognises WESL by a file's name, its code, or a `wesl.toml` above it."""

from pathlib import PurePath

from shader_lsp.dialects.dialect import Detected, Detector
from shader_lsp.dialects.programs import Program
from shader_lsp.dialects.wgsl_hosts import WESL_SYNTAX, is_wesl


class WeslDetector(Detector):
    language = "wgsl"

    def detect(self, path: str, code: str) -> Detected | None:
        if not is_wesl(path, code):
            return None
        if path.lower().endswith(".wesl"):
            return Detected(str(PurePath(path).parent), "the file's name says so")
        sign = WESL_SYNTAX.search(code)
        return Detected(
            str(PurePath(path).parent), f"the code has '{sign[0].strip()}'" if sign else "the project uses WESL"
        )

    def detect_program(self, path: str, code: str, program: Program) -> Detected | None:
        return self.detect(path, code) if WESL_SYNTAX.search(code) else None


DETECTOR = WeslDetector()
