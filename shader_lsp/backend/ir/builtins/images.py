"""Image instructions, and GLSL's functions for them.

An image instruction takes the image and a coordinate that ends with the layer. `detail` gives the roles of the rest.
"""

from collections.abc import Mapping
from dataclasses import replace

from shader_lsp.backend.ir.builder import Builder, constant, zero
from shader_lsp.backend.ir.builtins.registry import BuiltinCall, lowers
from shader_lsp.backend.ir.lowering.places import Adapted, Memory, Place, memory_of
from shader_lsp.backend.ir.model import Constant, Ptr, Space, Value
from shader_lsp.backend.ir.shapes import pair, scalar_of, width_of
from shader_lsp.semantics.model.types import (
    BOOL,
    FLOAT,
    INT,
    VOID,
    Dimension,
    Image,
    ImageUse,
    Scalar,
    Struct,
    Type,
    Vector,
    scalar_or_vector,
    vector,
)

Operands = Mapping[str, Value | None]
ROLES = ("compare", "component", "data", "bias", "lod", "dPdx", "dPdy", "offset", "offsets", "sample", "lodClamp")
_AXES = {Dimension.D1: 1, Dimension.BUFFER: 1, Dimension.D3: 3, Dimension.CUBE: 3}


def image_type(image: Value | Place) -> Image:
    assert isinstance(image.type, Image)
    return image.type


def axes(image: Image) -> int:
    """How many numbers a coordinate has, without the layer."""
    return _AXES.get(image.dimension, 2)


def size_axes(image: Image) -> int:
    return 2 if image.dimension is Dimension.CUBE else axes(image)


def texel_type(image: Image) -> Vector:
    return vector(scalar_of(image.texel), 4)


def has_levels(image: Image) -> bool:
    is_single = image.is_multisampled or image.dimension in (Dimension.BUFFER, Dimension.RECT)
    return image.use is not ImageUse.STORAGE and not is_single


def bare(b: Builder, place: Place) -> Value:
    """The image without its sampler."""
    image, type_ = place.load(b), image_type(place)
    return b.emit("image", replace(type_, use=ImageUse.SAMPLED), image) if type_.use is ImageUse.COMBINED else image


def access(b: Builder, op: str, type_: Type, image: Value, coord: Value, operands: Operands) -> Value:
    given = {role: value for role in ROLES if (value := operands.get(role))}
    if "offset" in given and op != "gather" and not isinstance(given["offset"], Constant):
        if op == "fetch":
            offset = b.cast(given.pop("offset"), scalar_of(coord.type))
            coord = b.apply("add", coord, b.join(offset, *[zero(scalar_of(coord.type))] * image_type(image).is_arrayed))
        else:
            b.function.lacks_constants = True
    return b.emit(op, type_, image, coord, *given.values(), detail=tuple(given))


def read(b: Builder, image: Place, coord: Value, operands: Operands, is_sparse: bool = False) -> Value:
    type_ = image_type(image)
    if has_levels(type_) and not operands.get("lod"):
        operands = {**operands, "lod": constant(INT, 0)}
    elif type_.is_multisampled and not operands.get("sample"):
        operands = {**operands, "sample": constant(INT, 0)}
    result = pair(INT, texel_type(type_)) if is_sparse else texel_type(type_)
    return access(b, "read" if type_.use is ImageUse.STORAGE else "fetch", result, bare(b, image), coord, operands)


def write(b: Builder, image: Place, coord: Value, data: Value, sample: Value | None = None) -> None:
    type_ = texel_type(image_type(image))
    data = b.cast(data, type_.scalar)
    if (missing := 4 - width_of(data.type)) > 0:
        data = b.join(data, *[constant(type_.scalar, 0)] * missing)
    access(b, "write", VOID, image.load(b), coord, {"data": data, "sample": sample})


def narrowed(b: Builder, texel: Value, type_: Type) -> Value:
    """The first components of a texel, as a declared element type."""
    if isinstance(type_, Scalar | Vector):
        return b.convert(b.swizzle(texel, range(type_.components)), type_)
    return b.assemble(type_, iter(b.scalars(texel)))


def size(b: Builder, image: Place, lod: Value | None, scalar: Scalar = INT) -> Value:
    type_ = image_type(image)
    result = scalar_or_vector(scalar, size_axes(type_) + type_.is_arrayed)
    level = [lod or constant(INT, 0)] if has_levels(type_) else []
    return b.emit("size_at" if level else "size", result, bare(b, image), *level)


