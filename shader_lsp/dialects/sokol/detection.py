"""Recognises a file by its tags."""

from shader_lsp.dialects.dialect import Detector
from shader_lsp.dialects.markers import has_marker, line_pattern
from shader_lsp.dialects.programs import Cutter

_SECTION = line_pattern(r"(?:#pragma[ \t]+sokol[ \t]+)?@(?:vs|fs|cs|block|program)[ \t]+\w")


class SokolDetector(Detector):
    language = "glsl"

    def cutter(self, path: str, code: str) -> Cutter | None:
        if "@" not in code or not has_marker(code, _SECTION):
            return None
        from shader_lsp.dialects.sokol.tags import cut

        return cut


DETECTOR = SokolDetector()
