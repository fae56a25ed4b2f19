"""Texture functions that take the image and the sampler apart: WGSL's, and HLSL's `Sample` methods."""

from shader_lsp.backend.ir.builder import constant, known_integer
from shader_lsp.backend.ir.builtins import images
from shader_lsp.backend.ir.builtins.registry import Use, lowers
from shader_lsp.backend.ir.lowering.bounds_checks import below
from shader_lsp.backend.ir.lowering.places import Combined, Place
from shader_lsp.backend.ir.model import Value
from shader_lsp.backend.ir.shapes import scalar_of
from shader_lsp.semantics.model.types import BOOL, FLOAT, INT, UINT, ImageUse

_COUNTED = {"lod": "levels", "sample": "samples"}


def coordinate(use: Use) -> Value:
    coord, layer = use["coord"], use.get("layer")
    return use.b.join(coord, use.b.cast(layer, scalar_of(coord.type))) if layer else coord


def combined(use: Use) -> Value:
    image = use.named.get("image") or use.places[0]
    return Combined(image.type, image, use.named["sampler"]).load(use.b)


@lowers("textureSample{,Bias,Compare,CompareLevel,Grad,Level,BaseClampToEdge}|texture{,Lod,Grad}|SampleCmpLevelZero")
def _sample(use: Use) -> Value | Place | None:
    if images.image_type(use.places[0]).use is ImageUse.COMBINED:
        return images.sample(use)
    b, operands, coord = use.b, images.operands_of(use), coordinate(use)
    if use.operation.endswith(("Level", "LevelZero", "Edge")):
        operands["lod"] = b.convert(operands["lod"] or constant(FLOAT, 0), FLOAT)
    if use.operation.endswith("Edge"):
        margin = b.apply("div", 0.5, b.cast(images.size(b, use.places[0], None), FLOAT))
        coord = b.apply("clamp", coord, margin, b.apply("sub", 1, margin))
    type_ = FLOAT if operands["compare"] else images.texel_type(images.image_type(use.places[0]))
    result = images.access(b, "sample", images.result_type(use, type_), combined(use), coord, operands)
    return images.narrowed(b, images.with_residency(use, result), use.type)


@lowers("textureGather{,Compare}")
def _gather(use: Use) -> Value | Place | None:
    if "image" not in use.named:
        return images.sample(use)
    operands = images.operands_of(use)
    if not operands["compare"]:
        operands["component"] = operands["component"] or constant(INT, 0)
    coord = coordinate(use)
    return images.access(use.b, "gather", use.type, combined(use), coord, operands)


@lowers("textureLoad")
def _load(use: Use) -> Value:
    """Outside the image, WGSL allows any texel that is inside."""
    b, image, operands = use.b, use.places[0], images.operands_of(use)
    for role, query in _COUNTED.items():
        operands[role] = _within(use, operands[role], query)
    coord = below(b, coordinate(use), images.size(b, image, operands["lod"], UINT))
    return images.narrowed(b, images.read(b, image, coord, operands), use.type)


def _within(use: Use, index: Value | None, query: str) -> Value | None:
    if index is None or known_integer(index) == 0:
        return index
    return below(use.b, index, use.b.emit(query, UINT, images.bare(use.b, use.places[0])))


@lowers("textureStore")
def _store(use: Use) -> None:
    """Outside the image, nothing is written."""
    b, image, coord = use.b, use.places[0], coordinate(use)
    fits = b.apply("lt", b.cast(coord, UINT), images.size(b, image, None, UINT))
    with b.inside(b.fork(fits if fits.type is BOOL else b.emit("all", BOOL, fits)).blocks[0]):
        images.write(b, image, coord, use["data"])


@lowers("textureDimensions|textureNumLayers")
def _size(use: Use) -> Value:
    size, count = (
        images.size(use.b, use.places[0], _within(use, use.get("lod"), "levels"), UINT),
        images.size_axes(images.image_type(use.places[0])),
    )
    return use.b.swizzle(size, [count] if use.operation == "textureNumLayers" else range(count))
