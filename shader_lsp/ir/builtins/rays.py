"""Ray tracing pipelines and ray queries."""

from shader_lsp.ir.builder import known_integer
from shader_lsp.ir.builtins.use import Use, lowers
from shader_lsp.ir.model import Space, UnsupportedError, Value
from shader_lsp.semantics.types import INT

_PAYLOADS = (Space.RAY_PAYLOAD, Space.INCOMING_RAY_PAYLOAD)
_CALLABLE_DATA = (Space.CALLABLE_DATA, Space.INCOMING_CALLABLE_DATA)


@lowers("traceRayEXT|traceNV|executeCallable{EXT,NV}")
def _with_variable(use: Use) -> None:
    """The last argument is the location of the variable that goes along."""
    *operands, last = use.values
    op, spaces = ("traceRayEXT", _PAYLOADS) if "trace" in use.operation else ("executeCallableEXT", _CALLABLE_DATA)
    location = known_integer(last)
    for variable in use.frame.lowering.program.globals:
        if variable.type.space in spaces and variable.qualifiers.layout.get("location") == location:
            use.b.do(op, *operands, variable)
            return
    raise UnsupportedError(f"'{use.node.function.name}' with no variable at location {location}")


@lowers("reportIntersectionEXT")
def _report(use: Use) -> Value:
    return use.b.emit(use.operation, use.type, *use.values)


@lowers("ignoreIntersectionNV|terminateRayNV")
def _leave(use: Use) -> None:
    use.b.do("terminate_ray" if "terminate" in use.operation else "ignore_intersection")


@lowers(
    "rayQuery{Initialize,Proceed,Terminate,GenerateIntersection,ConfirmIntersection}EXT",
    "rayQueryGet{RayTMin,RayFlags,WorldRayOrigin,WorldRayDirection}EXT",
    "rayQueryGetIntersection{Type,T,InstanceCustomIndex,InstanceId,InstanceShaderBindingTableRecordOffset}EXT",
    "rayQueryGetIntersection{GeometryIndex,PrimitiveIndex,Barycentrics,FrontFace,CandidateAABBOpaque}EXT",
    "rayQueryGetIntersection{ObjectRayOrigin,ObjectRayDirection,ObjectToWorld,WorldToObject,TriangleVertexPositions}EXT",
)
def _query(use: Use) -> Value:
    b, query = use.b, use.memory().pointer(use.b)
    if "committed" not in use.named:
        return b.emit(use.operation, use.type, query, *[use[at] for at in range(1, len(use.places))])
    positions = use.named.get("positions")
    result = b.emit(use.operation, positions.type if positions else use.type, query, b.convert(use["committed"], INT))
    if positions:
        positions.store(b, result)
    return result
