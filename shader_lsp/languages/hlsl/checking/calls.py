"""Calls of functions, methods and overloaded operators, given their checked arguments."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

from shader_lsp.languages.hlsl.checking import access, name_resolution
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.checking.conversions import concrete, converted, literal_type
from shader_lsp.languages.hlsl.checking.lvalues import check_writable, obstacle
from shader_lsp.languages.hlsl.declarations.twins import minimum_parameters
from shader_lsp.languages.hlsl.rules import work_graphs
from shader_lsp.languages.hlsl.rules.availability import note_call
from shader_lsp.languages.hlsl.tables import builtin_matching, builtins
from shader_lsp.languages.hlsl.templates import instances
from shader_lsp.languages.hlsl.types.entities import (
    ConstType,
    Defaulted,
    FunctionTemplate,
    Instance,
    Record,
    TemplateArgument,
    explicit_parameters,
    has_object,
)
from shader_lsp.languages.hlsl.types.promotion import conversion_cost, literal_bias
from shader_lsp.languages.hlsl.types.traits import is_unknown
from shader_lsp.languages.hlsl.warnings.conversions import check_coherence
from shader_lsp.semantics import overloads
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Function, Parameter, Phase
from shader_lsp.semantics.model.tree import Expression, Op
from shader_lsp.semantics.model.types import Image, Numeric, Opaque, Scalar, Type, Vector, innermost, is_error
from shader_lsp.source import codes
from shader_lsp.source.spans import Extent, Span
from shader_lsp.syntax.nodes import Node

_FEW_OVERLOADS = 32
_UNWRITABLE = 1 << 64  # outweighs all conversions


@dataclass(slots=True)
class CallSite:
    where: Extent
    name: Node
    arguments: list[Expression]
    own: tuple[Function, ...] = ()  # the user's overloads
    builtin: str = ""  # the name of the built-in function or method, if there is one
    holder: Expression | None = None  # the object before the `.`
    given: Sequence[TemplateArgument] | None = None  # what stands in `<>`
    is_in_struct: bool = False  # whether the overloads are methods, though no object is written


def call_named(
    context: Context, where: Extent, found: name_resolution.Resolved, arguments: list[Expression]
) -> Expression:
    name, own = found.name, found.meaning if isinstance(found.meaning, tuple) else ()
    if found.holder is None:
        own += _by_argument(context, name.text, own, arguments)
    builtin = found.builtin if builtins.functions_named(found.builtin, context.version) else ""
    given = None if found.arguments is None else name_resolution.template_arguments(context, found.arguments)
    if own or builtin:
        struct = found.holder or context.owner
        is_in_struct = isinstance(struct, Record) and struct.find(name.text) is found.meaning
        return call(context, CallSite(where, name, arguments, own, builtin, None, given, is_in_struct))
    # A template may call what is declared between it and its use.
    if not (context.is_generic and any(is_unknown(each.type) for each in arguments)):
        name_resolution.report_unknown(
            context, found, codes.UNDECLARED_NAME, f"there is no function or type '{name.text}'"
        )
    return context.invalid(where, *arguments)


def _by_argument(
    context: Context, name: str, known: tuple[Function, ...], arguments: list[Expression]
) -> tuple[Function, ...]:
    """A function is also looked for in the namespace of each struct that it is given."""
    types = [innermost(argument.type) for argument in arguments]
    namespaces = dict.fromkeys(each.namespace for each in types if isinstance(each, Record) and each.namespace)
    found = (context.find_in(namespace, name) for namespace in namespaces)
    return tuple(each for group in found if isinstance(group, tuple) for each in group if each not in known)


def call(context: Context, site: CallSite) -> Expression:
    types = tuple([argument.type for argument in site.arguments])
    everything = [*types, *(each for each in site.given or () if isinstance(each, Type))]
    is_doubtful = any(map(is_error, everything))
    tied = [] if is_doubtful and (site.builtin or len(site.own) > 1) else _best(context, site, types)
    if (
        len(tied) > 1
        and len({(each.key[1], _directions(each)) for each in tied}) == 1
        and any(map(minimum_parameters, tied))
    ):
        message = f"which '{site.name.text}' is meant is not checked: they differ only in 'min16' and 16-bit types"
        context.report(codes.NOT_CHECKED, site.name, message)
        tied = [min(tied, key=minimum_parameters)]
    if len(tied) == 1:
        return _resolved(context, site, tied[0])
    holder = site.holder.type if site.holder else None
    candidates = [
        *site.own,
        *(builtin_matching.signatures(site.builtin, holder, context.version) if site.builtin else ()),
    ]
    views = [replace(each, parameters=explicit_parameters(each), tags=_without_object(each)) for each in candidates]
    nearest = overloads.nearest(views, types, conversion_cost)[0]
    context.add_reference(
        site.name, _declared(next(each for each, view in zip(candidates, views, strict=True) if view is nearest))
    )
    is_doubtful = is_doubtful or (context.is_generic and any(isinstance(each, FunctionTemplate) for each in site.own))
    if is_doubtful or context.may_be_skipped(site.name.text) or any(is_error(t) for each in tied for t in each.key[1]):
        pass
    elif tied:
        context.report_ambiguous(site.name, site.name.text, types, tied)
    else:
        _report_mismatch(context, site, views, types)
    return context.invalid(site.where, *filter(None, [site.holder]), *site.arguments)


def _directions(function: Function) -> tuple[bool, ...]:
    return tuple(each.is_written for each in function.parameters)


def _without_object(function: Function) -> dict[str, str]:
    return {key: value for key, value in function.tags.items() if key != "method"}


def _report_mismatch(context: Context, site: CallSite, views: list[Function], types: tuple[Type, ...]) -> None:
    taking = [each for each in views if overloads.takes(each, len(types))]
    is_plain = not site.builtin and site.given is None and not any(isinstance(each, FunctionTemplate) for each in views)
    if not taking or (is_plain and not overloads.viable(taking, types, conversion_cost)):
        context.report_no_overload(site.name, site.name.text, site.arguments, views, conversion_cost)
    else:
        message = f"no version of '{site.name.text}' takes ({', '.join(map(context.printer.type, types))})"
        context.report(codes.NO_OVERLOAD, site.name, message, *context.candidate_notes(taking))


def _cost(function: Function, types: tuple[Type, ...]) -> int | None:
    parameters = explicit_parameters(function)
    if len(types) > len(parameters) or (len(types) < len(parameters) and not parameters[len(types)].is_optional):
        return None
    total = 0
    for parameter, type_ in zip(parameters, types, strict=False):
        cost = overloads.argument_cost(parameter, type_, conversion_cost)
        if cost is None and parameter.is_written and isinstance(type_, Record):
            cost = conversion_cost(type_, parameter.type)
        if cost is None or (
            parameter.is_written and _differs_in_size(type_, parameter.type) and not _is_one_out(parameter)
        ):
            return None
        total += cost
        if parameter.qualifiers.storage is Storage.INOUT_PARAMETER:  # it is converted on the way in, too
            total += conversion_cost(type_, parameter.type) or 0
    return total


def _differs_in_size(argument: Type, parameter: Type) -> bool:
    if not isinstance(argument, Numeric) or not isinstance(parameter, Numeric):
        return False
    return argument.components not in (1, parameter.components)


def _is_one_out(parameter: Parameter) -> bool:
    """DXC counts such a parameter as a good fit for a vector, and only then refuses the call."""
    is_one = isinstance(parameter.type, Numeric) and parameter.type.components == 1
    return is_one and parameter.qualifiers.storage is Storage.OUT_PARAMETER


def _best(context: Context, site: CallSite, types: tuple[Type, ...]) -> list[Function]:
    """The cheapest fit. On a tie a user's function beats a built-in, but a plain one does not beat a template."""
    scored: list[tuple[tuple[int, ...], Function]] = []
    literal_types = (
        tuple([literal_type(context, each) for each in site.arguments]) if context.literal_choices else types
    )
    is_among_own = len(site.own) > 1 and not site.builtin
    own = site.own if len(site.own) <= _FEW_OVERLOADS else _likely(context, site, literal_types)
    if is_among_own and (compiler := context.version.compiler):
        own = tuple(compiler.choose([each for each in own if _cost(each, types) is not None], types))
    for position, function in enumerate(own):
        if not isinstance(function, FunctionTemplate):
            if site.given is None and (cost := _cost(function, literal_types)) is not None:
                cost += _unwritable_cost(context, site, function) - is_among_own * _bias(function, literal_types)
                scored.append(((cost, 0, any(map(is_error, function.key[1]))), function))
        elif not any(map(is_error, types)) and _cost(function, types) is not None:
            made = instances.function_instance(context, function, site.given or (), types, site.name)
            if made and (cost := _cost(made, types)) is not None:
                cost += _unwritable_cost(context, site, made) - is_among_own * _bias(made, types)
                scored.append(((cost, 1, *(-each for each in instances.rank(function)), position), made))
    if site.builtin:
        given = next((each for each in site.given or () if isinstance(each, Type)), None)
        given = given.plain if isinstance(given, ConstType) else given
        holder = site.holder.type if site.holder else None
        if fit := builtin_matching.best_builtin(site.builtin, holder, given, types, context.version):
            scored.append(((fit[1], 2), fit[0]))
    lowest = min((score for score, _ in scored), default=None)
    best = [function for score, function in scored if score == lowest]
    if lowest is None or len(best) > 1 or len(site.own) < 2:
        return best
    tied = (function for score, function in scored if score[:2] == (lowest[0], 1) and not _splats(function, types))
    if lowest[1] == 0 and (template := next(tied, None)):
        return [*best, template]
    # Nothing but the cost decides between overloads by direction, and between methods not even that.
    rivals = [function for score, function in scored if score[0] == lowest[0] or _is_of_methods(site)]
    if _is_of_methods(site) and site.given is None:
        rivals += [each for each in site.own if each not in rivals and not isinstance(each, FunctionTemplate)]
    return best + [each for each in rivals if _differ_in_direction(each, best[0])]


