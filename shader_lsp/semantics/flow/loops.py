"""Loops that count: `for (int i = 0; i < 4; i++)`."""

import operator
from collections.abc import Callable, Iterator
from typing import NamedTuple

from shader_lsp.semantics.flow.components import root_of
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.tree import Expression, Op, Statement
from shader_lsp.semantics.model.types import Scalar

COMPARISONS: dict[Op, Callable[[float, float], bool]] = {
    Op.LESS: operator.lt,
    Op.LESS_EQUAL: operator.le,
    Op.GREATER: operator.gt,
    Op.GREATER_EQUAL: operator.ge,
    Op.NOT_EQUAL: operator.ne,
}
_MIRRORED = {
    Op.LESS: Op.GREATER,
    Op.LESS_EQUAL: Op.GREATER_EQUAL,
    Op.GREATER: Op.LESS,
    Op.GREATER_EQUAL: Op.LESS_EQUAL,
    Op.NOT_EQUAL: Op.NOT_EQUAL,
}


class Counter(NamedTuple):
    """The loop goes on while `variable op bound`. Its body may change the variable too: see `is_changed`."""

    variable: Variable
    test: tree.Binary
    op: Op
    bound: Expression
    first: float | None  # None unless the loop's heading gives it as a constant; so too `step`
    step: float | None

    @property
    def is_entered(self) -> bool | None:
        """Whether the first test passes, if that is known."""
        bound = number(self.bound)
        return None if self.first is None or bound is None else COMPARISONS[self.op](self.first, bound)


def number(expression: Expression | None) -> float | None:
    value = expression and expression.constant
    return value if isinstance(value, int | float) else None


def variable_of(expression: Expression) -> Variable | None:
    """The variable that it names, converted or not."""
    while isinstance(expression, tree.Convert):
        expression = expression.operand
    return expression.variable if isinstance(expression, tree.Name) else None


def counter_of(loop: tree.Loop) -> Counter | None:
    test = loop.condition
    if not isinstance(test, tree.Binary) or test.op not in COMPARISONS:
        return None
    found = []
    for side, op, bound in ((test.left, test.op, test.right), (test.right, _MIRRORED[test.op], test.left)):
        variable = variable_of(side)
        if variable and side.constant is None and isinstance(variable.type, Scalar):
            found.append(Counter(variable, test, op, bound, _first(loop, variable), _step(loop, variable)))
    return min(found, key=lambda each: each.step is None, default=None)


def _parts(statement: Statement | None) -> Iterator[tree.TreeNode]:
    """Of a loop's heading, where commas may join several."""
    if isinstance(statement, tree.Compound):
        for each in statement.statements:
            yield from _parts(each)
    elif isinstance(statement, tree.Evaluate):
        expression = statement.expression
        yield from expression.operands if isinstance(expression, tree.Comma) else (expression,)
    elif statement:
        yield statement


def _first(loop: tree.Loop, variable: Variable) -> float | None:
    first = None
    for part in _parts(loop.initializer):
        if isinstance(part, tree.Declare) and part.variable is variable:
            first = number(part.initializer)
        elif is_changed(variable, part):
            first = number(part.source) if isinstance(part, tree.Assign) and part.op is None else None
    return first


def _step(loop: tree.Loop, variable: Variable) -> float | None:
    changes = [node for node, target in changes_in(loop.continuing) if target is variable] if loop.continuing else []
    if len(changes) != 1 or changes[0] not in _parts(loop.continuing):
        return None
    amount: float | None
    match changes[0]:
        case tree.Increment(op=op):
            amount = 1
        case tree.Assign(op=None, source=tree.Binary(op=op) as source) if variable_of(source.left) is variable:
            amount = number(source.right)
        case tree.Assign(op=Op() as op, source=source):
            amount = number(source)
        case _:
            return None
    return None if amount is None else amount if op is Op.ADD else -amount if op is Op.SUBTRACT else None


def targets_of(node: tree.TreeNode) -> list[Expression]:
    """What the node itself writes to, or may."""
    if isinstance(node, tree.Assign):
        return [node.target]
    if isinstance(node, tree.Increment | tree.AddressOf):
        return [node.operand]
    if isinstance(node, tree.Call):
        pairs = zip(node.operands, node.function.parameters, strict=False)
        return [operand for operand, parameter in pairs if parameter.is_written]
    return node.operands if isinstance(node, tree.Invalid) else []


_WRITERS = frozenset((tree.Assign, tree.Increment, tree.AddressOf, tree.Call, tree.Invalid))


def changes_in(root: tree.TreeNode) -> Iterator[tuple[tree.TreeNode, Variable]]:
    """Each node that may write to a variable, with the variable."""
    pending = [root]
    while pending:
        node = pending.pop()
        pending += node.children()
        if type(node) in _WRITERS:
            for target in targets_of(node):
                whole = root_of(target)
                yield from ((node, each.variable) for each in tree.walk(whole) if isinstance(each, tree.Name))


def is_changed(variable: Variable, root: tree.TreeNode) -> bool:
    return any(target is variable for _, target in changes_in(root))
