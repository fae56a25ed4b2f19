"""The entry points that an effect names: `compile vs_3_0 Main()`, `CompileShader(vs_5_0, Main())`, or a bare name."""

import re
from collections.abc import Iterator

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking import name_resolution
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.checking.conversions import coerce
from shader_lsp.languages.hlsl.effects.interfaces import interface_faults, is_uniform
from shader_lsp.languages.hlsl.rules.availability import note_call, stage_name
from shader_lsp.languages.hlsl.types.promotion import conversion_cost
from shader_lsp.semantics.checker import declared_here
from shader_lsp.semantics.language import EntryPoint
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.symbols import Function, Parameter
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import ERROR
from shader_lsp.source import codes
from shader_lsp.source.phrases import counted
from shader_lsp.source.problems import Note, Problem
from shader_lsp.syntax.nodes import NAME, Node

_STAGES = {
    "vs": Stage.VERTEX,
    "ps": Stage.FRAGMENT,
    "gs": Stage.GEOMETRY,
    "hs": Stage.TESS_CONTROL,
    "ds": Stage.TESS_EVALUATION,
    "cs": Stage.COMPUTE,
}
_PROFILE = re.compile(
    r"[vp]s_(?:1_[01]|[23]_(?:0|sw)|2_[ax]|4_0_level_9_[0-3])|ps_(?:1_[234]|2_b)"
    r"|[vpgc]s_4_[01]|[vpghdc]s_(?:5_[01]|6_\d)"
)
_MAKERS = ("CompileShader", "ConstructGSWithSO", "BindInterfaces")


def is_shader(node: Node) -> bool:
    return node.kind in ("compile", "assembly") or (node.kind == "call" and node.callee.text in _MAKERS)


def check_shader(context: Context, node: Node, wanted: Stage | None) -> EntryPoint | None:
    """For a node that `is_shader`. Gives its entry point, if that is plain."""
    if node.kind == "assembly":
        context.report(codes.NOT_CHECKED, node.keyword, "shader assembly is not checked")
    elif node.kind == "compile":
        return _compile(context, node.name, node.operand, wanted)
    elif node.callee.text != "CompileShader":
        for each in node.items:
            if is_shader(each):  # stream output takes a vertex shader too
                check_shader(context, each, None)
            elif each.text != "NULL":
                context.result.loose_expressions.append(context.expression(each))
    elif len(node.items) == 2:
        return _compile(context, node.items[0], node.items[1], wanted)
    else:
        context.report(codes.NO_OVERLOAD, node.callee, "'CompileShader' takes a profile and a call of the entry point")
    return None


def _compile(context: Context, profile: Node, call: Node, wanted: Stage | None) -> EntryPoint | None:
    text = profile.text.lower()
    stage = _STAGES[text[:2]] if _PROFILE.fullmatch(text) else None
    if stage is None:
        if profile.kind != NAME or not context.may_be_skipped(profile.text):
            # It may be a macro of a missing include.
            code = hlsl_codes.INVALID_STATE if text[:2] in _STAGES and text[3:4].isdigit() else codes.UNDECLARED_NAME
            context.report(code, profile, f"'{profile.text}' is not a profile, such as 'vs_3_0' or 'ps_5_0'")
    elif wanted and stage is not wanted:
        message = f"'{profile.text}' makes a {stage_name(stage)} shader, and this needs a {stage_name(wanted)} shader"
        context.report(hlsl_codes.INVALID_STATE, profile, message)
        stage = None
    if call.kind != "call" or call.callee.kind not in name_resolution.PATHS:
        context.report(hlsl_codes.INVALID_STATE, call, "expected a call of the entry point, such as 'Main()'")
        return None
    entry = None
    arguments = [context.expression(each) for each in call.items]
    if functions := _functions_named(context, call.callee):
        name = name_resolution.last_name(call.callee)
        function = min(reversed(functions), key=lambda each: _misfit(each, arguments))
        arguments = list(_passed(context, name, function, arguments))
        entry = _enter(context, name, function, stage, is_direct3d_9=stage is not None and text[3] < "4")
    context.result.loose_expressions += arguments
    return entry


def check_named_shader(context: Context, node: Node, stage: Stage) -> EntryPoint | None:
    """`PixelShader = Main;`, and `ComputeShader = Main<8, 8>;` with the size of a group."""
    if node.kind == "instance":
        context.result.loose_expressions += map(context.expression, node.items)
        node = node.base
    if node.kind not in name_resolution.PATHS:
        context.report(hlsl_codes.INVALID_STATE, node, "expected the name of a function")
    elif functions := _functions_named(context, node):
        name = name_resolution.last_name(node)
        if len({each.key for each in functions}) > 1:
            context.report(codes.AMBIGUOUS_CALL, name, f"'{name.text}' is overloaded, so it cannot be an entry point")
        return _enter(context, name, functions[-1], stage, is_direct3d_9=False)
    return None


def _functions_named(context: Context, path: Node) -> tuple[Function, ...]:
    found = name_resolution.resolve(context, path)
    name = found.name
    if isinstance(found.meaning, tuple):
        return found.meaning
    if found.meaning is None:
        name_resolution.report_unknown(context, found, codes.UNDECLARED_NAME, f"there is no function '{name.text}'")
    elif found.meaning is not ERROR:
        context.report(codes.NOT_CALLABLE, name, f"'{name.text}' is not a function", *declared_here(found.meaning))
    return ()


def _uniforms(function: Function) -> list[Parameter]:
    return list(filter(is_uniform, function.parameters))


def _takes(function: Function, count: int) -> bool:
    parameters = _uniforms(function)
    return count <= len(parameters) and all(each.is_optional for each in parameters[count:])


def _misfit(function: Function, arguments: list[Expression]) -> tuple[bool, int, int]:
    costs = [
        conversion_cost(value.type, each.type) for each, value in zip(_uniforms(function), arguments, strict=False)
    ]
    return not _takes(function, len(arguments)), costs.count(None), sum(filter(None, costs))


def _passed(context: Context, name: Node, function: Function, arguments: list[Expression]) -> Iterator[Expression]:
    parameters = _uniforms(function)
    if not _takes(function, len(arguments)):
        message = f"'{name.text}' takes {counted(len(parameters), 'uniform argument')}, not {len(arguments)}"
        context.report(codes.NO_OVERLOAD, name, message, Note("declared here", function))
        yield from arguments
        return
    for each, value in zip(parameters, arguments, strict=False):
        yield coerce(context, value, each.type, f"parameter '{each.name}' of '{name.text}'")


def _enter(context: Context, name: Node, function: Function, stage: Stage | None, *, is_direct3d_9: bool) -> EntryPoint:
    context.add_reference(name, function)
    note_call(context, name, function)
    context.summary.compiled.append(entry := EntryPoint(function, stage))
    if stage and not context.may_be_skipped(name.text):
        for message, span in interface_faults(function, stage, is_direct3d_9=is_direct3d_9):
            note = Note("compiled here", context.span(name)) if span else Note("declared here", function)
            problem = Problem(hlsl_codes.INVALID_SEMANTIC, message, span or context.span(name), (note,))
            context.summary.interface_problems.append(problem)
    return entry
