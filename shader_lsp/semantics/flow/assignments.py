"""Definite assignment: which components of each variable are set at each point of a function.

Each variable that starts without a value gets a run of bits in two integers: `always`, set on every path that leads
here, and `sometimes`. In doubt a component counts as set: a callee sets all of an argument that it may write to, and
an index that is not constant sets every element.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from shader_lsp.semantics.flow.components import PARTS, full_mask, place_of, root_of, size_of
from shader_lsp.semantics.flow.exits import chosen_cases, seems_exhaustive
from shader_lsp.semantics.flow.loops import counter_of
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Function, Phase, Variable
from shader_lsp.semantics.model.tree import Expression, JumpKind, Op, Statement
from shader_lsp.semantics.model.types import Array, Numeric, Type

_State = tuple[int, int]  # always, sometimes
_CASTS = (tree.Flatten, tree.Convert, tree.Construct, tree.Conditional)
_READS_ONE_LANE = frozenset(("subgroupBroadcastFirst", "subgroupBroadcast", "WaveReadLaneFirst", "WaveReadLaneAt"))
_REACHED = 1  # the bit of `sometimes` that says that some path leads here
_DECLARING = -1  # in place of the offset of a variable whose initializer is being evaluated
_NOWHERE: _State = (-1, 0)


class Written(NamedTuple):
    """Masks of components, as `components.py` numbers them."""

    always: int
    sometimes: int


@dataclass(slots=True)
class UnsetRead:
    node: Expression
    variable: Variable
    mask: int  # what it reads that is not set
    # None if no path sets that. Otherwise the branch or loop that can be passed without setting it.
    bypass: Statement | Expression | None = None
    callee: tuple[Function, int] | None = None  # it is this `inout` argument, which the callee may not read
    is_in_initializer: bool = False  # the variable's own
    branches: int = 0  # how many it is within


class Exit(NamedTuple):
    """A `return`, or with None the end of the body."""

    jump: tree.Jump | None
    parameters: dict[Variable, Written]  # those that are `out`
    result: Written
    returned: Variable | None  # if the result is a whole variable that started without a value


@dataclass(slots=True)
class Assignments:
    exits: list[Exit] = field(default_factory=list)
    # For `out` parameters, and for output variables as far as the function itself writes them.
    written: dict[Variable, Written] = field(default_factory=dict)
    outputs: dict[Variable, Written] = field(default_factory=dict)  # the latter alone
    unset_parameters: list[Variable] = field(default_factory=list)  # `out`, with no component set on every path
    result: Written = Written(0, 0)  # noqa: RUF009 - it is immutable
    certain_calls: list[Function] = field(default_factory=list)  # made on every path
    unset_reads: list[UnsetRead] = field(default_factory=list)
    # What is surely read of each `inout` parameter before it is set.
    needed: dict[Variable, int] = field(default_factory=dict)
    in_cases: set[Variable] = field(default_factory=set)  # declared right under a label, with no braces


def assignments_of(definition: tree.FunctionDefinition) -> Assignments:
    return _Walker(definition).run()


def _met(states: list[_State]) -> _State:
    always, sometimes = _NOWHERE
    for each in states:
        always &= each[0]
        sometimes |= each[1]
    return always, sometimes


def _holds(condition: Expression | None) -> bool | None:
    return True if condition is None else None if (value := condition.constant) is None else bool(value)


class _Walker:
    def __init__(self, definition: tree.FunctionDefinition) -> None:
        self._definition = definition
        self._found = Assignments()
        self._offsets: dict[Variable, int] = {}
        self._bits: dict[Variable, int] = {}
        self._call_bits: dict[Hashable, tuple[int, Function]] = {}
        self._size = 1
        self._always, self._sometimes = 0, _REACHED
        self._breaks: list[_State] = []
        self._continues: list[_State] = []
        self._returns: list[_State] = []
        self._fresh = 0  # set, in the present loop, to a value that does not build on an unset one
        self._branches = 0
        self._jumps = 0
        self._declared_within: dict[Variable, int] = {}  # how many branches
        # The last branch to set a variable on only some of its paths, and the count of jumps after it.
        self._bypasses: list[tuple[int, Statement | Expression, int]] = []
        self._bypassed: set[Variable] = set()  # one such read of each is enough
        self._outs = [each for each in definition.parameters if each.qualifiers.storage is Storage.OUT_PARAMETER]

    def run(self) -> Assignments:
        definition, found = self._definition, self._found
        for parameter in definition.parameters:
            if parameter.qualifiers.storage in (Storage.OUT_PARAMETER, Storage.INOUT_PARAMETER):
                self._track(parameter)
        self._statement(definition.body)
        if self._sometimes:
            self._exit(None)
        always, sometimes = _met(self._returns)
        for variable in self._offsets:
            if variable.qualifiers.storage in (Storage.OUT_PARAMETER, Storage.OUTPUT):
                found.written[variable] = self._written(variable, (always, sometimes))
        found.outputs = {each: bits for each, bits in found.written.items() if each not in self._outs}
        found.unset_parameters = [each for each in self._outs if not found.written[each].always]
        always_result, sometimes_result = _met([each.result for each in found.exits])
        found.result = Written(always_result & sometimes_result, sometimes_result)
        found.certain_calls = [callee for bit, callee in self._call_bits.values() if always & bit]
        reads, found.unset_reads = found.unset_reads, []
        for read in reads:
            if read.variable.qualifiers.storage is not Storage.INOUT_PARAMETER:
                found.unset_reads += [read] if read.mask else []
            elif not (read.bypass or read.callee):
                found.needed[read.variable] = found.needed.get(read.variable, 0) | read.mask
        return found

    def _track(self, variable: Variable) -> None:
        self._offsets[variable] = self._size
        size = size_of(variable.type)
        self._bits[variable] = (1 << size) - 1 << self._size
        self._size += size
        self._declared_within[variable] = self._branches

    def _written(self, variable: Variable, state: _State) -> Written:
        offset, bits = self._offsets[variable], self._bits[variable]
        return Written((state[0] & bits) >> offset, (state[1] & bits) >> offset)

    def _state(self) -> _State:
        return self._always, self._sometimes

    def _meet(self, states: list[_State], where: Statement | Expression) -> None:
        always, sometimes = self._always, self._sometimes = _met(states)
        if lost := _set_in_any(states) & ~always:
            self._bypasses.append((lost & sometimes, where, self._jumps))

    # Statements

    def _statement(self, node: Statement) -> None:
        if type(node) is tree.Evaluate:
            self._value(node.expression)
        elif type(node) is tree.Declare:
            self._declare(node)
        elif type(node) is tree.Compound or type(node) is tree.Case:
            for each in node.statements:
                if self._sometimes:
                    self._statement(each)
        elif type(node) is tree.If:
            self._choice(node, node.condition, node.then, node.otherwise)
        elif type(node) is tree.Jump:
            self._jump(node)
        elif type(node) is tree.Loop:
            self._loop(node)
        elif type(node) is tree.Switch:
            self._switch(node)

    def _declare(self, node: tree.Declare) -> None:
        variable = node.variable
        if variable.qualifiers.storage is not Storage.LOCAL:
            return
        if node.initializer is None:
            self._track(variable)
            return
        # Where its scope starts before its initializer, that can read it.
        self._offsets[variable] = _DECLARING
        self._value(node.initializer)
        del self._offsets[variable]

    def _choice(
        self, node: Statement | Expression, test: Expression, then: tree.TreeNode | None, other: tree.TreeNode | None
    ) -> None:
        holds, (passed, failed) = _holds(test), self._test(test)
        self._branches += holds is None
        ends = []
        for part, state in ((then, passed), (other, failed)):
            self._always, self._sometimes = state
            if self._sometimes and isinstance(part, Statement):
                self._statement(part)
            elif self._sometimes and isinstance(part, Expression):
                self._value(part)
            ends.append((self._always, self._sometimes))
        self._branches -= holds is None
        self._meet(ends, node)

    def _test(self, test: Expression | None) -> tuple[_State, _State]:
        """The states in which it holds, and in which it does not."""
        if test is None or test.constant is not None:
            return (self._state(), _NOWHERE) if _holds(test) else (_NOWHERE, self._state())
        if type(test) is tree.Unary and test.op is Op.NOT:
            return self._test(test.operand)[::-1]
        if type(test) is not tree.Binary or test.op not in (Op.LOGICAL_AND, Op.LOGICAL_OR):
            self._value(test)
            state = self._always, self._sometimes
            return state, state
        order = 1 if test.op is Op.LOGICAL_AND else -1
        (self._always, self._sometimes), settled = self._test(test.left)[::order]
        self._branches += 1
        both, other = self._test(test.right)[::order]
        self._branches -= 1
        return (both, _met([settled, other])) if order == 1 else (_met([settled, other]), both)

    def _jump(self, node: tree.Jump) -> None:
        if node.kind is JumpKind.RETURN:
            self._exit(node)
        elif node.kind is JumpKind.BREAK:
            self._breaks.append(self._state())
        elif node.kind is JumpKind.CONTINUE:
            self._continues.append(self._state())
        self._jumps += 1
        self._always = -1
        # After a `discard` the code may go on, but what it leaves unset does no harm.
        if node.kind in (JumpKind.RETURN, JumpKind.BREAK, JumpKind.CONTINUE):
            self._sometimes = 0

    def _exit(self, jump: tree.Jump | None) -> None:
        value = jump.result if jump else None
        returned = value.variable if isinstance(value, tree.Name) and value.variable in self._offsets else None
        if value:
            self._value(value)
        state, whole = self._state(), full_mask(self._definition.function.result)
        result = Written(whole, whole) if value else Written(whole if self._always < 0 else 0, 0)
        if returned and returned.qualifiers.storage is Storage.LOCAL:
            result = self._written(returned, state)
        else:
            returned = None
        self._returns.append(state)
        self._found.exits.append(
            Exit(jump, {each: self._written(each, state) for each in self._outs}, result, returned)
        )

    def _switch(self, node: tree.Switch) -> None:
        self._value(node.selector)
        before, outer, jumps = self._state(), self._breaks, self._jumps
        self._breaks = []
        declared = (each for case in node.cases for each in case.statements if type(each) is tree.Declare)
        self._found.in_cases.update(each.variable for each in declared)
        if node.selector.constant is not None:
            for case in chosen_cases(node):
                self._statement(case)
        else:
            self._branches += 1
            self._always, self._sometimes = _NOWHERE
            for case in node.cases:
                self._always, self._sometimes = _met([before, self._state()])
                self._statement(case)
            self._branches -= 1
            if not seems_exhaustive(node):
                self._breaks.append(before)
        self._jumps = jumps
        self._meet([*self._breaks, self._state()], node)
        self._breaks = outer

    def _loop(self, node: tree.Loop) -> None:
        """One round is enough: a later one starts with no less set than the first."""
        if node.initializer:
            self._statement(node.initializer)
        outer, fresh, first_read = (self._breaks, self._continues), self._fresh, len(self._found.unset_reads)
        self._breaks, self._continues, self._fresh, size = [], [], 0, self._size
        (self._always, self._sometimes), skipped = self._test(node.condition)
        counter = counter_of(node) if self._offsets else None
        is_entered = not skipped[1] or bool(counter and counter.is_entered)
        self._branches += not is_entered
        depth, jumps = self._branches, self._jumps
        self._statement(node.body)
        has_continue = bool(self._continues)
        self._always, self._sometimes = _met([*self._continues, self._state()])
        if node.continuing and self._sometimes:
            self._statement(node.continuing)
        again, stopped = self._test(node.repeat)
        self._branches -= not is_entered
        # A read that the first round may pass over can get its value from the round before.
        carried = self._fresh & again[1] & (1 << size) - 1
        for read in self._found.unset_reads[first_read:] if carried else ():
            if (read.branches > depth or has_continue or read.bypass) and read.variable in self._offsets:
                read.mask &= ~(carried >> self._offsets[read.variable])
        ends = [*self._breaks, stopped, *([again] if skipped[1] else []), *([] if is_entered else [skipped])]
        self._jumps = jumps + (self._jumps > jumps)
        self._meet([(always, sometimes and sometimes | again[1]) for always, sometimes in ends], node)
        self._breaks, self._continues = outer
        self._fresh |= fresh

    # Expressions

    def _value(self, node: Expression) -> None:
        """This meets every node of an edited function, so it passes the common ones without a call."""
        offsets = self._offsets
        while True:
            if type(node) is tree.Binary and node.op is not Op.LOGICAL_AND and node.op is not Op.LOGICAL_OR:
                left, node = node.left, node.right
                if left.phase is not Phase.CONSTANT and (type(left) is not tree.Name or left.variable in offsets):
                    self._value(left)
            elif type(node) is tree.Convert or type(node) is tree.Unary:
                node = node.operand
            else:
                break
        root = node
        while type(root) is tree.Swizzle or type(root) is tree.Field:
            root = root.operand
        if type(root) is tree.Name:
            if root.variable in offsets:
                self._read(node)
        elif type(node) is tree.Call:
            self._call(node)
        elif type(node) is not tree.Literal:
            self._compound_value(node)

    def _compound_value(self, node: Expression) -> None:
        kind = type(node)
        if type(node) is tree.Assign:
            self._assign(node.target, node.source, reads_target=node.op is not None)
        elif kind is tree.Binary:
            self._always, self._sometimes = _met([*self._test(node)])
        elif kind in PARTS:
            if self._variable(node) in self._offsets:
                self._read(node)
        elif type(node) is tree.Increment:
            self._assign(node.operand, None, reads_target=True)
        elif type(node) is tree.Conditional:
            self._choice(node, *node.operands)
        elif kind is tree.AddressOf or kind is tree.Invalid:
            self._escape(node)
        elif kind is not tree.Length and node.phase is not Phase.CONSTANT:
            operands = node.children()
            # A cast that drops components does not read them.
            is_cut = kind in (tree.Construct, tree.Flatten) and len(operands) == 1 and _is_cut(operands[0].type, node)
            for operand in operands:
                if not is_cut:
                    self._value(operand)
                elif self._variable(operand) in self._offsets:
                    self._read(operand, takes_all=False)

    def _variable(self, node: Expression) -> Variable | None:
        """Evaluates all of it but the variable that it is a part of, if any."""
        while type(node) is tree.Field or type(node) is tree.Swizzle or type(node) is tree.Index:
            if type(node) is tree.Index:
                self._value(node.index)
            node = node.operand
        if type(node) is tree.Name:
            return node.variable
        self._value(node)
        return None

    def _read(self, node: Expression, *, takes_all: bool = True, callee: tuple[Function, int] | None = None) -> None:
        whole = node
        while type(whole) is tree.Field or type(whole) is tree.Swizzle or type(whole) is tree.Index:
            whole = whole.operand
        # Most reads come after all of the variable is set, and need not cost a mask.
        if type(whole) is tree.Name and whole.variable in self._bits and not self._bits[whole.variable] & ~self._always:
            return
        place = place_of(node)
        assert place
        variable, mask, is_exact = place
        offset = self._offsets[variable]
        if offset == _DECLARING:
            if mask and not callee:
                self._found.unset_reads.append(UnsetRead(node, variable, mask, is_in_initializer=True))
            return
        unset = mask & ~(self._always >> offset)
        if not unset or variable.qualifiers.storage is Storage.OUTPUT:
            return
        never, bypass = unset & ~(self._sometimes >> offset), None
        # A struct or an array is often passed on while some of it is unset, and never needed.
        is_exact = is_exact and takes_all and isinstance(node.type, Numeric)
        if never and (is_exact or callee or never == mask):
            unset = never
        elif never or not is_exact or callee or not (bypass := self._bypass(variable, unset << offset)):
            return
        self._found.unset_reads.append(UnsetRead(node, variable, unset, bypass, callee, branches=self._branches))

    def _bypass(self, variable: Variable, bits: int) -> Statement | Expression | None:
        """None if a test since then may be what keeps an unset value from being read."""
        # An array that a loop fills is mostly read only as far as it was filled.
        is_plain = not isinstance(variable.type, Array) and variable not in self._bypassed
        if is_plain and self._branches <= self._declared_within[variable]:
            for lost, where, jumps in reversed(self._bypasses):
                if jumps != self._jumps:
                    break
                if lost & bits:
                    self._bypassed.add(variable)
                    return where
        return None

    def _assign(self, target: Expression, source: Expression | None, *, reads_target: bool) -> None:
        reads = self._found.unset_reads
        count = len(reads) if reads else 0
        if source:
            self._value(source)
        if variable := self._target(target):
            if reads_target:
                self._read(target)
            own = (read for read in reads[count:] if read.variable is variable and read.branches == self._branches)
            self._set(target, is_fresh=len(reads) == count or not any(own))

    def _target(self, node: Expression) -> Variable | None:
        """The variable that a write goes to, if it has bits."""
        if type(node) is not tree.Name and type(root := root_of(node)) in _CASTS:
            self._escape(root)
        variable = node.variable if type(node) is tree.Name else self._variable(node)
        if variable and variable.qualifiers.storage is Storage.OUTPUT and variable not in self._offsets:
            self._track(variable)
        return variable if variable in self._offsets else None

    def _set(self, node: Expression, *, is_fresh: bool = True) -> None:
        place = place_of(node)
        assert place
        if self._offsets[place.variable] == _DECLARING:
            self._track(place.variable)
        if self._sometimes:
            bits = place.mask << self._offsets[place.variable]
            self._always |= bits
            self._sometimes |= bits
            self._fresh |= bits if is_fresh else 0

    def _escape(self, node: Expression) -> None:
        """Anything may happen to the variables in it."""
        for each in tree.walk(node):
            if isinstance(each, tree.Name) and self._target(each):
                self._set(each)

    def _call(self, node: tree.Call) -> None:
        function, targets = node.function, []
        if function.operation in _READS_ONE_LANE and node.operands and self._variable(node.operands[0]):
            return  # it is usual to set the value in that lane alone
        for position, (operand, parameter) in enumerate(zip_longest(node.operands, function.parameters)):
            storage = parameter.qualifiers.storage if parameter else Storage.IN_PARAMETER
            if operand is None:
                break
            if storage is Storage.IN_PARAMETER:
                if type(operand) is not tree.Name or operand.variable in self._offsets:
                    self._value(operand)
            elif self._target(operand):
                targets.append(operand)
                if storage is Storage.INOUT_PARAMETER and not function.operation:
                    self._read(operand, callee=(function, position))
        for target in targets:
            self._set(target)
        if not function.operation:
            if function.key not in self._call_bits:
                self._call_bits[function.key] = 1 << self._size, function
                self._size += 1
            self._always |= self._call_bits[function.key][0]


def _set_in_any(states: list[_State]) -> int:
    """What is always set in any of those that can be reached."""
    bits = 0
    for always, sometimes in states:
        bits |= always & sometimes
    return bits


def _is_cut(source: Type, cast: Expression) -> bool:
    return size_of(cast.type) < size_of(source)
