"""Detects GLSL, and its stage and host, from a file's text."""

import re
from collections.abc import Callable, Mapping
from typing import ClassVar

from shader_lsp.languages.glsl.syntax.lexer import LEXER
from shader_lsp.languages.glsl.version import LanguageVersion
from shader_lsp.semantics.detection import Detection
from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.syntax.translation_unit import Unit

_VERSION = re.compile(r"^[ \t]*#[ \t]*version\b", re.MULTILINE)
_PRAGMA = re.compile(r"^[ \t]*#[ \t]*pragma[ \t]+shader_stage[ \t]*\([ \t]*(\w+)", re.MULTILINE)
_CONDITION = re.compile(r"\n[ \t]*+#[ \t]*(?:if|ifdef|ifndef|elif)\b(.*)")
_DEFINITION = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)", re.MULTILINE)
_OWN_WORD = re.compile(r"\b(?:gl_[A-Z]\w+|vec[234])\b")
# Code that was ported from GLSL keeps such words by declaring them.
_BORROWED_WORD = re.compile(r"\b(?:define|(?:float|u?int|bool)[1-4]?)[ \t]+(gl_\w+|vec[234])\b")
_MAIN = re.compile(r"void(?<!\wvoid)\s+main\s*\(")  # a literal start makes the search ten times as fast
# What stands around the stage's name in a macro such as COMPILING_VS or GL_FRAGMENT_SHADER.
_FILLER = re.compile(r"SHADER|STAGE|COMPILING|COMPILE|PROGRAM|TYPE|(?<![A-Z])(?:GL|IS|EXT|NV)(?![A-Z])|_")
_STAGE_NAMES = {
    name: stage
    for stage, names in {
        Stage.VERTEX: "vertex vs vsh",
        Stage.TESS_CONTROL: "tesscontrol tessellationcontrol tessctrl tcs",
        Stage.TESS_EVALUATION: "tesseval tessevaluation tessellationevaluation tes",
        Stage.GEOMETRY: "geometry gs gsh",
        Stage.FRAGMENT: "fragment pixel fs ps fsh",
        Stage.COMPUTE: "compute cs",
        Stage.TASK: "",
        Stage.MESH: "",
        Stage.RAY_GENERATION: "raygen raygeneration",
        Stage.INTERSECTION: "intersect intersection",
        Stage.ANY_HIT: "anyhit",
        Stage.CLOSEST_HIT: "closest closesthit",
        Stage.MISS: "miss",
        Stage.CALLABLE: "callable",
    }.items()
    for name in (stage.value, *names.split())
}


class GlslDetection(Detection):
    lexer = LEXER
    targets = (Target.OPENGL, Target.VULKAN)
    signs = re.compile(
        r"^[ \t]*#[ \t]*(?:version[ \t]+\d+|extension[ \t]+GL_\w+)|\blayout[ \t]*\("
        r"|\b(?:uniform|varying|attribute|in|out)[ \t]+(?:[iu]?vec[234]|mat[234])\b|\bprecision[ \t]+\w+p\b",
        re.MULTILINE,
    )
    dialects: ClassVar = {
        "the template language of Godot's own shaders": re.compile(r"\n[ \t]*+#\[\w+\]"),
        "bgfx's shader language": re.compile(r"\n[ \t]*+\$(?:input|output)\b"),
    }

    def is_plausible(self, code: str) -> bool:
        return super().is_plausible(code) or bool(set(_OWN_WORD.findall(code)) - set(_BORROWED_WORD.findall(code)))

    def is_whole(self, code: str, entry: str | None) -> bool:
        return _VERSION.search(code) is not None and _MAIN.search(code) is not None

    def stated_stage(self, code: str) -> Stage | None:
        named = {_STAGE_NAMES.get(word) for word in _PRAGMA.findall(code)} if "shader_stage" in code else set()
        return named.pop() if len(named) == 1 else None

    def stage_macros(self, code: str) -> Mapping[Stage, str]:
        tested = dict.fromkeys(re.findall(r"\b[A-Z_]+\b", " ".join(_CONDITION.findall("\n" + code))))
        found: dict[Stage, str] = {}
        for name in tested:
            if stage := _STAGE_NAMES.get(_FILLER.sub("", name).lower()):
                found.setdefault(stage, name)
        if not found or not set(_DEFINITION.findall(code)).isdisjoint(found.values()):
            return {}
        if len(found) == 1 and len(_MAIN.findall(code)) == 2:  # the other stage is in an `#else`
            found = {Stage.VERTEX: "", Stage.FRAGMENT: ""} | found
        # The stage itself predefines the macros that start with GL_.
        macros = {stage: "" if found[stage].startswith("GL_") else found[stage] for stage in Stage if stage in found}
        return macros if len(macros) > 1 else {}

    def used_stage(self, read: Callable[[], Unit[LanguageVersion]], entry: str) -> tuple[Stage, str] | None:
        from shader_lsp.languages.glsl.stage_detection import used_stage  # brings in the built-in tables

        return used_stage(read())

    def version_line(self, version: str) -> str:
        return f"#version {version}"

    def preamble_end(self, text: str) -> int:
        line, end = LEXER.first_line(text)
        return end if [token.text for token in line[:2]] == ["#", "version"] else 0


DETECTION = GlslDetection()
