"""Finds an `if` and `else`, or a `?:`, whose two branches are the same.

The condition then decides nothing. One branch is most likely a copy that was not changed.

```glsl
float side(bool front, float d) { return front ? d : d; }
```
"""

from shader_lsp.lints.expressions import are_written_alike
from shader_lsp.lints.lint import Lint, LintContext
from shader_lsp.semantics.model import tree
from shader_lsp.source.problems import Code, Note, Severity

CODE = Code("identical-branches", "Both branches of a condition are the same.", Severity.WARNING)


def _compare(context: LintContext, one: tree.TreeNode, other: tree.TreeNode) -> None:
    if type(one) is not type(other) or not are_written_alike(context, one, other):
        return
    between = [each.text for each in context.tokens(one.end, other.start) if each.text not in ("(", ")")]
    if between in (["else"], [":"]) and context.is_written(tree.TreeNode(one.start, other.end)):
        context.report(CODE, other, "both branches are the same", Note("the other branch", context.span(one)))


def _if(context: LintContext, node: tree.If) -> None:
    if node.otherwise and node.then.children():
        _compare(context, node.then, node.otherwise)


def _conditional(context: LintContext, node: tree.Conditional) -> None:
    _compare(context, *node.operands[1:])


LINT = Lint(CODE, {tree.If: _if, tree.Conditional: _conditional}, doc=__doc__)
