"""The signature of an entry point: its stage, its workgroup size, and its inputs and outputs taken together."""

from collections.abc import Iterator
from math import prod
from typing import NamedTuple

from shader_lsp.languages.wgsl import codes as wgsl_codes
from shader_lsp.languages.wgsl.checking.context import Context
from shader_lsp.languages.wgsl.rules import limits
from shader_lsp.languages.wgsl.rules.attributes import Attribute, Attributes, integer_argument, report
from shader_lsp.languages.wgsl.rules.interface_attributes import RECOVERED, slot_of, used_twice
from shader_lsp.languages.wgsl.tables.words import builtin_values
from shader_lsp.languages.wgsl.types.conversions import common_type, concrete_type, converted
from shader_lsp.languages.wgsl.types.traits import has_error
from shader_lsp.semantics.language import EntryPoint
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import Qualifiers
from shader_lsp.semantics.model.symbols import Function, Phase
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import UINT, Numeric, Struct, Type
from shader_lsp.source import codes
from shader_lsp.source.phrases import listed, with_article
from shader_lsp.source.problems import Note, Problem
from shader_lsp.source.spans import Span
from shader_lsp.syntax.nodes import Node

STAGES = {"vertex": Stage.VERTEX, "fragment": Stage.FRAGMENT, "compute": Stage.COMPUTE}
_DIRECTIONS = {"in": "input", "out": "output"}


class Port(NamedTuple):
    """A parameter, a result, or a member of either."""

    label: str
    type: Type
    qualifiers: Qualifiers
    span: Span


def stage_of(context: Context, attributes: Attributes) -> Stage | None:
    given = [attribute for attribute in attributes.values() if attribute.name in STAGES]
    for attribute in given[1:]:
        report(context, attribute.node, f"the function is already a {given[0].name} shader")
    return STAGES[given[0].name] if given else None


def entry_point(function: Function, stage: Stage, sizes: list[Expression]) -> EntryPoint:
    """In the modes, an override counts as its default, or as 1 if it has none."""
    numbers = (size.value if isinstance(size.value, int) else 1 for size in sizes)
    modes = {f"local_size_{axis}": number for axis, number in zip("xyz", numbers, strict=False)}
    is_specialized = any(size.phase is Phase.SPECIALIZED for size in sizes)
    return EntryPoint(function, stage, modes, tuple(sizes) if is_specialized else ())


def read_sizes(context: Context, name: Node, attributes: Attributes, stage: Stage | None) -> list[Expression]:
    """Checks the sizes of the workgroup and the subgroup, and gives the former."""
    result = []
    for attribute in filter(None, map(attributes.get, ("workgroup_size", "subgroup_size"))):
        sizes = _sizes(context, attribute)
        if stage is not Stage.COMPUTE and not context.has_unknown_attribute:
            report(context, attribute.node, f"'@{attribute.name}' needs '@compute'")
        if attribute.name == "workgroup_size":
            result = sizes
    if stage is Stage.COMPUTE and "workgroup_size" not in attributes and not context.has_unknown_attribute:
        context.report(codes.INVALID_ENTRY_POINT, name, "a compute shader needs '@workgroup_size'")
    return result


def _sizes(context: Context, attribute: Attribute) -> list[Expression]:
    checked = [integer_argument(context, attribute, node, Phase.SPECIALIZED) for node in attribute.arguments or ()]
    arguments = [argument for argument in checked if argument]
    if not arguments or len(arguments) < len(checked):
        return []
    if (type_ := common_type(argument.type for argument in arguments)) is None:
        if not context.is_naga:
            report(context, attribute.node, f"the arguments of '@{attribute.name}' must be all 'i32' or all 'u32'")
            return []
        type_ = UINT
    arguments = [converted(context, argument, concrete_type(type_)) for argument in arguments]
    known = {argument: argument.constant for argument in arguments if isinstance(argument.constant, int)}
    for argument, size in known.items():
        if size < 1:
            report(context, argument, f"'@{attribute.name}' must be at least 1, not {size}")
        elif attribute.name == "subgroup_size" and size.bit_count() != 1:
            report(context, argument, f"'@subgroup_size' must be a power of 2, not {size}")
    if prod(known.values()) > limits.WORKGROUP_INVOCATIONS:
        report(context, attribute.node, f"a workgroup can have at most {limits.WORKGROUP_INVOCATIONS:,} invocations")
    return arguments


def check_interface(context: Context, name: Node, stage: Stage, inputs: list[Port], outputs: list[Port]) -> None:
    _check_side(context, name, stage, "in", inputs)
    ports = _check_side(context, name, stage, "out", outputs)
    if stage is Stage.VERTEX and not any(
        port.qualifiers.semantic == "position" or _is_recovered(port) for port in ports
    ):
        context.report(wgsl_codes.INVALID_INTERFACE, name, "a vertex shader must return '@builtin(position)'")


def _is_recovered(port: Port) -> bool:
    return RECOVERED in port.qualifiers.flags or has_error(port.type)


def _flattened(ports: list[Port]) -> Iterator[Port]:
    for port in ports:
        if isinstance(port.type, Struct) and port.type.is_complete and RECOVERED not in port.qualifiers.flags:
            for member in port.type.members:
                yield Port(f"'{member.name}'", member.type, member.qualifiers, member.span or port.span)
        else:
            yield port


def _check_side(context: Context, name: Node, stage: Stage, side: str, declared: list[Port]) -> list[Port]:
    ports = list(_flattened(declared))
    taken: dict[str, Port] = {}
    for port in ports:
        if _is_recovered(port):
            continue
        error, notes = _error(port, stage, side), []
        slot = slot_of(port.qualifiers)
        if not error and (earlier := taken.setdefault(slot, port)) is not port:
            error, notes = used_twice(slot), [Note("the first is here", earlier.span)]
        if error:
            if port not in declared:
                notes.append(Note(f"it is an {_DIRECTIONS[side]} of '{name.text}'", context.span(name)))
            context.problems.append(Problem(wgsl_codes.INVALID_INTERFACE, error, port.span, tuple(notes)))
    return ports


def _error(port: Port, stage: Stage, side: str) -> str:
    qualifiers, use = port.qualifiers, f"{stage.value}-{side}"
    if qualifiers.semantic and "location" in qualifiers.layout:
        return "an input or output has '@builtin' or '@location', not both"
    if builtin := qualifiers.semantic:
        uses = builtin_values(True)[builtin].uses
        return "" if use in uses else f"'{builtin}' is {listed(map(_in_words, uses))}, not {_in_words(use)}"
    if isinstance(port.type, Struct):
        return "the struct of an input or output cannot hold another struct"
    if "location" not in qualifiers.layout:
        return f"{port.label} needs '@location' or '@builtin', as it is {_in_words(use)}"
    if stage is Stage.COMPUTE:
        return f"a compute shader has no '@location' {_DIRECTIONS[side]}s"
    if "index" in qualifiers.layout and use != "frag-out":
        return f"'@blend_src' is for a fragment output, not {_in_words(use)}"
    is_integer = isinstance(port.type, Numeric) and port.type.scalar.is_integer
    if is_integer and use in ("vert-out", "frag-in") and "flat" not in qualifiers.flags:
        return f"{port.label} needs '@interpolate(flat)', as integers cannot be interpolated"
    return ""


def _in_words(use: str) -> str:
    stage, _, side = use.partition("-")
    return with_article(f"{Stage(stage).words} {_DIRECTIONS[side]}")
