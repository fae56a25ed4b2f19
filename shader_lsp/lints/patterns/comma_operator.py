"""Finds a list of values with no constructor or function before it.

The commas are then C's operator, which drops all values but the last. `(0.2, 0.4, 0.8)` is 0.8, and `grid[x, y]` is
`grid[y]`.

```hlsl
float3 tint() { return (0.2, 0.4, 0.8); }
```
"""

from shader_lsp.lints.expressions import has_own_effect, parent_of
from shader_lsp.lints.lint import Lint, LintContext
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import VOID, Scalar, Vector
from shader_lsp.source.problems import Code, Fix, Severity

CODE = Code("comma-operator", "Values are listed with no constructor, so only the last counts.", Severity.WARNING)


def _is_only_a_value(node: tree.TreeNode) -> bool:
    """In a list in parentheses, a user's function is called for its result."""
    if isinstance(node, tree.Call) and not node.function.operation:
        return node.type is not VOID and not any(each.is_written for each in node.function.parameters)
    return not has_own_effect(node)


def _listed(comma: tree.Comma) -> list[Expression]:
    """A front end may nest `a, b, c` from the left."""
    later: list[Expression] = []
    while isinstance(first := comma.operands[0], tree.Comma) and first.type is not VOID and len(first.operands) > 1:
        later += comma.operands[:0:-1]
        comma = first
    return [*comma.operands, *reversed(later)]


def _visit(context: LintContext, comma: tree.Comma) -> None:
    if isinstance(comma.operands[0], tree.Increment | tree.Assign):
        return
    if isinstance(parent := parent_of(context, comma), tree.Comma) and parent.operands[0] is comma:
        return
    operands = _listed(comma)
    if len(operands) < 2 or not context.is_written(comma) or not context.operator(*operands[-2:]):
        return
    is_enclosed = comma.start < operands[0].start and operands[-1].end < comma.end
    is_idle = _is_only_a_value if is_enclosed else lambda node: not has_own_effect(node)
    if all(each.type is not VOID and all(map(is_idle, tree.walk(each))) for each in operands[:-1]):
        fix = _constructor(context, comma) if is_enclosed else None
        context.report(CODE, comma, "these commas are operators, which drop all values but the last", fix=fix)


def _constructor(context: LintContext, comma: tree.Comma) -> Fix | None:
    """Only if what receives the value is a vector that the list would fill."""
    types = [each.type for each in _listed(comma)]
    count = sum(each.components for each in types if isinstance(each, Scalar | Vector))
    user = parent_of(context, comma)
    while isinstance(user, tree.Convert):
        user = parent_of(context, user)
    if not (isinstance(user, tree.Binary | tree.Construct | tree.Assign) and isinstance(user.type, Vector)):
        return None
    if user.type.components != count or not all(isinstance(each, Scalar | Vector) for each in types):
        return None
    name = context.language.printer.type(user.type)
    space = " " * context.text[comma.start - 1].isalnum()
    return context.replacement(comma, f"{space}{name}{context.source(comma)}", f"Construct a '{name}'")


LINT = Lint(CODE, {tree.Comma: _visit}, doc=__doc__)
