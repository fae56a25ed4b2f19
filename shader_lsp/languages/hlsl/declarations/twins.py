"""Overloads whose parameters have the same types: they differ in direction, or in where they say `min16`."""

import re
from dataclasses import fields, replace

from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.declarations.signatures import parameter_nodes
from shader_lsp.languages.hlsl.types.entities import Instance, Meaning, explicit_parameters
from shader_lsp.semantics.model.symbols import Function
from shader_lsp.semantics.model.types import is_error
from shader_lsp.source.immutable import immutable
from shader_lsp.syntax.nodes import Node

_MINIMUM = re.compile(r"min1[026](?:float|u?int)")


@immutable()
class Twin(Function):
    """Each such overload but the first. It has a key of its own."""

    number: int = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "key", (self.name + "'" * self.number, tuple(each.type for each in self.parameters)))

    __hash__ = Function.__hash__


@immutable(eq=False)
class TwinInstance(Instance):
    """Instances are made in any order and cannot be numbered, so the key says what may tell them apart."""

    def __post_init__(self) -> None:
        marks = "".join(f"'{index}" for index, each in enumerate(explicit_parameters(self)) if each.is_written)
        minimum = minimum_parameters(self)
        name = self.name + marks + (minimum and f"~{minimum}")
        object.__setattr__(self, "key", (name, tuple(each.type for each in self.parameters)))


def written_parameters(node: Node) -> list[bool]:
    """For each parameter in a function's syntax, whether it is `out` or `inout`."""
    modifiers = (each.specifier.modifiers.children for each in parameter_nodes(node))
    return [any(word.text in ("out", "inout") for word in words) for words in modifiers]


def minimum_parameters(function: Function) -> str:
    """The positions of those that are written as `min16` types, where 16-bit types stand in for these."""
    return function.tags.get("minimum", "")


def told_apart(context: Context, node: Node, function: Function, siblings: Meaning | None) -> Function:
    """The function, with a key of its own if an earlier overload has its types but is another function."""
    if context.version.has_16_bit_types:
        written = (each.specifier.type.text for each in parameter_nodes(node))
        if positions := [str(index) for index, text in enumerate(written) if _MINIMUM.match(text)]:
            function = replace(function, tags={**function.tags, "minimum": ",".join(positions)})
    if not isinstance(siblings, tuple):
        return function
    types = function.key[1]
    alike = [each for each in siblings if each.key[1] == types and type(each) in (Function, Twin)]
    variants = [_variant(each) for each in alike]
    number = variants.index(_variant(function)) if _variant(function) in variants else len(variants)
    if not number or any(map(is_error, function.key[1])):
        return function
    return Twin(**{each.name: getattr(function, each.name) for each in fields(Function) if each.init}, number=number)


def _variant(function: Function) -> object:
    return [each.is_written for each in function.parameters], minimum_parameters(function)
