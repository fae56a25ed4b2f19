"""What an entry point must write and call: its position, and the calls of mesh and amplification shaders."""

from collections.abc import Iterator

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.tables import objects
from shader_lsp.languages.hlsl.validation.bindings import size_of
from shader_lsp.languages.hlsl.validation.dataflow import root_of, steps_of, variable_of
from shader_lsp.languages.hlsl.validation.reach import Reach, Survival
from shader_lsp.languages.hlsl.validation.stage_parameters import PAYLOAD_BYTES
from shader_lsp.languages.hlsl.validation.usage import Usage
from shader_lsp.semantics.flow.components import full_mask, members_of, place_of
from shader_lsp.semantics.flow.loops import targets_of
from shader_lsp.semantics.flow.summaries import FunctionFlow
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import NO_QUALIFIERS, Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.types import Array, Numeric, Struct, Type
from shader_lsp.source.codes import INVALID_ENTRY_POINT
from shader_lsp.source.problems import Problem
from shader_lsp.source.spans import Span

_WITH_POSITION = (Stage.VERTEX, Stage.TESS_EVALUATION, Stage.GEOMETRY, Stage.MESH)


def position_problems(reach: Reach, flow: FunctionFlow, name: Span) -> Iterator[Problem]:
    """DXC asks only that some path writes each component."""
    if reach.entry.stage not in _WITH_POSITION:
        return
    for type_, qualifiers, written in _outputs(reach, flow):
        if missing := _unwritten(type_, qualifiers, written):
            what = "'SV_Position'" if missing == "xyzw" else f"the '{missing}' of 'SV_Position'"
            yield Problem(hlsl_codes.INCOMPLETE_POSITION, f"'{flow.function.name}' never writes {what}", name)


def _outputs(reach: Reach, flow: FunctionFlow) -> Iterator[tuple[Type, Qualifiers, int]]:
    function = flow.function
    if reach.entry.stage is Stage.GEOMETRY:
        for parameter in function.parameters:
            if objects.tag_of(parameter.type, "methods") == "stream" and (vertex := objects.element_of(parameter.type)):
                yield vertex, NO_QUALIFIERS, _appended(reach, parameter.type)
        return
    if reach.entry.stage is not Stage.MESH and flow.assignments.exits:
        yield function.result, function.result_qualifiers or NO_QUALIFIERS, flow.assignments.result.sometimes
    for each in flow.definition.parameters:
        if each.qualifiers.storage is Storage.OUT_PARAMETER:
            usage = reach.usages[function.key]
            element = each.type.element if isinstance(each.type, Array) else each.type
            yield element, each.qualifiers, _written(usage, each)


def _written(usage: Usage, variable: Variable) -> int:
    """On any path; of an array, in any element."""
    mask = 0
    for target in (each for node in usage.nodes for each in targets_of(node)):
        if (place := place_of(target)) and place.variable is variable:
            mask |= place.mask
    if isinstance(variable.type, Array) and (size := full_mask(variable.type.element).bit_length()):
        for shift in range(size, mask.bit_length(), size):
            mask |= mask >> shift
    return mask


def _appended(reach: Reach, stream: Type) -> int:
    mask = 0
    for usage in reach.usages.values():
        unset = {each.variable for each in usage.all_of(tree.Declare) if each.initializer is None}
        for call in usage.intrinsics:
            if call.function.name == "Append" and call.operands[0].type == stream:
                vertex = call.operands[1]
                if not isinstance(vertex, tree.Name) or vertex.variable not in unset:
                    return -1
                mask |= _written(usage, vertex.variable)
    return mask


def _unwritten(type_: Type, qualifiers: Qualifiers, written: int) -> str:
    if isinstance(type_, Struct):
        parts = members_of(type_, written)
        return next(filter(None, (_unwritten(each.type, each.qualifiers, mask) for each, mask in parts)), "")
    if qualifiers.builtin != "Position" or not isinstance(type_, Numeric) or type_.components != 4:
        return ""
    return "".join(letter for index, letter in enumerate("xyzw") if not written >> index & 1)