def texel_memory(b: Builder, image: Place, coord: Value, sample: Value | None = None) -> Memory:
    pointer = memory_of(image, "an atomic operation").pointer(b)
    result = Ptr(image_type(image).texel, Space.IMAGE)
    return Memory.at(b.emit("texel_pointer", result, pointer, coord, sample or constant(INT, 0)))


class Texel(Adapted):
    """What indexing an image names."""

    def __init__(self, image: Place, type_: Type, coord: Value, operands: Operands | None = None) -> None:
        self.image, self.coord, given = image, coord, operands or {}
        super().__init__(
            type_,
            lambda b: narrowed(b, read(b, image, coord, given), type_),
            lambda b, value: write(b, image, coord, b.join(*b.scalars(value)), given.get("sample")),
        )


def operands_of(call: BuiltinCall) -> dict[str, Value | None]:
    return {role: call.get(role) for role in ROLES}


def result_type(call: BuiltinCall, type_: Type) -> Type:
    """With a code for whether the texels are in memory, if the call asks for that."""
    return pair(INT, type_) if "texel" in call.named or "status" in call.named else type_


def with_residency(call: BuiltinCall, result: Value) -> Value:
    if not isinstance(result.type, Struct):
        return result
    code, texel = call.b.parts(result)
    written, given = ("texel", texel) if "texel" in call.named else ("status", code)
    call.write(written, given)
    return code if given is texel else texel


@lowers(
    "texture{,Lod,Grad}Offset|textureProj{,Lod,Grad}{,Offset}|textureGather{Offset,Offsets}|texture{,Grad}{,Offset}ClampARB",
    "sparseTexture{,Lod,Grad}{,Offset}ARB|sparseTextureGather{,Offset,Offsets}ARB|sparseTexture{,Grad}{,Offset}ClampARB",
)
def sample(call: BuiltinCall) -> Value:
    b, declared = call.b, call.node.operands[0].type
    assert isinstance(declared, Image)
    operands, coord = operands_of(call), call["coord"]
    kept = list(range(axes(declared) + declared.is_arrayed))
    op = "gather" if "Gather" in call.operation else "sample_projected" if "Proj" in call.operation else "sample"
    if declared.is_depth and not operands["compare"]:
        operands["compare"] = b.extract(coord, max(len(kept), 2))
    if op == "sample_projected":
        kept.append(width_of(coord.type) - 1)
    if op == "gather":
        operands["component"] = None if declared.is_depth else operands["component"] or constant(INT, 0)
    elif not call.frame.lowering.has_derivatives and not operands["lod"] and not operands["dPdx"]:
        operands["lod"] = constant(FLOAT, 0)
    type_ = FLOAT if declared.is_depth and op != "gather" else texel_type(image_type(call.places[0]))
    result = with_residency(call, access(b, op, result_type(call, type_), call[0], b.swizzle(coord, kept), operands))
    if width_of(result.type) < width_of(call.type):  # the old shadow functions give a grey
        return b.join(result, result, result, constant(FLOAT, 1))
    return result


@lowers("texelFetch{,Offset}|imageLoad|sparseTexelFetch{,Offset}ARB|sparseImageLoadARB")
def _read(call: BuiltinCall) -> Value | Place:
    if "texel" not in call.named:
        texel = Texel(call.places[0], call.type, call["coord"], operands_of(call))
        return texel if "place" in call.node.function.tags else texel.load(call.b)
    return with_residency(call, read(call.b, call.places[0], call["coord"], operands_of(call), is_sparse=True))


@lowers("subpassLoad")
def _read_attachment(call: BuiltinCall) -> Value:
    return narrowed(call.b, read(call.b, call.places[0], zero(vector(INT, 2)), operands_of(call)), call.type)


@lowers("imageStore")
def _write(call: BuiltinCall) -> None:
    write(call.b, call.places[0], call["coord"], call["data"], call.get("sample"))


@lowers("textureSize|imageSize")
def _size(call: BuiltinCall) -> Value:
    return size(call.b, call.places[0], call.get("lod"))


@lowers("textureQueryLevels|textureSamples|imageSamples|textureNum{Levels,Samples}")
def _count(call: BuiltinCall) -> Value:
    return call.b.emit("samples" if "Samples" in call.operation else "levels", call.type, bare(call.b, call.places[0]))


@lowers("textureQueryLod")
def _query_lod(call: BuiltinCall) -> Value:
    return call.b.emit("query_lod", call.type, call[0], call["coord"])


@lowers("sparseTexelsResidentARB|CheckAccessFullyMapped")
def _is_resident(call: BuiltinCall) -> Value:
    return call.b.emit("is_resident", BOOL, call[0])
