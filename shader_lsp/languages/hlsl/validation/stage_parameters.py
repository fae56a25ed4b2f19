"""The parameters that only some stages have: streams, patches, and a mesh shader's arrays."""

from typing import NamedTuple

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.declarations.annotations import system_value
from shader_lsp.languages.hlsl.declarations.attributes import Attributes
from shader_lsp.languages.hlsl.declarations.signatures import Signature
from shader_lsp.languages.hlsl.declarations.specifiers import Specified
from shader_lsp.languages.hlsl.rules.availability import stage_name
from shader_lsp.languages.hlsl.rules.interfaces import parameter_values
from shader_lsp.languages.hlsl.syntax import keywords
from shader_lsp.languages.hlsl.tables import objects
from shader_lsp.languages.hlsl.types.traits import is_unknown
from shader_lsp.languages.hlsl.validation.bindings import size_of
from shader_lsp.languages.hlsl.validation.signatures import INTERPOLATED
from shader_lsp.languages.hlsl.validation.strictness import Judge
from shader_lsp.semantics.flow import components
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Parameter
from shader_lsp.semantics.model.types import UINT, Array, Opaque, innermost, is_opaque, vector
from shader_lsp.source.codes import INVALID_ENTRY_POINT
from shader_lsp.syntax.nodes import Node

PAYLOAD_BYTES = 16_384
_GEOMETRY_SCALARS, _CONTROL_POINTS, _MESH_COUNT, _MESH_BYTES = 1_024, 32, 256, 32_768
_STAGES = {
    "InputPatch": (Stage.TESS_CONTROL, Stage.GEOMETRY),
    "OutputPatch": (Stage.TESS_EVALUATION,),
    **dict.fromkeys(("PointStream", "LineStream", "TriangleStream"), (Stage.GEOMETRY,)),
}
_CORNERS = {"lines": 2, "triangles": 3}


class _Written(NamedTuple):
    parameter: Parameter
    where: Node
    specified: Specified


def check_parameters(judge: Judge, name: Node, signature: Signature, stage: Stage) -> None:
    pairs = zip(signature.function.parameters, signature.parameters, strict=True)
    written = [_Written(parameter, node if node.text else name, specified) for parameter, (node, specified) in pairs]
    for each in written:
        _check_parameter(judge, each, stage)
    if any(is_unknown(each.parameter.type) for each in written):
        return
    if stage is Stage.GEOMETRY:
        _check_streams(judge, name, written, signature.specified.attributes)
    elif stage is Stage.MESH:
        _check_mesh(judge, written, signature.specified.attributes)


def _check_parameter(judge: Judge, written: _Written, stage: Stage) -> None:
    parameter, where, specified = written
    type_ = parameter.type
    is_resource = is_opaque(innermost(type_)) and objects.tag_of(innermost(type_), "register")
    if isinstance(type_, Opaque) and stage not in _STAGES.get(type_.name, (stage,)):
        judge.refuse(INVALID_ENTRY_POINT, where, f"a {stage_name(stage)} shader cannot take '{type_.name}'")
    elif isinstance(type_, Opaque) and objects.tag_of(type_, "patch"):
        if isinstance(count := type_.arguments[-1], int) and count > _CONTROL_POINTS:
            judge.refuse(hlsl_codes.TOO_LARGE, where, f"a patch has {_CONTROL_POINTS} control points at most")
    elif is_resource or "uniform" in specified.words:
        if not all(each.qualifiers.semantic for each in parameter_values(parameter)) or (
            is_resource and not parameter.qualifiers.semantic
        ):
            message = f"an entry point cannot take a uniform or a resource; make '{parameter.name}' a global"
            judge.refuse(INVALID_ENTRY_POINT, where, message)
    elif not keywords.PRIMITIVES.isdisjoint(specified.words) and _is_single(parameter):
        judge.refuse(INVALID_ENTRY_POINT, where, "the vertices of a primitive must be an array")


def _is_single(parameter: Parameter) -> bool:
    return not isinstance(parameter.type, Array) and not is_opaque(parameter.type) and not is_unknown(parameter.type)


