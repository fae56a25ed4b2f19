"""Finds a vector's `.length()` that is used as a float.

The method counts the components, so for a `vec3` it is always 3. The function `length(v)` measures the vector.

```glsl
float reach(vec3 offset) { return offset.length(); }
```
"""

from shader_lsp.lints.expressions import parent_of
from shader_lsp.lints.lint import Lint, LintContext
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.types import Scalar, Vector
from shader_lsp.source.problems import Code, Severity

CODE = Code("component-count", "A vector's `.length()`, which counts components, is used as a float.", Severity.WARNING)


def _visit(context: LintContext, count: tree.Length) -> None:
    conversion = parent_of(context, count) if context.is_written(count) else None
    if not isinstance(conversion, tree.Convert) or not conversion.is_implicit:
        return
    vector, target = count.operand.type, conversion.type
    if isinstance(vector, Vector) and vector.scalar.is_float and isinstance(target, Scalar) and target.is_float:
        name = context.source(count.operand)
        message = f"'.length()' counts the components, and is always {vector.components}; 'length(v)' measures a vector"
        context.report(CODE, count, message, fix=context.replacement(count, f"length({name})") if name else None)


LINT = Lint(CODE, {tree.Length: _visit}, doc=__doc__)
