"""Finds a comparison such as `0 < x < 1`.

It compares the result of `0 < x`, which is 0 or 1, with the last operand. It does not test a range.

```hlsl
bool inside(float x) { return 0 < x < 1; }
```
"""

from shader_lsp.lints.expressions import is_pure, parent_of, unconverted
from shader_lsp.lints.lint import Lint, LintContext
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.tree import Op
from shader_lsp.semantics.model.types import BOOL
from shader_lsp.source.problems import Code, Severity

CODE = Code(
    "chained-comparison", "The result of one comparison is compared again, as in `0 < x < 1`.", Severity.WARNING
)

_ORDERS = (Op.LESS, Op.LESS_EQUAL, Op.GREATER, Op.GREATER_EQUAL)
_EQUALITIES = (Op.EQUAL, Op.NOT_EQUAL)


def _visit(context: LintContext, node: tree.Binary) -> None:
    if type(node.left) not in (tree.Convert, tree.Construct):
        return
    inner = unconverted(node.left)
    if not isinstance(inner, tree.Binary) or inner.op not in (_ORDERS if node.op in _ORDERS else _EQUALITIES):
        return
    sign, middle = context.operator(inner, node.right), inner.right
    is_enclosed = context.words(tree.TreeNode(middle.end, sign.start))[-1:] == [")"] if sign else True
    if not sign or is_enclosed or not context.operator(inner.left, middle) or not context.is_written(node):
        return
    name, fix = context.source(middle), None
    if name and node.type is BOOL and is_pure(middle):
        joined = f"{context.text[node.start : sign.start]}&& {name} {context.text[sign.start : node.end]}"
        is_operand = isinstance(parent_of(context, node), tree.Binary | tree.Convert)
        fix = context.replacement(node, f"({joined})" if is_operand else joined, "Compare twice, with '&&'")
    context.report(CODE, node, f"this '{sign.text}' compares the 0 or 1 that the comparison before it gives", fix=fix)


LINT = Lint(CODE, dict.fromkeys((*_ORDERS, *_EQUALITIES), _visit), doc=__doc__)
