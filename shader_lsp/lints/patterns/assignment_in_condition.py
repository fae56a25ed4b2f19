"""Finds a condition that is an assignment.

`=` was most likely meant to be `==`. As it stands, it overwrites the variable and tests the new value.

```hlsl
float pick(int mode) { if (mode = 2) return 1; return 0; }
```

A second pair of parentheses says that it is meant: `while ((left = next()))`.
"""

from shader_lsp.lints.expressions import unconverted
from shader_lsp.lints.lint import Lint, LintContext
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.source.problems import Code, Severity

CODE = Code("assignment-in-condition", "A condition assigns with `=`, where `==` would compare.", Severity.WARNING)


def _check(context: LintContext, condition: Expression) -> None:
    node = unconverted(condition)
    if not isinstance(node, tree.Assign) or node.op or node.start != node.target.start:
        return
    if sign := context.operator(node.target, node.source):
        context.report(CODE, node, "this condition assigns; '==' compares", fix=context.replacement(sign, "=="))


def _if(context: LintContext, node: tree.If) -> None:
    if type(node.condition) is not tree.Binary:
        _check(context, node.condition)


def _loop(context: LintContext, node: tree.Loop) -> None:
    if condition := node.condition or node.repeat:
        _check(context, condition)


LINT = Lint(CODE, {tree.If: _if, tree.Loop: _loop}, doc=__doc__)
