"""Calls of constructors, user functions and built-ins, given their checked arguments."""

from shader_lsp.languages.wgsl import codes as wgsl_codes
from shader_lsp.languages.wgsl.checking.builtin_folding import fold_call
from shader_lsp.languages.wgsl.checking.constructors import INFERRING, construct, inferred_type
from shader_lsp.languages.wgsl.checking.context import Context
from shader_lsp.languages.wgsl.checking.summary import PointerArgument, StageLimit
from shader_lsp.languages.wgsl.checking.type_specifiers import check_type, has_no_template, name_and_template
from shader_lsp.languages.wgsl.rules.buffers import buffer_argument, check_view
from shader_lsp.languages.wgsl.rules.builtin_arguments import check_arguments
from shader_lsp.languages.wgsl.tables import builtins, generic_builtins
from shader_lsp.languages.wgsl.types.conversions import coerced, converted, is_erroneous
from shader_lsp.languages.wgsl.types.memory_views import origin_of
from shader_lsp.semantics import overloads
from shader_lsp.semantics.checker import declared_here
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Alias, Function, Phase
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import ERROR, VOID, Pointer, Struct, Type
from shader_lsp.source import codes
from shader_lsp.source.phrases import counted
from shader_lsp.syntax.nodes import ABSENT, Node

STAGE_ATTRIBUTES = ("vertex", "fragment", "compute")


def resolve_call(context: Context, node: Node, arguments: list[Expression]) -> Expression:
    callee = node.callee
    name, template = name_and_template(callee)
    meaning, text = context.lookup(name.text), name.text
    if meaning is None and text in INFERRING and template is ABSENT:
        type_ = inferred_type(context, node, text, arguments)
        if type_ is not ERROR:
            context.add_reference(name, type_)
        return construct(context, node, type_, arguments)
    if isinstance(meaning, Struct | Alias) or (
        meaning is None and (text in context.compiler.types or text in context.compiler.generators)
    ):
        return construct(context, node, check_type(context, callee), arguments)
    if isinstance(meaning, tuple):
        has_no_template(context, name, template)
        return _user_call(context, node, name, meaning[0], arguments)
    if meaning is not None:
        context.report_misused(codes.NOT_CALLABLE, name, meaning, "a function or type")
    elif text not in context.compiler.functions.names:
        known = [*context.compiler.functions.names, *context.compiler.types, *context.compiler.generators]
        context.report_undeclared(name, codes.UNDECLARED_NAME, f"there is no function or type '{text}'", known)
    elif function := _builtin(context, name, template, arguments):
        return _builtin_call(context, node, function, arguments)
    return context.invalid(node, *arguments)


def _user_call(context: Context, node: Node, name: Node, function: Function, arguments: list[Expression]) -> Expression:
    context.add_reference(name, function)
    parameters = function.parameters
    if context.function is None:
        message = f"'{name.text}' can be called only from a function; only built-in functions make constants"
        return context.reject(codes.NOT_CONSTANT, node, message, *arguments)
    is_imported = context.is_naga and "::" in function.name  # naga_oil makes plain functions of those entry points
    if not is_imported and any(stage in function.tags for stage in STAGE_ATTRIBUTES):
        context.report(codes.NOT_CALLABLE, name, f"'{name.text}' is an entry point, and cannot be called")
        return context.invalid(node, *arguments)
    if len(arguments) != len(parameters):
        if not context.may_be_skipped(name.text):
            message = f"'{name.text}' takes {counted(len(parameters), 'argument')}, not {len(arguments)}"
            context.report(codes.NO_OVERLOAD, name, message, *declared_here((function,)))
        return context.invalid(node, *arguments)
    operands, pointers = [], []
    for position, (parameter, argument) in enumerate(zip(parameters, arguments, strict=True)):
        operand = buffer_argument(argument, parameter.type) or coerced(
            context, argument, parameter.type, f"parameter '{parameter.name}' of '{name.text}'"
        )
        operands.append(operand)
        if isinstance(operand.type, Pointer) and (origin := origin_of(operand, context.summary.pointers)):
            pointers.append(PointerArgument(position, origin, context.span(operand)))
    if pointers:
        context.summary.pointer_calls.append((function, pointers))
    context.summary.callees.setdefault(function.name, context.span(name))
    context.result.calls.append((context.function, function, context.span(node)))
    return tree.Call(node.start, node.end, function.result, operands, function)


