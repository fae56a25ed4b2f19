"""Attributes: where each may stand, and reading their arguments."""

from typing import NamedTuple

from shader_lsp.languages.wgsl import codes as wgsl_codes
from shader_lsp.languages.wgsl.checking.context import TOOL_ATTRIBUTES, Context
from shader_lsp.languages.wgsl.checking.expressions import check_value
from shader_lsp.languages.wgsl.rules.directives import read_filter
from shader_lsp.languages.wgsl.tables.words import attribute_rules
from shader_lsp.languages.wgsl.types.conversions import concrete, settled
from shader_lsp.semantics.model.symbols import Phase
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import ERROR, is_integer_scalar
from shader_lsp.source.phrases import counted, listed
from shader_lsp.syntax.nodes import ABSENT, Node

_PLACES = {
    "member": "a struct member",
    "var": "a module-scope 'var'",
    "override": "an 'override'",
    "parameter": "a parameter",
    "result": "a function's result",
    "function": "a function",
    "statement": "a block or control statement",
}


class Attribute(NamedTuple):
    """`arguments` is None if their number is wrong, which has been reported."""

    node: Node
    name: str
    arguments: list[Node] | None


Attributes = dict[str, Attribute]


def read_attributes(context: Context, node: Node, place: str) -> Attributes:
    """Those that may stand at the place, but for `@diagnostic`, which `read_filters` reads."""
    result: Attributes = {}
    for each in node.children:
        name, arguments = each.name, each.arguments
        rule, text = attribute_rules(context.is_naga).get(name.text), name.text
        if rule is None and text in (context.environment.state(TOOL_ATTRIBUTES) or ()):
            context.has_unknown_attribute = True  # its tool may give the variable a binding
        elif rule is None:
            context.report_unknown(
                wgsl_codes.INVALID_ATTRIBUTE, name, f"there is no attribute '{text}'", attribute_rules(context.is_naga)
            )
            context.has_unknown_attribute = True
        elif place not in rule.places:
            report(context, each, f"'@{text}' can stand only on {listed(_PLACES[each] for each in rule.places)}")
        elif text in result:
            report(context, each, f"'@{text}' is given twice")
        else:
            context.require(rule.extension, each, f"'@{text}'")
            is_sound = _check_count(context, each, rule.counts)
            if text != "diagnostic":
                result[text] = Attribute(each, text, arguments.children if is_sound else None)
    return result


def _check_count(context: Context, node: Node, counts: range) -> bool:
    name, arguments = node.name, node.arguments
    if counts[-1] == 0 and arguments is not ABSENT:
        report(context, node, f"'@{name.text}' takes no parentheses")
    elif len(arguments.children) not in counts:
        wanted = listed([*map(str, counts[:-1]), counted(counts[-1], "argument")])
        report(context, node, f"'@{name.text}' takes {wanted}, not {len(arguments.children)}")
    else:
        return True
    return False


def report(context: Context, where: Node | Expression, message: str) -> None:
    context.report(wgsl_codes.INVALID_ATTRIBUTE, where, message)


def read_filters(context: Context, node: Node) -> dict[str, str]:
    """The severity for each rule that a `@diagnostic` among the attributes names."""
    result: dict[str, str] = {}
    for each in node.children:
        name, arguments = each.name, each.arguments
        if name.text == "diagnostic" and len(arguments.children) == 2 and (read := read_filter(context, arguments)):
            if read[0] in result:
                report(context, each, f"the severity of '{read[0]}' is given twice")
            result[read[0]] = read[1]
    return result


def integer_argument(context: Context, attribute: Attribute, node: Node, latest: Phase) -> Expression | None:
    """The argument, if it is an integer that is settled in time. It may still be abstract."""
    argument = check_value(context, node)
    context.result.loose_expressions.append(argument)
    if argument.type is ERROR or not settled(context, argument, latest, f"the argument of '@{attribute.name}'"):
        return None
    if not is_integer_scalar(argument.type):
        report(context, node, f"'@{attribute.name}' needs an integer, not {context.quoted(argument.type)}")
        return None
    return argument


def number_of(context: Context, attribute: Attribute, least: int = 0, most: int | None = None) -> int | None:
    """The value of an attribute with one constant argument; None after an error."""
    argument = attribute.arguments and integer_argument(context, attribute, attribute.arguments[0], Phase.CONSTANT)
    value = concrete(context, argument).value if argument else None
    if not isinstance(value, int):
        return None
    if value < least or (most is not None and value > most):
        wanted = f"at least {least}" if most is None else f"from {least} to {most}"
        report(context, attribute.node, f"'@{attribute.name}' must be {wanted}, not {value}")
        return None
    return value
