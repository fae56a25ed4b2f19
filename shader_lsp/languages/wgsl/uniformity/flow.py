"""What a function's parameters, declarations and assignments depend on."""

from shader_lsp.languages.wgsl.checking.context import Context
from shader_lsp.languages.wgsl.tables.words import builtin_values
from shader_lsp.languages.wgsl.types.memory_views import view_of_variable
from shader_lsp.languages.wgsl.uniformity.values import TAGS, Values
from shader_lsp.semantics.flow.uniformity_graph import (
    BETWEEN_INVOCATIONS,
    BETWEEN_SUBGROUPS,
    Cause,
    Node,
    Tags,
    contents_bit,
    value_bit,
)
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.types import VOID, Pointer, Struct

_VARIATION = {"workgroup": 0, "subgroup": BETWEEN_SUBGROUPS, "": BETWEEN_INVOCATIONS}


def analyze_uniformity(context: Context, definition: tree.FunctionDefinition, stage: Stage | None) -> None:
    """Leaves the function's tags for its callers, and its graph in the summary."""
    if context.is_naga:  # it does not hold shaders to these rules
        return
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
    return max((_VARIATION[builtin_values(True)[name].same_within if name else ""] for name in names), default=0)


class _Flow(Values):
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
        return self.tags_of(definition)

    def declare(self, statement: tree.Declare, flow: Node) -> None:
        variable, initializer = statement.variable, statement.initializer
        value = self.of(initializer, flow) if initializer else flow
        named = self.graph.add([value], Cause(variable.span or statement, f"'{variable.name}' gets its value here"))
        (self.stored if view_of_variable(variable) else self.fixed)[variable] = named

    def evaluate(self, expression: tree.Expression, flow: Node) -> None:
        if not isinstance(expression, tree.Assign | tree.Increment):
            self.of(expression, flow)
            return
        target, *source = expression.children()
        inputs = [self.place(target, flow) if expression.op is None else self.of(target, flow)]
        inputs += [self.of(each, flow) for each in source]
        self.store(target, inputs, Cause(expression, "that depends on this assignment"))
