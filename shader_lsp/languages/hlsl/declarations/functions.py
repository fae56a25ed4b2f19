"""Declares functions and methods, and checks their bodies."""

from dataclasses import fields, replace
from itertools import chain
from typing import Any

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking import name_resolution
from shader_lsp.languages.hlsl.checking.access import report_overrun
from shader_lsp.languages.hlsl.checking.context import Body, Context
from shader_lsp.languages.hlsl.declarations.signatures import Signature, read_signature
from shader_lsp.languages.hlsl.declarations.twins import Twin, TwinInstance, told_apart
from shader_lsp.languages.hlsl.root_signatures.literals import check_attribute
from shader_lsp.languages.hlsl.rules import entry_points
from shader_lsp.languages.hlsl.rules.availability import definition_of, record_definition
from shader_lsp.languages.hlsl.rules.flow import can_reach_end
from shader_lsp.languages.hlsl.types.entities import (
    FunctionTemplate,
    Namespace,
    Record,
    explicit_parameters,
    has_object,
)
from shader_lsp.languages.hlsl.warnings import unsequenced
from shader_lsp.semantics.flow.exits import live_nodes
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Function, Role, Variable
from shader_lsp.semantics.model.types import ERROR, VOID, is_error
from shader_lsp.source import codes, limits
from shader_lsp.source.problems import Note
from shader_lsp.source.spans import Span
from shader_lsp.syntax.nodes import ABSENT, Node


def has_body(node: Node) -> bool:
    return node.body.kind == "compound"


def parts_of(function: Function) -> dict[str, Any]:
    """For making a subclass with the same signature."""
    return {each.name: getattr(function, each.name) for each in fields(Function) if each.init}


def check_function(context: Context, node: Node) -> list[tree.Statement]:
    path = node.name
    name = name_resolution.last_name(path)
    if node.specifier.type.text == "operator":
        context.report(hlsl_codes.IGNORED_DECLARATION, name, "a conversion operator is never used, and is ignored")
    elif context.function and has_body(node):
        context.report(hlsl_codes.INVALID_DECLARATION, name, "a function cannot be defined inside another")
    elif path.kind == "qualified":
        _define_outside(context, node)
    else:
        _declare(context, node, name)
    return []


def _declare(context: Context, node: Node, name: Node) -> None:
    owner = None if context.function else context.owner
    signature = read_signature(context, node, context.prefix + name.text, owner)
    function = told_apart(context, node, signature.function, context.lookup_innermost(name.text))
    signature = signature._replace(function=function)
    is_lazy = owner is not None and context.instance_depth > 0
    if is_lazy:
        function = TwinInstance(**parts_of(function), syntax=node, surroundings=context.surroundings())
    elif context.is_generic:
        context.generic[node] = function
    context.add_reference(name, function, Role.DEFINITION if has_body(node) else Role.PROTOTYPE)
    register(context, name, function)
    if "vk::ext_instruction" in signature.specified.attributes or "vk::ext_type_def" in signature.specified.attributes:
        record_definition(context, function)
    elif has_body(node) and not is_lazy:
        context.once_complete(lambda: check_body(context, node, signature))


def _define_outside(context: Context, node: Node) -> None:
    """`float S::area() { ... }`, or the same for a namespace."""
    found = name_resolution.resolve(context, node.name)
    holder, name = found.holder, found.name
    if not isinstance(holder, Record | Namespace):
        return
    owner = holder if isinstance(holder, Record) else None
    namespace = owner.namespace if owner else holder.prefix
    with context.changed(owner=owner, namespace=namespace), context.scope(*owner.scopes() if owner else ()):
        signature = read_signature(context, node, holder.prefix + name.text, owner)
        types = [each.type for each in explicit_parameters(signature.function)]
        declared = found.meaning if isinstance(found.meaning, tuple) else ()
        earlier = next((f for f in declared if [each.type for each in explicit_parameters(f)] == types), None)
        # A prototype's type is unknown if it names a struct that was defined only after it.
        is_doubtful = any(map(is_error, chain(types, *(each.key[1] for each in declared))))
        if earlier is None and not is_doubtful and found.meaning is not ERROR:
            message = f"'{holder.prefix[:-2]}' declares no '{name.text}' with these parameters"
            context.report(codes.CONFLICTING_FUNCTION, name, message)
        elif earlier and not has_object(earlier):
            own = replace(signature.function, parameters=explicit_parameters(signature.function), tags={})
            signature = signature._replace(function=own)
        if earlier:
            _check_repeated_defaults(context, name, earlier, signature.function)
        signature = signature._replace(function=told_apart(context, node, signature.function, declared))
        context.add_reference(name, signature.function, Role.DEFINITION if has_body(node) else Role.PROTOTYPE)
        if has_body(node):
            check_body(context, node, signature)


