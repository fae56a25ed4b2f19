"""Ray tracing pipelines, ray queries and hit objects: GLSL's and WGSL's functions, and HLSL's intrinsics."""

from shader_lsp.backend.ir.builder import constant, known_integer
from shader_lsp.backend.ir.builtins.registry import BuiltinCall, lowers
from shader_lsp.backend.ir.lowering import operators
from shader_lsp.backend.ir.lowering.concrete_types import is_stateful
from shader_lsp.backend.ir.lowering.places import Memory
from shader_lsp.backend.ir.model import Space, Value
from shader_lsp.semantics.model.types import FLOAT, INT, Matrix, Opaque, Type, matrix

_PASSED = {  # by the name of the parameter that gives the variable's location
    "payload": (Space.RAY_PAYLOAD, Space.INCOMING_RAY_PAYLOAD),
    "callable": (Space.CALLABLE_DATA, Space.INCOMING_CALLABLE_DATA),
    "attributes": (Space.HIT_OBJECT_ATTRIBUTE, Space.HIT_OBJECT_ATTRIBUTE_NV),
}
_RENAMED = {
    "traceNV": "traceRayEXT",
    "executeCallableNV": "executeCallableEXT",
    "hitObjectReorderExecuteEXT": "hitObjectReorderExecuteShaderEXT",
}


def _variable_at(call: BuiltinCall, name: str) -> Value:
    location = known_integer(call[name])
    for variable in call.frame.lowering.program.globals:
        if variable.type.space in _PASSED[name] and variable.qualifiers.layout.get("location") == location:
            return variable
    raise call.unsupported(f"with no variable at location {location}")


def _operand(call: BuiltinCall, position: int, name: str) -> Value:
    if name in _PASSED:
        return _variable_at(call, name)
    if is_stateful(call.node.operands[position].type):
        return call.memory(position).pointer(call.b)
    return call.b.convert(call[name], INT) if name == "committed" else call[name]


@lowers(
    "traceRay{EXT,MotionNV}|traceNV|executeCallable{EXT,NV}|reportIntersectionEXT",
    "rayQuery{Initialize,Proceed,Terminate,GenerateIntersection,ConfirmIntersection}EXT",
    "rayQueryGet{RayTMin,RayFlags,WorldRayOrigin,WorldRayDirection}EXT",
    "rayQueryGetIntersection{Type,T,InstanceCustomIndex,InstanceId,InstanceShaderBindingTableRecordOffset}EXT",
    "rayQueryGetIntersection{GeometryIndex,PrimitiveIndex,Barycentrics,FrontFace,CandidateAABBOpaque}EXT",
    "rayQueryGetIntersection{ObjectRayOrigin,ObjectRayDirection,ObjectToWorld,WorldToObject,TriangleVertexPositions}EXT",
    "{rayQueryGetIntersection,hitObjectGet}{ClusterId,SpherePosition,SphereRadius,LSSPositions,LSSRadii}NV",
    "{rayQuery,hitObject}Is{Sphere,LSS}HitNV|rayQueryGetIntersectionLSSHitValueNV",
    "fetchMicroTriangleVertex{Position,Barycentric}NV",
    "hitObject{TraceRay,RecordMiss}{,Motion}{NV,EXT}|hitObjectRecordHit{,WithIndex}{,Motion}NV",
    "hitObject{RecordEmpty,ExecuteShader,IsEmpty,IsHit,IsMiss}{NV,EXT}|reorderThread{NV,EXT}",
    "hitObject{,Trace,TraceMotion}ReorderExecuteEXT|hitObject{RecordFromQuery,SetShaderBindingTableRecordIndex}EXT",
    "hitObjectGet{RayTMin,RayTMax,CurrentTime,WorldRayOrigin,WorldRayDirection,ObjectRayOrigin}{NV,EXT}",
    "hitObjectGet{ObjectRayDirection,ObjectToWorld,WorldToObject,InstanceCustomIndex,InstanceId,HitKind}{NV,EXT}",
    "hitObjectGet{GeometryIndex,PrimitiveIndex,Attributes,ShaderBindingTableRecordIndex}{NV,EXT}",
    "hitObjectGetShaderRecordBufferHandle{NV,EXT}|hitObjectGet{RayFlags,IntersectionTriangleVertexPositions}EXT",
)
def _instruction(call: BuiltinCall) -> Value:
    """The operands are the arguments, except that a hint comes last, and a written argument takes the result."""
    op, parameters = _RENAMED.get(call.operation, call.operation), call.node.function.parameters[: len(call.places)]
    if op.startswith("reorderThread"):
        op = op.replace("Thread", "ThreadWithHitObject" if "hit" in call.named else "ThreadWithHint")
    read = [(position, each.name) for position, each in enumerate(parameters) if not each.is_written]
    operands = [_operand(call, *each) for each in sorted(read, key=lambda each: each[1] in ("hint", "bits"))]
    written = next((call.named[each.name] for each in parameters if each.is_written), None)
    result = call.b.emit(op, written.type if written else call.type, *operands)
    if written:
        written.store(call.b, result)
    return result


@lowers("ignoreIntersectionNV|terminateRayNV")
def _leave(call: BuiltinCall) -> None:
    call.b.do("terminate_ray" if "terminate" in call.operation else "ignore_intersection")


