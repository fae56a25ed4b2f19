"""What the control flow, and each local variable, depends on at each statement of a function.

The statements follow WGSL's specification. Subclasses say what an expression depends on.
"""

from abc import ABC, abstractmethod

from shader_lsp.semantics.flow.exits import NEXT, RETURN, Exits, has_default
from shader_lsp.semantics.flow.stored_values import StoredValues
from shader_lsp.semantics.flow.uniformity_graph import CALL_SITE, SOURCES, Cause, Demand, Graph, Node, Tags
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.tree import JumpKind
from shader_lsp.source.spans import Anchor


class Uniformity(ABC):
    """Each result depends on `flow`, the control flow in which the code runs."""

    def __init__(self, anchor: Anchor, exits: Exits) -> None:
        self.graph = Graph(anchor)
        self.stored = StoredValues(self.graph)
        self._behavior = exits.of
        self._breaks, self._continues = self.stored.junction(), self.stored.junction()
        self._results: list[Node] = []
        self._left_in: dict[Variable, list[Node]] = {}  # each parameter that can change, at each return

    @abstractmethod
    def of(self, expression: tree.Expression, flow: Node) -> Node: ...

    @abstractmethod
    def evaluate(self, expression: tree.Expression, flow: Node) -> None: ...

    @abstractmethod
    def declare(self, statement: tree.Declare, flow: Node) -> None: ...

    def tags_of(self, definition: tree.FunctionDefinition) -> Tags:
        """Walks the body, once the parameters have their nodes."""
        graph = self.graph
        self._left_in = {each: [] for each in definition.parameters if each in self.stored}
        self._statement(definition.body, graph.add([], None, CALL_SITE))
        if self._behavior(definition.body) & NEXT:
            self._return()
        graph.settle()
        required: dict[Demand, int] = {}
        for each in graph.requirements:
            if not each.node.mask & each.demand.forbidden:  # one error, one diagnostic: the callers are not blamed too
                required[each.demand] = required.get(each.demand, 0) | (each.node.mask & ~SOURCES)
        contents = [_union(self._left_in.get(each, [])) for each in definition.parameters]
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
                self._return()
            case tree.Jump(kind=JumpKind.BREAK):
                self.stored.arrive(self._breaks)
            case tree.Jump(kind=JumpKind.CONTINUE):
                self.stored.arrive(self._continues)
        return flow

    def _return(self) -> None:
        for parameter, nodes in self._left_in.items():
            nodes.append(self.stored[parameter])

    def _branch(self, condition: tree.Expression, flow: Node) -> Node:
        return self.graph.add([self.of(condition, flow)], Cause(condition, "control flow depends on this value"))

    def _if(self, statement: tree.If, flow: Node) -> Node:
        inside, stored = self._branch(statement.condition, flow), self.stored
        before, after, ends = stored.saved(), stored.junction(), []
        for branch in (statement.then, statement.otherwise):
            stored.resume(before)
            ends.append(self._statement(branch, inside) if branch else inside)
            if branch is None or self._behavior(branch) & NEXT:
                stored.arrive(after)
        stored.resume(after)
        return flow if self._behavior(statement) == NEXT else self.graph.add(ends)

    def _switch(self, statement: tree.Switch, flow: Node) -> Node:
        inside, stored = self._branch(statement.selector, flow), self.stored
        before, outer, ends = stored.saved(), self._breaks, []
        self._breaks, falls_through = stored.junction(), False
        for case in statement.cases:
            label = stored.saved() if falls_through else stored.junction()
            stored.resume(before)
            if falls_through:
                stored.arrive(label)
                stored.resume(label)
            ends.append(self._statement(case, inside))
            falls_through = bool(self._behavior(case) & NEXT)
        if falls_through:
            stored.arrive(self._breaks)
        if not has_default(statement):
            stored.resume(before)
            stored.arrive(self._breaks)
        stored.resume(self._breaks)
        self._breaks = outer
        return flow if self._behavior(statement) == NEXT else self.graph.add([inside, *ends])

    def _loop(self, loop: tree.Loop, flow: Node) -> Node:
        if loop.initializer:
            self._statement(loop.initializer, flow)
        stored, outer = self.stored, (self._breaks, self._continues)
        opened = stored.open_loop()
        breaks, continues = self._breaks, self._continues = stored.junction(), stored.junction()
        start = end = self.graph.add([flow])
        if loop.condition:
            end = self._branch(loop.condition, end)
            stored.arrive(breaks)
        end = self._statement(loop.body, end)
        if self._behavior(loop.body) & NEXT:
            stored.arrive(continues)
        if continues.is_reached:
            stored.resume(continues)
            if loop.continuing:
                end = self._statement(loop.continuing, end)
            if loop.repeat:
                end = self._branch(loop.repeat, end)
                stored.arrive(breaks)
            start.inputs.append(end)
            stored.repeat_loop()
        stored.resume(breaks)
        stored.close_loop(opened)
        self._breaks, self._continues = outer
        return end if self._behavior(loop) & RETURN else flow


def _union(nodes: list[Node]) -> int:
    mask = 0
    for node in nodes:
        mask |= node.mask
    return mask
