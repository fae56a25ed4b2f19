"""A variable that is changed, and used again, with no order between the two: `a[i++] - a[i++]`."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.tree import Expression, Op
from shader_lsp.semantics.model.types import BOOL, Numeric

_LOGICAL = (Op.LOGICAL_AND, Op.LOGICAL_OR, Op.BIT_AND, Op.BIT_OR)  # the last two, before HLSL 2021


class _Effects(NamedTuple):
    used: set[Variable]  # read or changed
    changed: set[Variable]
    late: set[Variable]  # changed by `i++`, at no set time after its value is taken


def check_body(context: Context, body: tree.Compound) -> None:
    """Looks only at the expressions that hold one of the body's `inner_changes`."""
    starts = sorted(each.start for each in context.body.inner_changes)
    for expression in _full_expressions(body):
        at = bisect_left(starts, expression.start)
        if at < len(starts) and starts[at] < expression.end:
            clashes: list[Variable] = []
            _effects(expression, clashes)
            if clashes:
                name = clashes[0].name
                message = f"'{name}' is changed and used again in this expression, in no set order; split it in two"
                context.report(hlsl_codes.UNSEQUENCED, expression, message)


def _full_expressions(body: tree.Compound) -> Iterator[Expression]:
    pending: list[tree.TreeNode] = [body]
    while pending:
        if isinstance(node := pending.pop(), Expression):
            yield node
        else:
            pending += node.children()


def _effects(node: Expression, clashes: list[Variable]) -> _Effects:
    if isinstance(node, tree.Name):
        return _Effects({node.variable}, set(), set())
    if isinstance(node, tree.Increment) and isinstance(node.operand, tree.Name):
        variable = node.operand.variable
        return _Effects({variable}, {variable}, set() if node.is_prefix else {variable})
    if isinstance(node, tree.Assign) and isinstance(node.target, tree.Name):
        variable, result = node.target.variable, _effects(node.source, clashes)
        if variable in (result.late if node.op is None else result.changed):
            clashes.append(variable)
        result.used.add(variable)
        result.changed.add(variable)
        return result
    is_ordered = _is_ordered(node)
    result = _Effects(set(), set(), set())
    for operand in _evaluated(node):
        part = _effects(operand, clashes)
        if not is_ordered and not clashes:
            clashes += sorted(part.changed & result.used | part.used & result.changed, key=lambda each: each.name)
        if is_ordered:
            result.late.clear()
        if len(part.used) > len(result.used):  # so that a long chain takes no quadratic time
            part, result = result, part
        for whole, more in zip(result, part, strict=True):
            whole |= more
    if isinstance(node, tree.Call):  # its arguments are done with before it runs
        result.late.clear()
    return result


def _is_ordered(node: Expression) -> bool:
    if isinstance(node, tree.Binary):
        return node.op in _LOGICAL and isinstance(node.type, Numeric) and node.type.scalar is BOOL
    return isinstance(node, tree.Comma | tree.Conditional | tree.Invalid)


def _evaluated(node: Expression) -> list[Expression]:
    """A variable that a call writes to is only named there."""
    if not isinstance(node, tree.Call):
        return list(node.children())
    written = {each for each, role in zip(node.operands, node.function.parameters, strict=False) if role.is_written}
    return [each for each in node.operands if not (each in written and isinstance(each, tree.Name))]