def register(context: Context, name: Node, function: Function) -> None:
    if not name.text:
        return
    context.check_new_name(name)
    context.check_global_name(name)
    context.make_room(name.text, (function,))
    siblings = context.lookup_innermost(name.text)
    if siblings is not None and not isinstance(siblings, tuple):
        context.report_redeclared(name, siblings)
        return
    is_comparable = type(function) in (Function, Twin, TwinInstance) and not any(map(is_error, function.key[1]))
    key = function.key
    same = (each for each in siblings or () if each.key == key and type(each) is type(function))
    earlier = next(same, None) if is_comparable else None
    if earlier is None and len(siblings or ()) >= limits.OVERLOADS:
        context.report(codes.LIMIT_EXCEEDED, name, f"'{name.text}' has more than {limits.OVERLOADS:,} overloads")
    elif earlier is None:
        if type(function) is FunctionTemplate:
            _check_template_defaults(context, name, function, siblings or ())
        _check_defaults(context, name, function)
        context.bind(name.text, (*(siblings or ()), function))
    elif earlier.result != function.result and not is_error(earlier.result) and not is_error(function.result):
        message = f"'{name.text}' was declared with the result {context.quoted(earlier.result)}"
        context.report(codes.CONFLICTING_FUNCTION, name, message, Note("first declared here", earlier))
    elif any(each.is_optional for each in function.parameters):
        _check_repeated_defaults(context, name, earlier, function)
        pairs = zip(earlier.parameters, function.parameters, strict=True)
        merged = replace(earlier, parameters=tuple(new if new.is_optional else old for old, new in pairs))
        context.bind(name.text, tuple(merged if each is earlier else each for each in siblings or ()))


def _check_repeated_defaults(context: Context, name: Node, earlier: Function, later: Function) -> None:
    pairs = list(zip(explicit_parameters(earlier), explicit_parameters(later), strict=True))
    repeated = next((new for old, new in pairs if old.is_optional and new.is_optional), None)
    if repeated and all(old.is_written == new.is_written for old, new in pairs):
        message = f"parameter '{repeated.name}' has a default value already; give it only in the first declaration"
        context.report(codes.CONFLICTING_FUNCTION, name, message, Note("first declared here", earlier))


def _check_template_defaults(context: Context, name: Node, function: Function, siblings: tuple[Function, ...]) -> None:
    """Two templates are one if their headings are the same text."""
    for earlier in siblings:
        if earlier.tags.get("text") == function.tags["text"] and len(earlier.parameters) == len(function.parameters):
            _check_repeated_defaults(context, name, earlier, function)
            return


def _check_defaults(context: Context, name: Node, function: Function) -> None:
    for earlier, later in zip(function.parameters, function.parameters[1:], strict=False):
        if earlier.is_optional and not later.is_optional:
            message = f"parameter '{later.name}' needs a default value, as the one before it has one"
            context.report(codes.MISSING_INITIALIZER, name, message)


def check_body(context: Context, node: Node, signature: Signature) -> None:
    function, name, body = signature.function, name_resolution.last_name(node.name), node.body
    may_repeat = context.is_generic or context.has_loose_names
    is_repeated = not may_repeat and definition_of(context, function) is not None
    if is_repeated and name.text and not any(map(is_error, function.key[1])) and not context.instance_depth:
        context.report(codes.CONFLICTING_FUNCTION, name, f"'{name.text}' already has a body with these parameters")
    with context.changed(function=function, body=Body(), postponed=None):
        with context.scope():
            parameters = _parameters(context, signature, name)
            statements = [each for child in body.children for each in context.statement(child)]
        typed_body = tree.Compound(body.start, body.end, statements)
        _report_overruns(context, typed_body)
        if context.body.inner_changes:
            unsequenced.check_body(context, typed_body)
        if not context.is_generic:
            _finish_body(context, name, signature, typed_body)
    context.add_global_nodes([tree.FunctionDefinition(node.start, node.end, function, parameters, typed_body)])


def _report_overruns(context: Context, body: tree.Compound) -> None:
    """An index past the end is allowed where a constant condition keeps it from running."""
    if context.body.overruns:
        live = set(live_nodes(body))
        for node in filter(live.__contains__, context.body.overruns):
            report_overrun(context, node)


def _finish_body(context: Context, name: Node, signature: Signature, body: tree.Compound) -> None:
    function = signature.function
    if function.result not in (VOID, ERROR) and not context.item.is_broken and can_reach_end(body):
        message = f"'{name.text}' can reach its end without returning {context.quoted(function.result)}"
        context.report(codes.MISSING_RETURN, Span(context.anchor, body.end - 1, body.end), message)
    record_definition(context, function, dispatches_mesh=context.body.dispatches_mesh)
    if not context.owner and not context.instance_depth:
        entry_points.check(context, name, signature)
        if "rootsignature" in signature.specified.attributes:
            check_attribute(context, function, signature.specified.attributes)


def _parameters(context: Context, signature: Signature, function_name: Node) -> list[Variable]:
    function, variables = signature.function, []
    if has_object(function):
        this = function.parameters[0]
        context.body.this = Variable(this.name, this.type, context.span(function_name), this.qualifiers)
        variables.append(context.body.this)
    for parameter, (name, _) in zip(explicit_parameters(function), signature.parameters, strict=True):
        span = context.span(function_name if name is ABSENT else name)
        variables.append(Variable(parameter.name, parameter.type, span, parameter.qualifiers))
        if name.text:
            context.declare(name, variables[-1])
            context.add_reference(name, variables[-1], Role.DEFINITION)
    return variables