_TRANSFORM = matrix(FLOAT, 4, 3)
_BUILTINS = {
    "DispatchRaysIndex": "LaunchIdKHR",
    "DispatchRaysDimensions": "LaunchSizeKHR",
    "HitKind": "HitKindKHR",
    "WorldRayOrigin": "WorldRayOriginKHR",
    "WorldRayDirection": "WorldRayDirectionKHR",
    "RayTMin": "RayTminKHR",
    "RayTCurrent": "RayTmaxKHR",
    "RayFlags": "IncomingRayFlagsKHR",
    "ObjectRayOrigin": "ObjectRayOriginKHR",
    "ObjectRayDirection": "ObjectRayDirectionKHR",
    "PrimitiveIndex": "PrimitiveId",
    "InstanceID": "InstanceCustomIndexKHR",
    "InstanceIndex": "InstanceId",
    "GeometryIndex": "RayGeometryIndexKHR",
    **{f"{name}{shape}": f"{name}KHR" for name in ("ObjectToWorld", "WorldToObject") for shape in ("", "3x4", "4x3")},
}
_ACTIONS = {
    "Proceed": "Proceed",
    "Abort": "Terminate",
    "CommitNonOpaqueTriangleHit": "ConfirmIntersection",
    "CommitProceduralPrimitiveHit": "GenerateIntersection",
}
_OF_HIT = {
    "Status": "Type",
    "Type": "Type",
    "RayT": "T",
    "TriangleRayT": "T",
    "TriangleBarycentrics": "Barycentrics",
    "TriangleFrontFace": "FrontFace",
    "InstanceIndex": "InstanceId",
    "InstanceID": "InstanceCustomIndex",
    "InstanceContributionToHitGroupIndex": "InstanceShaderBindingTableRecordOffset",
    **{name: name for name in ("GeometryIndex", "PrimitiveIndex", "ObjectRayOrigin", "ObjectRayDirection")},
    **{f"{name}{shape}": name for name in ("ObjectToWorld", "WorldToObject") for shape in ("3x4", "4x3")},
}


def _native_type(call: BuiltinCall) -> Type:
    return _TRANSFORM if isinstance(call.type, Matrix) else call.type


def _oriented(call: BuiltinCall, value: Value) -> Value:
    return value if value.type is call.type else operators.transpose(call.b, value)


@lowers(*_BUILTINS)
def _of_ray(call: BuiltinCall) -> Value:
    if call.places:
        return call.b.emit(f"rayQueryGet{call.operation}EXT", call.type, call.memory().pointer(call.b))
    return _oriented(
        call, call.frame.lowering.builtin_input(_BUILTINS[call.operation], _native_type(call)).load(call.b)
    )


@lowers(*_ACTIONS)
def _act(call: BuiltinCall) -> Value:
    others = [call[at] for at in range(1, len(call.places))]
    return call.b.emit(f"rayQuery{_ACTIONS[call.operation]}EXT", call.type, call.memory().pointer(call.b), *others)


@lowers(*(f"{{Candidate,Committed}}{name}" for name in _OF_HIT))
def _of_hit(call: BuiltinCall) -> Value:
    name, is_committed = _OF_HIT[call.operation[len("Candidate") :]], call.operation.startswith("Committed")
    query = call.memory().pointer(call.b)
    return _oriented(
        call, call.b.emit(f"rayQueryGetIntersection{name}EXT", _native_type(call), query, constant(INT, is_committed))
    )


@lowers("CandidateProceduralPrimitiveNonOpaque")
def _is_not_opaque(call: BuiltinCall) -> Value:
    is_opaque = call.b.emit("rayQueryGetIntersectionCandidateAABBOpaqueEXT", call.type, call.memory().pointer(call.b))
    return call.b.apply("not", is_opaque)


@lowers("TraceRayInline")
def _start_query(call: BuiltinCall) -> None:
    b, query = call.b, call.node.operands[0].type
    always = query.arguments[0] if isinstance(query, Opaque) and query.arguments else 0
    flags = b.apply("or", call["flags"], always) if isinstance(always, int) and always else call["flags"]
    b.do(
        "rayQueryInitializeEXT",
        call.memory().pointer(b),
        call["scene"],
        flags,
        call["instanceMask"],
        *b.parts(call["ray"]),
    )


def _passed_in(call: BuiltinCall, space: Space) -> Memory:
    """The last argument, copied to the variable through which the other shader sees it."""
    value = call[len(call.places) - 1]
    memory = call.frame.lowering.carrier(value.type, space)
    memory.store(call.b, value)
    return memory


@lowers("TraceRay")
def _trace(call: BuiltinCall) -> None:
    payload, (*settings, ray) = _passed_in(call, Space.RAY_PAYLOAD), call.values
    call.b.do("traceRayEXT", *settings, *call.b.parts(ray), payload.root)
    call.write("payload", payload.load(call.b))


@lowers("CallShader")
def _call_shader(call: BuiltinCall) -> None:
    data = _passed_in(call, Space.CALLABLE_DATA)
    call.b.do("executeCallableEXT", call[0], data.root)
    call.write("data", data.load(call.b))


@lowers("ReportHit")
def _report_hit(call: BuiltinCall) -> Value:
    _passed_in(call, Space.HIT_ATTRIBUTE)
    return call.b.emit("reportIntersectionEXT", call.type, call[0], call[1])


@lowers("IgnoreHit|AcceptHitAndEndSearch")
def _end_hit(call: BuiltinCall) -> None:
    call.b.do("ignore_intersection" if call.operation == "IgnoreHit" else "terminate_ray")
