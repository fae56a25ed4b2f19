"""Infers a file's language and stage from its name."""

import re
from pathlib import PurePath

from shader_lsp.semantics.model.options import Stage

_STAGES = {
    **{stage.value: stage for stage in Stage},
    "vsh": Stage.VERTEX,
    "fsh": Stage.FRAGMENT,
    "gsh": Stage.GEOMETRY,
    "compute": Stage.COMPUTE,
}
# C#, F# and others use some of these.
_SHARED_STAGES = {
    "vs": Stage.VERTEX,
    "fs": Stage.FRAGMENT,
    "gs": Stage.GEOMETRY,
    "tcs": Stage.TESS_CONTROL,
    "tes": Stage.TESS_EVALUATION,
    "cs": Stage.COMPUTE,
    "csh": Stage.COMPUTE,
}
_ABBREVIATIONS = {**_SHARED_STAGES, "ps": Stage.FRAGMENT, "hs": Stage.TESS_CONTROL, "ds": Stage.TESS_EVALUATION}
_STAGE_WORDS = {
    **_ABBREVIATIONS,
    **{word: _STAGES[word] for word in ("vert", "frag", "geom", "comp", "tesc", "tese", "compute")},
    "vertex": Stage.VERTEX,
    "fragment": Stage.FRAGMENT,
    "pixel": Stage.FRAGMENT,
    "geometry": Stage.GEOMETRY,
}
_HEADERS = ("hlsli", "fxh", "ush", "cginc")
_LANGUAGES = {
    **dict.fromkeys(("glsl", *_STAGES, *_SHARED_STAGES), "glsl"),
    **dict.fromkeys(("hlsl", "fx", "compute", "usf", *_HEADERS), "hlsl"),
    **dict.fromkeys(("wgsl", "wesl"), "wgsl"),
    **dict.fromkeys(("gdshader", "gdshaderinc"), "godot"),
}
# Each is (the nearest language that we read, the dialect's name).
_DIALECTS = {
    "shader": ("hlsl", "a format other than ShaderLab"),
    "slang": ("hlsl", "Slang"),
}
_VERSION_LINE = re.compile(r"^[ \t]*#[ \t]*version[ \t]+\d", re.MULTILINE)
NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


def _extensions(path: str) -> list[str]:
    """The last one first; an empty one if there is none."""
    return PurePath(path).name.lower().split(".")[:0:-1] or [""]


def language_from_name(path: str) -> str | None:
    return _LANGUAGES.get(_extensions(path)[0])


def dialect_from_name(path: str) -> tuple[str, str] | None:
    return _DIALECTS.get(_extensions(path)[0])


def is_shader_name(path: str) -> bool:
    return bool(language_from_name(path) or dialect_from_name(path))


def stage_from_name(path: str) -> Stage | None:
    stages = _STAGES | _SHARED_STAGES
    return next((stages[extension] for extension in _extensions(path)[:2] if extension in stages), None)


def _stage_word(stem: str) -> re.Match[str] | None:
    """`blur_ps`, `ps_blur`, `BlurPS_low`, `blur_fragment`; but not `vertex_colours`."""
    words = [match for match in NAME_WORD.finditer(stem) if match[0].lower() != "shader"]
    abbreviations = (match for match in reversed(words) if match[0].lower() in _ABBREVIATIONS)
    return words[-1] if words and words[-1][0].lower() in _STAGE_WORDS else next(abbreviations, None)


def stage_from_stem(path: str) -> Stage | None:
    """Less sure than an extension."""
    match = _stage_word(PurePath(path).stem)
    return _STAGE_WORDS[match[0].lower()] if match else None


def pipeline_stem(path: str) -> str | None:
    """The name without the part that tells the stage, if it has one. The stages of a pipeline share it."""
    name = PurePath(path).name
    if stage_from_name(path):
        first, *extensions = name.split(".")
        return ".".join([first, *(each for each in extensions if not stage_from_name(f".{each}"))])
    match = _stage_word(PurePath(path).stem)
    return f"{name[: match.start()]}*{name[match.end() :]}" if match else None


def is_header_name(path: str) -> bool:
    return _extensions(path)[0] in (*_HEADERS, "gdshaderinc") or not is_shader_name(path)


def has_shared_extension(path: str) -> bool:
    return _extensions(path)[0] in _SHARED_STAGES


def has_version_line(text: str) -> bool:
    return _VERSION_LINE.search(text) is not None
