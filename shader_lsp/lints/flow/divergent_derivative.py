"""Finds a derivative that is taken where neighbouring pixels may have gone another way.

A derivative is the difference between the pixels of a 2x2 quad. If some of them skip the call, the result is
undefined, which shows as sparkles or a seam along the edge of the branch.

```glsl
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() {
    color = vec4(0.0);
    if (uv.x > 0.5) color = vec4(fwidth(uv.y));
}
```

Take the derivative before the branch. A branch on a uniform or on a `flat` input is fine. In WGSL this is the error
`non-uniform`.
"""

from collections.abc import Iterator

from shader_lsp.lints.flow.support import divergent
from shader_lsp.lints.lint import Lint
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model.options import Stage
from shader_lsp.source.problems import Code, Problem, Severity

CODE = Code("divergent-derivative", "A derivative is taken in a branch that differs between pixels.", Severity.WARNING)
_OPERATIONS = frozenset(name + kind for name in ("dFdx", "dFdy", "fwidth") for kind in ("", "Fine", "Coarse"))


def _check(analysis: Analysis) -> Iterator[Problem]:
    why = "needs the neighbouring pixels, but they may not get here"
    return divergent(analysis, (Stage.FRAGMENT,), _OPERATIONS, CODE, why)


LINT = Lint(CODE, check_module=_check, doc=__doc__)
