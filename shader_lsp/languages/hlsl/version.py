"""The language version: HLSL's year, the shader model, the target and DXC's flags; and the macros that they define."""

import re
from dataclasses import dataclass
from functools import lru_cache

from shader_lsp.languages.hlsl.effects.compiler import FXC, EffectCompiler
from shader_lsp.semantics.model.options import Options, Stage, Target
from shader_lsp.syntax.preprocessing.macros import COUNTER, HAS_INCLUDE

LATEST_MODEL = (6, 8)
# A switch that `infer` adds when it has chosen the target, so that what either target accepts is accepted.
TARGET_IS_GUESSED = "target_is_guessed"
_STAGE_NUMBERS = {
    "VERTEX": (1, Stage.VERTEX),
    "PIXEL": (0, Stage.FRAGMENT),
    "GEOMETRY": (2, Stage.GEOMETRY),
    "HULL": (3, Stage.TESS_CONTROL),
    "DOMAIN": (4, Stage.TESS_EVALUATION),
    "COMPUTE": (5, Stage.COMPUTE),
    "LIBRARY": (6, None),
    "MESH": (13, Stage.MESH),
    "AMPLIFICATION": (14, Stage.TASK),
}
_PREPROCESSOR_OPERATORS = {
    COUNTER: "",
    HAS_INCLUDE: "",
    "_Pragma(text)": "",
    **{
        f"__has_{what}(name)": "0"
        for what in ("feature", "extension", "builtin", "attribute", "cpp_attribute", "warning")
    },
}


@dataclass(frozen=True, slots=True)
class LanguageVersion:
    year: int
    has_16_bit_types: bool
    shader_model: tuple[int, int]
    is_row_major: bool
    vulkan_layout: str
    is_vulkan: bool
    is_target_known: bool
    compiler: EffectCompiler | None = None  # None for DXC

    @property
    def admits_vulkan(self) -> bool:
        return self.is_vulkan or not self.is_target_known


def shader_model(text: str) -> tuple[int, int] | None:
    """Of `6.6`, `6_6` or a profile such as `ps_6_6`."""
    match = re.search(r"(\d)[._](\d{1,2})$", text)
    return (int(match[1]), int(match[2])) if match else None


@lru_cache(maxsize=64)
def version_of(options: Options) -> LanguageVersion:
    stated = options.switch("hlsl_version")
    compiler = options.overlay if isinstance(options.overlay, EffectCompiler) else FXC if stated == "fxc" else None
    if compiler:
        return LanguageVersion(
            2016, False, (5, 1), options.switch("matrix_order") == "row", "dx", False, True, compiler
        )
    return LanguageVersion(
        year=int(stated or 2021),
        has_16_bit_types=bool(options.switch("enable_16bit_types")),
        shader_model=shader_model(str(options.switch("shader_model"))) or LATEST_MODEL,
        is_row_major=options.switch("matrix_order") == "row",
        vulkan_layout=str(options.switch("vulkan_layout") or "relaxed"),
        is_vulkan=options.target is Target.VULKAN,
        is_target_known=options.target is not None and not options.switch(TARGET_IS_GUESSED),
    )


def predefined_macros(options: Options) -> dict[str, str]:
    version = version_of(options)
    if version.compiler:
        return {}
    by_stage = {stage: number for number, stage in _STAGE_NUMBERS.values()}
    numbers = {
        "__hlsl_dx_compiler": 1,
        "__clang__": 1,
        "__clang_major__": 3,
        "__clang_minor__": 7,
        "__HLSL_VERSION": version.year,
        "__DXC_VERSION_MAJOR": 1,
        "__DXC_VERSION_MINOR": 8,
        "__DXC_VERSION_RELEASE": 0,
        "__DXC_VERSION_COMMITS": 0,
        "__SHADER_TARGET_MAJOR": version.shader_model[0],
        "__SHADER_TARGET_MINOR": version.shader_model[1],
        "__SHADER_TARGET_STAGE": by_stage.get(options.stage, by_stage[None]),
        **{f"__SHADER_STAGE_{name}": number for name, (number, _) in _STAGE_NUMBERS.items()},
        **({"__HLSL_ENABLE_16_BIT": 1} if version.has_16_bit_types else {}),
        **({"__spirv__": 1} if version.is_vulkan else {}),
    }
    return {name: str(number) for name, number in numbers.items()} | _PREPROCESSOR_OPERATORS
