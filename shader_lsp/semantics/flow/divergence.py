"""Finds calls that only some invocations of a group reach, in languages whose compilers do not.

WGSL must prove that control flow is uniform. This looks for evidence that it is not: a value differs only if it comes
from an input that does. Global variables, memory and the members of a local struct pass for uniform.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Iterator, Sequence
from typing import NamedTuple

from shader_lsp.semantics.flow.components import PARTS, root_of
from shader_lsp.semantics.flow.exits import Exits
from shader_lsp.semantics.flow.summaries import FunctionFlow, UnitFlow
from shader_lsp.semantics.flow.uniformity import Uniformity
from shader_lsp.semantics.flow.uniformity_graph import (
    BETWEEN_INVOCATIONS,
    CALL_SITE,
    SOURCES,
    Cause,
    Demand,
    Graph,
    Node,
    Requirement,
    Tags,
    causes,
    chain_of,
    value_bit,
)
from shader_lsp.semantics.language import EntryPoint
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Function, Phase, Variable
from shader_lsp.semantics.model.tree import Expression, Op
from shader_lsp.semantics.model.types import Member, Numeric, Struct, innermost, is_integer_scalar
from shader_lsp.source.problems import Code, Note, Problem
from shader_lsp.source.spans import Anchor, Span

_DEMAND = Demand(SOURCES, "")
_POSITIONS = ("LocalInvocationId", "GlobalInvocationId")
_WITHIN_GROUP = (*_POSITIONS, "LocalInvocationIndex", "SubgroupLocalInvocationId", "SubgroupId")
_WITHIN_QUAD = ("FragCoord", "Position", "PointCoord", "BaryCoordKHR")
# Built-ins that give several invocations one result, by how their operations start; and those that give each its own.
_AGREEING = ("subgroup", "Wave", "Quad", "anyInvocation", "allInvocations", "readFirstInvocation", "readInvocation")
_DIFFERING = ("subgroupElect", "WaveIsFirstLane", "WaveGetLaneIndex")


class _Question(NamedTuple):
    operations: frozenset[str]
    needs_all: Callable[[tree.Call], bool]
    group: tuple[int | None, ...] | None  # the work group's size, or None for the four pixels of a quad


class _Answer(NamedTuple):
    callees: list[Tags | None]  # what it was worked out from
    tags: Tags
    graph: Graph | None


def divergent_calls(
    unit: UnitFlow,
    entry: EntryPoint,
    operations: frozenset[str],
    needs_all: Callable[[tree.Call], bool],
    code: Code,
    why: str,
    own: Container[Anchor],
) -> Iterator[Problem]:
    """`needs_all` picks among the calls of `operations`. A problem is at the innermost call with an `own` anchor."""
    sizes = tuple(None if entry.specialized_size else entry.modes.get(f"local_size_{axis}", 1) for axis in "xyz")
    if sizes == (1, 1, 1) and entry.stage is not Stage.FRAGMENT:
        return
    solver = _Solver(
        unit, _Question(operations, needs_all, None if entry.stage is Stage.FRAGMENT else sizes), entry.function
    )
    solver.tags(entry.function.key)
    for graph in [each.graph for each in solver.answers.values() if each and each.graph]:
        # One early `return` may come before many barriers. The first stands for all with the same causes.
        for requirement in {tuple(map(id, causes(each.node, SOURCES))): each for each in graph.broken()}.values():
            calls, notes = chain_of(graph, requirement, solver.graph)
            if shown := [each for each in calls if each[0].anchor in own]:
                name, (holder, step) = calls[-1][1].callee.name, shown[-1]
                subject = f"'{name}'" if step.callee.operation else f"'{name}', within '{step.callee.name}',"
                if not step.callee.operation:
                    notes = (Note(f"'{name}' is called here", calls[-1][0].span(calls[-1][1].call)), *notes)
                yield Problem(code, f"{subject} {why}", Span(holder.anchor, step.call.start, step.call.end), notes)


class _Solver:
    def __init__(self, unit: UnitFlow, question: _Question, entry: Function) -> None:
        self._functions, self._question, self._entry = unit.functions, question, entry.key
        self.answers: dict[Hashable, _Answer | None] = {}

    def graph(self, function: Function) -> Graph | None:
        answer = self.answers.get(function.key)
        return answer.graph if answer else None

    def tags(self, key: Hashable) -> Tags | None:
        if key not in self.answers:
            self.answers[key] = None  # first, as a shader with errors may recurse
            if (flow := self._functions.get(key)) and flow.is_sound:
                self.answers[key] = self._answer(flow, is_entry=key == self._entry)
        answer = self.answers[key]
        return answer.tags if answer else None

    def _answer(self, flow: FunctionFlow, *, is_entry: bool) -> _Answer:
        callees, asked = [self.tags(key) for key in flow.callees], (self._question, is_entry)
        answer = flow.memo.get(asked)
        if not isinstance(answer, _Answer) or answer.callees != callees:
            walker = _Walker(flow, self._question, dict(zip(flow.callees, callees, strict=True)), is_entry=is_entry)
            tags = walker.tags_of(flow.definition)
            answer = flow.memo[asked] = _Answer(callees, tags, walker.graph if walker.graph.requirements else None)
        return answer


class _Walker(Uniformity):
    def __init__(
        self, flow: FunctionFlow, question: _Question, callees: dict[Hashable, Tags | None], *, is_entry: bool
    ) -> None:
        super().__init__(flow.anchor, Exits(folds_conditions=False))
        self._question, self._callees, self._live = question, callees, set(flow.calls)
        self._inputs: set[Variable] = set()
        for position, parameter in enumerate(flow.definition.parameters):
            if is_entry and parameter.qualifiers.storage is Storage.IN_PARAMETER:
                self._inputs.add(parameter)
            elif not is_entry:
                cause = Cause(parameter.span or flow.definition, f"that depends on the parameter '{parameter.name}'")
                is_given = parameter.qualifiers.storage is not Storage.OUT_PARAMETER
                self.stored[parameter] = self.graph.add([], cause, value_bit(position) if is_given else 0)

    def declare(self, statement: tree.Declare, flow: Node) -> None:
        variable = statement.variable
        value = self.of(statement.initializer, flow) if statement.initializer else flow
        cause = Cause(variable.span or statement, f"'{variable.name}' gets its value here")
        self.stored[variable] = self.graph.add([value], cause)

    def evaluate(self, expression: Expression, flow: Node) -> None:
        self.of(expression, flow)

    def of(self, expression: Expression, flow: Node) -> Node:
        if expression.phase is not Phase.RUNTIME or isinstance(expression, tree.Length):
            return flow
        if isinstance(expression, (tree.Name, *PARTS)):
            return self._load(expression, flow)
        if isinstance(expression, tree.Call):
            return self._call(expression, flow)
        if isinstance(expression, tree.Assign | tree.Increment):
            target, *source = expression.children()
            values = [self.of(each, flow) for each in (source if expression.op is None else (target, *source))]
            return self._store(target, values, Cause(expression, "that depends on this assignment"), flow)
        operands = expression.children()
        op = expression.op if isinstance(expression, tree.Binary) else None
        if isinstance(expression, tree.Conditional) or op in (Op.LOGICAL_AND, Op.LOGICAL_OR):
            cause = Cause(operands[0], "the rest of the expression is evaluated only for some values of this")
            inside = self.graph.add([self.of(operands[0], flow)], cause)
            return self.graph.add([self.of(each, inside) for each in operands[1:]])
        values = [self.of(each, flow) for each in operands]
        return flow if self._undoes_position(op, operands) else self._joined(values, flow)

    def _joined(self, values: list[Node], flow: Node) -> Node:
        values = [each for each in values if each is not flow]
        return self.graph.add(values) if len(values) > 1 else values[0] if values else flow

    def _undoes_position(self, op: Op | None, operands: Sequence[Expression]) -> bool:
        """`id.x / 64`, in a group of 64, is the group's own number."""
        size = self._question.group and self._question.group[0]
        if not size or op not in (Op.DIVIDE, Op.SHIFT_RIGHT) or not is_integer_scalar(operands[0].type):
            return False
        by = operands[1].constant
        return isinstance(by, int) and by > 0 and (by if op is Op.DIVIDE else 1 << min(by, 32)) % size == 0

    def _load(self, expression: Expression, flow: Node) -> Node:
        values, node, member = [], expression, None
        axes: tuple[int, ...] = (0, 1, 2)
        while isinstance(node, PARTS):
            if isinstance(node, tree.Index):
                values.append(self.of(node.index, flow))
            elif isinstance(node, tree.Swizzle):
                axes = node.indices
            elif member is None and isinstance(holder := node.operand.type, Struct):
                member = holder.members[node.index]
            node = node.operand
        if not isinstance(node, tree.Name):
            whole = self.of(node, flow)
            return self._joined(values if member else [*values, whole], flow)
        variable = node.variable
        if variable in self.stored:
            if not isinstance(innermost(variable.type), Struct):
                values.append(self.graph.add([flow, self.stored[variable]]))
        elif variable in self._inputs or variable.qualifiers.storage is Storage.INPUT:
            source = member or variable
            if isinstance(innermost(source.type), Numeric) and self._differs(source, variable, axes):
                among = "invocations" if self._question.group else "pixels"
                cause = Cause(expression, f"the input '{source.name}' differs between {among}")
                values.append(self.graph.add([flow], cause, BETWEEN_INVOCATIONS))
        return self._joined(values, flow)

    def _differs(self, source: Variable | Member, whole: Variable, axes: tuple[int, ...]) -> bool:
        builtin, group = source.qualifiers.builtin, self._question.group
        if group is None:
            flags = source.qualifiers.flags | whole.qualifiers.flags
            return builtin in _WITHIN_QUAD if builtin else _is_interpolated(source, flags)
        return any(group[axis] != 1 for axis in axes if axis < 3) if builtin in _POSITIONS else builtin in _WITHIN_GROUP

    def _store(self, target: Expression, values: list[Node], cause: Cause, flow: Node) -> Node:
        root = root_of(target)
        kept = [] if root is target else [self._load(target, flow)]
        node = self.graph.add([flow, *values, *kept], cause)
        if isinstance(root, tree.Name) and root.variable in self.stored:
            self.stored[root.variable] = node
        return node

    def _call(self, call: tree.Call, flow: Node) -> Node:
        function, graph = call.function, self.graph
        values = [self.of(operand, flow) for operand in call.operands]
        pairs = enumerate(zip(call.operands, function.parameters, strict=False))
        targets = [(position, operand) for position, (operand, parameter) in pairs if parameter.is_written]
        if operation := function.operation:
            if operation in self._question.operations and call in self._live and self._question.needs_all(call):
                graph.requirements.append(Requirement(flow, _DEMAND, call, function, CALL_SITE))
            if operation in _DIFFERING:
                return graph.add([flow], Cause(call, f"the result of '{function.name}' differs"), BETWEEN_INVOCATIONS)
            is_shared = operation.startswith(_AGREEING) or function.name.startswith(_AGREEING)
            return flow if is_shared else self._joined(values, flow)
        tags = self._callees.get(function.key)
        if tags is None or call not in self._live:
            return flow
        given = {CALL_SITE: flow, **{value_bit(position): value for position, value in enumerate(values)}}
        graph.require(tags, given, call, function)
        for position, target in targets:
            cause = Cause(call, f"'{function.name}' may write a value that differs")
            value = graph.substitute(tags.contents[position], given, cause)
            self._store(target, [value], Cause(target, "that depends on this argument"), flow)
        return graph.substitute(tags.result, given, Cause(call, f"the result of '{function.name}' may differ"))


def _is_interpolated(source: Variable | Member, flags: frozenset[str]) -> bool:
    type_ = innermost(source.type)
    return isinstance(type_, Numeric) and type_.scalar.is_float and flags.isdisjoint(("flat", "uniform"))
