"""Makes structs and functions from templates. An instance belongs to the first item that uses it."""

from collections.abc import Sequence
from dataclasses import replace

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking import name_resolution
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.declarations import functions
from shader_lsp.languages.hlsl.declarations.signatures import parameter_nodes, read_signature
from shader_lsp.languages.hlsl.declarations.specifiers import read_specifier
from shader_lsp.languages.hlsl.declarations.twins import TwinInstance, written_parameters
from shader_lsp.languages.hlsl.rules.availability import definition_of, record_definition
from shader_lsp.languages.hlsl.templates.declarations import SPECIALIZATIONS, outside_key
from shader_lsp.languages.hlsl.templates.deduction import Bound, Deduction, specificity
from shader_lsp.languages.hlsl.types.entities import (
    CONSTANT,
    ConstType,
    FunctionTemplate,
    Instance,
    Meaning,
    Origin,
    Record,
    Scope,
    Surroundings,
    Template,
    TemplateArgument,
    Typedef,
    parameter_name,
)
from shader_lsp.languages.hlsl.types.printer import PRINTER
from shader_lsp.languages.hlsl.types.traits import without_literal
from shader_lsp.semantics.model.symbols import Alias, Phase, Variable
from shader_lsp.semantics.model.types import ERROR, INT, Scalar, Type, is_error
from shader_lsp.source import codes
from shader_lsp.source.limits import INSTANCES_PER_ITEM, TEMPLATE_ARGUMENT_CHARACTERS, TEMPLATE_DEPTH
from shader_lsp.source.phrases import counted
from shader_lsp.source.problems import Problem
from shader_lsp.source.spans import Extent
from shader_lsp.syntax.nodes import ABSENT, Node


def _may_go_on(context: Context, where: Extent) -> bool:
    context.instances_made += 1
    if context.limit_problem:
        return False
    if context.instance_depth >= TEMPLATE_DEPTH:
        _stop(context, where, f"instances of templates are nested more than {TEMPLATE_DEPTH} deep")
    elif context.instances_made > INSTANCES_PER_ITEM:
        _stop(context, where, f"one declaration makes more than {INSTANCES_PER_ITEM:,} instances of templates")
    return context.limit_problem is None


def _stop(context: Context, where: Extent, message: str) -> None:
    """It is reported when the item ends, as the problems of a trial instance are thrown away."""
    context.limit_problem = Problem(codes.LIMIT_EXCEEDED, message, context.span(where))


def _bind_parameters(context: Context, template: Template, bound: Bound) -> tuple[TemplateArgument, ...] | None:
    """Declares the parameters in a new scope, with defaults for those not bound. None if one is missing or wrong."""
    scope: Scope = {}
    context.scopes.append(scope)
    arguments = []
    for name, parameter in zip(template.names, template.parameters, strict=True):
        default, span = parameter.default, context.span(parameter_name(parameter))
        argument = bound.get(name)
        if argument is None and default is not ABSENT:
            argument = name_resolution.template_argument(context, default, keeps_const=True)
        if argument is None or argument is ERROR or isinstance(argument, Type) != (parameter.kind == "type_parameter"):
            return None
        if isinstance(argument, ConstType):
            scope[name] = Typedef(name, argument.plain, span, is_const=True)
        elif isinstance(argument, Type):
            scope[name] = Alias(name, argument, span)
        else:
            type_ = read_specifier(context, parameter.specifier).type
            scalar = type_ if isinstance(type_, Scalar) else INT
            argument = int(value := context.arithmetic.fit(scalar, argument))
            scope[name] = Variable(name, scalar, span, CONSTANT, Phase.CONSTANT, value)
        arguments.append(argument)
    return tuple(arguments)


# Structs, aliases and variables


def instance(context: Context, template: Template, given: list[TemplateArgument], where: Node) -> Meaning:
    if context.limit_problem or any(isinstance(each, Type) and is_error(each) for each in given):
        return ERROR
    if context.instance_depth >= TEMPLATE_DEPTH and not _may_go_on(context, where):
        return ERROR
    names = template.names
    with context.elsewhere(template.surroundings, where, template.name) as problems:
        arguments = _bind_parameters(context, template, dict(zip(names, given, strict=False)))
    if arguments is None or len(given) > len(names):
        kinds = ", ".join("a type" if each.kind == "type_parameter" else "a number" for each in template.parameters)
        if not problems:
            message = f"'{template.name}' takes {counted(len(names), 'argument')}: {kinds}"
            context.report(hlsl_codes.INVALID_TEMPLATE, where, message)
        return ERROR
    origin = Origin(template, arguments, PRINTER.arguments(arguments))
    if len(origin.suffix) > TEMPLATE_ARGUMENT_CHARACTERS:
        message = f"the arguments of a template take more than {TEMPLATE_ARGUMENT_CHARACTERS:,} characters to write out"
        _stop(context, where, message)
    for earlier_origin, earlier in context.state(origin.key):
        if earlier_origin == origin:
            return earlier
    if not _may_go_on(context, where):
        return ERROR
    chosen, bound = _specialization(context, origin, where) or (template, dict(zip(names, arguments, strict=True)))
    with context.elsewhere(chosen.surroundings, where, template.name + origin.suffix):
        _bind_parameters(context, chosen, bound)
        return _declare(context, chosen, origin)


def _declare(context: Context, template: Template, origin: Origin) -> Meaning:
    declaration = template.declaration
    with context.scope():
        if declaration.kind == "tag":
            is_defined = declaration.type.kind == "record"
            return context.tag_type(declaration.type, origin) if is_defined else ERROR
        context.add_global_nodes(context.statement(declaration))
        result = context.scopes[-1].get(template.name, ERROR)
    context.append_state(origin.key, (origin, result))
    return result