def mesh_problems(reach: Reach, name: Span) -> Iterator[Problem]:
    own = reach.usages[reach.entry.function.key]
    is_mesh = reach.entry.stage is Stage.MESH
    word = "SetMeshOutputCounts" if is_mesh else "DispatchMesh"
    calls = [
        (usage, each) for usage in reach.usages.values() for each in usage.intrinsics if each.function.name == word
    ]
    outputs = {each for each in own.definition.parameters if each.qualifiers.storage is Storage.OUT_PARAMETER}
    writes = (
        [each for node in own.nodes for each in targets_of(node) if variable_of(each) in outputs] if is_mesh else []
    )
    yield from _index_problems(reach, own, writes)
    yield from _read_problems(reach, own, outputs if is_mesh else set(), writes)
    yield from _payload_problems(reach, own, calls)
    if not calls:
        if writes:
            yield Problem(
                INVALID_ENTRY_POINT, f"a mesh shader must call '{word}' before it writes", own.span(writes[0])
            )
        elif not is_mesh:
            yield Problem(INVALID_ENTRY_POINT, f"an amplification shader must call '{word}'", name)
    elif len(calls) > 1 or not _always_runs(own, calls[0][1]):
        yield from _placement_problems(reach, own, calls, writes)


def _always_runs(usage: Usage, call: tree.Call) -> bool:
    """The usual case, which is told with no data flow."""
    statements = usage.definition.body.statements
    returns = (each for each in usage.all_of(tree.Jump) if each.kind is tree.JumpKind.RETURN)
    is_plain = any(isinstance(each, tree.Evaluate) and each.expression is call for each in statements)
    return is_plain and all(each.start > call.start for each in returns)


def _placement_problems(
    reach: Reach, own: Usage, calls: list[tuple[Usage, tree.Call]], writes: list[tree.Expression]
) -> Iterator[Problem]:
    sites = [(usage, call, frame) for usage, call in calls for frame in reach.frames_of(usage)]
    sites = [each for each in sites if reach.runs(each[1], each[2])]
    kept = [each for each in sites if reach.runs(each[1], each[2]) is Survival.KEPT]
    if len(kept) > 1:
        usage, call, _ = kept[-1]
        message = f"'{call.function.name}' may stand only once in a shader, even in different branches"
        yield Problem(INVALID_ENTRY_POINT, message, usage.span(call))
    elif len(sites) == len(kept) == 1:
        usage, call, frame = kept[0]
        guards = reach.guards(call, frame) or []
        conditions = [each for each, place in guards if not each.is_loop and reach.varies(each.condition, place)]
        if reach.entry.stage is Stage.MESH:
            # Only the writes need it, and a write under a condition of its own may be one that follows the call.
            around = [own.dataflow.guards.get(each) for each in writes]
            is_passed = any(each is not None and set(each) < set(conditions) for each in around)
        else:
            is_passed = bool(conditions)
        if is_passed:
            message = f"every thread must call '{call.function.name}', and a condition lets some pass it by"
            yield Problem(INVALID_ENTRY_POINT, message, usage.span(call))


def _index_problems(reach: Reach, own: Usage, writes: list[tree.Expression]) -> Iterator[Problem]:
    for target in writes:
        variable = variable_of(target)
        is_partial = variable and "indices" in variable.qualifiers.flags and len(steps_of(target)) > 1
        if is_partial and reach.runs(_writer_of(own, target), reach.frames_of(own)[0]) is Survival.KEPT:
            yield Problem(
                INVALID_ENTRY_POINT, "the indices of a primitive must be written as a whole", own.span(target)
            )


def _read_problems(
    reach: Reach, own: Usage, outputs: set[Variable], writes: list[tree.Expression]
) -> Iterator[Problem]:
    written = set(map(root_of, writes))
    reads: list[tree.Expression] = [
        each for each in own.all_of(tree.Name) if each.variable in outputs and each not in written
    ]
    reads += (each for each in own.all_of(tree.Assign) if each.op and variable_of(each.target) in outputs)
    for each in reads:
        if reach.survival(own, each)[0] is Survival.KEPT:
            yield Problem(INVALID_ENTRY_POINT, "a mesh shader cannot read its outputs; keep a copy", own.span(each))


def _writer_of(usage: Usage, target: tree.Expression) -> tree.TreeNode:
    return next(each for each in usage.nodes if target in targets_of(each))


def _payload_problems(reach: Reach, own: Usage, calls: list[tuple[Usage, tree.Call]]) -> Iterator[Problem]:
    payloads = [(usage, call.operands[-1]) for usage, call in calls if reach.entry.stage is Stage.TASK]
    payloads += [(own, each) for each in own.all_of(tree.Name) if "payload" in each.variable.qualifiers.flags][:1]
    for usage, value in payloads:
        if isinstance(value.type, Numeric | Array):
            yield Problem(INVALID_ENTRY_POINT, "the payload must be a struct", usage.span(value))
        elif (size := size_of(value.type)) > PAYLOAD_BYTES:
            message = f"the payload takes {size:,} bytes, and may take {PAYLOAD_BYTES:,} at most"
            yield Problem(hlsl_codes.TOO_LARGE, message, usage.span(value))
