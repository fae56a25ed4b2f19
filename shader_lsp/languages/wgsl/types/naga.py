"""The types and constants that naga predeclares beyond the specification."""

from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Phase, Variable
from shader_lsp.semantics.model.types import (
    BOOL,
    DOUBLE,
    FLOAT,
    INT64,
    UINT,
    UINT64,
    Array,
    Member,
    Opaque,
    Scalar,
    Struct,
    Type,
    matrix,
    vector,
)
from shader_lsp.source.immutable import immutable

WIDE_SCALARS = {"i64": INT64, "u64": UINT64, "f64": DOUBLE}
WIDE_SUFFIXES: dict[str, Scalar] = {"li": INT64, "lu": UINT64, "lf": DOUBLE}
RAY_QUERY = Opaque("ray_query")
ACCELERATION_STRUCTURE = Opaque("acceleration_structure")


@immutable()
class BindingArray(Array):
    """Many resources of one type at one binding."""


def _struct(name: str, **members: Type) -> Struct:
    return Struct(name, tuple(Member(each, type_, None, owner=name) for each, type_ in members.items()), None)


_POINT, _TRANSFORM = vector(FLOAT, 3), matrix(FLOAT, 4, 3)
_INDICES = ("instance_custom_data", "instance_index", "sbt_record_offset", "geometry_index", "primitive_index")
NAGA_TYPES: dict[str, Type] = {
    **WIDE_SCALARS,
    RAY_QUERY.name: RAY_QUERY,
    ACCELERATION_STRUCTURE.name: ACCELERATION_STRUCTURE,
    "RayDesc": _struct("RayDesc", flags=UINT, cull_mask=UINT, tmin=FLOAT, tmax=FLOAT, origin=_POINT, dir=_POINT),
    "RayIntersection": _struct(
        "RayIntersection",
        kind=UINT,
        t=FLOAT,
        **dict.fromkeys(_INDICES, UINT),
        barycentrics=vector(FLOAT, 2),
        front_face=BOOL,
        object_to_world=_TRANSFORM,
        world_to_object=_TRANSFORM,
        instance_custom_index=UINT,  # the earlier names of the first two indices
        instance_id=UINT,
    ),
}
NAGA_GENERATORS = ("binding_array", RAY_QUERY.name, ACCELERATION_STRUCTURE.name)

_FLAGS = (
    *("FORCE_OPAQUE", "FORCE_NO_OPAQUE", "TERMINATE_ON_FIRST_HIT", "SKIP_CLOSEST_HIT_SHADER", "CULL_BACK_FACING"),
    *("CULL_FRONT_FACING", "CULL_OPAQUE", "CULL_NO_OPAQUE", "SKIP_TRIANGLES", "SKIP_AABBS"),
)
_VALUES = {
    "RAY_FLAG_NONE": 0,
    **{f"RAY_FLAG_{name}": 1 << bit for bit, name in enumerate(_FLAGS)},
    **{f"RAY_QUERY_INTERSECTION_{name}": at for at, name in enumerate(("NONE", "TRIANGLE", "GENERATED", "AABB"))},
}
NAGA_CONSTANTS = {
    name: Variable(name, UINT, None, Qualifiers(Storage.CONSTANT), Phase.CONSTANT, value)
    for name, value in _VALUES.items()
}