def _specialization(context: Context, origin: Origin, where: Extent) -> tuple[Template, Bound] | None:
    fitting = []
    for template in context.state(SPECIALIZATIONS.of(origin.template.key)):
        names, pattern, bound = set(template.names), template.pattern or [], Bound()
        if any(name_resolution.says(each, "volatile") for each in pattern):  # our types never are
            continue
        with context.elsewhere(template.surroundings, where, template.name) as problems:
            if not all(map(Deduction(template, bound, context.lookup_type).match, pattern, origin.arguments)):
                continue
            is_bound = _bind_parameters(context, template, bound) is not None
            made = (
                [name_resolution.template_argument(context, node, keeps_const=True) for node in pattern]
                if is_bound
                else None
            )
            problems.clear()
        if made is not None and tuple(made) == origin.arguments[: len(made)]:
            fitting.append((sum(specificity(node, names) for node in pattern) - len(names), template, bound))
    return max(fitting, key=lambda entry: entry[0])[1:] if fitting else None


# Functions


def function_instance(
    context: Context, generic: FunctionTemplate, given: Sequence[TemplateArgument], types: Sequence[Type], where: Extent
) -> Instance | None:
    """The signature that a call gives the template. None if the arguments do not make one, which is no error yet."""
    key = generic.template, tuple(given), tuple(types)
    context.depend_on_order()  # only the first call that has these types looks anything up
    if key not in context.signatures:
        assert generic.template is not None
        context.signatures[key] = _deduced(context, generic.template, given, types, where)
    return context.signatures[key]


def _deduced(
    context: Context, template: Template, given: Sequence[TemplateArgument], types: Sequence[Type], where: Extent
) -> Instance | None:
    if len(given) > len(template.parameters) or not _may_go_on(context, where):
        return None
    with context.elsewhere(template.surroundings, where, template.name) as problems:
        deduction = Deduction(template, dict(zip(template.names, given, strict=False)), context.lookup_type)
        if not match_parameters(deduction, template, types):
            return None
        arguments = _bind_parameters(context, template, deduction.bound)
        made = None if arguments is None else _signature(context, template, PRINTER.arguments(arguments))
        is_sound = all(problem.code.severity != "error" for problem in problems)
        problems.clear()
    if made is None or arguments is None or not is_sound:
        return None
    return _specialized(context, template, made, arguments, where) or made


def match_parameters(deduction: Deduction, template: Template, types: Sequence[Type]) -> bool:
    pairs = zip(parameter_nodes(template.declaration), types, strict=False)
    return all(deduction.match_array(*_written_type(node), without_literal(type_)) for node, type_ in pairs)


def _written_type(parameter: Node) -> tuple[Node, list[Node]]:
    """The syntax of its element type, and of its sizes."""
    dimensions = parameter.declarator.dimensions.children if parameter.declarator is not ABSENT else []
    return parameter.specifier.type, [each.size for each in dimensions]


def _signature(context: Context, template: Template, suffix: str) -> Instance:
    function = read_signature(context, template.declaration, template.key + suffix, context.owner).function
    return TwinInstance(
        **functions.parts_of(function), syntax=template.declaration, surroundings=context.surroundings()
    )


def _specialized(
    context: Context, primary: Template, made: Instance, arguments: tuple[TemplateArgument, ...], where: Extent
) -> Instance | None:
    for template in context.state(SPECIALIZATIONS.of(primary.key)):
        place = replace(template.surroundings, owner=primary.surroundings.owner, scopes=primary.surroundings.scopes)
        with context.elsewhere(place, where, template.name) as problems:
            given = tuple(
                name_resolution.template_argument(context, node, keeps_const=True) for node in template.pattern or ()
            )
            special = _signature(context, replace(template, key=primary.key), PRINTER.arguments(arguments))
            problems.clear()
        if given == arguments[: len(given)] and (special.key, special.result) == (made.key, made.result):
            return special
    return None


def rank(generic: FunctionTemplate) -> tuple[int, bool]:
    """Among templates that fit a call equally well, the highest wins."""
    assert generic.template is not None
    declaration, names = generic.template.declaration, set(generic.template.names)
    types = map(_written_type, parameter_nodes(declaration))
    return sum(bool(sizes) + specificity(element, names) for element, sizes in types), functions.has_body(declaration)


def define(context: Context, function: Instance, where: Extent) -> None:
    """Checks the body, unless this item or an earlier one has."""
    node, place = function.syntax, function.surroundings
    assert node is not None and place is not None
    if place.is_generic or definition_of(context, function) is not None or function.key in context.open_instances:
        return
    if not functions.has_body(node):
        node, place = body_elsewhere(context, function, place) or (node, place)
    if not functions.has_body(node) or not _may_go_on(context, where):
        record_definition(context, function)
        return
    context.open_instances.add(function.key)
    with context.elsewhere(place, where, function.name):
        signature = read_signature(context, node, function.name, context.owner)
        functions.check_body(context, node, signature._replace(function=function))


def body_elsewhere(context: Context, function: Instance, place: Surroundings) -> tuple[Node, Surroundings] | None:
    """For a method that is defined after its struct: `template<typename T> T Box<T>::get() { ... }`."""
    owner = place.owner
    if not isinstance(owner, Record) or owner.origin is None or function.syntax is None:
        return None
    directions, name = written_parameters(function.syntax), name_resolution.last_name(function.syntax.name).text
    for template in context.state(outside_key(owner.origin.template.key, name)):
        if written_parameters(template.declaration) == directions:
            pairs = zip(template.names, owner.origin.template.names, strict=False)
            renamed = {new: scope[old] for new, old in pairs for scope in place.scopes if old in scope}
            return template.declaration, replace(
                place, item=template.surroundings.item, scopes=(*place.scopes, renamed)
            )
    return None