def _builtin(context: Context, name: Node, template: Node, arguments: list[Expression]) -> Function | None:
    """The version that takes the arguments. Reports it if there is none."""
    text, types = name.text, [argument.type for argument in arguments]
    candidates = context.compiler.functions.overloads(text)
    chosen = _template_type(context, name, template)
    is_quiet = chosen is ERROR or any(map(is_erroneous, types))
    if is_quiet:
        function = None
    elif "generic" in candidates[0].tags:
        function = generic_builtins.instantiate(candidates[0], chosen, types)
    else:
        is_constant = all(each.phase is Phase.CONSTANT for each in arguments)
        function = builtins.best_overload(context.compiler.functions, text, tuple(types), is_constant)
    context.add_reference(name, function or overloads.nearest(candidates, types, builtins.argument_rank)[0])
    if function or is_quiet:
        return function
    if text == "bitcast" and len(types) == 1:
        message = f"the bits of {context.quoted(types[0])} cannot be read as {context.quoted(chosen)}"
        context.report(codes.NO_OVERLOAD, name, f"{message}: both must be numbers or vectors of one size")
    elif "generic" in candidates[0].tags:
        message = f"no version of '{text}' takes ({', '.join(map(context.printer.type, types))})"
        context.report(codes.NO_OVERLOAD, name, message, *context.candidate_notes(candidates))
    else:
        context.report_no_overload(name, text, arguments, candidates, builtins.argument_rank)
    return None


def _template_type(context: Context, name: Node, template: Node) -> Type:
    """The type in angle brackets; VOID for a function that takes none."""
    if name.text not in generic_builtins.TEMPLATED:
        return VOID if has_no_template(context, name, template) else ERROR
    if len(template.children) == 1:
        return check_type(context, template.children[0])
    context.report(wgsl_codes.INVALID_TEMPLATE, name, f"'{name.text}' takes one type in angle brackets")
    return ERROR


def _builtin_call(context: Context, node: Node, function: Function, arguments: list[Expression]) -> Expression:
    tags = function.tags
    operands = [
        converted(context, each, parameter.type) for each, parameter in zip(arguments, function.parameters, strict=True)
    ]
    call = tree.Call(node.start, node.end, function.result, operands, function)
    is_sound = check_arguments(context, call)
    if "const" in tags:
        if not is_sound:
            return context.invalid(node, call)
        fold_call(context, call)
        return call
    name = node.callee
    context.require(tags.get("extension", ""), name, f"'{function.name}'")
    if "stage" in tags:
        context.summary.stage_limits.append(StageLimit(f"'{function.name}'", tags["stage"], context.span(name)))
    if "needs" in tags and not context.is_naga and (severity := context.severity_of(tags["needs"])) != "off":
        context.severities[call] = severity
    if isinstance(call.type, Pointer):
        check_view(context, call, call.type.pointee)
    return call


def check_ignored(context: Context, call: Expression) -> None:
    """For a call that is a statement."""
    if call.type is ERROR or call.type is VOID:
        return
    what = "a constructor"
    if isinstance(call, tree.Call):
        function = call.function
        if "may_ignore" in function.tags or not (function.operation or "must_use" in function.tags):
            return
        what = f"'{function.name}'"
    context.report_strictly(wgsl_codes.UNUSED_RESULT, call, f"the result of {what} must be used; '_ =' discards it")
