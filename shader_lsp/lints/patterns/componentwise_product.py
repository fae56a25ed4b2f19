"""Finds `*` between two square matrices in HLSL.

There it multiplies component by component, and does not combine two transforms as it does in GLSL and WGSL.

```hlsl
float4x4 combined(float4x4 view, float4x4 projection) { return view * projection; }
```

`mul(a, b)` is the matrix product.
"""

from shader_lsp.lints.expressions import is_pure, unconverted
from shader_lsp.lints.lint import Lint, LintContext
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.tree import Expression, Op
from shader_lsp.semantics.model.types import Matrix
from shader_lsp.source.problems import Code, Severity

CODE = Code("componentwise-product", "Two matrices are multiplied component by component.", Severity.WARNING)


def _are_transforms(left: Expression, right: Expression) -> bool:
    types = (unconverted(each).type for each in (left, right))
    return all(isinstance(each, Matrix) and each.rows == each.columns > 1 and each.scalar.is_float for each in types)


def _report(context: LintContext, node: Expression, left: Expression, right: Expression, prefix: str) -> None:
    sign = context.operator(left, right)
    if sign and sign.text in ("*", "*=") and _are_transforms(left, right) and context.is_written(node):
        first, second = context.source(left), context.source(right)
        new = f"{prefix}mul({first}, {second})" if first and second and is_pure(left) else None
        message = f"'{sign.text}' multiplies matrices component by component; 'mul' gives their product"
        context.report(CODE, node, message, fix=context.replacement(node, new) if new else None)


def _binary(context: LintContext, node: tree.Binary) -> None:
    if type(node.left.type) is Matrix and type(node.right.type) is Matrix:
        _report(context, node, node.left, node.right, "")


def _assign(context: LintContext, node: tree.Assign) -> None:
    if node.op is Op.MULTIPLY and type(node.source.type) is Matrix:
        _report(context, node, node.target, node.source, f"{context.source(node.target)} = ")


LINT = Lint(CODE, {Op.MULTIPLY: _binary, tree.Assign: _assign}, doc=__doc__)