def _likely(context: Context, site: CallSite, types: tuple[Type, ...]) -> tuple[Function, ...]:
    """Beside one that takes just these types, those that need a conversion are not worth weighing."""
    start = int(has_object(site.own[0]))
    end = start + len(types)
    known, by_types = context.overloads_by_types.get((site.name.text, end), ((), {}))
    if known is not site.own:
        by_types = {}
        for place, each in enumerate(site.own):
            by_types.setdefault(each.key[1][start:end] if type(each) is Function else None, []).append(place)
        context.overloads_by_types[site.name.text, end] = site.own, by_types
    kept = tuple([site.own[place] for place in sorted([*by_types.get(types, ()), *by_types.get(None, ())])])
    is_exact = any(
        type(each) is Function and len(each.key[1]) == end and not any(_directions(each)[start:]) for each in kept
    )
    is_uniform = not _is_of_methods(site) or all(has_object(each) == start for each in site.own)
    return kept if is_exact and is_uniform and site.given is None else site.own


def _bias(function: Function, types: tuple[Type, ...]) -> int:
    pairs = zip(explicit_parameters(function), types, strict=False)
    return sum(literal_bias(type_, each.type) for each, type_ in pairs if not each.is_written)


def _splats(function: Function, types: tuple[Type, ...]) -> bool:
    """DXC deduces no `vector<T, 3>` from a scalar."""
    pairs = zip(explicit_parameters(function), types, strict=False)
    return any(isinstance(type_, Scalar) and isinstance(each.type, Vector) for each, type_ in pairs)


