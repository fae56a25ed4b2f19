"""Finds a variable or `out` parameter, or a component of one, that is read before anything has set it.

It holds whatever was in the register. Many drivers happen to give zero, so the shader works until it meets another.

```glsl
float sum(vec4 v) {
    float total;
    for (int i = 0; i < 4; i++) total += v[i];
    return total;
}
```

An `out` parameter does not bring the caller's value in; `inout` does.

```hlsl
void darken(out float3 color) { color *= 0.5; }
```

For Direct3D it is an error where DXC's validation is sure to refuse it: when an entry point does arithmetic with the
value, and returns the outcome. WGSL starts every variable at zero.
"""

from collections.abc import Iterator
from dataclasses import replace

from shader_lsp.lints.flow.support import (
    direction_fix,
    first_reads,
    is_entry_point,
    is_in_inactive_code,
    parts_of,
    zero_fix,
)
from shader_lsp.lints.lint import Lint
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.flow.assignments import UnsetRead
from shader_lsp.semantics.flow.components import place_of
from shader_lsp.semantics.flow.summaries import FunctionFlow
from shader_lsp.semantics.flow.survival import is_computed_into_result
from shader_lsp.semantics.model.options import Target
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.source.problems import Code, Note, Problem, Severity

CODE = Code("uninitialized-variable", "A variable is read before it is set.", Severity.WARNING)
_REFUSED = replace(CODE, severity=Severity.ERROR)


def _check(analysis: Analysis) -> Iterator[Problem]:
    for flow in analysis.own_leads.functions:
        if reads := flow.assignments.unset_reads:
            is_entry = is_entry_point(analysis, flow)
            # What an entry point returns unset is an unwritten output.
            results = [each.jump.result for each in flow.assignments.exits if is_entry and each.jump and each.returned]
            sure = [each for each in reads if not each.bypass and each.node not in results and _is_read(analysis, each)]
            for read in first_reads(sure):
                if not is_in_inactive_code(analysis, read.variable.name, flow.anchor):
                    yield _problem(analysis, flow, read, is_entry=is_entry)


def _is_read(analysis: Analysis, read: UnsetRead) -> bool:
    """An `inout` argument is read only if the callee needs a part of it that is unset."""
    if read.callee is None:
        return True
    callee, position = analysis.flow.of(read.callee[0]), read.callee[1]
    place = place_of(read.node)
    if callee is None or not callee.is_sound or place is None:
        return False
    parameter = callee.definition.parameters[position]
    needed = callee.assignments.needed.get(parameter, 0)
    is_whole = place.variable.type == parameter.type
    return bool(needed & read.mask) if is_whole else bool(needed) and read.mask == place.mask


def _problem(analysis: Analysis, flow: FunctionFlow, read: UnsetRead, *, is_entry: bool) -> Problem:
    variable, span = read.variable, flow.span(read.node)
    notes = (Note("declared here", variable.span),) if variable.span else ()
    if read.is_in_initializer:
        return Problem(CODE, f"'{variable.name}' is read in its own initializer, where it has no value yet", span)
    if read.callee:
        message = f"'{read.callee[0].name}' reads '{variable.name}' before it is set"
    else:
        message = f"{parts_of(variable, read.mask)} read before being set"
    if variable.qualifiers.storage is Storage.OUT_PARAMETER:
        has_prototype = len(analysis.declarations_of(flow.function)) > 1
        fix = None if has_prototype or is_entry else direction_fix(flow, variable)
        return Problem(CODE, f"{message}: an 'out' parameter does not bring the caller's value", span, notes, fix)
    options = analysis.options
    is_validated = is_entry and options.target is Target.D3D and not options.switch("target_is_guessed")
    code = _REFUSED if is_validated and is_computed_into_result(flow.definition, read) else CODE
    return Problem(code, message, span, notes, zero_fix(analysis, flow, variable))


LINT = Lint(CODE, check_module=_check, doc=__doc__)
