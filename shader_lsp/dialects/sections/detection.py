"""Cuts a file at its `#shader` or `#type` lines."""

import re

from shader_lsp import languages
from shader_lsp.dialects.dialect import Detector
from shader_lsp.dialects.markers import INVALID_SECTION, blanked, has_marker, line_pattern, markers, too_large, wrong
from shader_lsp.dialects.programs import Container, Cutter, Program
from shader_lsp.dialects.setup import Setup
from shader_lsp.semantics.model.options import Stage
from shader_lsp.source import limits
from shader_lsp.source.phrases import closest, did_you_mean
from shader_lsp.source.source_map import ProgramText
from shader_lsp.source.text import SourceFile

_STAGES = {
    word: stage
    for stage, words in {
        Stage.VERTEX: "vertex vs",
        Stage.TESS_CONTROL: "tesscontrol tessellationcontrol tessctrl control hull tcs",
        Stage.TESS_EVALUATION: "tesseval tessevaluation tessellationevaluation evaluation domain tes",
        Stage.GEOMETRY: "geometry gs",
        Stage.FRAGMENT: "fragment pixel fs ps",
        Stage.COMPUTE: "compute cs",
        Stage.TASK: "",
        Stage.MESH: "",
    }.items()
    for word in (stage.value, *words.split())
}
_SHARED = ("common", "shared")
_MARKER = line_pattern(r"#(shader|type)[ \t:]+(\w+)")
_VERSION = re.compile(r"\s*#[ \t]*version\b[^\r\n]*(?:\r\n?|\n)")


def cut(file: SourceFile) -> Container:
    found = list(markers(file, _MARKER))
    code, ends = blanked(file.text), [*(each.start for each in found), len(file.text)]
    shared = [(0, ends[0])] if code[: ends[0]].strip() else []
    is_hlsl = "#version" not in code and languages.detection_for("hlsl").signs.search(code)
    programs, problems, size = [], [], 0
    for marker, end in zip(found, ends[1:], strict=True):
        word = marker.match[2].lower().replace("_", "").removesuffix("shader")
        if word in _SHARED:
            shared.append((marker.end, end))
            continue
        if (stage := _STAGES.get(word)) is None:
            hint = did_you_mean(closest(word, _STAGES))
            problems.append(wrong(file, marker, f"there is no stage '{marker.match[2]}'{hint}", 2))
        # `#version` must come first, so shared lines go after a section's own.
        text, version = ProgramText(file), _VERSION.match(code, marker.end, end)
        body = version.end() if version else marker.end
        for start, stop in ((marker.end, body), *shared, (body, end)):
            text.copy(start, stop)
            size += stop - start + 1
        if size > limits.FILE_BYTES:
            return Container(file, [], [too_large(file)])
        reason = f"'#{marker.match[1]} {marker.match[2]}' starts a section"
        language, setup = "hlsl" if is_hlsl else "glsl", Setup(stage=stage)
        programs.append(Program(word, text, language, reason, "sections", setup, pipelines=("file",)))
    return Container(file, programs, problems)


class SectionsDetector(Detector):
    language = "glsl"
    codes = (INVALID_SECTION,)

    def cutter(self, path: str, code: str) -> Cutter | None:
        return cut if ("#shader" in code or "#type" in code) and has_marker(code, _MARKER) else None


DETECTOR = SectionsDetector()
