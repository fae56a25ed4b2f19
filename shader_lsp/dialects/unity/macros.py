"""What Unity defines and includes before a program."""

import re
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence

from shader_lsp.dialects.setup import Setup
from shader_lsp.dialects.unity.pragmas import KeywordSet, Pragma, arguments_of, keyword_sets
from shader_lsp.dialects.unity.project import version_numbers

# The graphics APIs whose macros can be chosen, by the names that pragmas use. The first that a program allows is taken.
PLATFORMS = {name: f"SHADER_API_{name.upper()}" for name in ("d3d11", "vulkan", "metal", "glcore", "gles3", "gles")}
PICKED_PLATFORMS = tuple(PLATFORMS[name] for name in ("vulkan", "metal", "glcore", "gles3"))
_ASSUMED_VERSION = "2022.3.0"
# The editor's own settings for a desktop, at the highest graphics tier.
_SETTINGS = """UNITY_ENABLE_REFLECTION_BUFFERS UNITY_PBS_USE_BRDF1 UNITY_USE_DITHER_MASK_FOR_ALPHABLENDED_SHADOWS
    UNITY_SPECCUBE_BOX_PROJECTION UNITY_SPECCUBE_BLENDING UNITY_ENABLE_DETAIL_NORMALMAP UNITY_LIGHT_PROBE_PROXY_VOLUME
    UNITY_LIGHTMAP_FULL_HDR"""
_IMPLIED_TARGETS = {"geometry": 40, "hull": 46, "domain": 46, "raytracing": 50}
_DEFAULT_TARGET, _COMPUTE_TARGET = 25, 50
_DXC_FEATURES = ("wave", "quad", "inlineraytracing", "barycentrics", "int64", "native16")
_TEXTURES = """Texture2D Texture2DArray Texture2DMS Texture2DMSArray Texture3D TextureCube TextureCubeArray
    sampler2D sampler3D samplerCUBE"""
_OUTPUTS = ("SV_Target", "SV_Target0", "SV_Target1", "SV_Target2", "SV_Target3", "SV_Depth")
_FIXED_SHAPES = ("", "2", "3", "4", "2x2", "3x3", "4x4")


def editor_macros(version: str | None) -> dict[str, str]:
    major, minor, patch = version_numbers(version or _ASSUMED_VERSION)[:3]
    number = f"{major // 1000}{minor:03}{patch:04}" if major >= 6000 else f"{major}{min(minor, 9)}{min(patch, 9)}"
    return {"UNITY_VERSION": number, **dict.fromkeys(_SETTINGS.split(), "1")}


def compiler_setup(
    pragmas: Sequence[Pragma],
    lines: Iterable[str] = (),
    foreign: Collection[str] = (),
    version: str | None = None,
    *,
    is_compute: bool = False,
) -> Setup:
    """`lines` follow the macros. `foreign` are the keywords that only other programs of the file have."""
    sets = list(dict.fromkeys(keyword_sets(pragmas)))
    declares = version_numbers(version or _ASSUMED_VERSION)[0] >= 6000
    platform = _platform(pragmas)
    switches = _dxc_switches(pragmas, platform)
    head = [
        *_one_of(KeywordSet(tuple(PLATFORMS.values()), PLATFORMS[platform])),
        *_precise_textures(),
        *(default("UNITY_COMPILER_DXC") if switches else ()),
        *_one_of(KeywordSet(("SHADER_API_DESKTOP", "SHADER_API_MOBILE"), "SHADER_API_DESKTOP")),
        *default("SHADER_TARGET", str(_COMPUTE_TARGET if is_compute else _target(pragmas))),
        *(f"#undef {each}" for each in foreign),
        *(line for each in sets for line in _one_of(each)),
        *(f"#define {keyword}_KEYWORD_DECLARED 1" for each in sets if declares for keyword in each.keywords),
    ]
    text = "".join(f"{line}\n" for line in (*head, *lines))
    # Caches are kept by path, so programs share one exactly where they share the text.
    path = f"<Unity's macros {zlib.crc32(text.encode(errors='replace')):08x}>"
    return Setup(preludes=((path, text),), switches=switches)


def default(name: str, value: str = "1") -> tuple[str, ...]:
    """The user's settings may have defined it."""
    return f"#ifndef {name}", f"#define {name} {value}", "#endif"


def _one_of(choices: KeywordSet) -> Iterator[str]:
    if choices.default:
        yield "#if " + " && ".join(f"!defined({each})" for each in choices.keywords)
        yield f"#define {choices.default} 1"
        yield "#endif"


def _precise_textures() -> Iterator[str]:
    """Where precision counts, the compiler itself knows such types as `Texture2D_half`."""
    yield "#if " + " || ".join(f"defined({PLATFORMS[each]})" for each in ("vulkan", "metal", "gles3", "gles"))
    yield from (f"#define {name}_{precision} {name}" for name in _TEXTURES.split() for precision in ("half", "float"))
    yield "#endif"


def _platform(pragmas: Sequence[Pragma]) -> str:
    only, excluded = (
        {word for row in arguments_of(pragmas, name) for word in row}
        for name in ("only_renderers", "exclude_renderers")
    )
    return next((name for name in PLATFORMS if name not in excluded and name in (only or PLATFORMS)), "d3d11")


def _target(pragmas: Sequence[Pragma]) -> int:
    stated = (
        re.fullmatch(r"(?:gl|es)?([0-9])\.([0-9])", row[0]) for row in arguments_of(pragmas, "target") if len(row) == 1
    )
    implied = (_IMPLIED_TARGETS[each.name.text] for each in pragmas if each.name.text in _IMPLIED_TARGETS)
    return max((*(int(each[1] + each[2]) for each in stated if each), *implied), default=_DEFAULT_TARGET)


def _dxc_switches(pragmas: Sequence[Pragma], platform: str) -> dict[str, str | int | bool]:
    """Empty if FXC compiles the program."""
    features = {word.lower() for row in arguments_of(pragmas, "require") for word in row}
    is_asked, is_refused = (
        any(not row or platform in row for row in arguments_of(pragmas, name)) for name in ("use_dxc", "never_use_dxc")
    )
    is_needed = any(each.startswith(_DXC_FEATURES) for each in features) or arguments_of(pragmas, "raytracing")
    if not (is_needed or (is_asked and not is_refused)):
        return {}
    return {"hlsl_version": 2018, **({"enable_16bit_types": True} if "native16bit" in features else {})}


def includes(*names: str) -> list[str]:
    return [f'#include "{name}"' for name in names]


def cg_lines() -> list[str]:
    """What a CGPROGRAM starts with.

    Where the editor's includes are absent, `fixed` is still a type, and truncation still gets no warning.
    """
    return [
        *(f"#define {each} {each}" for each in _OUTPUTS),
        *includes("HLSLSupport.cginc"),
        "#ifndef fixed",
        *(f"#define fixed{shape} half{shape}" for shape in _FIXED_SHAPES),
        "#pragma warning(disable : 3205 3206)",
        "#endif",
        *includes("UnityShaderVariables.cginc", "UnityShaderUtilities.cginc"),
    ]


def surface_lines(model: str) -> list[str]:
    """What the forward pass that Unity makes of a surface shader has before the user's code."""
    physical = ["UnityPBSLighting.cginc"] if model.startswith("Standard") else []
    return [
        *includes("UnityCG.cginc", "Lighting.cginc", *physical, "AutoLight.cginc"),
        "#define INTERNAL_DATA",
        "#define WorldReflectionVector(data, normal) data.worldRefl",
        "#define WorldNormalVector(data, normal) normal",
    ]
