"""The methods of HLSL's textures and typed buffers. The object is the first argument."""

from shader_lsp.backend.ir.builder import constant
from shader_lsp.backend.ir.builtins import images
from shader_lsp.backend.ir.builtins.registry import Use, lowers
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
def _gather(use: Use) -> Value:
    b, operands, coord = use.b, images.operands_of(use), use["coord"]
    channel = next((at for at, name in enumerate(_CHANNELS) if use.operation.endswith(name)), 0)
    if not operands["compare"]:
        operands["component"] = constant(INT, channel)
    elif channel:
        raise use.unsupported("in Vulkan, which compares only the first channel")
    type_ = images.result_type(use, images.texel_type(images.image_type(use.places[0])))

    def gather(**more: Value) -> Value:
        return images.with_residency(use, images.access(b, "gather", type_, combined(use), coord, {**operands, **more}))

    offsets = [use[name] for name in use.named if name[:-1] == "offset"]
    if not offsets:
        return gather()
    if all(isinstance(offset, Constant) for offset in offsets):
        return gather(offsets=b.construct(Array(offsets[0].type, 4), offsets))
    # Each offset names the texel that a gather gives last.
    return b.join(*[b.extract(gather(offset=offset), 3) for offset in offsets])


@lowers("CalculateLevelOfDetail{,Unclamped}")
def _level_of_detail(use: Use) -> Value:
    both = use.b.emit("query_lod", vector(FLOAT, 2), combined(use), use["coord"])
    return use.b.extract(both, int(use.operation.endswith("Unclamped")))


def load(use: Use) -> Value:
    b, operands = use.b, images.operands_of(use)
    if coord := use.get("coordAndLod"):
        last = width_of(coord.type) - 1
        coord, operands["lod"] = b.swizzle(coord, range(last)), b.extract(coord, last)
    texel = images.read(b, use.places[0], coord or use["coord"], operands, "status" in use.named)
    return images.narrowed(b, images.with_residency(use, texel), use.type)


def dimensions(use: Use) -> None:
    b, image = use.b, use.places[0]
    sizes = iter(b.parts(images.size(b, image, use.get("lod"), UINT)))
    for name in use.named:
        if name in ("width", "height", "depth", "layers"):
            use.write(name, next(sizes))
        elif name in ("levels", "samples"):
            use.write(name, b.emit(name, UINT, images.bare(b, image)))


@lowers("GetSamplePosition")
def _sample_position(use: Use) -> Value:
    b, count = use.b, use.b.emit("samples", INT, use[0])
    table = Constant(Array(use.type, len(_SAMPLE_POSITIONS)), tuple((x / 16, y / 16) for x, y in _SAMPLE_POSITIONS))
    is_known = b.apply("and", b.apply("lt", b.cast(use[1], UINT), b.cast(count, UINT)), b.apply("lte", count, 16))
    index = b.select(is_known, b.apply("add", b.apply("sub", count, 1), use[1]), constant(INT, 0))
    return Held.of(table).part(b, index).load(b)
