"""Finds a counted loop that indexes past the end of an array, vector or matrix, or before its start.

What is read there is garbage or, in WGSL, another element; what is written may land in another variable.

```glsl
float sum(float w[4]) {
    float total = 0.0;
    for (int i = 0; i <= 4; i++) total += w[i];
    return total;
}
```

The start, the bound and the step must be constant. An index that a branch or an earlier jump may guard is not reported.
"""

from collections.abc import Iterator

from shader_lsp.lints.lint import Lint, LintContext
from shader_lsp.semantics.flow.exits import NEXT, SIMPLE, Exits
from shader_lsp.semantics.flow.loops import COMPARISONS, Counter, counter_of, is_changed, number, variable_of
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.tree import Expression, Op
from shader_lsp.semantics.model.types import Array, Matrix, Vector, is_integer_scalar
from shader_lsp.source.problems import Code, Fix, Note, Severity

CODE = Code("loop-out-of-bounds", "A loop's counter indexes outside an array.", Severity.WARNING)
_CHOICES = (tree.If, tree.Switch, tree.Conditional)


def _check(context: LintContext, loop: tree.Loop) -> None:
    counter = counter_of(loop)
    if counter is None or not (values := _values(counter)):
        return
    for node in _unguarded_indexing(loop.body, Exits(folds_conditions=False, discard_ends=True)):
        offset, length = _offset(node.index, counter.variable), _length(node)
        if offset is None or length is None:
            continue
        wrong = [each + offset for each in (values[-1], values[0]) if not 0 <= each + offset < length]
        if wrong and not is_changed(counter.variable, loop.body):
            message = f"this index reaches {wrong[0]}, but only 0 to {length - 1} are valid"
            is_one_over = wrong == [length] and values[-1] + offset == length and values.step == 1
            note = Note(f"'{counter.variable.name}' runs from {values[0]} to {values[-1]}", context.span(counter.test))
            context.report(CODE, node.index, message, note, fix=_fix(context, counter) if is_one_over else None)
            return


def _values(counter: Counter) -> range | None:
    first, step, bound, op = counter.first, counter.step, number(counter.bound), counter.op
    if not (isinstance(first, int) and isinstance(step, int) and isinstance(bound, int) and step):
        return None
    if not is_integer_scalar(counter.variable.type) or not COMPARISONS[op](first, bound):
        return None
    if op in ((Op.LESS, Op.NOT_EQUAL) if step > 0 else (Op.GREATER, Op.NOT_EQUAL)):
        return range(first, bound, step)
    is_inclusive = op is (Op.LESS_EQUAL if step > 0 else Op.GREATER_EQUAL)
    return range(first, bound + (1 if step > 0 else -1), step) if is_inclusive else None


def _unguarded_indexing(body: tree.Statement, exits: Exits) -> Iterator[tree.Index]:
    pending: list[tree.TreeNode] = [body]
    for node in pending:
        if type(node) is tree.Name or type(node) is tree.Literal:
            continue
        if type(node) is tree.Index:
            yield node
        parts = node.children()
        if type(node) is tree.Compound:
            jumps = [
                at for at, each in enumerate(node.statements) if type(each) not in SIMPLE and exits.of(each) != NEXT
            ]
            parts = parts[: jumps[0] + 1] if jumps else parts
        elif type(node) is tree.Loop:
            inner = counter_of(node)
            parts = [node.body] if inner and inner.is_entered else []
        elif type(node) is tree.Length:
            parts = []
        elif type(node) in _CHOICES or (type(node) is tree.Binary and node.op in (Op.LOGICAL_AND, Op.LOGICAL_OR)):
            parts = parts[:1]
        pending += parts


def _offset(index: Expression, variable: Variable) -> int | None:
    """Of `i`, `i + 1` or `i - 1`."""
    while isinstance(index, tree.Convert):
        index = index.operand
    if variable_of(index) is variable:
        return 0
    if isinstance(index, tree.Binary) and index.op in (Op.ADD, Op.SUBTRACT) and variable_of(index.left) is variable:
        amount = index.right.constant
        return (amount if index.op is Op.ADD else -amount) if isinstance(amount, int) else None
    return None


def _length(node: tree.Index) -> int | None:
    holder = node.operand.type
    if isinstance(holder, Array):
        # An array of one in a buffer is an old way to write one of any length.
        return None if holder.specialized_length or holder.length == 1 else holder.length
    if isinstance(holder, Matrix):
        return holder.rows if node.selects_row else holder.columns
    return holder.components if isinstance(holder, Vector) else None


def _fix(context: LintContext, counter: Counter) -> Fix | None:
    operator = context.operator(counter.test.left, counter.test.right)
    if operator is None or counter.op is not Op.LESS_EQUAL:
        return None
    return context.replacement(operator, operator.text[0])


LINT = Lint(CODE, {tree.Loop: _check}, doc=__doc__)
