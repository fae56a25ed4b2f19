"""Recognises naga_oil's directives, and a project that depends on it."""

from pathlib import PurePath

from shader_lsp.dialects.dialect import Detected, Detector
from shader_lsp.dialects.programs import Program
from shader_lsp.dialects.wgsl_hosts import is_for_naga_oil


class NagaOilDetector(Detector):
    language = "wgsl"

    def detect(self, path: str, code: str) -> Detected | None:
        reason = is_for_naga_oil(path, code)
        return Detected(str(PurePath(path).parent), reason) if reason else None

    def detect_program(self, path: str, code: str, program: Program) -> Detected | None:
        return self.detect(path, code) if "#" in code else None


DETECTOR = NagaOilDetector()
