"""Finds a `clamp` with the arguments of a `smoothstep`, and the other way round.

`clamp` takes the value first, and `smoothstep` takes it last. `clamp(0.0, 1.0, x)` has no lower bound at all.

```glsl
float limited(float x) { return clamp(0.0, 1.0, x); }
float eased(float x) { return smoothstep(x, 0.0, 1.0); }
```
"""

from shader_lsp.lints.expressions import bounds, is_written_call, reordered
from shader_lsp.lints.lint import Lint, LintContext
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.source.problems import Code, Severity

CODE = Code("swapped-arguments", "A `clamp` or `smoothstep` has its value in the wrong place.", Severity.WARNING)


def _is_range(low: Expression, high: Expression) -> bool:
    pairs = bounds(low, high)
    return bool(pairs) and all(first < second for first, second in pairs)


def _report(context: LintContext, call: tree.Call, order: tuple[int, ...], place: str) -> None:
    if is_written_call(context, call):
        new = reordered(context, call, order)
        fix = context.replacement(call, new, f"Put the value {place}") if new else None
        context.report(CODE, call, f"'{call.function.name}' takes the value {place}, but gets a constant", fix=fix)


def _clamp(context: LintContext, call: tree.Call) -> None:
    if call.operands[-1].value is None and _is_range(*call.operands[:2]):
        _report(context, call, (2, 0, 1), "first")


def _smoothstep(context: LintContext, call: tree.Call) -> None:
    if call.operands[0].value is None and _is_range(*call.operands[-2:]):
        _report(context, call, (1, 2, 0), "last")


LINT = Lint(CODE, {"clamp": _clamp, "smoothstep": _smoothstep}, doc=__doc__)