def _check_streams(judge: Judge, name: Node, written: list[_Written], attributes: Attributes) -> None:
    streams = [each for each in written if objects.tag_of(each.parameter.type, "methods") == "stream"]
    if not streams:
        judge.refuse(INVALID_ENTRY_POINT, name, "a geometry shader needs a stream, such as 'inout TriangleStream<T>'")
    for parameter, where, _ in written:
        is_input = isinstance(parameter.type, Array) and not parameter.is_written
        if is_input and not any(keywords.PRIMITIVES & each.specified.words.keys() for each in written):
            judge.refuse(INVALID_ENTRY_POINT, where, "the vertices need their primitive, such as 'triangle'")
            break
    for parameter, where, _ in streams if len(streams) > 1 else ():
        if isinstance(parameter.type, Opaque) and parameter.type.name != "PointStream":
            judge.refuse(INVALID_ENTRY_POINT, where, "with several streams, each must be a 'PointStream'")
    attribute = attributes.get("maxvertexcount")
    scalars = max(
        (sum(components.size_of(v.type) for v in parameter_values(each.parameter)) for each in streams), default=0
    )
    if attribute and (count := attribute.number() or 0) <= _GEOMETRY_SCALARS < count * scalars:
        message = (
            f"{count} vertices of {scalars} numbers make {count * scalars:,}, and the most is {_GEOMETRY_SCALARS:,}"
        )
        judge.refuse(hlsl_codes.TOO_LARGE, attribute.node, message)


def _check_mesh(judge: Judge, written: list[_Written], attributes: Attributes) -> None:
    counts: dict[str, int] = {}
    size = 0
    for each in written:
        role = next((word for word in ("vertices", "indices", "primitives") if word in each.specified.words), "")
        parameter, where, type_ = each.parameter, each.where, each.parameter.type
        if not role:
            continue
        if parameter.qualifiers.storage is Storage.IN_PARAMETER or not isinstance(type_, Array) or not type_.length:
            judge.refuse(INVALID_ENTRY_POINT, where, f"the {role} must be an 'out' array with a size", on_vulkan=True)
            continue
        counts[role] = type_.length
        if type_.length > _MESH_COUNT:
            judge.refuse(hlsl_codes.TOO_LARGE, where, f"a mesh shader makes {_MESH_COUNT} {role} at most")
        elif role != "vertices" and len({counts.get(word, type_.length) for word in ("indices", "primitives")}) > 1:
            judge.refuse(
                INVALID_ENTRY_POINT, where, "the indices and the primitives must be equally many", on_vulkan=True
            )
        elif role == "indices":
            topology = attributes.get("outputtopology")
            corners = _CORNERS.get(topology.word) if topology else None
            if corners and type_.element is not vector(UINT, corners):
                judge.refuse(INVALID_ENTRY_POINT, where, f"the indices of this topology must be 'uint{corners}'")
        else:
            _check_mesh_values(judge, each, role)
            # DXC counts elements in blocks of 32.
            size += -(-type_.length // 32) * 32 * size_of(type_.element)
            if size > _MESH_BYTES:
                message = f"the outputs take {size:,} bytes, and a mesh shader has {_MESH_BYTES:,}"
                judge.refuse(hlsl_codes.TOO_LARGE, where, message)
                return


def _check_mesh_values(judge: Judge, written: _Written, role: str) -> None:
    for value in parameter_values(written.parameter):
        semantic, where = value.qualifiers.semantic, value.span or written.where
        row = system_value(semantic)
        if row and "mesh" in row.listed("out") and ("primitive" in row.tags) != (role == "primitives"):
            other = "vertices" if role == "primitives" else "primitives"
            judge.refuse(hlsl_codes.INVALID_SEMANTIC, where, f"'{semantic}' belongs to the {other}, not the {role}")
        elif role == "primitives" and value.qualifiers.flags & INTERPOLATED:
            judge.refuse(
                INVALID_ENTRY_POINT, where, f"'{semantic}' is of a whole primitive, and cannot be interpolated"
            )
