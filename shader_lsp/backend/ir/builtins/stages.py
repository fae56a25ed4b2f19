"""Stage-specific built-in functions, and those for timing and debugging."""

from shader_lsp.backend.ir.builder import constant, uint
from shader_lsp.backend.ir.builtins import buffer_methods
from shader_lsp.backend.ir.builtins.arithmetic import any_or_all
from shader_lsp.backend.ir.builtins.registry import BuiltinCall, lower_as_they_are, lowers
from shader_lsp.backend.ir.builtins.synchronization import Orders, barrier
from shader_lsp.backend.ir.lowering.interface.builtin_inputs import upwards
from shader_lsp.backend.ir.lowering.module_info import FIXED_TRANSFORM
from shader_lsp.backend.ir.lowering.places import Memory, Stream, Swizzled
from shader_lsp.backend.ir.model import Scope, Space, Value
from shader_lsp.backend.ir.shapes import scalar_of
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.types import FLOAT

lower_as_they_are(
    "Emit{,Stream}Vertex|End{,Stream}Primitive|SetMeshOutputsEXT|{begin,end}InvocationInterlock|helperInvocationEXT"
)


@lowers("SetMeshOutputCounts")
def _set_mesh_outputs(call: BuiltinCall) -> None:
    call.b.do("SetMeshOutputsEXT", *call.values)


@lowers("ftransform")
def _fixed_transform(call: BuiltinCall) -> Value:
    matrix, vertex = (call.frame.lowering.global_place(call.frame, each).load(call.b) for each in FIXED_TRANSFORM)
    return call.b.emit("product", call.type, matrix, vertex)


@lowers("RestartStrip")
def _restart_strip(call: BuiltinCall) -> None:
    call.b.do("EndPrimitive")


@lowers("IsHelperLane")
def _is_helper(call: BuiltinCall) -> Value:
    is_fragment = call.frame.lowering.stage is Stage.FRAGMENT
    return call.b.emit("helperInvocationEXT", call.type) if is_fragment else constant(call.type, False)


@lowers("ReadClock")
def _read_clock(call: BuiltinCall) -> Value:
    return call.b.emit("clock", call.type, call[0])


@lowers("EmitMeshTasksEXT")
def _emit_tasks(call: BuiltinCall) -> None:
    payloads = [each for each in call.frame.lowering.program.globals if each.type.space is Space.TASK_PAYLOAD]
    call.b.do(call.operation, *call.values, *payloads[:1])


@lowers("dFdy{,Fine,Coarse}")
def _slope_upwards(call: BuiltinCall) -> Value:
    return upwards(call.frame.lowering, call.b, call.b.each(call.operation, call.type, *call.values))


@lowers("interpolateAt{Centroid,Sample,Offset}|EvaluateAttributeSnapped")
def _interpolate(call: BuiltinCall) -> Value:
    place = call.places[0]
    whole = place.whole if isinstance(place, Swizzled) else place
    if (
        not isinstance(whole, Memory)
        or whole.pointer_type.space is not Space.INPUT
        or scalar_of(whole.type) is not FLOAT
    ):
        raise call.unsupported("on anything but a 32-bit input variable")
    op, others = call.operation, [call[at] for at in range(1, len(call.places))]
    if op.endswith("Snapped"):  # in sixteenths of a pixel
        op, others = "interpolateAtOffset", [call.b.apply("mul", call.b.cast(others[0], FLOAT), 1 / 16)]
    elif op.endswith("Offset"):
        x, y = call.b.parts(others[0])
        others = [call.b.join(x, upwards(call.frame.lowering, call.b, y))]
    result = call.b.emit(op, whole.type, whole.pointer(call.b), *others)
    return call.b.swizzle(result, place.indices) if isinstance(place, Swizzled) else result


@lowers("clock{,2x32}ARB|clockRealtime{,2x32}EXT")
def _clock(call: BuiltinCall) -> Value:
    return call.b.emit("clock", call.type, uint(Scope.DEVICE if "Realtime" in call.operation else Scope.SUBGROUP))


@lowers("debugPrintfEXT|printf")
def _print(call: BuiltinCall) -> None:
    call.b.do("debugPrintfEXT", *call.values)


@lowers("Append")
def _append(call: BuiltinCall) -> None:
    if not isinstance(stream := call.places[0], Stream):
        buffer_methods.append(call)
        return
    stream.outputs.store(call.b, call[1])
    call.b.do("EmitVertex")


@lowers("DispatchMesh")
def _dispatch_mesh(call: BuiltinCall) -> None:
    """The whole group may have had a part in the payload, and each invocation passes on the same."""
    barrier(call.b, Scope.WORKGROUP, Scope.WORKGROUP, Orders.SHARED)
    *counts, value = call.values
    payload = call.frame.lowering.carrier(value.type, Space.TASK_PAYLOAD)
    payload.store(call.b, value)
    call.b.do("EmitMeshTasksEXT", *counts, payload.root)


@lowers("clip")
def _clip(call: BuiltinCall) -> None:
    with call.b.inside(call.b.fork(any_or_all(call.b, "any", call.b.apply("lt", call[0], 0))).blocks[0]):
        call.b.do("demote")
