"""The clauses of a root signature, what each may hold, and the words for each setting. Letter case does not count."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from shader_lsp.semantics.model.options import Stage

STAGES = {
    Stage.VERTEX: "VERTEX",
    Stage.TESS_CONTROL: "HULL",
    Stage.TESS_EVALUATION: "DOMAIN",
    Stage.GEOMETRY: "GEOMETRY",
    Stage.FRAGMENT: "PIXEL",
    Stage.TASK: "AMPLIFICATION",
    Stage.MESH: "MESH",
}


class Takes(Enum):
    INTEGER = auto()  # or one of the words, which stands for the largest
    NUMBER = auto()
    WORD = auto()
    FLAGS = auto()  # words joined by `|`, or 0


class Value(NamedTuple):
    takes: Takes
    words: tuple[str, ...] = ()


class Form(NamedTuple):
    letter: str  # of its register
    settings: Mapping[str, Value]


def _one_of(prefix: str, endings: str) -> Value:
    return Value(Takes.WORD, tuple(prefix + each for each in endings.split()))


_FILTERINGS = (
    "MIN_MAG_MIP_POINT MIN_MAG_POINT_MIP_LINEAR MIN_POINT_MAG_LINEAR_MIP_POINT MIN_POINT_MAG_MIP_LINEAR "
    "MIN_LINEAR_MAG_MIP_POINT MIN_LINEAR_MAG_POINT_MIP_LINEAR MIN_MAG_LINEAR_MIP_POINT MIN_MAG_MIP_LINEAR ANISOTROPIC"
)
_REDUCTIONS = ("", "COMPARISON_", "MINIMUM_", "MAXIMUM_")
_FILTER = Value(Takes.WORD, tuple(f"FILTER_{kind}{each}" for kind in _REDUCTIONS for each in _FILTERINGS.split()))
_ADDRESS = _one_of("TEXTURE_ADDRESS_", "WRAP MIRROR CLAMP BORDER MIRROR_ONCE")
_INTEGER, _NUMBER = Value(Takes.INTEGER), Value(Takes.NUMBER)
_VISIBLE = {"visibility": _one_of("SHADER_VISIBILITY_", " ".join(("ALL", *STAGES.values())))}
_PLACED = {"space": _INTEGER, **_VISIBLE}
DATA_FLAGS = ("DATA_VOLATILE", "DATA_STATIC", "DATA_STATIC_WHILE_SET_AT_EXECUTE")
_DESCRIPTOR = {**_PLACED, "flags": Value(Takes.FLAGS, DATA_FLAGS)}
_RANGE = {
    "space": _INTEGER,
    "numDescriptors": Value(Takes.INTEGER, ("unbounded",)),
    "offset": Value(Takes.INTEGER, ("DESCRIPTOR_RANGE_OFFSET_APPEND",)),
    "flags": Value(
        Takes.FLAGS, (*DATA_FLAGS, "DESCRIPTORS_VOLATILE", "DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS")
    ),
}
_SAMPLER = {
    **_PLACED,
    "filter": _FILTER,
    **dict.fromkeys(("addressU", "addressV", "addressW"), _ADDRESS),
    **dict.fromkeys(("mipLODBias", "minLOD", "maxLOD"), _NUMBER),
    "maxAnisotropy": _INTEGER,
    "comparisonFunc": _one_of("COMPARISON_", "NONE NEVER LESS EQUAL LESS_EQUAL GREATER NOT_EQUAL GREATER_EQUAL ALWAYS"),
    "borderColor": _one_of(
        "STATIC_BORDER_COLOR_", "TRANSPARENT_BLACK OPAQUE_BLACK OPAQUE_WHITE OPAQUE_BLACK_UINT OPAQUE_WHITE_UINT"
    ),
}

ROOT_FLAGS = Value(
    Takes.FLAGS,
    (
        "ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT",
        "ALLOW_STREAM_OUTPUT",
        "LOCAL_ROOT_SIGNATURE",
        "CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED",
        "SAMPLER_HEAP_DIRECTLY_INDEXED",
        *(f"DENY_{stage}_SHADER_ROOT_ACCESS" for stage in STAGES.values()),
    ),
)
TABLE = "DescriptorTable"
AT_ROOT = {
    "CBV": Form("b", _DESCRIPTOR),
    "SRV": Form("t", _DESCRIPTOR),
    "UAV": Form("u", _DESCRIPTOR),
    "RootConstants": Form("b", {**_PLACED, "num32BitConstants": _INTEGER}),
    "StaticSampler": Form("s", _SAMPLER),
    TABLE: Form("", _VISIBLE),
}
IN_TABLE = {name: Form(letter, _RANGE) for name, letter in (("CBV", "b"), ("SRV", "t"), ("UAV", "u"), ("Sampler", "s"))}
