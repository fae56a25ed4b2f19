"""Explicit instantiations: `template struct Box<float>;` and `template float f<float>(float);`."""

from collections.abc import Iterator
from itertools import takewhile

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking import name_resolution
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.declarations import functions
from shader_lsp.languages.hlsl.declarations.records import record_name
from shader_lsp.languages.hlsl.declarations.signatures import read_signature
from shader_lsp.languages.hlsl.templates import instances
from shader_lsp.languages.hlsl.templates.declarations import SPECIALIZATIONS, is_forward
from shader_lsp.languages.hlsl.templates.deduction import Deduction
from shader_lsp.languages.hlsl.types.entities import (
    FunctionTemplate,
    Instance,
    Meaning,
    Record,
    Template,
    TemplateArgument,
    explicit_parameters,
)
from shader_lsp.semantics.model.symbols import Function
from shader_lsp.semantics.model.tree import Statement
from shader_lsp.semantics.model.types import ERROR, is_error
from shader_lsp.source import codes
from shader_lsp.source.environment import Key
from shader_lsp.syntax.nodes import Node

_INSTANTIATED = Key[tuple[object, ...]]("instantiated")  # of a name: the signatures so far, None for a struct


def check_instantiation(context: Context, node: Node) -> list[Statement]:
    declaration = node.declaration
    context.require_2021(declaration, "a template")
    if context.function or context.owner:
        _refuse(context, node, "a template cannot be instantiated inside a function or a struct")
    elif declaration.kind == "function" and not functions.has_body(declaration):
        _function(context, declaration)
    elif declaration.kind == "tag" and declaration.type.kind == "elaborated":
        _struct(context, record_name(declaration.type))
    else:
        _refuse(context, node, "an instantiation cannot have a body; a specialization starts with 'template<>'")
    return []


def _refuse(context: Context, where: Node, message: str) -> None:
    context.report(hlsl_codes.INVALID_TEMPLATE, where, message)


def _once(context: Context, name: Node, full_name: str, signature: object = None) -> None:
    key = _INSTANTIATED.of(full_name)
    if signature in context.state(key):
        _refuse(context, name, f"'{full_name}' has already been instantiated")
    else:
        context.append_state(key, signature)


def _struct(context: Context, path: Node) -> None:
    found = name_resolution.resolve(context, path, wants_type=True)
    name, type_ = found.name, name_resolution.as_type(context, found)
    if isinstance(type_, Record) and (type_.origin or isinstance(found.holder, Record)):
        _once(context, name, type_.prefix.removesuffix("::"))
        for method in _methods(type_):
            if _has_body(context, method):  # as in DXC, one that gets it later is checked where it is called
                instances.define(context, method, name)
    elif type_ is None:
        name_resolution.report_unknown(
            context, found, codes.UNDECLARED_NAME, f"there is no struct template '{name.text}'"
        )
    elif type_ is not ERROR:
        _refuse(context, name, f"'{name.text}' is not a struct template")
    elif path.kind == "instance" and _is_undefined(context, name_resolution.resolve(context, path.base).meaning):
        _refuse(context, name, f"'{name.text}' cannot be instantiated before it is defined")


def _is_undefined(context: Context, meaning: Meaning | None) -> bool:
    return isinstance(meaning, Template) and is_forward(meaning) and not context.state(SPECIALIZATIONS.of(meaning.key))


def _methods(record: Record) -> Iterator[Instance]:
    """Its own, and those of the structs declared in it."""
    for meaning in record.scope.values():
        if isinstance(meaning, tuple):
            yield from (each for each in meaning if isinstance(each, Instance))
        elif isinstance(meaning, Record) and meaning is not record and meaning.prefix.startswith(record.prefix):
            yield from _methods(meaning)


def _function(context: Context, declaration: Node) -> None:
    found = name_resolution.resolve(context, declaration.name)
    name, wanted = found.name, read_signature(context, declaration, found.name.text, None).function
    given = name_resolution.template_arguments(context, found.arguments or [])
    if found.meaning is ERROR or ERROR in given or any(map(is_error, (wanted.result, *wanted.key[1]))):
        return
    own = found.meaning if isinstance(found.meaning, tuple) else ()
    templates = sorted((each for each in own if isinstance(each, FunctionTemplate)), key=instances.rank, reverse=True)
    methods = [each for each in own if isinstance(each, Instance) and found.arguments is None]
    candidates = [*methods, *(_made(context, each, given, wanted, name) for each in templates)]
    chosen = next((each for each in candidates if each and _shape(each) == _shape(wanted)), None)
    if chosen is None:
        if not context.may_be_skipped(name.text):
            _refuse(context, name, f"no template '{name.text}' makes a function with this result and these parameters")
        return
    assert chosen.syntax is not None and chosen.surroundings is not None
    context.add_reference(name, chosen.surroundings.generic.get(chosen.syntax, chosen))
    _once(context, name, chosen.name, _shape(chosen))
    if _has_body(context, chosen):
        instances.define(context, chosen, name)
    else:
        context.report(codes.NOT_CHECKED, name, f"'{name.text}' has no body so far, so this instance is not checked")


def _has_body(context: Context, function: Instance) -> bool:
    assert function.syntax is not None and function.surroundings is not None
    return functions.has_body(function.syntax) or bool(
        instances.body_elsewhere(context, function, function.surroundings)
    )


def _shape(function: Function) -> object:
    return function.result, [(each.type, each.is_written) for each in explicit_parameters(function)]


def _made(
    context: Context, generic: FunctionTemplate, given: list[TemplateArgument], wanted: Function, where: Node
) -> Instance | None:
    """Unlike a call, an instantiation also deduces from the result."""
    template, types = generic.template, [each.type for each in wanted.parameters]
    assert template is not None
    if len(given) > len(template.names):
        return None
    deduction = Deduction(template, dict(zip(template.names, given, strict=False)), context.lookup_type)
    deduction.match(template.declaration.specifier.type, wanted.result)
    instances.match_parameters(deduction, template, types)
    known = [deduction.bound[each] for each in takewhile(deduction.bound.__contains__, template.names)]
    return instances.function_instance(context, generic, known, types, where)
