"""The ways in which a statement can end, and so which code can run."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Phase
from shader_lsp.semantics.model.tree import Expression, JumpKind, Op, Statement
from shader_lsp.semantics.model.types import Scalar

# A set of ways is a sum of these. They are plain numbers because `enum.Flag` does its arithmetic in Python.
NEXT, BREAK, CONTINUE, RETURN, DISCARD = 1, 2, 4, 8, 16

_JUMPS = {JumpKind.BREAK: BREAK, JumpKind.CONTINUE: CONTINUE, JumpKind.RETURN: RETURN}
SIMPLE = (tree.Evaluate, tree.Declare)  # these always go on to the next
NESTING = frozenset((tree.Compound, tree.Case, tree.If, tree.Loop, tree.Switch))  # these hold other statements
_SEQUENCES = (tree.Compound, tree.Case)
_BOTH = (True, False)


def has_default(switch: tree.Switch) -> bool:
    return any(case.is_default for case in switch.cases)


def seems_exhaustive(switch: tree.Switch) -> bool:
    """For lints. One over an enumeration passes, as its author knows which values can come."""
    selector = switch.selector
    type_ = selector.operand.type if isinstance(selector, tree.Convert) else selector.type
    return has_default(switch) or (bool(switch.cases) and isinstance(type_, Scalar) and type_.flavor == "enum")


def chosen_cases(switch: tree.Switch) -> list[tree.Case]:
    """For a constant selector: its case, and all that follow."""
    cases, chosen = switch.cases, switch.selector.constant
    matching = [index for index, case in enumerate(cases) if any(each.constant == chosen for each in case.labels)]
    starts = matching or [index for index, case in enumerate(cases) if case.is_default]
    return cases[starts[0] :] if starts else []


class Exits:
    """Compilers differ on whether a constant condition counts, and on whether `discard` ends a function.

    `known` has the answer for each statement so far. A checker may overrule one there, to recover from an error.
    """

    def __init__(
        self,
        *,
        folds_conditions: bool,
        discard_ends: bool = False,
        is_exhaustive: Callable[[tree.Switch], bool] = has_default,
    ) -> None:
        self.known: dict[Statement, int] = {}
        self._folds_conditions = folds_conditions
        self._discard = DISCARD if discard_ends else NEXT
        self._is_exhaustive = is_exhaustive

    def of(self, statement: Statement | None) -> int:
        if statement is None or type(statement) in SIMPLE:
            return NEXT
        if statement in self.known:
            return self.known[statement]
        ways = NEXT
        if isinstance(statement, _SEQUENCES):
            ways = self._sequence(statement.statements)
        elif isinstance(statement, tree.If):
            ways = 0
            for holds in self.outcomes(statement.condition):
                ways |= self.of(statement.then if holds else statement.otherwise)
        elif isinstance(statement, tree.Jump):
            ways = _JUMPS.get(statement.kind, self._discard)
        elif isinstance(statement, tree.Loop):
            ways = self._loop(statement)
        elif isinstance(statement, tree.Switch):
            ways = self._switch(statement)
        self.known[statement] = ways
        return ways

    def goes_on(self, statement: Statement | None) -> bool:
        return bool(self.of(statement) & NEXT)

    def outcomes(self, condition: Expression | None) -> Sequence[bool]:
        if condition is None:
            return (True,)
        if condition.phase is not Phase.CONSTANT or not self._folds_conditions:
            return _BOTH
        # One that is in error, or whose value we could not work out, must not cause another error.
        return (condition.value is None or bool(condition.value),)

    def reached(self, statements: Sequence[Statement]) -> Sequence[Statement]:
        """Up to the first that does not go on to the next."""
        for index, each in enumerate(statements):
            if type(each) not in SIMPLE and not self.of(each) & NEXT:
                return statements[: index + 1]
        return statements

    def _sequence(self, statements: Iterable[Statement]) -> int:
        ways = NEXT
        for each in statements:
            if type(each) not in SIMPLE:
                ways = ways & ~NEXT | self.of(each)
                if not ways & NEXT:
                    break
        return ways

    def _loop(self, loop: tree.Loop) -> int:
        tests = self.outcomes(loop.condition)
        inside = (self.of(loop.body) if True in tests else 0) | (BREAK if False in tests else 0)
        if inside & (NEXT | CONTINUE):
            inside |= self.of(loop.continuing) | (BREAK if False in self.outcomes(loop.repeat) else 0)
        return inside & (RETURN | DISCARD) | (NEXT if inside & BREAK else 0)

    def _switch(self, switch: tree.Switch) -> int:
        if self._folds_conditions and switch.selector.constant is not None:
            ways = self._sequence(chosen_cases(switch))
        else:
            ways = NEXT
            for case in switch.cases:
                ways = ways & ~NEXT | self.of(case)
            if not self._is_exhaustive(switch):
                ways |= NEXT
        return ways & ~BREAK | NEXT if ways & BREAK else ways


def live_nodes(
    root: tree.TreeNode, known: dict[tree.TreeNode, list[tree.TreeNode]] | None = None
) -> list[tree.TreeNode]:
    """All but those that a jump or a constant condition keeps, or may keep, from running. Parents come first.

    `known` has the answers for simple statements, and is left with just those of this walk.
    """
    exits, pending, found, met = Exits(folds_conditions=True), [root], list[tree.TreeNode](), {}
    while pending:
        kind = type(node := pending.pop())
        if known is not None and kind in SIMPLE:
            met[node] = known.get(node) or live_nodes(node)
            found += met[node]
            continue
        found.append(node)
        if kind is not tree.Name and kind is not tree.Literal:
            pending += (_live_children(node, exits) if kind in _BRANCHING else node.children())[::-1]
    if known is not None:
        known.clear()
        known |= met
    return found


def live_statements(root: Statement) -> Iterator[Statement]:
    """As `live_nodes`, without the cost of the expressions."""
    exits, pending = Exits(folds_conditions=True), [root]
    while pending:
        yield (node := pending.pop())
        if type(node) in _BRANCHING:
            pending += [each for each in reversed(_live_children(node, exits)) if isinstance(each, Statement)]


_BRANCHING = NESTING | {tree.Conditional, tree.Binary}


def _live_children(node: tree.TreeNode, exits: Exits) -> Sequence[tree.TreeNode]:
    if type(node) is tree.Binary:
        if node.left.phase is Phase.CONSTANT and node.op in (Op.LOGICAL_AND, Op.LOGICAL_OR):
            return (node.left, node.right) if node.left.value == (node.op is Op.LOGICAL_AND) else ()
        return (node.left, node.right)
    if isinstance(node, _SEQUENCES):
        return exits.reached(node.statements)
    children = node.children()
    match node:
        case tree.If(condition=test) | tree.Conditional(operands=[test, *_]) if test.phase is Phase.CONSTANT:
            return () if test.value is None else children[1:2] if test.value else children[2:]
        case tree.Loop(condition=Expression(phase=Phase.CONSTANT) as test) if not test.value:
            return [node.initializer] if node.initializer else []
        case tree.Switch(selector=Expression(phase=Phase.CONSTANT) as test):
            return () if test.value is None else exits.reached(chosen_cases(node))
    return children
