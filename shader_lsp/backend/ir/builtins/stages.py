"""Functions that belong to one stage, and those for timing and debugging."""

from shader_lsp.backend.ir.builder import constant, uint
from shader_lsp.backend.ir.builtins import buffer_methods
from shader_lsp.backend.ir.builtins.arithmetic import any_or_all
from shader_lsp.backend.ir.builtins.registry import Use, lowers
from shader_lsp.backend.ir.builtins.synchronization import Orders, barrier
from shader_lsp.backend.ir.lowering.interface.builtin_inputs import upwards
from shader_lsp.backend.ir.lowering.module_info import FIXED_TRANSFORM
from shader_lsp.backend.ir.lowering.places import Memory, Stream, Swizzled
from shader_lsp.backend.ir.model import Scope, Space, Value
from shader_lsp.backend.ir.shapes import scalar_of
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.types import FLOAT


@lowers(
    "Emit{,Stream}Vertex|End{,Stream}Primitive|SetMeshOutputsEXT|{begin,end}InvocationInterlock|helperInvocationEXT"
)
def _plain(use: Use) -> Value:
    return use.b.emit(use.operation, use.type, *use.values)


@lowers("SetMeshOutputCounts")
def _set_mesh_outputs(use: Use) -> None:
    use.b.do("SetMeshOutputsEXT", *use.values)


@lowers("ftransform")
def _fixed_transform(use: Use) -> Value:
    matrix, vertex = (use.frame.lowering.global_place(use.frame, each).load(use.b) for each in FIXED_TRANSFORM)
    return use.b.emit("product", use.type, matrix, vertex)


@lowers("RestartStrip")
def _restart_strip(use: Use) -> None:
    use.b.do("EndPrimitive")


@lowers("IsHelperLane")
def _is_helper(use: Use) -> Value:
    is_fragment = use.frame.lowering.stage is Stage.FRAGMENT
    return use.b.emit("helperInvocationEXT", use.type) if is_fragment else constant(use.type, False)


@lowers("ReadClock")
def _read_clock(use: Use) -> Value:
    return use.b.emit("clock", use.type, use[0])


@lowers("EmitMeshTasksEXT")
def _emit_tasks(use: Use) -> None:
    payloads = [each for each in use.frame.lowering.program.globals if each.type.space is Space.TASK_PAYLOAD]
    use.b.do(use.operation, *use.values, *payloads[:1])


@lowers("dFdy{,Fine,Coarse}")
def _slope_upwards(use: Use) -> Value:
    return upwards(use.frame.lowering, use.b, use.b.each(use.operation, use.type, *use.values))


@lowers("interpolateAt{Centroid,Sample,Offset}|EvaluateAttributeSnapped")
def _interpolate(use: Use) -> Value:
    place = use.places[0]
    whole = place.whole if isinstance(place, Swizzled) else place
    if (
        not isinstance(whole, Memory)
        or whole.pointer_type.space is not Space.INPUT
        or scalar_of(whole.type) is not FLOAT
    ):
        raise use.unsupported("on anything but a 32-bit input variable")
    op, others = use.operation, [use[at] for at in range(1, len(use.places))]
    if op.endswith("Snapped"):  # in sixteenths of a pixel
        op, others = "interpolateAtOffset", [use.b.apply("mul", use.b.cast(others[0], FLOAT), 1 / 16)]
    elif op.endswith("Offset"):
        x, y = use.b.parts(others[0])
        others = [use.b.join(x, upwards(use.frame.lowering, use.b, y))]
    result = use.b.emit(op, whole.type, whole.pointer(use.b), *others)
    return use.b.swizzle(result, place.indices) if isinstance(place, Swizzled) else result


@lowers("clock{,2x32}ARB|clockRealtime{,2x32}EXT")
def _clock(use: Use) -> Value:
    return use.b.emit("clock", use.type, uint(Scope.DEVICE if "Realtime" in use.operation else Scope.SUBGROUP))


@lowers("debugPrintfEXT|printf")
def _print(use: Use) -> None:
    use.b.do("debugPrintfEXT", *use.values)


@lowers("Append")
def _append(use: Use) -> None:
    if not isinstance(stream := use.places[0], Stream):
        buffer_methods.append(use)
        return
    stream.outputs.store(use.b, use[1])
    use.b.do("EmitVertex")


@lowers("DispatchMesh")
def _dispatch_mesh(use: Use) -> None:
    """The whole group may have had a part in the payload, and each invocation passes on the same."""
    barrier(use.b, Scope.WORKGROUP, Scope.WORKGROUP, Orders.SHARED)
    *counts, value = use.values
    payload = use.frame.lowering.carrier(value.type, Space.TASK_PAYLOAD)
    payload.store(use.b, value)
    use.b.do("EmitMeshTasksEXT", *counts, payload.root)


@lowers("clip")
def _clip(use: Use) -> None:
    with use.b.inside(use.b.fork(any_or_all(use.b, "any", use.b.apply("lt", use[0], 0))).blocks[0]):
        use.b.do("demote")
