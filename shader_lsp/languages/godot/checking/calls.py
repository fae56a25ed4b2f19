"""Calls of functions, given their checked arguments."""

from shader_lsp.languages.godot.checking.context import Context
from shader_lsp.languages.godot.rules import per_pixel, samplers
from shader_lsp.languages.godot.rules.lvalues import check_writable
from shader_lsp.languages.godot.rules.names import report_undeclared
from shader_lsp.languages.godot.tables import builtins
from shader_lsp.languages.godot.types.conversions import argument_type, conversion_cost, passed
from shader_lsp.semantics import overloads
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Function
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import is_error
from shader_lsp.source import codes
from shader_lsp.syntax.nodes import Node


def call(
    context: Context, node: Node, name: Node, own: tuple[Function, ...], arguments: list[Expression]
) -> Expression:
    candidates = (*own, *builtins.functions_named(name.text, context.shader_type))
    if not candidates:
        report_undeclared(context, name, codes.UNDECLARED_NAME, f"there is no function '{name.text}' above this call")
        return context.invalid(node, *arguments)
    function = _resolve(context, node, candidates, arguments)
    context.add_reference(name, function or candidates[0])
    if function is None:
        return context.invalid(node, *arguments)
    per_pixel.note_call(context, name, function)
    if function is context.function:
        context.report(codes.RECURSION, name, f"shaders cannot recurse: '{name.text}' calls itself")
    elif own and context.is_processor(name.text):
        context.report(codes.NOT_CALLABLE, name, f"only Godot can call the processor function '{name.text}'")
    elif not function.operation:
        context.result.calls.append((context.function, function, context.span(name)))
        samplers.check_arguments(context, function, arguments)
    operands = []
    for parameter, argument in zip(function.parameters, arguments, strict=True):
        if parameter.is_written:
            check_writable(context, argument, is_argument=True)
        operands.append(passed(context, argument, parameter.type) or argument)
    if function.operation == "textureGather" and len(operands) == 3 and operands[2].constant not in range(4):
        context.report(codes.NOT_CONSTANT, operands[2], "the component must be a constant from 0 to 3")
    return context.folded(tree.Call(node.start, node.end, function.result, operands, function))


def _resolve(
    context: Context, node: Node, candidates: tuple[Function, ...], arguments: list[Expression]
) -> Function | None:
    first = candidates[0]
    types = [each.type if "engine" in first.tags else argument_type(each) for each in arguments]
    if any(map(is_error, types)):
        return None
    if first.operation:
        fitting = [function for function, _ in overloads.viable(candidates, types, conversion_cost)[:1]]
    else:
        fitting = overloads.best(candidates, types, conversion_cost)
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        context.report_ambiguous(node.callee, first.name, types, fitting)
    elif not any(is_error(each.type) for function in candidates for each in function.parameters):
        stand_ins = [Expression(each.start, each.end, type_) for each, type_ in zip(arguments, types, strict=True)]
        context.report_no_overload(node, first.name, stand_ins, candidates, conversion_cost)
    return None
