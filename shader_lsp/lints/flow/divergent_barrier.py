"""Finds a barrier that only some invocations of a work group reach.

The others never arrive, so the shader may hang, or go on before shared memory is written. It often works on the
author's card, where a small group runs in lockstep, and fails on another.

```glsl comp
layout(local_size_x = 64) in;
shared float tile[64];
void main() {
    if (gl_GlobalInvocationID.x >= 1000u) return;
    tile[gl_LocalInvocationIndex] = 1.0;
    barrier();
}
```

Put the work in the branch, and the barrier after it. The notes lead from the barrier back to the input that differs.
A value from a global variable, from a local struct or from memory at a uniform index counts as uniform. In WGSL this is
the error `non-uniform`.
"""

from collections.abc import Iterator

from shader_lsp.lints.flow.support import divergent
from shader_lsp.lints.lint import Lint
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Stage
from shader_lsp.source.problems import Code, Problem, Severity

CODE = Code("divergent-barrier", "Only some invocations of a work group reach a barrier.", Severity.WARNING)
_OPERATIONS = frozenset(
    (
        "barrier",
        "controlBarrier",
        "Barrier",
        *(f"{each}MemoryBarrierWithGroupSync" for each in ("All", "Device", "Group")),
    )
)
_WORKGROUP_SCOPE, _GROUP_SYNC = 2, 1


def _waits_for_group(call: tree.Call) -> bool:
    operation = call.function.operation
    if operation == "controlBarrier":
        return call.operands[0].constant == _WORKGROUP_SCOPE
    if operation == "Barrier":
        return isinstance(flags := call.operands[1].constant, int) and bool(flags & _GROUP_SYNC)
    return True


def _check(analysis: Analysis) -> Iterator[Problem]:
    why = "waits for the whole work group, but only some of its invocations may get here"
    return divergent(analysis, (Stage.COMPUTE, Stage.TASK, Stage.MESH), _OPERATIONS, CODE, why, _waits_for_group)


LINT = Lint(CODE, check_module=_check, doc=__doc__)
