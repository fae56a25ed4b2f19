"""Appendix A of GLSL ES 100: the loops and indices that every device must support, and WebGL 1 allows."""

from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.checking.context import Context
from shader_lsp.languages.glsl.checking.lvalues import storage_of, variable_in
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Phase, Variable
from shader_lsp.semantics.model.tree import Expression, Op
from shader_lsp.semantics.model.types import ERROR, FLOAT, INT, contains, is_opaque
from shader_lsp.source.spans import Extent, Span

_COMPARISONS = (Op.LESS, Op.LESS_EQUAL, Op.GREATER, Op.GREATER_EQUAL, Op.EQUAL, Op.NOT_EQUAL)


def check(context: Context, body: tree.Compound) -> None:
    nodes = list(tree.walk(body))
    counters: set[Variable] = set()
    for node in nodes:
        if isinstance(node, tree.Loop):
            _check_loop(context, node, counters)
        elif isinstance(node, tree.Index) and not _is_foreseeable(node.index, counters):
            is_free = context.stage in (Stage.VERTEX, None) and storage_of(node.operand) is Storage.UNIFORM
            if not is_free or contains(node.type, is_opaque):
                _warn(context, node.index, "an index must be made of constants and loop counters")


def _warn(context: Context, where: Extent, message: str) -> None:
    context.report(glsl_codes.ES100_LIMIT, where, f"in GLSL ES 100, {message}")


def _check_loop(context: Context, loop: tree.Loop, counters: set[Variable]) -> None:
    start, keyword = loop.initializer, Span(context.anchor, loop.start, loop.start + 2)
    if not (isinstance(start, tree.Declare) and start.initializer and start.variable.type in (INT, FLOAT)):
        _warn(context, keyword, "a loop must be a 'for' that declares one 'int' or 'float' counter")
        return
    counter, test, step = start.variable, loop.condition, loop.continuing
    counters.add(counter)
    if start.initializer.phase is Phase.RUNTIME:
        _warn(context, start.initializer, "a loop's counter must start from a constant")
    elif not (isinstance(test, tree.Binary) and test.op in _COMPARISONS and _pairs(test.left, test.right, counter)):
        if test is None or test.type is not ERROR:
            _warn(context, test or keyword, "a loop must compare its counter with a constant")
    elif not (isinstance(step, tree.Evaluate) and _is_step(step.expression, counter)):
        _warn(context, step or keyword, "a loop must step its counter by a constant")
    for node in tree.walk(loop.body):
        if any(variable_in(target) is counter for target in _targets(node)):
            _warn(context, node, "a loop's body cannot change its counter")


def _pairs(left: Expression, right: Expression, counter: Variable) -> bool:
    return variable_in(left) is counter and right.phase is not Phase.RUNTIME


def _is_step(step: Expression, counter: Variable) -> bool:
    if isinstance(step, tree.Assign):
        return step.op in (Op.ADD, Op.SUBTRACT) and _pairs(step.target, step.source, counter)
    return isinstance(step, tree.Increment) and variable_in(step.operand) is counter


def _targets(node: tree.TreeNode) -> list[Expression]:
    if isinstance(node, tree.Call):
        return [
            each
            for parameter, each in zip(node.function.parameters, node.operands, strict=False)
            if parameter.is_written
        ]
    return (
        [node.target] if isinstance(node, tree.Assign) else [node.operand] if isinstance(node, tree.Increment) else []
    )


def _is_foreseeable(index: Expression, counters: set[Variable]) -> bool:
    if index.phase is not Phase.RUNTIME:
        return True
    if isinstance(index, tree.Name):
        return index.variable in counters
    is_user_call = isinstance(index, tree.Call) and not index.function.operation
    return not is_user_call and all(_is_foreseeable(part, counters) for part in index.children())
