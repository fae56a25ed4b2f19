"""What the control flow, and each local variable, depends on at each statement of a function.

The statements follow WGSL's specification. Subclasses say what an expression depends on.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from shader_lsp.semantics.flow.exits import NEXT, RETURN, Exits, has_default
from shader_lsp.semantics.flow.uniformity_graph import CALL_SITE, SOURCES, Cause, Demand, Graph, Node, Tags
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.tree import JumpKind
from shader_lsp.source.spans import Anchor

_State = dict[Variable, Node]


@dataclass(slots=True)
class _Exits:
    """The states in which jumps leave a loop or switch. A switch shares the `continues` of the loop around it."""

    breaks: list[_State] = field(default_factory=list)
    continues: list[_State] = field(default_factory=list)


class Uniformity(ABC):
    """Each result depends on `flow`, the control flow in which the code runs."""

    def __init__(self, anchor: Anchor, exits: Exits) -> None:
        self.graph = Graph(anchor)
        self.stored: _State = {}  # what each variable that can change holds now
        self._behavior = exits.of
        self._exits = _Exits()
        self._results: list[Node] = []
        self._returns: list[_State] = []

    @abstractmethod
    def of(self, expression: tree.Expression, flow: Node) -> Node: ...

    @abstractmethod
    def evaluate(self, expression: tree.Expression, flow: Node) -> None: ...

    @abstractmethod
    def declare(self, statement: tree.Declare, flow: Node) -> None: ...

    def tags_of(self, definition: tree.FunctionDefinition) -> Tags:
        """Walks the body, once the parameters have their nodes."""
        graph = self.graph
        self._statement(definition.body, graph.add([], None, CALL_SITE))
        if self._behavior(definition.body) & NEXT:
            self._returns.append(self.stored)
        graph.settle()
        required: dict[Demand, int] = {}
        for each in graph.requirements:
            if not each.node.mask & each.demand.forbidden:  # one error, one diagnostic: the callers are not blamed too
                required[each.demand] = required.get(each.demand, 0) | (each.node.mask & ~SOURCES)
        contents = [_union([state[each] for state in self._returns if each in state]) for each in definition.parameters]
        return Tags(tuple(sorted(required.items())), _union(self._results), tuple(contents))

    def _statement(self, statement: tree.Statement, flow: Node) -> Node:
        """Gives the control flow after it."""
        match statement:
            case tree.Evaluate():
                self.evaluate(statement.expression, flow)
            case tree.Declare():
                self.declare(statement, flow)
            case tree.Compound() | tree.Case():
                for each in statement.statements:
                    flow = self._statement(each, flow)
                    if not self._behavior(each) & NEXT:
                        break
            case tree.If():
                return self._if(statement, flow)
            case tree.Switch():
                return self._switch(statement, flow)
            case tree.Loop():
                return self._loop(statement, flow)
            case tree.Jump(kind=JumpKind.RETURN):
                self._results.append(self.of(statement.result, flow) if statement.result else flow)
                self._returns.append(self.stored.copy())
            case tree.Jump(kind=JumpKind.BREAK):
                self._exits.breaks.append(self.stored.copy())
            case tree.Jump(kind=JumpKind.CONTINUE):
                self._exits.continues.append(self.stored.copy())
        return flow

    def _merged(self, states: list[_State]) -> _State:
        """Where ways meet. A variable that is not in all the states has gone out of scope."""
        result, *others = states or [self.stored]
        result = result.copy()
        for other in others:
            for variable in [variable for variable, node in other.items() if result.get(variable, node) is not node]:
                result[variable] = self.graph.add([result[variable], other[variable]])
        return result

    def _branch(self, condition: tree.Expression, flow: Node) -> Node:
        return self.graph.add([self.of(condition, flow)], Cause(condition, "control flow depends on this value"))

    def _if(self, statement: tree.If, flow: Node) -> Node:
        inside = self._branch(statement.condition, flow)
        before, ends, states = self.stored, [], []
        for branch in (statement.then, statement.otherwise):
            self.stored = before.copy()
            ends.append(self._statement(branch, inside) if branch else inside)
            if branch is None or self._behavior(branch) & NEXT:
                states.append(self.stored)
        self.stored = self._merged(states)
        return flow if self._behavior(statement) == NEXT else self.graph.add(ends)

    def _switch(self, statement: tree.Switch, flow: Node) -> Node:
        inside = self._branch(statement.selector, flow)
        before, outer, ends = self.stored, self._exits, []
        self._exits = _Exits(continues=outer.continues)
        falling: list[_State] = []
        for case in statement.cases:
            self.stored = self._merged([before, *falling])
            ends.append(self._statement(case, inside))
            falling = [self.stored] if self._behavior(case) & NEXT else []
        self._exits.breaks += falling if has_default(statement) else [*falling, before]
        self.stored, self._exits = self._merged(self._exits.breaks), outer
        return flow if self._behavior(statement) == NEXT else self.graph.add([inside, *ends])

    def _loop(self, loop: tree.Loop, flow: Node) -> Node:
        if loop.initializer:
            self._statement(loop.initializer, flow)
        graph, outer = self.graph, self._exits
        exits = self._exits = _Exits()
        start = end = graph.add([flow])
        entering = {variable: graph.add([node]) for variable, node in self.stored.items()}
        self.stored = entering.copy()
        if loop.condition:
            end = self._branch(loop.condition, end)
            exits.breaks.append(self.stored.copy())
        end = self._statement(loop.body, end)
        if self._behavior(loop.body) & NEXT:
            exits.continues.append(self.stored)
        if exits.continues:
            self.stored = self._merged(exits.continues)
            if loop.continuing:
                end = self._statement(loop.continuing, end)
            if loop.repeat:
                end = self._branch(loop.repeat, end)
                exits.breaks.append(self.stored)
            start.inputs.append(end)
            for variable, node in entering.items():
                node.inputs.append(self.stored[variable])
        self.stored, self._exits = self._merged(exits.breaks), outer
        return end if self._behavior(loop) & RETURN else flow


def _union(nodes: list[Node]) -> int:
    mask = 0
    for node in nodes:
        mask |= node.mask
    return mask
