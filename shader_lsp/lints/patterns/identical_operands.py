"""Finds the same expression on both sides of an operator, or twice in a call, where that makes the result trivial.

One of the two is most likely a copy that was not changed.

```glsl
bool outside(vec2 p) { return p.x < 0.0 || p.x < 0.0; }
float largest(vec2 p) { return max(p.x, p.x); }
```

`x != x` and `x == x` on floats are taken for tests for NaN.
"""

from shader_lsp.lints.expressions import are_written_alike, is_pure, is_written_call
from shader_lsp.lints.lint import Lint, LintContext
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.tree import Expression, Op
from shader_lsp.semantics.model.types import Numeric
from shader_lsp.source.problems import Code, Note, Severity

CODE = Code("identical-operands", "Both operands are the same expression.", Severity.WARNING)

_OPERATORS = (
    *(Op.SUBTRACT, Op.DIVIDE, Op.REMAINDER, Op.BIT_AND, Op.BIT_OR, Op.BIT_XOR, Op.LOGICAL_AND, Op.LOGICAL_OR),
    *(Op.EQUAL, Op.NOT_EQUAL, Op.LESS, Op.LESS_EQUAL, Op.GREATER, Op.GREATER_EQUAL),
)
_CHAINING = (Op.LOGICAL_AND, Op.LOGICAL_OR, Op.BIT_AND, Op.BIT_OR)
_FUNCTIONS = ("min", "max", "mix", "cross", "distance", "step", "smoothstep")
_CHAIN_SEARCHED = 16  # operands


def _are_same(context: LintContext, one: Expression, other: Expression) -> bool:
    if one.value is not None or context.text[one.end - 1 : one.end] != context.text[other.end - 1 : other.end]:
        return False
    return are_written_alike(context, one, other) and is_pure(other)


def _binary(context: LintContext, node: tree.Binary) -> None:
    left, right = node.left, node.right
    if right.value is not None:
        return
    earlier = [left]
    while node.op in _CHAINING and type(left) is tree.Binary and left.op is node.op and len(earlier) < _CHAIN_SEARCHED:
        earlier += (left.right, left.left)
        left = left.left
    for each in earlier:
        if type(each) is type(right) and _are_same(context, each, right):
            is_float = isinstance(right.type, Numeric) and right.type.scalar.is_float
            if not (is_float and node.op in (Op.EQUAL, Op.NOT_EQUAL)) and (sign := context.operator(node.left, right)):
                message = f"this is on both sides of the '{sign.text}'"
                context.report(CODE, right, message, Note("here too", context.span(each)))
            return


def _call(context: LintContext, call: tree.Call) -> None:
    first, second = call.operands[:2]
    if (
        first.value is None
        and type(first) is type(second)
        and _are_same(context, first, second)
        and is_written_call(context, call)
    ):
        message = f"'{call.function.name}' gets this argument twice"
        context.report(CODE, second, message, Note("here too", context.span(first)))


LINT = Lint(CODE, {**dict.fromkeys(_OPERATORS, _binary), **dict.fromkeys(_FUNCTIONS, _call)}, doc=__doc__)
