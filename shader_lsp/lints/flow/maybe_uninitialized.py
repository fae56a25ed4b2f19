"""Finds a variable that is read after a branch or loop that sets it on only some of its paths.

On the others it holds garbage.

```glsl
float weight(int mode) {
    float w;
    if (mode == 0) w = 1.0;
    else if (mode == 1) w = 0.5;
    return w;
}
```

Often the author knows that the other paths are never taken, so this is only a hint. A read that a later test may
guard is not reported.
"""

from collections.abc import Iterator

from shader_lsp.lints.flow.support import first_reads, parts_of, zero_fix
from shader_lsp.lints.lint import Lint
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.source.problems import Code, Note, Problem, Severity

CODE = Code("maybe-uninitialized", "A variable is read, but set on only some paths.", Severity.HINT)


def _check(analysis: Analysis) -> Iterator[Problem]:
    for flow in analysis.own_leads.functions:
        if not (reads := flow.assignments.unset_reads):
            continue
        surely = {read.variable for read in reads if not read.bypass and not read.callee}
        for read in first_reads([each for each in reads if each.bypass]):
            variable, bypass = read.variable, read.bypass
            if bypass and variable not in surely and variable.qualifiers.storage is Storage.LOCAL:
                is_loop = isinstance(bypass, tree.Loop)
                test = bypass.condition or bypass if isinstance(bypass, tree.Loop) else bypass.children()[0]
                note = Note(f"this {'loop' if is_loop else 'choice'} can be passed without setting it", flow.span(test))
                message = f"{parts_of(variable, read.mask)} read here, but not set on every path"
                yield Problem(CODE, message, flow.span(read.node), (note,), zero_fix(analysis, flow, variable))


LINT = Lint(CODE, check_module=_check, doc=__doc__)
