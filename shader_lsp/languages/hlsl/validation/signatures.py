"""The inputs and the outputs of an entry point, each taken as a whole: types, interpolation and room."""

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.declarations.annotations import split_semantic, system_value
from shader_lsp.languages.hlsl.rules.interfaces import Placed, Value, rows_of
from shader_lsp.languages.hlsl.validation.strictness import Judge
from shader_lsp.languages.hlsl.version import shader_model
from shader_lsp.semantics.flow.components import size_of
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.symbols import Role, Variable
from shader_lsp.semantics.model.types import Array, Matrix, Member, Numeric, innermost
from shader_lsp.source import codes
from shader_lsp.source.phrases import listed
from shader_lsp.source.spans import Extent

INTERPOLATED = frozenset(("smooth", "centroid", "noperspective", "sample"))
_SEMANTIC = hlsl_codes.INVALID_SEMANTIC
_REGISTERS, _DISTANCES = 32, 8
_WITH_SIGNATURE = (Stage.VERTEX, Stage.TESS_CONTROL, Stage.TESS_EVALUATION, Stage.GEOMETRY, Stage.FRAGMENT)
_OUTSIDE_SIGNATURE = ("sv_coverage", "sv_innercoverage", "sv_viewid")
_DEPTHS = ("sv_depth", "sv_depthgreaterequal", "sv_depthlessequal")
_Side = list[tuple[Extent, str, Value]]  # each value with its place, and its semantic in lower case with no index


def check_signatures(judge: Judge, stage: Stage, inputs: Placed, outputs: Placed) -> None:
    sides: list[_Side] = [
        [(value.span or node, split_semantic(value.qualifiers.semantic)[0], value) for node, value in placed]
        for placed in (inputs, outputs)
    ]
    for is_output, side in zip((False, True), sides, strict=True):
        for where, _, value in side:
            _check_value(judge, stage, where, value, is_output=is_output)
        if stage in (Stage.VERTEX, Stage.FRAGMENT):
            _check_room(judge, side, is_packed=is_output or stage is Stage.FRAGMENT)
        if judge.context.version.is_vulkan and judge.context.version.is_target_known:
            _check_locations(judge, stage, (inputs, outputs)[is_output], is_output=is_output)
    if judge.context.version.is_vulkan:
        for where, _, value in [each for side in sides for each in side if "index" in each[2].qualifiers.layout]:
            _check_index(judge, stage, where, value)
    if stage is Stage.VERTEX:
        _check_legacy_position(judge, outputs)
    elif stage is Stage.FRAGMENT:
        _check_pixel(judge, *sides)


def _check_value(judge: Judge, stage: Stage, where: Extent, value: Value, *, is_output: bool) -> None:
    type_, flags, semantic = innermost(value.type), value.qualifiers.flags, value.qualifiers.semantic
    if not isinstance(type_, Numeric) or not semantic:
        return
    is_attribute, is_pixel_input = (not is_output and stage is each for each in (Stage.VERTEX, Stage.FRAGMENT))
    if type_.scalar.bits == 64:
        judge.refuse(codes.INVALID_TYPE, where, f"'{semantic}' is 64 bits wide, which no input or output can be")
    elif (
        not type_.scalar.is_float and flags & INTERPOLATED and (is_pixel_input or (is_output and stage is Stage.VERTEX))
    ):
        message = f"'{semantic}' is not floating-point, and cannot be interpolated"
        if split_semantic(semantic)[0] not in _OUTSIDE_SIGNATURE:
            judge.refuse(
                codes.INVALID_QUALIFIER, where, message, on_vulkan=is_pixel_input and not system_value(semantic)
            )
    row = system_value(semantic)
    if row is None or stage.value not in row.listed("out" if is_output else "in"):
        return
    if (shader_model(row.tags.get("sm", "")) or (0, 0)) > judge.context.version.shader_model:
        judge.refuse(_SEMANTIC, where, f"'{row.name}' needs shader model {row.tags['sm']}", on_vulkan=True)
    elif is_attribute != (row.name == "SV_InstanceID"):
        return  # only a vertex shader gets that one from the system, and none of these others
    elif (kinds := row.listed("kinds")) and (
        type_.scalar.kind.value not in kinds or type_.components > int(row.tags.get("most", 4))
    ):
        wanted = ("one " if "most" in row.tags else "made of ") + listed(f"'{each}'" for each in kinds)
        # Some inputs are not in the signature, and DXC looks at them only where they are read.
        if (
            is_output
            or (stage in _WITH_SIGNATURE and row.name.lower() not in _OUTSIDE_SIGNATURE)
            or _is_read(judge, value)
        ):
            judge.refuse(_SEMANTIC, where, f"'{semantic}' must be {wanted}, not {judge.context.quoted(type_)}")
    elif is_pixel_input and "flat" in flags and row.name in ("SV_Position", "SV_Barycentrics"):
        judge.refuse(codes.INVALID_QUALIFIER, where, f"'{semantic}' cannot be 'nointerpolation'")
    elif row.name == "SV_Target" and isinstance(type_, Matrix) and rows_of(value) > 1:
        judge.refuse(_SEMANTIC, where, f"'{semantic}' cannot be a matrix")


