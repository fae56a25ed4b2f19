"""`EvaluateAttribute...` and `GetAttributeAtVertex` read an input anew, so their argument must lead back to one."""

from collections.abc import Iterator

from shader_lsp.languages.hlsl.codes import INVALID_ARGUMENT
from shader_lsp.languages.hlsl.validation.dataflow import root_of, steps_of
from shader_lsp.languages.hlsl.validation.reach import Frame, Reach
from shader_lsp.languages.hlsl.validation.usage import Finding, Usage
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.types import Numeric, Struct

_MOST_COPIES = 16


def evaluation_findings(reach: Reach, usage: Usage) -> Iterator[Finding]:
    for call in usage.evaluations:
        faults = [_fault(reach, call, each) for each in reach.frames_of(usage)]
        if faults and all(faults):
            yield Finding(call, call.operands[0], INVALID_ARGUMENT, f"'{call.function.name}' needs {faults[0]}")


def _fault(reach: Reach, call: tree.Call, frame: Frame) -> str:
    node, passed = call.operands[0], list[Qualifiers]()
    for _ in range(_MOST_COPIES):
        fields = [each for each in steps_of(node) if isinstance(each, tree.Field)]
        passed += [
            each.operand.type.members[each.index].qualifiers for each in fields if isinstance(each.operand.type, Struct)
        ]
        root = root_of(node)
        if not isinstance(root, tree.Name):
            is_computed = isinstance(root, tree.Binary | tree.Unary) and reach.varies(root, frame)
            return "an input of the shader, not a value computed from it" if is_computed else ""
        if root.variable.qualifiers.storage is Storage.UNIFORM:
            return "an input of the shader, not a uniform"
        origins = list(reach.origins(root, frame))
        if len(origins) != 1 or origins[0][0]:
            return ""
        _, source, place = origins[0]
        if source is None:
            is_input = frame.caller is None and root.variable.qualifiers.storage is Storage.IN_PARAMETER
            return _mode_fault(call, [*passed, root.variable.qualifiers]) if is_input else ""
        node, frame = source, place
    return ""


def _mode_fault(call: tree.Call, passed: list[Qualifiers]) -> str:
    flags = {flag for each in passed for flag in each.flags}
    if call.function.name == "GetAttributeAtVertex":
        is_float = isinstance(call.type, Numeric) and call.type.scalar.is_float  # the others are never interpolated
        return "an input that is 'nointerpolation'" if is_float and "flat" not in flags else ""
    if any(each.builtin == "Position" for each in passed):
        return "an input other than 'SV_Position'"
    return "an input that is interpolated" if flags == {"flat"} else ""
