"""What a file's name says of its language and stage."""

import re
from pathlib import PurePath

from shader_lsp.semantics.options import Stage

_STAGES = {
    **{stage.value: stage for stage in Stage},
    "vsh": Stage.VERTEX,
    "fsh": Stage.FRAGMENT,
}
# C#, F# and others use some of these.
_SHARED_STAGES = {
    "vs": Stage.VERTEX,
    "fs": Stage.FRAGMENT,
    "gs": Stage.GEOMETRY,
    "tcs": Stage.TESS_CONTROL,
    "tes": Stage.TESS_EVALUATION,
    "cs": Stage.COMPUTE,
}
_LANGUAGES = {
    **dict.fromkeys(("glsl", *_STAGES, *_SHARED_STAGES), "glsl"),
    **dict.fromkeys(("hlsl", "hlsli", "fx", "fxh", "compute", "usf", "ush", "cginc"), "hlsl"),
    "wgsl": "wgsl",
}
_VERSION_LINE = re.compile(r"^[ \t]*#[ \t]*version[ \t]+\d", re.MULTILINE)


def _extensions(path: str) -> list[str]:
    """The last one first."""
    return PurePath(path).name.lower().split(".")[:0:-1]


def language_from_name(path: str) -> str | None:
    return next((_LANGUAGES.get(extension) for extension in _extensions(path)), None)


def stage_from_name(path: str) -> Stage | None:
    stages = _STAGES | _SHARED_STAGES
    return next((stages[extension] for extension in _extensions(path)[:2] if extension in stages), None)


def has_shared_extension(path: str) -> bool:
    return any(extension in _SHARED_STAGES for extension in _extensions(path)[:1])


def has_version_line(text: str) -> bool:
    return _VERSION_LINE.search(text) is not None