def _is_read(judge: Judge, value: Value) -> bool:
    used = (each.symbol for each in judge.context.result.references if each.role is Role.USE)
    return any(isinstance(each, Variable | Member) and each.name == value.name for each in used)


def _check_room(judge: Judge, side: _Side, *, is_packed: bool) -> None:
    """A vertex shader's inputs take whole registers. The others share them, so their scalars give the least."""
    scalars = distances = 0
    for where, name, value in side:
        if name in ("sv_clipdistance", "sv_culldistance") and is_packed:
            distances += size_of(value.type)
            if distances > _DISTANCES or (isinstance(value.type, Array) and rows_of(value) > 2):
                message = f"clip and cull distances must fit in two registers, {_DISTANCES} numbers in all"
                judge.refuse(hlsl_codes.TOO_LARGE, where, message)
                return
        if isinstance(type_ := innermost(value.type), Numeric) and (name == "sv_position" or not system_value(name)):
            width = type_.components if not isinstance(type_, Matrix) else min(type_.rows, type_.columns)
            scalars += rows_of(value) * (width if is_packed else 4)
            if scalars > _REGISTERS * 4 or rows_of(value) > _REGISTERS:
                message = f"'{value.qualifiers.semantic}' does not fit in the {_REGISTERS} registers between stages"
                judge.refuse(hlsl_codes.TOO_LARGE, where, message)
                return


def _check_pixel(judge: Judge, inputs: _Side, outputs: _Side) -> None:
    depths = [(where, name) for where, name, _ in outputs if name in _DEPTHS]
    if len({name for _, name in depths}) > 1:
        judge.refuse(_SEMANTIC, depths[-1][0], "a pixel shader can have only one depth output")
    places = {name: where for where, name, _ in inputs}
    if "sv_coverage" in places and "sv_innercoverage" in places:
        judge.refuse(_SEMANTIC, places["sv_innercoverage"], "'SV_InnerCoverage' cannot be combined with 'SV_Coverage'")
    weights = [
        (where, "noperspective" in each.qualifiers.flags | each.inherited)
        for where, name, each in inputs
        if name == "sv_barycentrics"
    ]
    if len({is_linear for _, is_linear in weights}) < len(weights):
        message = "of two 'SV_Barycentrics', exactly one must be 'noperspective'"
        judge.refuse(_SEMANTIC, weights[-1][0], message, on_vulkan=True)
    is_per_sample = "sv_sampleindex" in places or any(
        "sample" in each.qualifiers.flags | each.inherited for _, _, each in inputs
    )
    if any(name != "sv_depth" for _, name in depths) and not is_per_sample:
        for where, name, value in inputs:
            if name == "sv_position" and "centroid" not in value.qualifiers.flags | value.inherited:
                message = "'SV_Position' must be 'centroid' or 'sample' in a shader that bounds its depth"
                judge.refuse(codes.INVALID_QUALIFIER, where, message)


def _check_legacy_position(judge: Judge, outputs: Placed) -> None:
    """Only of the result itself: in a struct, `POSITION` is often meant for a hull shader."""
    for node, value in outputs[:1]:
        semantic = value.qualifiers.semantic
        if not value.name and split_semantic(semantic) == ("position", 0):
            message = f"'{semantic}' is an ordinary output, and places no vertex; did you mean 'SV_Position'?"
            judge.context.report(hlsl_codes.LEGACY_SEMANTIC, node, message)


def _check_index(judge: Judge, stage: Stage, where: Extent, value: Value) -> None:
    layout = value.qualifiers.layout
    if stage is not Stage.FRAGMENT:
        message = "'vk::index' is only for a pixel shader"
    elif layout["index"] not in (0, 1):
        message = "'vk::index' must be 0 or 1"
    elif layout.get("location") != 0:
        message = "'vk::index' needs '[[vk::location(0)]]'"
    else:
        return
    judge.refuse(hlsl_codes.INVALID_ATTRIBUTE, where, message, on_vulkan=True)


def _check_locations(judge: Judge, stage: Stage, placed: Placed, *, is_output: bool) -> None:
    """Either all that are not built in have a `vk::location`, or none has."""
    is_attribute = stage is Stage.VERTEX and not is_output
    own = [
        (node, value)
        for node, value in placed
        if "inline-spirv" not in value.qualifiers.flags
        and not value.qualifiers.semantic.lower().startswith("sv_target")
        and (not value.qualifiers.builtin or (is_attribute and value.qualifiers.builtin == "Position"))
    ]
    lacking = [(node, value) for node, value in own if "location" not in value.qualifiers.layout]
    if lacking and len(lacking) < len(own) and stage not in (Stage.TESS_CONTROL, Stage.TESS_EVALUATION):
        node, value = lacking[0]
        role = "output" if is_output else "input"
        message = f"'{value.qualifiers.semantic}' needs a 'vk::location', as another {role} has one"
        judge.refuse(hlsl_codes.INVALID_ATTRIBUTE, value.span or node, message, on_vulkan=True)
