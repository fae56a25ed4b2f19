"""Tells code for FXC from code for DXC, where no setting does."""

import re
from operator import attrgetter

from shader_lsp.languages.hlsl.syntax.keywords import QUALIFIER
from shader_lsp.languages.hlsl.version import shader_model
from shader_lsp.semantics.model.options import Options, Target
from shader_lsp.syntax.nodes import NAME, Token

# The hints that an item gives.
VULKAN = "vulkan"  # it names `vk::`
_MODERN = "modern"  # it has what only DXC takes
_EFFECT = "effect"  # a technique or a `sampler_state`
_LEGACY = "legacy"  # it uses Direct3D 9's samplers
_SHIM = "shim"  # it declares them itself, as code that is shared with DXC does
_COLOR = "color"  # a function returns `COLOR`

_SHAPES = ("1D", "2D", "3D", "CUBE")
_SAMPLERS = frozenset(f"sampler{shape}" for shape in _SHAPES)
_READS = frozenset(f"tex{shape}{way}" for shape in _SHAPES for way in ("", "bias", "grad", "lod", "proj"))
_COLORS = frozenset(("COLOR", "COLOR0", "Color", "Color0"))
_MODERN_CALLS = frozenset(
    "WaveGetLaneIndex WaveGetLaneCount WaveIsFirstLane WaveReadLaneFirst WaveReadLaneAt WaveActiveSum WaveActiveMin"  # noqa: SIM905
    " WaveActiveMax WaveActiveBallot WaveActiveAnyTrue WaveActiveAllTrue WavePrefixSum WavePrefixCountBits"
    " TraceRay DispatchMesh SetMeshOutputCounts".split()
)
_MODERN_NAMES = frozenset(("template", "RayQuery", "ResourceDescriptorHeap", "RaytracingAccelerationStructure"))
_TECHNIQUES = frozenset(("technique", "Technique", "TECHNIQUE", "technique10", "technique11", "fxgroup"))
_TELLING = _SAMPLERS | _READS | _COLORS | _MODERN_CALLS | _MODERN_NAMES | _TECHNIQUES | {"vk", "sampler_state"}
# Those that can make code that seems to be for DXC and D3D anything else.
UPSETTING_WORDS = _SAMPLERS | _READS | _TECHNIQUES | {"vk", "sampler_state"}
_EFFECT_FILE = re.compile(r"\.fxh?$", re.IGNORECASE)


def hints_of(tokens: list[Token]) -> frozenset[str]:
    if _TELLING.isdisjoint(map(attrgetter("text"), tokens)):
        return frozenset()
    places = (index for index, token in enumerate(tokens) if token.text in _TELLING)
    return frozenset(filter(None, (_hint(tokens, index) for index in places)))


def _hint(tokens: list[Token], index: int) -> str:
    text, before = tokens[index].text, tokens[index - 1].kind if index else ";"
    after = tokens[index + 1].kind if index + 1 < len(tokens) else ""
    if text == "vk":
        return VULKAN
    if text in _MODERN_NAMES or (text in _MODERN_CALLS and after == "(" and before != NAME):
        return _MODERN
    if text == "sampler_state" or text in _TECHNIQUES:
        return _EFFECT if before in (";", "}", "=") and after not in ("=", ".", "(", ";", ",", ")", "[") else ""
    if text in _COLORS:
        return _COLOR if before == ":" and tokens[index - 2].kind == ")" and after == "{" else ""
    if text in _READS and after == "(" and before not in (".", "::"):
        return _SHIM if before == NAME else _LEGACY
    if text in _SAMPLERS:
        return _LEGACY if after == NAME and before in (";", "{", "}", "(", ",", QUALIFIER) else _SHIM
    return ""


def is_for_fxc(hints: set[str], options: Options, path: str) -> bool:
    model = shader_model(str(options.switch("shader_model")))
    if options.target is Target.VULKAN or options.switch("enable_16bit_types") or (model and model >= (6, 0)):
        return False
    if VULKAN in hints or _MODERN in hints:
        return False
    if model or _EFFECT in hints or _EFFECT_FILE.search(path):
        return True
    return _SHIM not in hints and (_LEGACY in hints or (_COLOR in hints and options.target is None))
