"""Reads a function's signature."""

from typing import NamedTuple

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking import casts, name_resolution
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.declarations.annotations import read_annotations, refuse
from shader_lsp.languages.hlsl.declarations.specifiers import (
    Specified,
    check_place,
    qualifiers_of,
    read_specifier,
    with_dimensions,
)
from shader_lsp.languages.hlsl.types.entities import METHOD, THIS, Defaulted, Record
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Function, Parameter
from shader_lsp.semantics.model.types import ERROR, VOID
from shader_lsp.source import codes
from shader_lsp.syntax.nodes import ABSENT, Node

_THIS = Qualifiers(Storage.INOUT_PARAMETER)
# How many parameters each operator can have, beside its object. `()` takes any number.
_OPERATORS = {
    **dict.fromkeys(("/", "%", "|", "^", "<<", ">>", "==", "!=", "<", ">", "<=", ">=", "&&", "||", ",", "[]"), (1,)),
    **dict.fromkeys("+-*&", (0, 1)),
    **dict.fromkeys("!~", (0,)),
    "()": (),
}


class Signature(NamedTuple):
    function: Function
    specified: Specified
    parameters: list[tuple[Node, Specified]]  # the name of each that is written; ABSENT if it has none


def parameter_nodes(node: Node) -> list[Node]:
    nodes = node.parameters.children
    is_void = len(nodes) == 1 and nodes[0].specifier.type.text == "void" and nodes[0].declarator is ABSENT
    return [] if is_void else nodes


def read_signature(context: Context, node: Node, name: str, owner: Record | None) -> Signature:
    """`name` is the full one. A method of the `owner` that is not static takes its object first."""
    specified, annotations = read_specifier(context, node.specifier), read_annotations(context, node.annotations)
    check_place(context, specified, "a function")
    refuse(context, annotations, "a function", "semantic")
    result = with_dimensions(context, specified.type, node.dimensions)
    read = [_parameter(context, each) for each in parameter_nodes(node)]
    parameters, written = [each[0] for each in read], [each[1:] for each in read]
    _check_operator(context, name_resolution.last_name(node.name), owner, specified, parameters)
    has_object = owner is not None and "static" not in specified.words
    this = [Parameter(THIS, owner, _THIS)] if owner and has_object else []
    qualifiers = qualifiers_of(context, specified, annotations, Storage.PRIVATE)
    function = Function(name, (*this, *parameters), result, qualifiers, "", METHOD if has_object else {})
    return Signature(function, specified, written)


def _check_operator(
    context: Context, name: Node, owner: Record | None, specified: Specified, parameters: list[Parameter]
) -> None:
    if not name.text.startswith("operator") or name.text.isidentifier():
        return
    context.require_2021(name, "overloading an operator")
    counts = _OPERATORS.get(name.text.removeprefix("operator"))
    if counts is None:
        fault = "cannot be overloaded"
    elif owner is None:
        fault = "must be a method of a struct"
    elif "static" in specified.words:
        fault = "cannot be 'static'"
    elif counts and len(parameters) not in counts:
        fault = f"takes {'one parameter' if 1 in counts else 'no parameters'} beside its object, not {len(parameters)}"
    elif counts and any(each.is_optional for each in parameters):
        fault = "cannot have a default argument"
    else:
        return
    context.report(hlsl_codes.INVALID_DECLARATION, name, f"'{name.text}' {fault}")


def _parameter(context: Context, node: Node) -> tuple[Parameter, Node, Specified]:
    declarator = node.declarator
    path = dimensions = annotations_node = default = ABSENT
    if declarator is not ABSENT:
        path, dimensions = declarator.name, declarator.dimensions
        annotations_node, default = declarator.annotations, declarator.initializer
    name = path if path is ABSENT else name_resolution.last_name(path)
    specified = read_specifier(context, node.specifier)
    annotations = read_annotations(context, annotations_node)
    check_place(context, specified, "a parameter")
    refuse(context, annotations, "a parameter", "semantic", "register")
    context.check_new_name(name)
    type_ = with_dimensions(context, specified.type, dimensions)
    if type_ is VOID:
        context.report(codes.INVALID_TYPE, node.specifier, "a parameter cannot be 'void'")
        type_ = ERROR
    words = specified.words
    storage = Storage.OUT_PARAMETER if "out" in words else Storage.IN_PARAMETER
    if "inout" in words or ("in" in words and "out" in words):
        storage = Storage.INOUT_PARAMETER
    qualifiers = qualifiers_of(context, specified, annotations, storage)
    if default is ABSENT:
        return Parameter(name.text, type_, qualifiers), name, specified
    value = casts.initializer(context, default, type_, name.text)
    context.result.loose_expressions.append(value)
    return (
        Defaulted(name.text, type_, qualifiers, True, value if value.constant is None else value.constant),
        name,
        specified,
    )
