"""The semantics of an entry point's inputs and outputs."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.declarations.annotations import split_semantic, system_value
from shader_lsp.languages.hlsl.declarations.signatures import Signature
from shader_lsp.languages.hlsl.rules import unknown_semantics
from shader_lsp.languages.hlsl.rules.availability import stage_name
from shader_lsp.languages.hlsl.tables import objects
from shader_lsp.languages.hlsl.types.names import basic_types
from shader_lsp.languages.hlsl.types.traits import holds_numbers
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Function, Parameter
from shader_lsp.semantics.model.types import Array, Matrix, Numeric, Struct, Type, innermost
from shader_lsp.source.problems import Note, Problem
from shader_lsp.source.spans import Span
from shader_lsp.syntax.nodes import ABSENT, Node

_MOST_VALUES = 1000
_WITHOUT_OWN_INPUTS = (Stage.COMPUTE, Stage.MESH, Stage.TASK)
_NEEDING_NONE = frozenset(("uniform", "payload", "indices"))


class Value(NamedTuple):
    name: str
    type: Type
    qualifiers: Qualifiers
    span: Span | None  # of a member
    inherited: frozenset[str] = frozenset()  # the flags of what holds it


Placed = list[tuple[Node, Value]]  # each with the name of its parameter, or of the function


def values_of(name: str, type_: Type, qualifiers: Qualifiers, span: Span | None = None) -> Iterator[Value]:
    """A struct with a semantic of its own counts as one value."""
    if not objects.tag_of(innermost(type_), "register"):
        type_ = objects.element_of(innermost(type_)) or type_
    element = innermost(type_)
    if isinstance(element, Struct) and not qualifiers.semantic:
        for member in element.members if element.is_complete and holds_numbers(element) else ():
            inner = values_of(member.name, member.type, member.qualifiers, member.span)
            if qualifiers.flags:
                inner = (each._replace(inherited=each.inherited | qualifiers.flags) for each in inner)
            yield from inner
    elif isinstance(element, Numeric | Struct):
        yield Value(name, type_, qualifiers, span)


def passes(parameter: Parameter, *, is_output: bool) -> bool:
    if objects.tag_of(parameter.type, "methods") == "stream":
        return is_output
    return parameter.is_written if is_output else parameter.qualifiers.storage is not Storage.OUT_PARAMETER


def result_values(function: Function) -> Iterator[Value]:
    return islice(values_of("", function.result, function.result_qualifiers or Qualifiers()), _MOST_VALUES)


def parameter_values(parameter: Parameter) -> Iterator[Value]:
    return islice(values_of(parameter.name, parameter.type, parameter.qualifiers), _MOST_VALUES)


def semantics_in(parameter: Parameter) -> Iterator[str]:
    """Empty for each value that lacks one."""
    return (value.qualifiers.semantic for value in parameter_values(parameter))


def semantics_of(function: Function, *, is_output: bool) -> set[str]:
    """In lower case, and without their indices."""
    values = list(result_values(function)) if is_output else []
    for each in function.parameters:
        if passes(each, is_output=is_output):
            values += parameter_values(each)
    return {split_semantic(value.qualifiers.semantic)[0] for value in values}


def _placed(name: Node, signature: Signature, *, is_output: bool) -> Placed:
    function = signature.function
    placed = [(name, value) for value in result_values(function)] if is_output else []
    for parameter, (node, specified) in zip(function.parameters, signature.parameters, strict=True):
        if passes(parameter, is_output=is_output) and _NEEDING_NONE.isdisjoint(specified.words):
            placed += [(name if node is ABSENT else node, value) for value in parameter_values(parameter)]
    return placed


def check_interface(context: Context, name: Node, signature: Signature, stage: Stage | None) -> tuple[Placed, Placed]:
    """Gives the inputs and the outputs. With no stage, it checks only what holds for all."""
    sides = _placed(name, signature, is_output=False), _placed(name, signature, is_output=True)
    # Some rules are those of DXIL's validator, which never sees a `main` that a library does not mark.
    is_chosen = context.options.entry is not None or "shader" in signature.specified.attributes
    is_validated = is_chosen and not context.version.admits_vulkan
    for is_output in (False, True):
        placed = sides[is_output]
        seen: set[tuple[str, int]] = set()
        for where, value in placed:
            indices = rows_of(value) if is_validated else 1
            if unknown_semantics.is_unknown(value.qualifiers.semantic) and not value.qualifiers.builtin:
                unknown_semantics.report(context, value.qualifiers.semantic, value.span or context.span(where))
            elif message := _fault(context, value, stage, seen, indices, is_output=is_output):
                context.report(hlsl_codes.INVALID_SEMANTIC, where, message, *_declared_here(value))
            elif (
                stage
                and (is_validated or (is_output and context.version.is_vulkan))
                and (message := _type_fault(context, value, stage, is_output=is_output))
            ):
                context.problems.append(
                    Problem(hlsl_codes.INVALID_SEMANTIC, message, value.span or context.span(where))
                )
        if context.version.is_vulkan and stage in (Stage.VERTEX, Stage.FRAGMENT):
            _check_locations(context, placed)
    return sides


def _check_locations(context: Context, placed: list[tuple[Node, Value]]) -> None:
    taken: dict[tuple[int, int | None], Value] = {}
    for where, value in placed:
        layout = value.qualifiers.layout
        location = layout.get("location")
        if location is None or value.qualifiers.builtin or system_value(value.qualifiers.semantic):
            continue
        if (earlier := taken.setdefault((location, layout.get("index")), value)) is not value:
            message = f"'{value.name}' has location {location}, as '{earlier.name}' does"
            context.report(hlsl_codes.INVALID_ATTRIBUTE, where, message, *_declared_here(value))


def _declared_here(value: Value) -> list[Note]:
    return [Note("declared here", value.span)] if value.span else []


def _fault(
    context: Context, value: Value, stage: Stage | None, seen: set[tuple[str, int]], count: int, *, is_output: bool
) -> str:
    semantic, role = value.qualifiers.semantic, "an output" if is_output else "an input"
    if not semantic:
        what = f"'{value.name}'" if value.name else "the result"
        return "" if value.qualifiers.builtin else f"{what} needs a semantic, as it is {role} of the entry point"
    key, row = split_semantic(semantic), system_value(semantic)
    if value.qualifiers.builtin and row is None:  # given by `vk::builtin`
        return ""
    # Patches, streams and their constants each have their own set of names.
    keys = [(key[0], key[1] + index) for index in range(count)]
    if stage in (Stage.VERTEX, Stage.FRAGMENT) and not seen.isdisjoint(keys):
        return (
            f"'{semantic}' is used twice"
            if key in seen
            else f"'{semantic}' takes {count} indices, of which one is in use"
        )
    seen.update(keys)
    if stage is None:
        return ""
    if row:
        fits = stage.value in row.listed("out" if is_output else "in")
    else:
        fits = context.version.admits_vulkan if is_output and stage is Stage.FRAGMENT else True
        fits = fits and (is_output or stage not in _WITHOUT_OWN_INPUTS)
    return "" if fits else f"'{semantic}' cannot be {role} of a {stage_name(stage)} shader"


def rows_of(value: Value) -> int:
    """How many indices of its semantic the value takes, at least."""
    type_, count = value.type, 1
    while isinstance(type_, Array):
        count *= type_.length or 1
        type_ = type_.element
    if isinstance(type_, Matrix):
        count *= type_.rows if "row_major" in value.qualifiers.layout else type_.columns
    return min(count, _MOST_VALUES)


def _type_fault(context: Context, value: Value, stage: Stage, *, is_output: bool) -> str:
    """Of a system value. Vulkan minds only the number of components."""
    semantic, is_strict = value.qualifiers.semantic, not context.version.is_vulkan
    if (row := system_value(semantic)) is None:
        return ""
    if stage is Stage.VERTEX and not is_output and "vert" in row.listed("out"):
        return ""  # the name is all that it shares with the system value
    count = int(row.tags.get("count", 0))
    if (
        is_strict
        and count
        and split_semantic(semantic)[1] + (rows_of(value) if is_output and stage is not Stage.MESH else 1) > count
    ):
        return f"'{row.name}' has indices from 0 to {count - 1}" if count > 1 else f"there is only one '{row.name}'"
    wanted, type_ = basic_types(False).get(row.tags.get("type", "")), innermost(value.type)
    if not isinstance(wanted, Numeric) or not isinstance(type_, Numeric):
        return ""
    if type_.components != wanted.components or (is_strict and type_.scalar.kind is not wanted.scalar.kind):
        return f"'{semantic}' must be {context.quoted(wanted)}, not {context.quoted(type_)}"
    return ""