def _is_of_methods(site: CallSite) -> bool:
    return site.holder is not None or site.is_in_struct


def _differ_in_direction(first: Function, second: Function) -> bool:
    is_own = not first.operation and not second.operation
    return is_own and first.key[1] == second.key[1] and _directions(first) != _directions(second)


def _unwritable_cost(context: Context, site: CallSite, function: Function) -> int:
    """DXC passes over a function whose result would have nowhere to go, but not over such a method."""
    if len(site.own) < 2 or _is_of_methods(site):
        return 0
    pairs = zip(explicit_parameters(function), site.arguments, strict=False)
    return _UNWRITABLE * any(each.is_written and obstacle(context, value) for each, value in pairs)


def _declared(function: Function) -> Function:
    if isinstance(function, Instance) and function.surroundings and function.syntax:
        return function.surroundings.generic.get(function.syntax, function)
    return function


def _resolved(context: Context, site: CallSite, function: Function) -> Expression:
    where, parameters = site.where, explicit_parameters(function)
    context.add_reference(site.name, _declared(function))
    operands = [_passed(context, *pair) for pair in zip(parameters, site.arguments, strict=False)]
    operands += [concrete(context, each) for each in site.arguments[len(parameters) :]]
    operands += [_default(context, where, each) for each in parameters[len(site.arguments) :]]
    if has_object(function):
        holder = _object(context, site, function)
        if holder is None:
            message = f"'{site.name.text}' is a method that is not static, and needs an object"
            return context.reject(codes.NOT_CALLABLE, site.name, message, *operands)
        operands.insert(0, holder)
        if function.operation == "FinishedCrossGroupSharing":
            work_graphs.check_sharing(context, site.name, holder.type)
    elif site.holder:
        context.result.loose_expressions.append(site.holder)
    if not function.operation:
        if not context.is_generic:
            if isinstance(function, Instance):
                instances.define(context, function, site.name)
            note_call(context, where, function)
        return tree.Call(where.start, where.end, function.result, operands, function)
    tags = function.tags
    context.body.dispatches_mesh |= function.name == "DispatchMesh"
    if "operator" in tags:
        op = Op[tags["operator"]]
        return context.folded(tree.Binary(where.start, where.end, function.result, op, *operands))
    return context.folded(tree.Call(where.start, where.end, function.result, operands, function))


