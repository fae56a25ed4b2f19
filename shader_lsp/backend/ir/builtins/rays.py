"""Ray tracing pipelines, ray queries and hit objects."""

from shader_lsp.backend.ir.builder import known_integer
from shader_lsp.backend.ir.builtins.use import Use, lowers
from shader_lsp.backend.ir.lowering.concrete import is_stateful
from shader_lsp.backend.ir.model import Space, Value
from shader_lsp.semantics.model.types import INT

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
