"""Finds an output of a shader, or a component of one, that nothing writes.

The next stage or the render target gets garbage there; in WGSL, zero.

```glsl vert
layout(location = 0) in vec3 position;
layout(location = 0) out vec3 normal;
void main() { gl_Position = vec4(position, 1.0); }
```

```hlsl
float4 main(float3 tint : COLOR) : SV_Target {
    float4 color;
    color.rgb = tint;
    return color;
}
```

An output that some path writes is not reported, nor one that code behind an `#if` or a constant condition may write.
"""

import re
from collections.abc import Iterator

from shader_lsp.lints.flow.support import is_all_known, is_in_inactive_code, quoted
from shader_lsp.lints.lint import Lint
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.flow.components import full_mask, members_of, spelled
from shader_lsp.semantics.flow.summaries import FunctionFlow
from shader_lsp.semantics.language import EntryPoint
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Target
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.types import VOID, Array, Struct, Type
from shader_lsp.source.problems import Code, Note, Problem, Severity

CODE = Code("unwritten-output", "Nothing writes an output of the shader, or a part of one.", Severity.WARNING)


def _check(analysis: Analysis) -> Iterator[Problem]:
    entries = analysis.module.entry_points
    for entry in entries:
        for function in (entry.function, entry.patch_function):
            if not function or (function.result is VOID and not any(each.is_written for each in function.parameters)):
                continue
            if (flow := analysis.flow.of(function)) and flow.is_sound and flow.anchor in analysis.own_segments:
                yield from _signature_problems(analysis, flow)
    if len(entries) == 1:
        yield from _variable_problems(analysis, entries[0])


def _signature_problems(analysis: Analysis, flow: FunctionFlow) -> Iterator[Problem]:
    function, is_zeroed = flow.function, analysis.language.conventions.zeroes_variables
    if is_zeroed and not _may_return_blank(flow):
        return
    found = flow.assignments
    for parameter in flow.definition.parameters:
        if parameter in found.written and found.exits and parameter.span:
            mask = _missing(analysis, parameter.type, parameter.qualifiers, found.written[parameter].sometimes)
            if parts := _unmentioned(analysis, spelled(parameter.name, parameter.type, mask), flow):
                yield Problem(CODE, f"{quoted(parts)} never written", parameter.span)
    exit_ = next((each for each in found.exits if each.returned), None)
    if exit_ and exit_.returned and exit_.jump:
        mask = _missing(analysis, function.result, function.result_qualifiers, found.result.sometimes)
        if parts := _unmentioned(analysis, spelled(exit_.returned.name, function.result, mask), flow):
            message = (
                f"{quoted(parts)} never written, but '{function.name}' returns {'it' if len(parts) == 1 else 'them'}"
            )
            yield Problem(CODE, message, flow.name, (Note("returned here", flow.span(exit_.jump)),))


def _may_return_blank(flow: FunctionFlow) -> bool:
    """Spares a long function the analysis."""
    result = flow.function.result
    declared = [each for each in flow.definition.body.statements if type(each) is tree.Declare and not each.initializer]
    return isinstance(result, Struct) and any(each.variable.type is result for each in declared)


def _missing(analysis: Analysis, type_: Type, qualifiers: Qualifiers | None, written: int) -> int:
    """The components worth a warning."""
    whole = full_mask(type_)
    if written == whole:
        return 0
    if isinstance(type_, Struct) and whole > 1:
        mask = shift = 0
        for member, own in members_of(type_, written):
            mask |= _missing(analysis, member.type, member.qualifiers, own) << shift
            shift += full_mask(member.type).bit_length()
        return mask & whole
    if qualifiers and qualifiers.builtin == "Position" and analysis.options.target is Target.D3D:
        return 0  # an error of its own
    # The rest of a zeroed vector, or of an array, may well be left on purpose.
    is_lenient = isinstance(type_, Array) or analysis.language.conventions.zeroes_variables
    return 0 if written and is_lenient else whole & ~written


def _variable_problems(analysis: Analysis, entry: EntryPoint) -> Iterator[Problem]:
    declared = [each for each in analysis.own_leads.globals if each.qualifiers.storage is Storage.OUTPUT]
    if not declared:
        return
    written = analysis.flow.outputs(entry.function)
    for variable in declared:
        type_, bits = variable.type, written[variable].sometimes if variable in written else 0
        if bits == full_mask(type_) or not variable.span or _is_builtin(variable):
            continue
        mask = _missing(analysis, type_, variable.qualifiers, bits)
        parts = _unmentioned(analysis, spelled(variable.name, type_, mask), None)
        # What only dead code writes is written in another configuration.
        is_dead = not bits and any(variable in flow.changed for flow in analysis.flow.named_from(entry.function))
        if parts and not is_dead and is_all_known(analysis, entry.function):
            yield Problem(CODE, f"the output{'s' * (len(parts) > 1)} {quoted(parts)} never written", variable.span)


def _is_builtin(variable: Variable) -> bool:
    parts = variable.type.members if isinstance(variable.type, Struct) else ()
    return (
        bool(variable.qualifiers.builtin)
        or any(each.name.startswith("gl_") for each in parts)
        or variable.name.startswith("gl_")
    )


def _unmentioned(analysis: Analysis, parts: list[str], flow: FunctionFlow | None) -> list[str]:
    """Without those whose name stands in code that an `#if` leaves out."""
    anchor = flow.anchor if flow else None
    names = [re.findall(r"\w+", re.sub(r"\[\d+]|\.[xyzw]{1,4}$", "", part)) or [part] for part in parts]
    return [
        part for part, words in zip(parts, names, strict=True) if not is_in_inactive_code(analysis, words[-1], anchor)
    ]


LINT = Lint(CODE, check_module=_check, doc=__doc__)
