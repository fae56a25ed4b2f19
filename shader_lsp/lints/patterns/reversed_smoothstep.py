"""Finds a `smoothstep` whose first edge is above its second.

Many shaders do this on purpose, for a curve that falls, and HLSL and WGSL define it so. GLSL, SPIR-V and Metal leave
it undefined, and some drivers then give a hard step.

```glsl
float fade(float x) { return smoothstep(1.0, 0.0, x); }
```

`1.0 - smoothstep(0.0, 1.0, x)` is the same curve everywhere.
"""

from itertools import starmap
from operator import gt

from shader_lsp.lints.expressions import bounds, is_written_call, reordered
from shader_lsp.lints.lint import Lint, LintContext
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.types import FLOAT, Numeric
from shader_lsp.source.problems import Code, Severity

CODE = Code("reversed-smoothstep", "The edges of a `smoothstep` are reversed, which is not portable.", Severity.HINT)


def _visit(context: LintContext, call: tree.Call) -> None:
    pairs = bounds(*call.operands[:2])
    if pairs and all(starmap(gt, pairs)) and is_written_call(context, call):
        is_plain = isinstance(call.type, Numeric) and call.type.scalar is FLOAT
        rising = reordered(context, call, (1, 0, 2)) if is_plain else None
        fix = context.replacement(call, f"(1.0 - {rising})", "Subtract a rising curve from 1") if rising else None
        message = "the first edge is above the second, which GLSL, SPIR-V and Metal leave undefined"
        context.report(CODE, call, message, fix=fix)


LINT = Lint(CODE, {"smoothstep": _visit}, doc=__doc__)
