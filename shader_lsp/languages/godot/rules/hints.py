"""The hints after a uniform's `:`."""

from shader_lsp.languages.godot.checking.context import Context
from shader_lsp.languages.godot.checking.expressions import check_expression, reports_call
from shader_lsp.languages.godot.codes import INVALID_HINT
from shader_lsp.languages.godot.rules.names import report_outdated
from shader_lsp.languages.godot.tables.words import Word, words
from shader_lsp.semantics.model.symbols import Phase
from shader_lsp.semantics.model.types import BOOL, Array, Image, Scalar, Type, innermost, is_error
from shader_lsp.source import codes
from shader_lsp.source.phrases import listed
from shader_lsp.syntax.nodes import STRING, Node

_INSTANCE_SLOTS = 16


def misfit(word: Word, type_name: str, *, is_array: bool, shader_type: str) -> str:
    """Why the hint cannot stand on such a uniform; empty if it can. All samplers have the type name "sampler"."""
    wanted = word.tags.get("on", type_name).split(",")
    if not word.is_for(shader_type):
        return f"is only for {listed(word.shader_types, 'and')} shaders"
    if type_name not in wanted:
        return f"is only for {listed(wanted, 'and')} uniforms"
    return "cannot stand on an array" if is_array and "arrays" not in word.tags else ""


def check_hints(context: Context, hints: list[Node], type_: Type) -> None:
    element, known = innermost(type_), words("hint")
    type_name = "sampler" if isinstance(element, Image) else context.printer.type(element)
    chosen: dict[str, str] = {}
    is_colour = False
    for hint in hints:
        name = hint.name
        if (word := known.get(name.text)) is None:
            if not report_outdated(context, name, known):
                context.report_unknown(INVALID_HINT, name, f"there is no hint '{name.text}'", known)
            continue
        problem = misfit(word, type_name, is_array=isinstance(type_, Array), shader_type=context.shader_type)
        if earlier := chosen.get(group := word.tags.get("group", name.text)):
            problem = "is given twice" if earlier == name.text else f"conflicts with '{earlier}'"
        elif name.text == "color_conversion_disabled" and not is_colour:
            problem = problem or "must follow 'source_color'"
        chosen[group], is_colour = name.text, is_colour or name.text == "source_color"
        if (problem := problem or _arguments_problem(context, hint)) and not is_error(type_):
            context.report(INVALID_HINT, name, f"'{name.text}' {problem}")


def _arguments_problem(context: Context, hint: Node) -> str:
    arguments = hint.items
    match hint.name.text:
        case "hint_range":
            for argument in arguments:
                _number(context, argument)
            return "" if len(arguments) in (2, 3) else "takes a minimum, a maximum and perhaps a step"
        case "hint_enum":
            return "" if arguments and all(each.kind == STRING for each in arguments) else "takes names in quotes"
        case "instance_index":
            values = [_number(context, each) for each in arguments]
            is_slot = len(values) == 1 and (values[0] is None or values[0] in range(_INSTANCE_SLOTS))
            return "" if is_slot else f"takes one number, from 0 to {_INSTANCE_SLOTS - 1}"
    return "takes no arguments" if arguments else ""


def _number(context: Context, node: Node) -> object:
    value = check_expression(context, node)
    context.result.loose_expressions.append(value)
    is_number = isinstance(value.type, Scalar) and value.type is not BOOL and value.phase is Phase.CONSTANT
    if not is_number and not is_error(value.type):
        context.report(codes.NOT_CONSTANT, value, "a hint needs a constant number")
    else:
        reports_call(context, value, "a hint")
    return value.constant
