"""Finds a built-in function that gets a constant outside its domain.

The result is undefined, and mostly NaN. A NaN spreads to all that is computed from it, and shows as black pixels.

```glsl
vec3 direction() { return normalize(vec3(0.0)); }
float alternating(float n) { return pow(-1.0, n); }
```

A GPU works out `pow(x, y)` as `exp2(y * log2(x))`, so a negative base fails even with a whole exponent.
`0.0 / 0.0` is taken for a NaN that is made on purpose.
"""

from collections.abc import Callable

from shader_lsp.lints.expressions import is_written_call, numbers
from shader_lsp.lints.lint import Lint, LintContext
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.values import Number
from shader_lsp.source.problems import Code, Severity

CODE = Code("constant-nan", "A constant argument makes a function's result undefined.", Severity.WARNING)

_Test = Callable[[list[Number]], bool]
_NEGATIVE: tuple[_Test, str] = (lambda each: min(each) < 0, "a negative number")
_BEYOND_ONE: tuple[_Test, str] = (lambda each: max(map(abs, each)) > 1, "a number outside -1 to 1")
# By operation: what its first argument must not be.
_OUTSIDE: dict[str, tuple[_Test, str]] = {
    **dict.fromkeys(("sqrt", "inversesqrt", "log", "log2", "log10", "pow"), _NEGATIVE),
    **dict.fromkeys(("asin", "acos", "atanh"), _BEYOND_ONE),
    "acosh": (lambda each: min(each) < 1, "a number below 1"),
    "normalize": (lambda each: not any(each), "a zero vector"),
}


def _visit(context: LintContext, call: tree.Call) -> None:
    if call.operands[0].value is None or not (given := numbers(call.operands[0])):
        return
    is_outside, what = _OUTSIDE[call.function.operation]
    if is_outside(given) and is_written_call(context, call):
        context.report(CODE, call, f"'{call.function.name}' of {what} is undefined, and mostly NaN")


def _remainder(context: LintContext, call: tree.Call) -> None:
    if 0 in numbers(call.operands[-1]) and is_written_call(context, call):
        context.report(CODE, call, f"'{call.function.name}' by zero is undefined, and mostly NaN")


LINT = Lint(CODE, {**dict.fromkeys(_OUTSIDE, _visit), "mod": _remainder, "fmod": _remainder}, doc=__doc__)
