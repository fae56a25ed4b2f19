"""Texture functions that take the image and the sampler apart: WGSL's, and HLSL's `Sample` methods."""

from shader_lsp.backend.ir.builder import constant, known_integer
from shader_lsp.backend.ir.builtins import images
from shader_lsp.backend.ir.builtins.registry import BuiltinCall, lowers
from shader_lsp.backend.ir.lowering.bounds_checks import below
from shader_lsp.backend.ir.lowering.places import Combined, Place
from shader_lsp.backend.ir.model import Value
from shader_lsp.backend.ir.shapes import scalar_of
from shader_lsp.semantics.model.types import BOOL, FLOAT, INT, UINT, ImageUse

_COUNTED = {"lod": "levels", "sample": "samples"}


def coordinate(call: BuiltinCall) -> Value:
    coord, layer = call["coord"], call.get("layer")
    return call.b.join(coord, call.b.cast(layer, scalar_of(coord.type))) if layer else coord


def combined(call: BuiltinCall) -> Value:
    image = call.named.get("image") or call.places[0]
    return Combined(image.type, image, call.named["sampler"]).load(call.b)


@lowers("textureSample{,Bias,Compare,CompareLevel,Grad,Level,BaseClampToEdge}|texture{,Lod,Grad}|SampleCmpLevelZero")
def _sample(call: BuiltinCall) -> Value | Place | None:
    if images.image_type(call.places[0]).use is ImageUse.COMBINED:
        return images.sample(call)
    b, operands, coord = call.b, images.operands_of(call), coordinate(call)
    if call.operation.endswith(("Level", "LevelZero", "Edge")):
        operands["lod"] = b.convert(operands["lod"] or constant(FLOAT, 0), FLOAT)
    if call.operation.endswith("Edge"):
        margin = b.apply("div", 0.5, b.cast(images.size(b, call.places[0], None), FLOAT))
        coord = b.apply("clamp", coord, margin, b.apply("sub", 1, margin))
    type_ = FLOAT if operands["compare"] else images.texel_type(images.image_type(call.places[0]))
    result = images.access(b, "sample", images.result_type(call, type_), combined(call), coord, operands)
    return images.narrowed(b, images.with_residency(call, result), call.type)


@lowers("textureGather{,Compare}")
def _gather(call: BuiltinCall) -> Value | Place | None:
    if "image" not in call.named:
        return images.sample(call)
    operands = images.operands_of(call)
    if not operands["compare"]:
        operands["component"] = operands["component"] or constant(INT, 0)
    coord = coordinate(call)
    return images.access(call.b, "gather", call.type, combined(call), coord, operands)


@lowers("textureLoad")
def _load(call: BuiltinCall) -> Value:
    """Outside the image, WGSL allows any texel that is inside."""
    b, image, operands = call.b, call.places[0], images.operands_of(call)
    for role, query in _COUNTED.items():
        operands[role] = _within(call, operands[role], query)
    coord = below(b, coordinate(call), images.size(b, image, operands["lod"], UINT))
    return images.narrowed(b, images.read(b, image, coord, operands), call.type)


def _within(call: BuiltinCall, index: Value | None, query: str) -> Value | None:
    if index is None or known_integer(index) == 0:
        return index
    return below(call.b, index, call.b.emit(query, UINT, images.bare(call.b, call.places[0])))


@lowers("textureStore")
def _store(call: BuiltinCall) -> None:
    """Outside the image, nothing is written."""
    b, image, coord = call.b, call.places[0], coordinate(call)
    fits = b.apply("lt", b.cast(coord, UINT), images.size(b, image, None, UINT))
    with b.inside(b.fork(fits if fits.type is BOOL else b.emit("all", BOOL, fits)).blocks[0]):
        images.write(b, image, coord, call["data"])


@lowers("textureDimensions|textureNumLayers")
def _size(call: BuiltinCall) -> Value:
    size, count = (
        images.size(call.b, call.places[0], _within(call, call.get("lod"), "levels"), UINT),
        images.size_axes(images.image_type(call.places[0])),
    )
    return call.b.swizzle(size, [count] if call.operation == "textureNumLayers" else range(count))
