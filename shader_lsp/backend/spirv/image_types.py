"""The operands of `OpTypeImage`, and the capabilities that they need."""

import re
from dataclasses import replace
from functools import cache

from shader_lsp.backend.ir.model import UnsupportedError
from shader_lsp.backend.ir.shapes import scalar_of
from shader_lsp.backend.spirv.assembly import Assembly, Operand, Word
from shader_lsp.backend.spirv.vocabulary import terms
from shader_lsp.semantics.model.types import Dimension, Image, ImageUse

_DIMENSIONS = {
    Dimension.D1: "1D",
    Dimension.D2: "2D",
    Dimension.D3: "3D",
    Dimension.CUBE: "Cube",
    Dimension.BUFFER: "Buffer",
    Dimension.SUBPASS: "SubpassData",
}
_WEBGPU_SUFFIXES = {"unorm": "", "float": "f", "uint": "ui", "sint": "i"}


def without_sampler(image: Image) -> Image:
    return replace(image, use=ImageUse.SAMPLED)


def name(image: Image) -> str:
    words = {"MS": image.is_multisampled, "Array": image.is_arrayed, "Depth": image.is_depth}
    kind = "image" if image.use is ImageUse.STORAGE else "texture"
    return kind + image.dimension.value + "".join(word for word, applies in words.items() if applies)


@cache
def format_of(word: str) -> str:
    """From GLSL's or WebGPU's word. SPIR-V has none for some, such as bgra8unorm: the bound image then decides."""
    plain = word.lower().replace("_", "").replace("rg11b10ufloat", "r11fg11fb10f")
    plain = re.sub(f"({'|'.join(_WEBGPU_SUFFIXES)})$", lambda match: _WEBGPU_SUFFIXES[match[1]], plain)
    return next((each for each in terms()["ImageFormat"] if each.lower() == plain), "Unknown")


def operands(assembly: Assembly, image: Image) -> list[Operand]:
    is_storage, bits = image.use is ImageUse.STORAGE, scalar_of(image.texel).bits
    if image.dimension not in _DIMENSIONS:
        raise UnsupportedError("a rectangle texture, which Vulkan does not have")
    if bits < 32 or (bits == 64 and scalar_of(image.texel).is_float):
        raise UnsupportedError(f"an image of {bits}-bit texels of this kind, which Vulkan does not have")
    is_written_samples = is_storage and image.is_multisampled and image.dimension is Dimension.D2
    needs = {
        "Image1D": is_storage and image.dimension is Dimension.D1,
        "ImageBuffer": is_storage and image.dimension is Dimension.BUFFER,
        "ImageCubeArray" if is_storage else "SampledCubeArray": image.dimension is Dimension.CUBE and image.is_arrayed,
        "StorageImageMultisample": is_written_samples,
        "ImageMSArray": is_written_samples and image.is_arrayed,
        "Int64ImageEXT": bits == 64,
    }
    for capability, is_needed in needs.items():
        if is_needed:
            assembly.require(capability)
    flags = map(int, (image.is_depth, image.is_arrayed, image.is_multisampled))
    return [
        Word("Dim", _DIMENSIONS[image.dimension]),
        *flags,
        1 + is_storage,
        Word("ImageFormat", format_of(image.format)),
    ]
