"""Built-in inputs to which OpenGL or Direct3D gives other values than Vulkan does.

Through an upright viewport, Vulkan puts clip space's y = -1 in row 0, as OpenGL does, and so the two count pixels
alike. A host that flips the viewport, to show the picture the right way up, says so through one override.
"""

from collections.abc import Callable

from shader_lsp.backend.ir.builder import Builder
from shader_lsp.backend.ir.lowering.frame import Lowering
from shader_lsp.backend.ir.lowering.places import Adapted, Place
from shader_lsp.backend.ir.model import Override, Value
from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.semantics.model.qualifiers import Qualifiers
from shader_lsp.semantics.model.types import FLOAT, INT

_HEIGHT = "gl_ViewportHeight"  # no shader may declare a name that starts so
_BASES = {
    (Target.OPENGL, "InstanceIndex"): "BaseInstance",
    (Target.D3D, "InstanceIndex"): "BaseInstance",
    (Target.D3D, "VertexIndex"): "BaseVertex",
}


def as_native(lowering: Lowering, place: Place, qualifiers: Qualifiers) -> Place:
    """`place` holds Vulkan's value of the input."""
    api, builtin = lowering.program.native_api, qualifiers.builtin

    def adapted(change: Callable[[Builder, Value], Value]) -> Place:
        return Adapted(place.type, lambda b: change(b, place.load(b)))

    if base := _BASES.get((api, builtin)):
        return adapted(lambda b, index: b.apply("sub", index, _base(lowering, b, base, index)))
    if (api, builtin) == (Target.D3D, "FragCoord"):
        return adapted(lambda b, at: _with(b, at, 3, b.apply("div", 1, b.extract(at, 3))))
    if api is not Target.OPENGL:
        return place
    if builtin == "FragCoord":
        return adapted(lambda b, at: _window_position(lowering, b, at, qualifiers))
    if builtin in ("PointCoord", "SamplePosition"):  # a point's starts at the top, unlike all else in OpenGL
        return adapted(
            lambda b, at: _mirrored(b, at, b.apply("gte" if builtin == "PointCoord" else "lt", _height(lowering), 0))
        )
    if builtin == "Position" and lowering.analysis.options.stage in (Stage.TESS_CONTROL, Stage.GEOMETRY):
        # The stage before could not know that it is not the last, and has made the depth Vulkan's.
        return adapted(
            lambda b, at: _with(b, at, 2, b.apply("sub", b.apply("mul", b.extract(at, 2), 2), b.extract(at, 3)))
        )
    return place


def upwards(lowering: Lowering, b: Builder, value: Value) -> Value:
    """A slope or a step along the window's y."""
    if lowering.program.native_api is not Target.OPENGL:
        return value
    return b.select(b.apply("lt", _height(lowering), 0), b.apply("negation", value), value)


def _base(lowering: Lowering, b: Builder, builtin: str, index: Value) -> Value:
    return b.convert(lowering.builtin_input(builtin, INT).load(b), index.type)


def _height(lowering: Lowering) -> Override:
    program = lowering.program
    found = next((each for each in program.overrides if each.name == _HEIGHT), None)
    if found is None:
        program.overrides.append(found := Override(FLOAT, 0.0, None, name=_HEIGHT))
        program.note(
            f"As in OpenGL, row 0 is the bottom. If you flip the viewport, set {_HEIGHT} to its negative height."
        )
    return found


def _window_position(lowering: Lowering, b: Builder, at: Value, qualifiers: Qualifiers) -> Value:
    height, y = _height(lowering), b.extract(at, 1)
    if is_from_top := "origin_upper_left" in qualifiers.layout:
        lowering.program.note(f"'origin_upper_left' needs {_HEIGHT} to be set, unless the viewport is flipped.")
    is_mirrored = b.apply("gt" if is_from_top else "lt", height, 0)
    at = _with(b, at, 1, b.select(is_mirrored, b.apply("sub", b.apply("abs", height), y), y))
    if "pixel_center_integer" in qualifiers.layout:
        return b.join(b.apply("sub", b.swizzle(at, (0, 1)), 0.5), b.swizzle(at, (2, 3)))
    return at


def _mirrored(b: Builder, at: Value, condition: Value) -> Value:
    y = b.extract(at, 1)
    return _with(b, at, 1, b.select(condition, b.apply("sub", 1, y), y))


def _with(b: Builder, whole: Value, position: int, part: Value) -> Value:
    return b.join(*(part if at == position else b.extract(whole, at) for at in b.positions(whole.type)))
