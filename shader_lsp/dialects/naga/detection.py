"""Recognises a project that depends on wgpu."""

from shader_lsp.dialects.dialect import Detected, Detector
from shader_lsp.dialects.programs import Program
from shader_lsp.dialects.wgsl_hosts import is_for_naga_oil, is_plain, is_wesl, naga_user


class NagaDetector(Detector):
    language = "wgsl"

    def detect(self, path: str, code: str) -> Detected | None:
        found = naga_user(path) if is_plain(code) else None
        if found is None or is_wesl(path, code) or is_for_naga_oil(path, code):
            return None
        return Detected(found[0], f"the project depends on {found[1]}")

    def detect_program(self, path: str, code: str, program: Program) -> Detected | None:
        found = naga_user(path)
        return Detected(found[0], f"the project depends on {found[1]}") if found else None


DETECTOR = NagaDetector()