def _object(context: Context, site: CallSite, function: Function) -> Expression | None:
    holder = site.holder or access.this_object(context, site.name)
    if holder is None or conversion_cost(holder.type, function.parameters[0].type) is None:
        return None
    if function.operation or obstacle(context, holder) is None:
        return holder
    return tree.Comma(holder.start, holder.end, holder.type, [holder])  # a copy, which the method may change


def _passed(context: Context, parameter: Parameter, argument: Expression) -> Expression:
    if type(parameter.type) in (Image, Opaque):
        check_coherence(context, argument, parameter.qualifiers, parameter.name)
    if not parameter.is_written:
        return converted(context, argument, parameter.type) or argument
    if _is_one_out(parameter) and _differs_in_size(argument.type, parameter.type):
        wanted, given = context.quoted(parameter.type), context.quoted(argument.type)
        message = f"'out' parameter '{parameter.name}' needs {wanted}, not {given}"
        context.report(codes.NO_OVERLOAD, argument, message)
    elif isinstance(innermost(argument.type), Numeric | Record):
        check_writable(context, argument, "write the result to")
    return argument


def _default(context: Context, where: Extent, parameter: Parameter) -> Expression:
    if not isinstance(parameter, Defaulted):  # reported where the function is declared
        return context.invalid(where)
    if isinstance(parameter.default, Expression):
        return _moved(context, parameter.default, Span(context.anchor, where.end, where.end))
    return tree.Literal(where.end, where.end, parameter.type, phase=Phase.CONSTANT, value=parameter.default)


def _moved(context: Context, node: Expression, where: Extent) -> Expression:
    """A copy of an expression of another item, at a place in this one."""
    result = copy.copy(node)
    result.start, result.end = where.start, where.end
    for name, value in ((each.name, getattr(node, each.name)) for each in fields(node)):
        if isinstance(value, Expression):
            setattr(result, name, _moved(context, value, where))
        elif isinstance(value, list):
            setattr(result, name, [_moved(context, each, where) for each in value])
    if isinstance(result, tree.Call) and not result.function.operation:
        note_call(context, where, result.function)
    return result
