"""HLSL's ray tracing functions, and the methods of its `RayQuery`."""

from shader_lsp.backend.ir.builder import constant
from shader_lsp.backend.ir.builtins.use import Use, lowers
from shader_lsp.backend.ir.lowering import operators
from shader_lsp.backend.ir.lowering.places import Memory
from shader_lsp.backend.ir.model import Space, Value
from shader_lsp.semantics.model.types import FLOAT, INT, Matrix, Opaque, Type, matrix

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
def _leave(use: Use) -> None:
    use.b.do("ignore_intersection" if use.operation == "IgnoreHit" else "terminate_ray")
