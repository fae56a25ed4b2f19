"""Finds a function that can return without setting an `out` parameter.

The caller's variable does not keep its value then: the parameter is copied back over it, garbage and all.

```glsl
bool hit(float d, out float t) {
    if (d < 0.0) return false;
    t = sqrt(d);
    return true;
}
```

Set it on every path, or make it `inout` to keep the caller's value. As in DXC, a vector counts as set once any
component is. A struct or an array is reported only if no path sets any of it.
"""

from collections.abc import Iterator

from shader_lsp.lints.flow.support import (
    closing_brace,
    direction_fix,
    is_entry_point,
    is_in_inactive_code,
)
from shader_lsp.lints.lint import Lint
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.flow.components import size_of
from shader_lsp.semantics.flow.summaries import FunctionFlow
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.types import Numeric
from shader_lsp.source.problems import Code, Note, Problem, Severity

CODE = Code("unset-out-parameter", "A function can return without setting an `out` parameter.", Severity.WARNING)


def _check(analysis: Analysis) -> Iterator[Problem]:
    for flow in analysis.own_leads.functions:
        for parameter in flow.assignments.unset_parameters:
            if not is_entry_point(analysis, flow):
                yield from _problems(analysis, flow, parameter)


def _problems(analysis: Analysis, flow: FunctionFlow, parameter: Variable) -> Iterator[Problem]:
    found, name, span = flow.assignments, parameter.name, parameter.span
    is_read = any(read.variable is parameter and not (read.bypass or read.callee) for read in found.unset_reads)
    if (
        is_read
        or not name
        or not span
        or not size_of(parameter.type)
        or is_in_inactive_code(analysis, name, flow.anchor)
    ):
        return
    if not found.written[parameter].sometimes:
        if any(not each.parameters[parameter].always for each in found.exits):
            yield Problem(CODE, f"the 'out' parameter '{name}' is never set", span)
        return
    unset = [each.jump for each in found.exits if not each.parameters[parameter].always]
    if unset and isinstance(parameter.type, Numeric):
        first, *others = [flow.span(jump) if jump else closing_brace(flow) for jump in unset]
        notes = (Note("declared here", span), *(Note("and here", each) for each in others))
        fix = None if len(analysis.declarations_of(flow.function)) > 1 else direction_fix(flow, parameter)
        message = f"'{flow.function.name}' can return here without setting its 'out' parameter '{name}'"
        yield Problem(CODE, message, first, notes, fix)


LINT = Lint(CODE, check_module=_check, doc=__doc__)
