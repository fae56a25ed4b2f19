"""Where control can get to in a function."""

from collections.abc import Iterator, Sequence

from shader_lsp.languages.hlsl.types.entities import Enumeration
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Phase, Variable
from shader_lsp.semantics.model.tree import Expression, JumpKind, Op, Statement

_Exits = set[JumpKind | None]  # None stands for going on to what follows


def can_reach_end(body: Statement) -> bool:
    return None in _exits(body)


def live_nodes(body: Statement) -> Iterator[tree.TreeNode]:
    """All but those that a jump or a constant condition keeps from running."""
    pending: list[tree.TreeNode] = [body]
    while pending:
        yield (node := pending.pop())
        pending += _live_children(node)


def _live_children(node: tree.TreeNode) -> Sequence[tree.TreeNode]:
    children = node.children()
    match node:
        case tree.Compound(statements=statements) | tree.Case(statements=statements):
            last = next((index for index, each in enumerate(statements) if not can_reach_end(each)), len(statements))
            return statements[: last + 1]
        case tree.If(condition=test) | tree.Conditional(operands=[test, *_]) if test.phase is Phase.CONSTANT:
            return () if test.constant is None else children[1:2] if test.constant else children[2:]
        case tree.Binary(op=Op.LOGICAL_AND | Op.LOGICAL_OR, left=test) if test.phase is Phase.CONSTANT:
            return children if test.constant == (node.op is Op.LOGICAL_AND) else ()
        case tree.Loop(condition=Expression(phase=Phase.CONSTANT) as test) if not test.constant:
            return ()
        case tree.Switch(selector=Expression(phase=Phase.CONSTANT) as test):
            return [case for case in node.cases if any(label.constant == test.constant for label in case.labels)]
    return children


def _outcomes(condition: Expression | None) -> set[bool]:
    if condition is None:
        return {True}
    if condition.constant is not None:
        return {bool(condition.constant)}
    # One that is in error, or whose value we could not work out, must not cause another error.
    return {True} if condition.phase is Phase.CONSTANT else {True, False}


def _sequence(statements: list[Statement]) -> _Exits:
    exits: _Exits = {None}
    for statement in statements:
        if None in exits:
            exits = exits - {None} | _exits(statement)
    return exits


def _exits(statement: Statement | None) -> _Exits:
    match statement:
        case tree.Jump(kind=JumpKind.RETURN | JumpKind.BREAK | JumpKind.CONTINUE):
            return {statement.kind}
        case tree.Compound():
            return _sequence(statement.statements)
        case tree.If():
            branches = (statement.then if holds else statement.otherwise for holds in _outcomes(statement.condition))
            return {each for branch in branches for each in _exits(branch)}
        case tree.Loop():
            inner = _exits(statement.body)
            repeats = None in inner or JumpKind.CONTINUE in inner
            stops = False in _outcomes(statement.condition) or (repeats and False in _outcomes(statement.repeat))
            return {None} if stops or JumpKind.BREAK in inner else set()
        case tree.Switch():
            return _switch(statement)
    return {None}


def _switch(switch: tree.Switch) -> _Exits:
    exits: _Exits
    cases, chosen = switch.cases, switch.selector.constant
    if chosen is not None:
        matching = [index for index, case in enumerate(cases) if any(each.constant == chosen for each in case.labels)]
        starts = matching or [index for index, case in enumerate(cases) if case.is_default]
        exits = _sequence([each for case in cases[starts[0] :] for each in case.statements]) if starts else {None}
    else:
        by_case = [_sequence(case.statements) for case in cases]
        exits = {each for found in by_case for each in found if each is not None}
        if not cases or None in by_case[-1] or not _is_exhaustive(switch):
            exits.add(None)
    return {None if each is JumpKind.BREAK else each for each in exits}


def _is_exhaustive(switch: tree.Switch) -> bool:
    if any(case.is_default for case in switch.cases):
        return True
    selector = switch.selector
    type_ = selector.operand.type if isinstance(selector, tree.Convert) else selector.type
    if not isinstance(type_, Enumeration):
        return False
    labels = {label.constant for case in switch.cases for label in case.labels}
    return all(each.value in labels for each in type_.scope.values() if isinstance(each, Variable))
