"""What the value of each expression depends on."""

from shader_lsp.languages.wgsl.checking.context import Context
from shader_lsp.languages.wgsl.types.memory_views import Origin, origin_of, view_of, view_of_variable
from shader_lsp.languages.wgsl.types.traits import is_buffer
from shader_lsp.semantics.flow.uniformity import Uniformity
from shader_lsp.semantics.flow.uniformity_graph import (
    BETWEEN_INVOCATIONS,
    BETWEEN_SUBGROUPS,
    CALL_SITE,
    SOURCES,
    Cause,
    Demand,
    Node,
    Requirement,
    Tags,
    contents_bit,
    value_bit,
)
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Phase, Variable
from shader_lsp.semantics.model.tree import Expression, Op
from shader_lsp.semantics.model.types import Pointer
from shader_lsp.source.environment import Key

_VARIES = {"subgroup": BETWEEN_SUBGROUPS, "invocation": BETWEEN_INVOCATIONS}
_PARTS = (tree.Field, tree.Swizzle)
_REFERENCES = (tree.Name, tree.Dereference, tree.Index, *_PARTS)
TAGS = Key[Tags]("uniformity")  # of a function's name


class Values(Uniformity):
    def __init__(self, context: Context) -> None:
        super().__init__(context.anchor, context.exits)
        self.context = context
        self.fixed: dict[Variable, Node] = {}  # the values of parameters and `let`s

    def of(self, expression: Expression, flow: Node) -> Node:
        # Looking into an invalid expression keeps the tags, and so the callers, steady while the user types.
        is_settled = expression.phase is not Phase.RUNTIME and not isinstance(expression, tree.Invalid)
        if is_settled and not self.context.has_skipped_code:
            return flow
        if isinstance(expression, _REFERENCES):
            place = self.place(expression, flow)
            return self._joined(place, self._load(expression, flow), flow) if view_of(expression) else place
        if isinstance(expression, tree.AddressOf):
            return self.place(expression.operand, flow)
        if isinstance(expression, tree.Call):
            return self._builtin(expression, flow) if expression.function.operation else self._call(expression, flow)
        if isinstance(expression, tree.Binary) and expression.op in (Op.LOGICAL_AND, Op.LOGICAL_OR):
            cause = Cause(expression.left, "the right side is evaluated only for some values of this")
            return self.of(expression.right, self.graph.add([self.of(expression.left, flow)], cause))
        result = flow
        for operand in expression.children():
            result = self._joined(result, self.of(operand, flow), flow)
        return result

    def place(self, expression: Expression, flow: Node) -> Node:
        """For a reference, which memory it names; for anything else, its value."""
        while isinstance(expression, _PARTS):
            expression = expression.operand
        if isinstance(expression, tree.Index):
            return self._joined(self.place(expression.operand, flow), self.of(expression.index, flow), flow)
        if isinstance(expression, tree.Dereference):
            return self.of(expression.operand, flow)
        if not isinstance(expression, tree.Name):
            return self.of(expression, flow)
        return self.graph.add([flow, self.fixed[expression.variable]]) if expression.variable in self.fixed else flow

    def origin(self, expression: Expression) -> Origin | None:
        return origin_of(expression, self.context.summary.pointers)

    def _joined(self, left: Node, right: Node, flow: Node) -> Node:
        return left if right is flow else right if left is flow else self.graph.add([left, right])

    def _load(self, expression: Expression, flow: Node) -> Node:
        """What is in the memory that a reference or pointer reaches."""
        origin = self.origin(expression)
        if origin is None:
            return flow
        variable = origin.variable
        if variable in self.stored:
            return self.graph.add([flow, self.stored[variable]])
        view = variable.type if isinstance(variable.type, Pointer) else view_of_variable(variable)
        if view is None or view.access == "read" or is_buffer(variable.type):  # Tint takes a view for uniform
            return flow
        cause = Cause(expression, f"'{variable.name}' is in writable {view.space} memory, so it may differ")
        return self.graph.add([flow], cause, BETWEEN_INVOCATIONS)

    def store(self, target: Expression, inputs: list[Node], cause: Cause | None = None) -> None:
        """`target` is a reference or a pointer."""
        origin = self.origin(target)
        if origin and origin.variable in self.stored:
            kept = [] if origin.is_whole else [self.stored[origin.variable]]
            self.stored[origin.variable] = self.graph.add([*inputs, *kept], cause)

    def _builtin(self, call: tree.Call, flow: Node) -> Node:
        function, graph = call.function, self.graph
        values = [self.of(operand, flow) for operand in call.operands]
        if severity := self.context.severities.get(call):
            is_for_subgroup = function.tags["needs"] == "subgroup_uniformity"
            demand = Demand(BETWEEN_INVOCATIONS if is_for_subgroup else SOURCES, severity)
            graph.requirements.append(Requirement(flow, demand, call, function, CALL_SITE))
            for position, parameter in enumerate(function.parameters):
                if parameter.name == function.tags.get("uniform"):
                    graph.requirements.append(
                        Requirement(values[position], demand, call, function, value_bit(position))
                    )
        if varies := function.tags.get("varies"):
            cause = Cause(call, f"the result of '{function.name}' may differ")
            return graph.add([flow, *values], cause, _VARIES[varies])
        return flow if "uniform" in function.tags else graph.add([flow, *values])

    def _call(self, call: tree.Call, flow: Node) -> Node:
        function, graph = call.function, self.graph
        tags = self.context.environment.state(TAGS.of(function.name))
        given = {CALL_SITE: flow}
        for position, operand in enumerate(call.operands):
            given[value_bit(position)] = self.of(operand, flow)
            if isinstance(operand.type, Pointer):
                given[contents_bit(position)] = self._load(operand, flow)
        if tags is None:
            return flow
        graph.require(tags, given, call, function)
        for position, (operand, mask) in enumerate(zip(call.operands, tags.contents, strict=False)):
            if mask and (origin := self.origin(operand)):
                cause = Cause(call, f"'{function.name}' may leave a value that differs in '{origin.variable.name}'")
                written = graph.substitute(mask, given, cause)
                self.store(operand, [written, given[value_bit(position)]])
        return graph.substitute(tags.result, given, Cause(call, f"the result of '{function.name}' may differ"))
