"""Cuts a file at its `#[stage]` lines, once for each of its `#[versions]`."""

import re

from shader_lsp.dialects.dialect import Detector
from shader_lsp.dialects.markers import blanked, has_marker, line_pattern, markers, too_large, wrong
from shader_lsp.dialects.programs import Container, Cutter, Program
from shader_lsp.dialects.setup import Setup
from shader_lsp.semantics.model.options import Stage
from shader_lsp.source import limits
from shader_lsp.source.phrases import closest, did_you_mean
from shader_lsp.source.source_map import ProgramText
from shader_lsp.source.text import SourceFile

_STAGES = {
    "vertex": Stage.VERTEX,
    "fragment": Stage.FRAGMENT,
    "tesselation_control": Stage.TESS_CONTROL,  # so spelt by Godot
    "tesselation_evaluation": Stage.TESS_EVALUATION,
    "compute": Stage.COMPUTE,
    "raygen": Stage.RAY_GENERATION,
    "any_hit": Stage.ANY_HIT,
    "closest_hit": Stage.CLOSEST_HIT,
    "miss": Stage.MISS,
    "intersection": Stage.INTERSECTION,
}
_MARKER = line_pattern(r"#\[(\w+)\]")
_VERSION = re.compile(r'(\w+)\s*=\s*"((?:\\.|[^"\\])*)"')
_VERSION_DEFINES = re.compile(r"#?\bVERSION_DEFINES\b")
# The engine's own shaders are templates, which its build fills in.
_TEMPLATE = line_pattern(r"#(?:\[(?:modes|specializations)\]|(?:CODE|GLOBALS|MATERIAL_UNIFORMS)\b)")


def cut(file: SourceFile) -> Container:
    found, code = list(markers(file, _MARKER)), blanked(file.text)
    ends = [*(each.start for each in found[1:]), len(file.text)]
    sections = list(zip(found, ends, strict=False))
    versions = [
        each
        for marker, end in sections
        if marker.match[1] == "versions"
        for each in _VERSION.finditer(code, marker.end, end)
    ]
    if len(versions) * len(code) > limits.FILE_BYTES:
        return Container(file, [], [too_large(file)])
    programs, problems = [], []
    for marker, end in (each for each in sections if each[0].match[1] != "versions"):
        word = marker.match[1]
        if word not in _STAGES:
            problems.append(
                wrong(file, marker, f"there is no section '{word}'{did_you_mean(closest(word, _STAGES))}", 1)
            )
        for version in versions or (None,):
            text, done = ProgramText(file), marker.end
            for place in _VERSION_DEFINES.finditer(code, marker.end, end):
                text.copy(done, place.start())
                if version:
                    text.put(version[2].replace("\\n", "\n"), *version.span(2))
                done = place.end()
            text.copy(done, end)
            name = f"{version[1]}+{word}" if version else word
            reason, setup = f"'#[{word}]' starts a section", Setup(stage=_STAGES.get(word))
            programs.append(
                Program(name, text, "glsl", reason, "godot_rd", setup, (version[1] if version else "file",))
            )
    return Container(file, programs, problems)


class RenderingDeviceDetector(Detector):
    language = "glsl"

    def cutter(self, path: str, code: str) -> Cutter | None:
        return cut if "#[" in code and has_marker(code, _MARKER) and not _TEMPLATE.search("\n" + code) else None


DETECTOR = RenderingDeviceDetector()
