"""Ray tracing pipelines, ray queries and hit objects."""

from shader_lsp.backend.ir.builder import constant, known_integer
from shader_lsp.backend.ir.builtins.registry import Use, lowers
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


def _variable_at(use: Use, name: str) -> Value:
    location = known_integer(use[name])
    for variable in use.frame.lowering.program.globals:
        if variable.type.space in _PASSED[name] and variable.qualifiers.layout.get("location") == location:
            return variable
    raise use.unsupported(f"with no variable at location {location}")


def _operand(use: Use, position: int, name: str) -> Value:
    if name in _PASSED:
        return _variable_at(use, name)
    if is_stateful(use.node.operands[position].type):
        return use.memory(position).pointer(use.b)
    return use.b.convert(use[name], INT) if name == "committed" else use[name]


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
def _instruction(use: Use) -> Value:
    """The operands are the arguments, except that a hint comes last, and a written argument takes the result."""
    op, parameters = _RENAMED.get(use.operation, use.operation), use.node.function.parameters[: len(use.places)]
    if op.startswith("reorderThread"):
        op = op.replace("Thread", "ThreadWithHitObject" if "hit" in use.named else "ThreadWithHint")
    read = [(position, each.name) for position, each in enumerate(parameters) if not each.is_written]
    operands = [_operand(use, *each) for each in sorted(read, key=lambda each: each[1] in ("hint", "bits"))]
    written = next((use.named[each.name] for each in parameters if each.is_written), None)
    result = use.b.emit(op, written.type if written else use.type, *operands)
    if written:
        written.store(use.b, result)
    return result


@lowers("ignoreIntersectionNV|terminateRayNV")
def _leave(use: Use) -> None:
    use.b.do("terminate_ray" if "terminate" in use.operation else "ignore_intersection")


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


def _native_type(use: Use) -> Type:
    return _TRANSFORM if isinstance(use.type, Matrix) else use.type


def _oriented(use: Use, value: Value) -> Value:
    return value if value.type is use.type else operators.transpose(use.b, value)


@lowers(*_BUILTINS)
def _of_ray(use: Use) -> Value:
    if use.places:
        return use.b.emit(f"rayQueryGet{use.operation}EXT", use.type, use.memory().pointer(use.b))
    return _oriented(use, use.frame.lowering.builtin_input(_BUILTINS[use.operation], _native_type(use)).load(use.b))


@lowers(*_ACTIONS)
def _act(use: Use) -> Value:
    others = [use[at] for at in range(1, len(use.places))]
    return use.b.emit(f"rayQuery{_ACTIONS[use.operation]}EXT", use.type, use.memory().pointer(use.b), *others)


@lowers(*(f"{{Candidate,Committed}}{name}" for name in _OF_HIT))
def _of_hit(use: Use) -> Value:
    name, is_committed = _OF_HIT[use.operation[len("Candidate") :]], use.operation.startswith("Committed")
    query = use.memory().pointer(use.b)
    return _oriented(
        use, use.b.emit(f"rayQueryGetIntersection{name}EXT", _native_type(use), query, constant(INT, is_committed))
    )


@lowers("CandidateProceduralPrimitiveNonOpaque")
def _is_not_opaque(use: Use) -> Value:
    is_opaque = use.b.emit("rayQueryGetIntersectionCandidateAABBOpaqueEXT", use.type, use.memory().pointer(use.b))
    return use.b.apply("not", is_opaque)


@lowers("TraceRayInline")
def _start_query(use: Use) -> None:
    b, query = use.b, use.node.operands[0].type
    always = query.arguments[0] if isinstance(query, Opaque) and query.arguments else 0
    flags = b.apply("or", use["flags"], always) if isinstance(always, int) and always else use["flags"]
    b.do(
        "rayQueryInitializeEXT", use.memory().pointer(b), use["scene"], flags, use["instanceMask"], *b.parts(use["ray"])
    )


def _passed_in(use: Use, space: Space) -> Memory:
    """The last argument, copied to the variable through which the other shader sees it."""
    value = use[len(use.places) - 1]
    memory = use.frame.lowering.carrier(value.type, space)
    memory.store(use.b, value)
    return memory


@lowers("TraceRay")
def _trace(use: Use) -> None:
    payload, (*settings, ray) = _passed_in(use, Space.RAY_PAYLOAD), use.values
    use.b.do("traceRayEXT", *settings, *use.b.parts(ray), payload.root)
    use.write("payload", payload.load(use.b))


@lowers("CallShader")
def _call_shader(use: Use) -> None:
    data = _passed_in(use, Space.CALLABLE_DATA)
    use.b.do("executeCallableEXT", use[0], data.root)
    use.write("data", data.load(use.b))


@lowers("ReportHit")
def _report_hit(use: Use) -> Value:
    _passed_in(use, Space.HIT_ATTRIBUTE)
    return use.b.emit("reportIntersectionEXT", use.type, use[0], use[1])


@lowers("IgnoreHit|AcceptHitAndEndSearch")
def _end_hit(use: Use) -> None:
    use.b.do("ignore_intersection" if use.operation == "IgnoreHit" else "terminate_ray")
