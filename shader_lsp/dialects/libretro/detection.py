"""Cuts a file at its `#pragma stage` lines. Included files may hold such lines too: see `stages.py`."""

import re
from functools import partial
from itertools import pairwise

from shader_lsp.dialects.dialect import Detector
from shader_lsp.dialects.libretro.stages import STAGES, StageFilter
from shader_lsp.dialects.markers import has_marker, line_pattern, markers, wrong
from shader_lsp.dialects.programs import Container, Cutter, Program
from shader_lsp.dialects.setup import Setup
from shader_lsp.source.phrases import listed
from shader_lsp.source.source_map import ProgramText
from shader_lsp.source.text import SourceFile

_STAGE = line_pattern(r"#pragma[ \t]+stage\b[ \t:]*(\w*)")
_MARKER = line_pattern(r"#pragma[ \t]+stage\b[ \t:]*(\w*)|#[ \t]*include\b")
_VERSION = re.compile(r"\s*#[ \t]*version[ \t]+\d")


def _cut(file: SourceFile, *, has_every_stage: bool) -> Container:
    found = list(markers(file, _MARKER))
    named = [each for each in found if each.match[1] is not None]
    message = f"the stage must be {listed(STAGES)}"
    problems = [wrong(file, each, message) for each in named if each.match[1] not in STAGES]
    stated = {each.match[1] for each in named}
    programs = []
    for word in (each for each in STAGES if each in stated or (has_every_stage and each in ("vertex", "fragment"))):
        text, is_own = ProgramText(file), True
        text.copy(0, found[0].start if found else len(file.text))
        for marker, following in pairwise([*found, None]):
            assert marker
            is_own = is_own if marker.match[1] is None else marker.match[1] == word
            text.copy(marker.start, (following.start if following else len(file.text)) if is_own else marker.end)
            if not is_own and file.text.startswith("/*", marker.end):
                text.put("\n", marker.end, marker.end)
        setup = Setup(stage=STAGES[word], preprocessor=StageFilter(is_lenient=False, stage=word))
        reason = "'#pragma stage' splits the file"
        programs.append(Program(word, text, "glsl", reason, "libretro", setup, pipelines=("file",)))
    return Container(file, programs, problems)


_CUT_PRESET_PASS, _CUT_OTHER = partial(_cut, has_every_stage=True), partial(_cut, has_every_stage=False)


class LibretroDetector(Detector):
    language = "glsl"

    def cutter(self, path: str, code: str) -> Cutter | None:
        """A header with such lines has no `#version`, and is read in a shader that includes it."""
        if not _VERSION.match(code):
            return None
        if path.lower().endswith(".slang"):
            return _CUT_PRESET_PASS if "#include" in code or has_marker(code, _STAGE) else None
        return _CUT_OTHER if "stage" in code and has_marker(code, _STAGE) else None


DETECTOR = LibretroDetector()
