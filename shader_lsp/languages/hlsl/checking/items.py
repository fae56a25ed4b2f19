"""Checks one item, handing each kind of syntax to its module."""

from collections.abc import Callable

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking import statements
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.checking.conversions import condition
from shader_lsp.languages.hlsl.checking.expressions import check_expression
from shader_lsp.languages.hlsl.checking.summary import Summary
from shader_lsp.languages.hlsl.declarations import buffers, functions, namespaces, records, variables
from shader_lsp.languages.hlsl.declarations.enumerations import declare_enumeration
from shader_lsp.languages.hlsl.declarations.specifiers import read_modifiers, read_specifier
from shader_lsp.languages.hlsl.effects.declarations import check_technique
from shader_lsp.languages.hlsl.rules.availability import definition_of
from shader_lsp.languages.hlsl.syntax.pragmas import ItemState
from shader_lsp.languages.hlsl.templates import instances
from shader_lsp.languages.hlsl.templates.declarations import check_template
from shader_lsp.languages.hlsl.templates.explicit_instantiations import check_instantiation
from shader_lsp.languages.hlsl.types.entities import Meaning, Origin, Template, TemplateArgument
from shader_lsp.semantics.call_graph import call_graph, recursion_problems
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.model.symbols import Function, Phase
from shader_lsp.semantics.model.tree import Expression, Statement
from shader_lsp.semantics.model.types import Type
from shader_lsp.source import codes
from shader_lsp.source.environment import Environment
from shader_lsp.syntax.nodes import SKIPPED, Node
from shader_lsp.syntax.segments import Item

_NOTHING = Summary()


class _ItemChecker(Context):
    expression = check_expression

    def statement(self, node: Node) -> list[Statement]:
        if self.log and node.kind in ("declaration", "evaluate") and self.is_in_plain_body():
            return self.log.check(self, node, _CHECKS[node.kind])
        return _CHECKS[node.kind](self, node)

    def tag_type(self, node: Node, origin: Origin | None = None) -> Type:
        if node.kind == "enumeration":
            return declare_enumeration(self, node)
        if node.kind == "elaborated":
            return records.elaborated_type(self, node)
        return records.declare_record(self, node, origin)

    def instance(self, template: Template, arguments: list[TemplateArgument], where: Node) -> Meaning:
        return instances.instance(self, template, arguments, where)


def check_item(item: Item[ItemState], environment: Environment[Meaning]) -> CheckedItem[Summary]:
    context = _ItemChecker(item, environment)
    for node in item.tree.children:
        context.add_global_nodes(context.statement(node))
    if context.limit_problem:  # whatever else was found may follow from the instances that were not made
        context.problems = [context.limit_problem]
    summary = context.summary
    if context.result.calls:
        summary.early_calls = _early_calls(context)
    checked = context.finish()
    checked.summary = None if summary == _NOTHING else summary
    return checked


def _early_calls(context: Context) -> list[Function]:
    """A method that calls one further down is no reason to look at the whole call graph, unless that recurses."""
    result = context.result
    callees = {callee.key: callee for _, callee, _ in result.calls}
    calls_own = not callees.keys().isdisjoint(result.calls_by_caller)
    if calls_own and any(recursion_problems(call_graph([result]), callees.values())):
        return list(callees.values())
    return [each for each in callees.values() if definition_of(context, each) is None]


def _tag(context: Context, node: Node) -> list[Statement]:
    read_modifiers(context, node.modifiers)
    context.tag_type(node.type)
    return []


def _nameless(context: Context, node: Node) -> list[Statement]:
    read_specifier(context, node.specifier)
    context.report(hlsl_codes.IGNORED_DECLARATION, node.specifier, "this declares nothing, as it has no name")
    return []


def _assertion(context: Context, node: Node) -> list[Statement]:
    value: Expression = condition(context, context.expression(node.condition))
    context.result.loose_expressions.append(value)
    if value.phase is not Phase.CONSTANT:
        context.report(codes.NOT_CONSTANT, value, "a static assertion needs a constant expression")
    elif value.value is False:
        reason = "".join(piece.text[1:-1] for piece in node.message.children)
        context.report(hlsl_codes.FAILED_ASSERTION, value, f"static assertion failed{reason and f': {reason}'}")
    return []


_CHECKS: dict[str, Callable[[Context, Node], list[Statement]]] = {
    **statements.CHECKS,
    "function": functions.check_function,
    "declaration": variables.check_declaration,
    "alias": variables.check_alias,
    "buffer": buffers.check_buffer,
    "template": check_template,
    "instantiation": check_instantiation,
    "namespace": namespaces.open_namespace,
    "namespace_end": namespaces.close_namespace,
    "using_namespace": namespaces.use_namespace,
    "using": namespaces.use_name,
    "tag": _tag,
    "nameless": _nameless,
    "technique": check_technique,
    "group": check_technique,
    "assertion": _assertion,
    **dict.fromkeys(("empty", "effect", SKIPPED), lambda context, node: []),
}
