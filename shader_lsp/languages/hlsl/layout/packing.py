"""The layout rules of HLSL's buffers, for each target and each of DXC's flags."""

from dataclasses import replace
from functools import partial

from shader_lsp.languages.hlsl.layout import bit_fields
from shader_lsp.languages.hlsl.layout.d3d_layout import cbuffer_departure, misreading, structured_departure
from shader_lsp.languages.hlsl.layout.vulkan_layout import (
    cut_short,
    dx_cbuffer_departure,
    vulkan_departure,
    with_whole_size,
)
from shader_lsp.languages.hlsl.version import LanguageVersion
from shader_lsp.semantics.layout import REGISTER, SCALAR, STD140, STD430, Rules
from shader_lsp.semantics.model.symbols import Block, OtherTarget, Variable
from shader_lsp.semantics.model.types import Struct
from shader_lsp.semantics.other_target import with_other_target

STRUCTURED = Rules("D3D structured", aligns_vectors=False, packs_bits=bit_fields.on_d3d, departure=structured_departure)
CBUFFER = replace(
    STRUCTURED,
    name="D3D cbuffer",
    aggregate_align=REGISTER,
    pads_tails=False,
    packs_vectors=True,
    offset_keys=("offset", "d3d_offset"),
    departure=partial(cbuffer_departure, has_16_bit_types=False),
)
_CBUFFER_WITH_16_BIT_TYPES = replace(CBUFFER, departure=partial(cbuffer_departure, has_16_bit_types=True))


def _for_vulkan(rules: Rules, name: str = "", *, is_relaxed: bool = False) -> Rules:
    return replace(
        rules,
        name=name or rules.name,
        packs_vectors=is_relaxed,
        offset_keys=("vulkan_offset", "offset"),
        packs_bits=bit_fields.on_vulkan,
        departure=vulkan_departure,
    )


# By the setting `vulkan_layout`: for constant buffers, and for the others.
_VULKAN = {
    "relaxed": (
        _for_vulkan(STD140, "relaxed std140", is_relaxed=True),
        _for_vulkan(STD430, "relaxed std430", is_relaxed=True),
    ),
    "gl": (_for_vulkan(STD140), _for_vulkan(STD430)),
    "dx": (replace(_for_vulkan(CBUFFER, is_relaxed=True), departure=dx_cbuffer_departure), _for_vulkan(STRUCTURED)),
    "scalar": (_for_vulkan(SCALAR), _for_vulkan(SCALAR)),
}
RULES = (CBUFFER, STRUCTURED, *_VULKAN["relaxed"])
# Whether each kind of block is packed like a constant buffer on D3D, and on Vulkan.
_IS_CONSTANT = {
    "constant buffer": (True, True),
    "texture buffer": (True, False),
    "push constants": (True, False),
    "shader record": (True, False),
    "structured buffer": (False, False),
}


def block_of(version: LanguageVersion, name: str, struct: Struct, kind: str, variable: Variable | None) -> Block:
    on_d3d, on_vulkan = _IS_CONSTANT[kind]
    on_vulkan |= kind == "texture buffer" and version.vulkan_layout == "dx"
    cbuffer = _CBUFFER_WITH_16_BIT_TYPES if version.has_16_bit_types else CBUFFER
    choices = {"D3D": cbuffer if on_d3d else STRUCTURED, "Vulkan": _VULKAN[version.vulkan_layout][not on_vulkan]}
    if kind != "structured buffer":
        choices["Vulkan"] = with_whole_size(struct, choices["Vulkan"], version.is_row_major)
    shown, other = ("Vulkan", "D3D") if version.is_vulkan else ("D3D", "Vulkan")
    block = Block(name, struct, choices[shown], kind, variable, version.is_row_major)
    if not version.is_target_known:
        block = with_other_target(block, shown, other, choices[other])
    defect_of = cut_short if version.is_vulkan else misreading if block.rules is cbuffer else None
    if defect_of and (defect := defect_of(struct, block.rules, version.is_row_major)):
        return replace(block, remark=f"{block.remark} No layout is safe: {defect}.".lstrip(), defect=defect)
    return block


def with_element_order(version: LanguageVersion, block: Block, order: str) -> Block:
    """For a structured buffer of matrices. Only Vulkan heeds the order that a word, a typedef or a pragma gives."""
    if not order or (order == "row_major") == block.is_row_major:
        return block
    if version.is_vulkan:
        block = replace(block, is_row_major=not block.is_row_major)
    if version.is_target_known:
        return block
    shown, other = ("Vulkan", "D3D") if version.is_vulkan else ("D3D", "Vulkan")
    lines = "columns" if block.is_row_major else "rows"
    remark = f"This is for {shown}. On {other}, the matrices are stored by {lines}."
    return replace(block, remark=remark, other_target=OtherTarget(other, None))
