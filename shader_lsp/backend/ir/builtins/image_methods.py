"""The methods of HLSL's textures and typed buffers. The object is the first argument."""

from shader_lsp.backend.ir.builder import constant
from shader_lsp.backend.ir.builtins import images
from shader_lsp.backend.ir.builtins.registry import BuiltinCall, lowers
from shader_lsp.backend.ir.builtins.separate_images import combined
from shader_lsp.backend.ir.lowering.places import Held
from shader_lsp.backend.ir.model import Constant, Value
from shader_lsp.backend.ir.shapes import width_of
from shader_lsp.semantics.model.types import FLOAT, INT, UINT, Array, vector

_CHANNELS = ("Red", "Green", "Blue", "Alpha")
# Vulkan's standard sample locations for 1, 2, 4, 8 and 16 samples, in sixteenths of a pixel from its centre.
_SAMPLE_POSITIONS = (
    *[(0, 0)],
    *[(4, 4), (-4, -4)],
    *[(-2, -6), (6, -2), (-6, 2), (2, 6)],
    *[(1, -3), (-1, 3), (5, 1), (-3, -5), (-5, 5), (-7, -1), (3, 7), (7, -7)],
    *[(1, 1), (-1, -3), (-3, 2), (4, -1), (-5, -2), (2, 5), (5, 3), (3, -5)],
    *[(-2, 6), (0, -7), (-4, -6), (-6, 4), (-8, 0), (7, -4), (6, 7), (-7, -8)],
)


@lowers("Gather{,Cmp}{,Red,Green,Blue,Alpha}")
def _gather(call: BuiltinCall) -> Value:
    b, operands, coord = call.b, images.operands_of(call), call["coord"]
    channel = next((at for at, name in enumerate(_CHANNELS) if call.operation.endswith(name)), 0)
    if not operands["compare"]:
        operands["component"] = constant(INT, channel)
    elif channel:
        raise call.unsupported("in Vulkan, which compares only the first channel")
    type_ = images.result_type(call, images.texel_type(images.image_type(call.places[0])))

    def gather(**more: Value) -> Value:
        return images.with_residency(
            call, images.access(b, "gather", type_, combined(call), coord, {**operands, **more})
        )

    offsets = [call[name] for name in call.named if name[:-1] == "offset"]
    if not offsets:
        return gather()
    if all(isinstance(offset, Constant) for offset in offsets):
        return gather(offsets=b.construct(Array(offsets[0].type, 4), offsets))
    # Each offset names the texel that a gather gives last.
    return b.join(*[b.extract(gather(offset=offset), 3) for offset in offsets])


@lowers("CalculateLevelOfDetail{,Unclamped}")
def _level_of_detail(call: BuiltinCall) -> Value:
    both = call.b.emit("query_lod", vector(FLOAT, 2), combined(call), call["coord"])
    return call.b.extract(both, int(call.operation.endswith("Unclamped")))


def load(call: BuiltinCall) -> Value:
    b, operands = call.b, images.operands_of(call)
    if coord := call.get("coordAndLod"):
        last = width_of(coord.type) - 1
        coord, operands["lod"] = b.swizzle(coord, range(last)), b.extract(coord, last)
    texel = images.read(b, call.places[0], coord or call["coord"], operands, "status" in call.named)
    return images.narrowed(b, images.with_residency(call, texel), call.type)


def dimensions(call: BuiltinCall) -> None:
    b, image = call.b, call.places[0]
    sizes = iter(b.parts(images.size(b, image, call.get("lod"), UINT)))
    for name in call.named:
        if name in ("width", "height", "depth", "layers"):
            call.write(name, next(sizes))
        elif name in ("levels", "samples"):
            call.write(name, b.emit(name, UINT, images.bare(b, image)))


@lowers("GetSamplePosition")
def _sample_position(call: BuiltinCall) -> Value:
    b, count = call.b, call.b.emit("samples", INT, call[0])
    table = Constant(Array(call.type, len(_SAMPLE_POSITIONS)), tuple((x / 16, y / 16) for x, y in _SAMPLE_POSITIONS))
    is_known = b.apply("and", b.apply("lt", b.cast(call[1], UINT), b.cast(count, UINT)), b.apply("lte", count, 16))
    index = b.select(is_known, b.apply("add", b.apply("sub", count, 1), call[1]), constant(INT, 0))
    return Held.of(table).part(b, index).load(b)
