"""What the control flow, and each local variable, depends on at each statement of a function."""

from dataclasses import dataclass, field

from shader_lsp.languages.wgsl.checking.context import Context
from shader_lsp.languages.wgsl.tables.words import builtin_values
from shader_lsp.languages.wgsl.types.memory_views import view_of_variable
from shader_lsp.languages.wgsl.uniformity.values import TAGS, Values
from shader_lsp.semantics.flow.exits import NEXT, RETURN
from shader_lsp.semantics.flow.uniformity_graph import (
    BETWEEN_INVOCATIONS,
    BETWEEN_SUBGROUPS,
    CALL_SITE,
    SOURCES,
    Cause,
    Demand,
    Node,
    Tags,
    contents_bit,
    value_bit,
)
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.tree import JumpKind
from shader_lsp.semantics.model.types import VOID, Pointer, Struct

_State = dict[Variable, Node]
_VARIATION = {"workgroup": 0, "subgroup": BETWEEN_SUBGROUPS, "": BETWEEN_INVOCATIONS}


@dataclass(slots=True)
class _Exits:
    """The states in which jumps leave a loop or switch. A switch shares the `continues` of the loop around it."""

    breaks: list[_State] = field(default_factory=list)
    continues: list[_State] = field(default_factory=list)


def analyze_uniformity(context: Context, definition: tree.FunctionDefinition, stage: Stage | None) -> None:
    """Leaves the function's tags for its callers, and its graph in the summary."""
    summary, environment = context.summary, context.environment
    callees = [environment.state(TAGS.of(name)) for name in summary.callees]
    function = definition.function
    has_requirements = context.severities or any(tags is not None and tags.required for tags in callees)
    gives_values = function.result is not VOID or any(isinstance(each.type, Pointer) for each in function.parameters)
    if not has_requirements and (stage or not gives_values):
        return  # nothing can break in it, and no caller can learn anything from it
    flow = _Flow(context)
    tags = flow.function(definition, stage)
    if summary.is_callable:
        environment.set_state(TAGS.of(function.name), tags)
    if flow.graph.requirements:
        summary.uniformity = flow.graph


def _input_variation(parameter: Variable, stage: Stage) -> int:
    """A struct of inputs is only as uniform as its least uniform member."""
    parts = parameter.type.members if isinstance(parameter.type, Struct) else (parameter,)
    names = [part.qualifiers.semantic for part in parts]
    if stage is not Stage.COMPUTE:
        return BETWEEN_INVOCATIONS
    return max((_VARIATION[builtin_values()[name].same_within if name else ""] for name in names), default=0)


class _Flow(Values):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._behavior = context.exits.of
        self._exits = _Exits()
        self._results: list[Node] = []
        self._returns: list[_State] = []

    def function(self, definition: tree.FunctionDefinition, stage: Stage | None) -> Tags:
        graph = self.graph
        for position, parameter in enumerate(definition.parameters):
            where, name, type_ = parameter.span or definition, parameter.name, parameter.type
            if stage:
                self.fixed[parameter] = graph.add(
                    [], Cause(where, f"the input '{name}' may differ"), _input_variation(parameter, stage)
                )
                continue
            self.fixed[parameter] = graph.add(
                [], Cause(where, f"that depends on the parameter '{name}'"), value_bit(position)
            )
            if isinstance(type_, Pointer) and type_.space == "function":
                cause = Cause(where, f"that depends on what the parameter '{name}' points to")
                self.stored[parameter] = graph.add([], cause, contents_bit(position))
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
                self._evaluate(statement.expression, flow)
            case tree.Declare(variable=variable, initializer=initializer):
                value = self.of(initializer, flow) if initializer else flow
                named = self.graph.add(
                    [value], Cause(variable.span or statement, f"'{variable.name}' gets its value here")
                )
                (self.stored if view_of_variable(variable) else self.fixed)[variable] = named
            case tree.Compound():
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

    def _evaluate(self, expression: tree.Expression, flow: Node) -> None:
        if not isinstance(expression, tree.Assign | tree.Increment):
            self.of(expression, flow)
            return
        target, *source = expression.children()
        inputs = [self.place(target, flow) if expression.op is None else self.of(target, flow)]
        inputs += [self.of(each, flow) for each in source]
        self.store(target, inputs, Cause(expression, "that depends on this assignment"))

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
        for case in statement.cases:
            self.stored, end = before.copy(), inside
            for each in case.statements:
                end = self._statement(each, end)
            ends.append(end)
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
