"""Finds a statement that works out a value and drops it.

Built-in functions such as `normalize` return their result, and leave their argument as it was. `a == b;` compares,
and assigns nothing.

```glsl
vec3 unit(vec3 n) { normalize(n); return n; }
```

Calls of your own functions, and of built-ins that change something, are not reported.
"""

from shader_lsp.lints.expressions import has_own_effect, is_pure, is_writable, is_written_call, unconverted
from shader_lsp.lints.lint import Lint, LintContext
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.tree import Op
from shader_lsp.semantics.model.types import VOID
from shader_lsp.source.problems import Code, Fix, Severity

CODE = Code("dropped-result", "A statement works out a value, and drops it.", Severity.WARNING)


def _visit(context: LintContext, statement: tree.Evaluate) -> None:
    if type(statement.expression) is tree.Assign or statement.start < statement.expression.start - 1:  # `_ = x;`
        return
    if type(statement.expression) is tree.Increment or statement.expression.type is VOID:
        return
    value = unconverted(statement.expression)
    while isinstance(value, tree.Comma) and value.type is not VOID and len(value.operands) > 1:
        value = value.operands[-1]
    if value.type is VOID or has_own_effect(value) or not context.is_written(value):
        return
    if isinstance(value, tree.Call):
        if is_written_call(context, value):
            message = f"the result of '{value.function.name}' is dropped; it does not change its arguments"
            context.report(CODE, value, message, fix=_assigned_back(context, value))
    elif (
        isinstance(value, tree.Binary) and value.op is Op.EQUAL and (sign := context.operator(value.left, value.right))
    ):
        is_assignable = is_writable(value.left) and value.left.type is value.right.type
        fix = context.replacement(sign, "=") if is_assignable else None
        context.report(CODE, value, "the result of this comparison is dropped; '=' assigns", fix=fix)
    elif is_pure(value):
        context.report(CODE, value, "this value is dropped")


def _assigned_back(context: LintContext, call: tree.Call) -> Fix | None:
    """If only one argument could take the result."""
    places = [each for each in call.operands if each.type is call.type and is_writable(each) and is_pure(each)]
    name = context.source(places[0]) if len(places) == 1 else None
    return context.replacement(call, f"{name} = {context.source(call)}", f"Assign it to '{name}'") if name else None


LINT = Lint(CODE, {tree.Evaluate: _visit}, doc=__doc__)
