"""Finds a texture that is sampled at an automatic mip level where neighbouring pixels may have gone another way.

The level comes from derivatives, which are undefined there: the edge of the branch gets a line of blurred or noisy
pixels. That does no harm if the texture has one level, which a shader does not show, so this is off by default.

```glsl
layout(binding = 0) uniform sampler2D detail;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() {
    color = vec4(0.0);
    if (uv.x > 0.5) color = texture(detail, uv * 8.0);
}
```

Sample before the branch, or give the level or the gradients: `textureLod`, `textureGrad`, `SampleLevel`, `SampleGrad`.
"""

from collections.abc import Iterator

from shader_lsp.lints.flow.support import divergent
from shader_lsp.lints.lint import Lint
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.types import Dimension, Image
from shader_lsp.source.problems import Code, Problem, Severity

CODE = Code("divergent-sample", "A mip level is chosen in a branch that differs between pixels.", Severity.WARNING)
_OPERATIONS = frozenset(("texture", "textureOffset", "textureProj", "textureProjOffset", "textureQueryLod"))


def _chooses_level(call: tree.Call) -> bool:
    image = call.operands[0].type
    return not (isinstance(image, Image) and image.dimension in (Dimension.RECT, Dimension.EXTERNAL))


def _check(analysis: Analysis) -> Iterator[Problem]:
    why = "chooses its mip level from the neighbouring pixels, but they may not get here"
    return divergent(analysis, (Stage.FRAGMENT,), _OPERATIONS, CODE, why, _chooses_level)


LINT = Lint(CODE, check_module=_check, is_default=False, doc=__doc__)
