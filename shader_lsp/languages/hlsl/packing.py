"""The layout rules of HLSL's buffers, for each target and each of DXC's flags."""

from dataclasses import replace
from itertools import islice

from shader_lsp.languages.hlsl.dialect import Dialect
from shader_lsp.semantics.layout import REGISTER, SCALAR, STD140, STD430, Layout, Rules, descend, layout_of
from shader_lsp.semantics.symbols import Block, Variable
from shader_lsp.semantics.types import Struct
from shader_lsp.source.phrases import counted

CBUFFER = Rules(
    "D3D cbuffer",
    aligns_vectors=False,
    aggregate_align=REGISTER,
    pads_tails=False,
    packs_vectors=True,
    vector_matrices="one line",
    widens_matrices=True,
    places_declared_first=True,
)
STRUCTURED = Rules("D3D structured", aligns_vectors=False)
_VULKAN_OFFSETS = ("vulkan_offset", "offset")


def _for_vulkan(rules: Rules, name: str = "", *, is_relaxed: bool = False) -> Rules:
    return replace(
        rules, name=name or rules.name, packs_vectors=is_relaxed, vector_matrices="thin", offset_keys=_VULKAN_OFFSETS
    )


# By the setting `vulkan_layout`: for constant buffers, and for the others.
_VULKAN = {
    "relaxed": (
        _for_vulkan(STD140, "relaxed std140", is_relaxed=True),
        _for_vulkan(STD430, "relaxed std430", is_relaxed=True),
    ),
    "gl": (_for_vulkan(STD140), _for_vulkan(STD430)),
    "dx": (replace(CBUFFER, widens_matrices=False, offset_keys=_VULKAN_OFFSETS), _for_vulkan(STRUCTURED)),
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
_MEMBERS_COMPARED = 2000


def block_of(dialect: Dialect, name: str, struct: Struct, kind: str, variable: Variable | None) -> Block:
    on_d3d, on_vulkan = _IS_CONSTANT[kind]
    choices = {"D3D": CBUFFER if on_d3d else STRUCTURED, "Vulkan": _VULKAN[dialect.vulkan_layout][not on_vulkan]}
    shown, other = ("Vulkan", "D3D") if dialect.is_vulkan else ("D3D", "Vulkan")
    remark = "" if dialect.is_target_known else _difference(struct, choices[shown], choices[other], other, kind)
    return Block(name, struct, choices[shown], kind, variable, remark=remark and f"This is for {shown}. {remark}")


def _difference(struct: Struct, shown: Rules, other: Rules, target: str, kind: str) -> str:
    """Where the other target first puts something elsewhere; empty if it never does."""
    ours, theirs = layout_of(struct, shown), layout_of(struct, other)
    differences = []
    for (path, here), (_, there) in islice(zip(descend(ours), descend(theirs), strict=True), _MEMBERS_COMPARED):
        name = ".".join(member.name for member in (*path, here.member))
        if here.offset != there.offset:
            differences.append(f"'{name}' is at offset {there.offset}, not {here.offset}")
        elif _strides(here.layout) != _strides(there.layout):
            differences.append(f"'{name}' has another stride, and takes {there.size} bytes, not {here.size}")
    if kind == "structured buffer" and ours.size != theirs.size:
        differences.append(f"an element takes {theirs.size} bytes, not {ours.size}")
    if not differences:
        return ""
    more = f", and there {'is' if len(differences) == 2 else 'are'} {counted(len(differences) - 1, 'more difference')}"
    return f"On {target}, {differences[0]}{more if len(differences) > 1 else ''}."


def _strides(layout: Layout) -> tuple[int | None, int | None]:
    return layout.array_stride, layout.matrix_stride
