"""Where each value of a function goes and comes from, and the conditions that it is computed under.

It stands in for DXC's optimizer, which drops a value that reaches no output, and a branch that inlining rules out.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import accumulate, count, product
from typing import NamedTuple, TypeAlias

from shader_lsp.languages.hlsl.validation.likeness import are_alike, are_all_alike, cancels, statements_of
from shader_lsp.semantics.flow.summaries import OWN_STORAGE
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import WRITTEN_PARAMETERS, Storage
from shader_lsp.semantics.model.symbols import Function, Variable
from shader_lsp.semantics.model.tree import Expression, JumpKind, Op, Statement, TreeNode
from shader_lsp.semantics.model.types import VOID, Numeric, Struct, Vector, is_opaque
from shader_lsp.semantics.model.values import Value

Path: TypeAlias = tuple[int, ...]  # of members, elements and components, from a variable inwards
_ANY = -1  # in a path, for an index that is not a constant
_PARTS = (tree.Field, tree.Index, tree.Swizzle, tree.Dereference)
_TRACKED = OWN_STORAGE | {Storage.PRIVATE}


class End(Enum):
    NOWHERE = auto()
    EFFECT = auto()  # seen from outside the shader
    RESULT = auto()


class Slot(NamedTuple):
    """A variable, from one assignment that replaces all of it to the next."""

    variable: Variable
    version: int


class Argument(NamedTuple):
    call: tree.Call
    position: int


@dataclass(slots=True, eq=False)
class Ways:
    """Past an `if` with jumps in it: the conditions of each way that gets there."""

    each: list[tuple["Guard", ...]]


class Guard(NamedTuple):
    condition: Expression
    outcome: bool | None  # that lets the code run; None if it is not a plain yes or no
    is_loop: bool = False
    is_factor: bool = False  # it guards only in that a product with 0 is dropped
    labels: tuple[int, ...] = ()  # with no outcome: the values that let the code run, if they are known
    ways: Ways | None = None


class Flow(NamedTuple):
    """The part `taken` of a value goes to the part `into` of an end, a slot, an argument or another node."""

    sink: Hashable
    into: Path = ()
    taken: Path = ()
    guards: tuple[Guard, ...] = ()
    mixes: bool = False  # each part of the value goes to all of the sink


_EFFECT, _NOWHERE = Flow(End.EFFECT), Flow(End.NOWHERE)


def root_of(node: Expression) -> Expression:
    """What it is a part of."""
    while isinstance(node, _PARTS):
        node = node.operand
    return node


def variable_of(node: Expression) -> Variable | None:
    root = root_of(node)
    return root.variable if isinstance(root, tree.Name) else None


def steps_of(node: Expression) -> list[tree.Field | tree.Index | tree.Swizzle | tree.Dereference]:
    """From the root outwards."""
    steps = []
    while isinstance(node, _PARTS):
        steps.append(node)
        node = node.operand
    return steps[::-1]


def choices_of(step: tree.Field | tree.Index | tree.Swizzle | tree.Dereference) -> list[Path]:
    """The parts of its operand that it picks."""
    if isinstance(step, tree.Field):
        return [(step.index,)]
    if isinstance(step, tree.Swizzle) and isinstance(step.operand.type, Vector):
        return [()] if len(set(step.indices)) == step.operand.type.components else [(each,) for each in step.indices]
    if isinstance(step, tree.Index) and not is_opaque(step.operand.type):
        return [(index if isinstance(index := step.index.constant, int) else _ANY,)]
    return [()]


def overlap(first: Path, second: Path) -> bool:
    return all(one == other or _ANY in (one, other) for one, other in zip(first, second, strict=False))


def has_effect(function: Function) -> bool:
    """Of an intrinsic."""
    if function.name.startswith(("Interlocked", "TraceRay", "CallShader", "ReportHit", "Consume")):
        return True
    fills = any(each.qualifiers.storage is Storage.OUT_PARAMETER for each in function.parameters)
    return function.name.endswith("Counter") or (function.result is VOID and not fills)


class Dataflow:
    """A node that cannot run has no entry in `guards`."""

    def __init__(self, definition: tree.FunctionDefinition) -> None:
        self.guards: dict[TreeNode, tuple[Guard, ...]] = {}
        self.flows: defaultdict[Hashable, list[Flow]] = defaultdict(list)  # by slot, node or written argument
        self.sources: defaultdict[Slot, list[tuple[Path, Expression | None]]] = defaultdict(list)  # None: not known
        self.slots: dict[tree.Name, Slot] = {}
        self.results: list[Expression] = []
        self.leaving: set[Slot] = set()  # of the parameters that the caller gets back
        self._outputs = [each for each in definition.parameters if each.qualifiers.storage in WRITTEN_PARAMETERS]
        self._versions: dict[Variable, int] = {}
        self._numbers = count(1)
        # In a loop or a switch, the variables declared there. Jumps keep any other from being surely replaced.
        self._replaceable: set[Variable] | None = None
        self._guards: tuple[Guard, ...] = ()
        self._deciders: list[Hashable] = []  # the statements whose branches are open
        if self._statement(definition.body):
            self.leaving.update(map(self._slot, self._outputs))

    def _slot(self, variable: Variable) -> Slot:
        return Slot(variable, self._versions.get(variable, 0))

    def _sequence(self, statements: Sequence[Statement]) -> bool:
        for index, node in enumerate(statements):
            if isinstance(node, tree.If) and not node.otherwise and _is_repeated(node.then, statements, index + 1):
                self._value(node.condition, _NOWHERE)
            elif not self._statement(node):
                return False
        return True

    def _statement(self, node: Statement | None) -> bool:
        """Whether control goes on to what follows."""
        if node is None:
            return True
        self.guards[node] = self._guards
        match node:
            case tree.Evaluate():
                self._value(node.expression, _NOWHERE)
            case tree.Declare():
                if self._replaceable is not None:
                    self._replaceable.add(node.variable)
                if value := node.initializer:
                    is_local = node.variable.qualifiers.storage is Storage.LOCAL
                    self.sources[self._slot(node.variable)].append(((), value if is_local else None))
                    self._value(value, Flow(self._slot(node.variable)))
            case tree.Compound():
                return self._sequence(node.statements)
            case tree.If():
                return self._if(node)
            case tree.Loop():
                self._loop(node)
            case tree.Switch():
                self._switch(node)
            case tree.Jump():
                self._decide(Flow(End.RESULT) if node.result else _EFFECT)
                if node.result:
                    self.results.append(node.result)
                    self._value(node.result, Flow(End.RESULT))
                if node.kind is JumpKind.RETURN:
                    self.leaving.update(map(self._slot, self._outputs))
                return node.kind is JumpKind.DEMOTE
        return True

    def _decide(self, flow: Flow) -> None:
        """A condition matters if what it guards does."""
        if self._deciders:
            self.flows[self._deciders[-1]].append(flow)

    def _open(self, node: Statement, condition: Expression | None) -> None:
        self._decide(Flow(node))
        if condition:
            self._value(condition, Flow(node))
        self._deciders.append(node)

    def _if(self, node: tree.If) -> bool:
        if node.condition.constant is not None:
            return self._statement(node.then if node.condition.constant else node.otherwise)
        if are_all_alike(statements_of(node.then), statements_of(node.otherwise)):
            self._value(node.condition, _NOWHERE)
            return self._statement(node.then)
        self._open(node, node.condition)
        outer, before, left_open, ends = self._guards, self._versions, [], []
        for outcome, branch in ((True, node.then), (False, node.otherwise)):
            self._guards, self._versions = (*outer, Guard(node.condition, outcome)), dict(before)
            if self._statement(branch):
                left_open.append(self._guards)
                ends.append(self._versions)
        self._deciders.pop()
        self._versions = self._merged(node, *ends) if len(ends) > 1 else (ends or [before])[0]
        # What follows a branch that jumps away depends on the conditions that led there.
        inner = [Guard(each.condition, None) for guards in left_open for each in guards[len(outer) + 1 :]]
        if inner:
            inner[-1] = inner[-1]._replace(ways=Ways([each[len(outer) :] for each in left_open]))
        self._guards = left_open[0] if len(left_open) == 1 else (*outer, *inner)
        return bool(left_open)

    def _merged(self, node: tree.If, first: dict[Variable, int], second: dict[Variable, int]) -> dict[Variable, int]:
        merged = first | second
        for variable in dict.fromkeys(each for each, _ in first.items() ^ second.items()):
            merged[variable] = next(self._numbers)
            slot = Slot(variable, merged[variable])
            for outcome, versions in ((True, first), (False, second)):
                name = tree.name_of(variable, node)
                self.slots[name] = Slot(variable, versions.get(variable, 0))
                self.sources[slot].append(((), name))
                self.flows[self.slots[name]].append(Flow(slot, guards=(Guard(node.condition, outcome),)))
            self.flows[node].append(Flow(slot, mixes=True))
        return merged

    def _loop(self, node: tree.Loop) -> None:
        self._statement(node.initializer)
        outer, replaceable, self._replaceable = self._guards, self._replaceable, set()
        self._open(node, node.condition)
        if node.condition:
            self._guards += (Guard(node.condition, True, is_loop=True),)
        self._statement(node.body)
        self._statement(node.continuing)
        if node.repeat:
            self._value(node.repeat, Flow(node))
        self._deciders.pop()
        self._guards, self._replaceable = outer, replaceable

    def _switch(self, node: tree.Switch) -> None:
        outer, replaceable, self._replaceable = self._guards, self._replaceable, set()
        self._open(node, node.selector)
        labels: list[Value | None] = []  # with those of the cases that fall through
        for case in node.cases:
            labels += [None] if case.is_default else [each.constant for each in case.labels]
            known = tuple(each for each in labels if isinstance(each, int) and None not in labels)
            self._guards = (*outer, Guard(node.selector, None, labels=known))
            if not self._sequence(case.statements):
                labels = []
        self._deciders.pop()
        self._replaceable = replaceable
        returns = any(isinstance(each, tree.Jump) and each.kind is JumpKind.RETURN for each in tree.walk(node))
        self._guards = (*outer, Guard(node.selector, None)) if returns else outer

    def _value(self, node: Expression, flow: Flow) -> None:
        self.guards[node] = self._guards
        self.flows[node].append(flow)
        match node:
            case tree.Name():
                self.slots[node] = self._slot(node.variable)
                self.flows[self.slots[node]].append(Flow(node, guards=self._guards))
            case tree.Field() | tree.Index() | tree.Swizzle():
                first, *others = (Flow(node, taken=each, mixes=_reorders(node)) for each in choices_of(node))
                self._value(node.operand, first)
                self.flows[node.operand] += others
                if isinstance(node, tree.Index):
                    self._value(node.index, Flow(node, mixes=True))
            case tree.Construct() | tree.Flatten():
                for each, into in zip(node.operands, parts_of(node), strict=True):
                    self._value(each, Flow(node, into, mixes=True))
            case tree.Assign():
                self._value(node.source, Flow(node))
                replaces = node.op is None or (node.op is Op.MULTIPLY and node.source.constant == 0)
                self.flows[node].append(self._write(node.target, node.source, replaces=replaces))
            case tree.Increment():
                self._value(node.operand, Flow(node))
                self._write(node.operand, None)
            case tree.Call():
                self._call(node)
            case tree.Conditional(operands=[test, first, second]) if are_alike(first, second):
                self._value(test, _NOWHERE)
                self._value(first, Flow(node))
            case tree.Binary() if cancels(node):
                self._value(node.left, _NOWHERE)
                self._value(node.right, _NOWHERE)
            case tree.Conditional(operands=[test, first, second]):
                self._value(test, Flow(node))
                self._guarded(first, Flow(node), Guard(test, True))
                self._guarded(second, Flow(node), Guard(test, False))
            case tree.Binary(op=Op.LOGICAL_AND | Op.LOGICAL_OR):
                self._value(node.left, Flow(node))
                self._guarded(node.right, Flow(node), Guard(node.left, node.op is Op.LOGICAL_AND))
            case tree.Binary(op=Op.MULTIPLY):
                for each, other in ((node.left, node.right), (node.right, node.left)):
                    self._value(each, Flow(node, guards=(Guard(other, True, is_factor=True),)))
            case tree.Comma(operands=[*dropped, last]):
                for each in dropped:
                    self._value(each, _NOWHERE)
                self._value(last, Flow(node))
            case _:
                for each in node.children():
                    self._value(each, Flow(node))

    def _guarded(self, node: Expression, flow: Flow, guard: Guard) -> None:
        outer, replaceable, self._replaceable = self._guards, self._replaceable, set()
        self._guards += (guard,)
        self._value(node, flow)
        self._guards, self._replaceable = outer, replaceable

    def _call(self, node: tree.Call) -> None:
        function = node.function
        if not function.operation:
            self._decide(Flow(node))
        elif has_effect(function):
            self.flows[node].append(_EFFECT)
            self._decide(_EFFECT)
        for position, (parameter, value) in enumerate(zip(function.parameters, node.operands, strict=False)):
            argument = Argument(node, position)
            if parameter.qualifiers.storage is not Storage.OUT_PARAMETER:
                guards = _picked(node, position)
                self._value(value, Flow(node, guards=guards, mixes=True) if function.operation else Flow(argument))
            if parameter.is_written and not is_opaque(value.type):
                written = self._write(value, node if function.operation else None)
                self.flows[node if function.operation else argument].append(written)

    def _write(self, target: Expression, source: Expression | None, *, replaces: bool = False) -> Flow:
        root, steps = root_of(target), steps_of(target)
        self.guards[target], flow = self._guards, _EFFECT
        is_plain = isinstance(root, tree.Name) and not any(is_opaque(each.operand.type) for each in steps)
        if is_plain and isinstance(root, tree.Name) and root.variable.qualifiers.storage in _TRACKED:
            variable, paths = root.variable, [sum(each, ()) for each in product(*map(choices_of, steps))]
            if replaces and paths == [()] and (self._replaceable is None or variable in self._replaceable):
                self._versions[variable] = next(self._numbers)
            slot, mixes = self._slot(variable), any(map(_reorders, steps))
            known = source if variable.qualifiers.storage in OWN_STORAGE else None
            self.sources[slot] += [(each, known) for each in paths]
            self.flows[target, slot] += [Flow(slot, each, mixes=mixes) for each in paths]
            flow = Flow((target, slot))
        else:
            self._value(root, flow)
        for each in steps:
            if isinstance(each, tree.Index):
                self._value(each.index, flow._replace(mixes=True))
        self._decide(flow._replace(mixes=True))
        return flow


def _is_repeated(branch: Statement, statements: Sequence[Statement], start: int) -> bool:
    """Whether it ends with a jump, and the statements after it do the same."""
    own = statements_of(branch)
    return bool(own) and isinstance(own[-1], tree.Jump) and are_all_alike(own, statements[start : start + len(own)])


def _reorders(step: Expression) -> bool:
    return isinstance(step, tree.Swizzle) and len(step.indices) > 1


def parts_of(node: tree.Construct | tree.Flatten) -> list[Path]:
    """Where each operand goes, as far as that is one part of the result."""
    type_, types = node.type, [each.type for each in node.operands]
    if isinstance(type_, Struct) and types == [each.type for each in type_.members]:
        return [(index,) for index in range(len(types))]
    if not isinstance(type_, Vector) or len(types) < 2 or not all(isinstance(each, Numeric) for each in types):
        return [()] * len(types)
    widths = [each.components for each in types if isinstance(each, Numeric)]
    return [(start,) for start in accumulate(widths[:-1], initial=0)]  # a vector counts as its first component


def _picked(call: tree.Call, position: int) -> tuple[Guard, ...]:
    """When `select` or `lerp` makes use of an argument."""
    name, operands = call.function.name, call.operands
    if name == "select" and position:
        return (Guard(operands[0], position == 1),)
    return (
        (Guard(operands[2], None if position == 0 else True, is_factor=True),)
        if name == "lerp" and position < 2
        else ()
    )
