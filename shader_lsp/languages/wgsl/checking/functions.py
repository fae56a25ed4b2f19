"""Function definitions."""

from dataclasses import replace

from shader_lsp.languages.wgsl.checking.context import Context
from shader_lsp.languages.wgsl.checking.statements import check_block
from shader_lsp.languages.wgsl.checking.summary import Summary
from shader_lsp.languages.wgsl.checking.type_specifiers import check_type
from shader_lsp.languages.wgsl.rules import limits
from shader_lsp.languages.wgsl.rules.address_spaces import check_value_size
from shader_lsp.languages.wgsl.rules.attributes import read_attributes, read_filters, report
from shader_lsp.languages.wgsl.rules.entry_points import (
    STAGES,
    Port,
    check_interface,
    entry_point,
    read_sizes,
    stage_of,
)
from shader_lsp.languages.wgsl.rules.interface_attributes import interface_qualifiers
from shader_lsp.languages.wgsl.types.traits import is_constructible, is_handle
from shader_lsp.languages.wgsl.uniformity.flow import analyze_uniformity
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Function, Parameter, Role, Variable
from shader_lsp.semantics.model.types import ERROR, VOID, Pointer
from shader_lsp.source import codes
from shader_lsp.source.spans import Span
from shader_lsp.syntax.nodes import ABSENT, Node


def check_function(context: Context, node: Node) -> tree.FunctionDefinition:
    name = node.name
    context.summary = Summary(context.anchor)
    context.functions.append(context.summary)
    attributes = read_attributes(context, node.attributes, "function")
    stage = stage_of(context, attributes)
    sizes = read_sizes(context, name, attributes, stage)
    # A misspelt stage should not make an error of every `@location`.
    is_recovered = _has_broken_heading(context, node.body)
    may_be_entry = bool(stage) or is_recovered or context.has_unknown_attribute or "workgroup_size" in attributes
    inputs = [_port(context, each, stage, may_be_entry) for each in node.parameters.children]
    outputs = [] if node.result is ABSENT else [_port(context, node.result, stage, may_be_entry)]
    if len(inputs) > limits.PARAMETERS:
        context.report(codes.LIMIT_EXCEEDED, name, f"a function can have at most {limits.PARAMETERS} parameters")
    if "must_use" in attributes and not outputs:
        report(context, attributes["must_use"].node, "'@must_use' needs a function that returns a value")
    if stage and not is_recovered:
        check_interface(context, name, stage, inputs, outputs)

    names = [each.name for each in node.parameters.children]
    parameters = [
        Variable(each.text, port.type, port.span, port.qualifiers) for each, port in zip(names, inputs, strict=True)
    ]
    function = Function(
        context.global_name(name.text),
        tuple(Parameter(each.name, each.type, each.qualifiers) for each in parameters),
        outputs[0].type if outputs else VOID,
        outputs[0].qualifiers if outputs else None,
        tags={word: "true" for word in attributes if word in STAGES or word == "must_use"},
    )
    context.check_new_name(name)
    context.add_reference(name, function, Role.DEFINITION)
    context.function = function
    context.filters.append(read_filters(context, node.attributes))
    context.scopes.append({})
    for each, parameter in zip(names, parameters, strict=True):
        context.define(each, parameter)
    body = check_block(context, node.body)
    if outputs and context.exits.goes_on(body) and not context.item.is_broken:
        end = Span(context.anchor, node.body.end - 1, node.body.end)
        is_subtle = any(token.kind in ("discard", "switch", "loop", "while", "for") for token in context.item.tokens)
        (context.report_strictly if is_subtle else context.report)(
            codes.MISSING_RETURN, end, f"'{name.text}' can reach its end without returning a value"
        )
    context.scopes.pop()
    context.filters.pop()
    context.function = None
    context.summary.definition = tree.FunctionDefinition(node.start, node.end, function, parameters, body)
    context.summary.entry_point = entry_point(function, stage, sizes) if stage else None
    context.summary.is_callable = bool(name.text) and context.lookup_innermost(name.text) is None
    analyze_uniformity(context, context.summary.definition, stage)
    # Last, so that a function whose check was cut short has no callers that would look for its summary.
    context.declare(name, (function,))
    return context.summary.definition


def _has_broken_heading(context: Context, body: Node) -> bool:
    return bool(context.item.state.skipped_names) or any(
        start < body.start for start, _ in context.item.recovered_ranges
    )


def _port(context: Context, node: Node, stage: Stage | None, may_be_entry: bool) -> Port:
    """A parameter or the result."""
    is_result, type_node = node.kind == "result", node.type
    attributes = read_attributes(context, node.attributes, "result" if is_result else "parameter")
    type_ = check_type(context, type_node)
    if not is_constructible(type_) and (is_result or not (is_handle(type_) or isinstance(type_, Pointer))):
        action = "return" if is_result else "take"
        context.report(codes.INVALID_TYPE, type_node, f"a function cannot {action} {context.quoted(type_)}")
        type_ = ERROR
    check_value_size(context, type_node, type_)
    storage = Storage.LOCAL if is_result else Storage.IN_PARAMETER
    qualifiers = Qualifiers(storage)
    if may_be_entry:
        qualifiers = interface_qualifiers(context, attributes, type_, storage)
        if stage is Stage.FRAGMENT and qualifiers.builtin == "Position":
            qualifiers = replace(qualifiers, builtin="FragCoord")
    else:
        for attribute in list(attributes.values())[:1]:
            report(context, attribute.node, f"'@{attribute.name}' is only for the inputs and outputs of an entry point")
    named = type_node if is_result else node.name
    return Port("the result" if is_result else f"'{named.text}'", type_, qualifiers, context.span(named))
