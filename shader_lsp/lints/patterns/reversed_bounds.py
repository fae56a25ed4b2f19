"""Finds a `clamp` whose lower bound is above its upper one, and a `smoothstep` whose edges are equal.

Such a `clamp` is undefined, and on most hardware gives one bound whatever the value. Such a `smoothstep` divides by
zero.

```glsl
float limited(float x) { return clamp(x, 1.0, 0.0); }
```
"""

from itertools import starmap
from operator import eq, ge, gt

from shader_lsp.lints.expressions import bounds, is_written_call, reordered
from shader_lsp.lints.lint import Lint, LintContext
from shader_lsp.semantics.model import tree
from shader_lsp.source.problems import Code, Severity

CODE = Code("reversed-bounds", "The constant bounds of a `clamp` or `smoothstep` leave no range.", Severity.WARNING)


def _clamp(context: LintContext, call: tree.Call) -> None:
    pairs = bounds(*call.operands[1:]) if len(call.operands) == 3 else []
    if pairs and any(starmap(gt, pairs)) and is_written_call(context, call):
        swapped = reordered(context, call, (0, 2, 1)) if all(starmap(ge, pairs)) else None
        fix = context.replacement(call, swapped, "Swap the bounds") if swapped else None
        context.report(CODE, call, "the lower bound of this 'clamp' is above its upper bound", fix=fix)


def _smoothstep(context: LintContext, call: tree.Call) -> None:
    pairs = bounds(*call.operands[:2])
    if pairs and any(starmap(eq, pairs)) and is_written_call(context, call):
        context.report(CODE, call, "the edges of this 'smoothstep' are equal, so it divides by zero; use 'step'")


LINT = Lint(CODE, {"clamp": _clamp, "smoothstep": _smoothstep}, doc=__doc__)
