"""Resolves calls of user and built-in functions, including those that are generic over their arguments' types."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from operator import attrgetter

from shader_lsp.languages.glsl.checking.context import Context
from shader_lsp.languages.glsl.checking.lvalues import check_writable, note_not_read
from shader_lsp.languages.glsl.rules import builtin_calls, qualifier_words
from shader_lsp.languages.glsl.rules.arguments import check_call
from shader_lsp.languages.glsl.rules.qualifier_words import INLINE_SPIRV
from shader_lsp.languages.glsl.tables import builtins
from shader_lsp.languages.glsl.types.conversions import conversion_cost, converted
from shader_lsp.languages.glsl.types.names import ANY, LongVector
from shader_lsp.languages.glsl.types.traits import is_handle
from shader_lsp.languages.glsl.version import LanguageVersion
from shader_lsp.semantics import overloads
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Function
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import Array, Numeric, Opaque, Type, Vector, innermost, is_error
from shader_lsp.source import codes
from shader_lsp.source.spans import Extent
from shader_lsp.syntax.nodes import Node

_TYPE, _IN = attrgetter("type"), Storage.IN_PARAMETER
_NOT_READ = ("mem", "buf")  # parameters of built-ins


@lru_cache(maxsize=4096)
def _best_builtin(
    name: str, types: tuple[Type, ...], version: LanguageVersion, stage: Stage | None, target: Target | None
) -> list[Function]:
    # A tie between built-ins is our table's doing or harmless, so it is never reported.
    candidates = builtins.functions_named(name, version, stage, target)
    if "generic" in candidates[0].tags or any(isinstance(each, LongVector) for each in types):
        candidates = tuple(fitted(each, types) for each in candidates)
    exact = [each for each in candidates if each.key[1] == types]
    return (exact or overloads.best(candidates, types, conversion_cost(version)))[:1]


def call(
    context: Context, where: Extent, name: Node, own: tuple[Function, ...], arguments: list[Expression]
) -> Expression:
    """`own` are the user's overloads of the name. They add to the built-in ones, and win over them."""
    built_in = context.builtin_functions(name.text)
    if not own and not built_in:
        context.report_undeclared(name, codes.UNDECLARED_NAME, f"there is no function or type '{name.text}'")
        return context.invalid(where, *arguments)
    types = tuple(map(_TYPE, arguments))
    chosen = [function for function in own if function.key[1] == types] if own else []
    if not chosen:
        chosen = _best_builtin(name.text, types, context.version, context.stage, context.target) if built_in else []
        if own:
            chosen = overloads.best((*own, *chosen), types, conversion_cost(context.version))
            chosen = [function for function in chosen if not function.operation] or chosen
    has_error = any(map(is_error, types))
    if len(chosen) == 1 and not (has_error and len(own) + len(built_in) > 1):
        context.add_reference(name, chosen[0])
        return resolved(context, where, chosen[0], arguments)
    candidates, cost = (*own, *built_in), conversion_cost(context.version)
    context.add_reference(name, overloads.nearest(candidates, types, cost)[0])
    if has_error or context.may_be_skipped(name.text) or any(map(_has_error, chosen)):
        pass
    elif chosen:
        context.report_ambiguous(name, name.text, types, chosen)
    elif reason := builtins.why_no_overload(name.text, types, context.version, context.stage, context.target):
        context.refuse(name, reason)
    else:
        context.report_no_overload(name, name.text, arguments, candidates, cost)
    return context.invalid(where, *arguments)


def _has_error(function: Function) -> bool:
    return any(map(is_error, function.key[1]))


def resolved(context: Context, where: Extent, function: Function, arguments: list[Expression]) -> Expression:
    is_plain = _are_plain(function, arguments)
    operands = arguments if is_plain else _passed(context, function, arguments)
    result = tree.Call(where.start, where.end, function.result, operands, function)
    if function.operation:
        check_call(context, result)
        if "generic" in function.tags:
            builtin_calls.check_cooperative(context, result)
        return context.folded(result)
    if not is_plain:
        check_call(context, result)
        qualifier_words.check_literal_arguments(context, result)
    context.result.calls.append((context.function, function, context.span(where)))
    return result


def _are_plain(function: Function, arguments: list[Expression]) -> bool:
    """Whether all are numbers that are passed in as they are. Most are."""
    for parameter, argument in zip(function.parameters, arguments):  # noqa: B905 - the keyword doubles its cost
        qualifiers = parameter.qualifiers
        if (
            parameter.type is not argument.type
            or qualifiers.storage is not _IN
            or not isinstance(argument.type, Numeric)
        ):
            return False
        if INLINE_SPIRV in qualifiers.flags or parameter.name in _NOT_READ:
            return False
    return True


def _passed(context: Context, function: Function, arguments: list[Expression]) -> list[Expression]:
    operands = list(arguments)
    for position, (parameter, argument) in enumerate(zip(function.parameters, arguments, strict=False)):
        if not parameter.is_written:
            operands[position] = converted(context, argument, parameter.type) or argument
        elif not is_handle(innermost(parameter.type)):
            check_writable(context, argument, "write the result to")
        if parameter.qualifiers.storage is Storage.OUT_PARAMETER or (
            function.operation and parameter.name in _NOT_READ
        ):
            note_not_read(context, argument)
    return operands


_FOR_COOPERATIVE_VECTORS = ("atan", "clamp", "exp", "fma", "log", "max", "min", "step", "tanh")
_STAND_IN = 4  # a function takes a long vector wherever it takes a vector of this length


def fitted(function: Function, types: Sequence[Type]) -> Function:
    if "generic" in function.tags:
        return _with_wildcards_filled(function, types)
    shape = next((each for each in types if isinstance(each, LongVector)), None)
    is_numeric = all(isinstance(parameter.type, Numeric) for parameter in function.parameters)
    if shape is None or not is_numeric or (shape.family != "vector" and function.name not in _FOR_COOPERATIVE_VECTORS):
        return function

    def lengthened(type_: Type, name: str) -> Type:
        is_mask = name in ("ballot", "subgroupPartitionNV")
        if isinstance(type_, Vector) and type_.components == _STAND_IN and not is_mask:
            return shape.with_scalar(type_.scalar)
        return type_

    parameters = tuple(replace(each, type=lengthened(each.type, each.name)) for each in function.parameters)
    return replace(function, parameters=parameters, result=lengthened(function.result, function.name))


def _with_wildcards_filled(function: Function, types: Sequence[Type]) -> Function:
    """A wildcard result has the type of the last argument that is of its kind."""
    parameters, result = list(function.parameters), function.result
    for position, (parameter, given) in enumerate(zip(parameters, types, strict=False)):
        if _matches(parameter.type, given):
            parameters[position] = replace(parameter, type=given)
            result = given if function.result == parameter.type else result
    return replace(function, parameters=tuple(parameters), result=result)


def _matches(wildcard: Type, given: Type) -> bool:
    if isinstance(wildcard, Array):
        return wildcard.element == ANY and isinstance(given, Array)
    if not isinstance(wildcard, Opaque):
        return False
    if isinstance(given, Opaque):
        return wildcard == ANY or wildcard.name == given.name or wildcard.name == given.name[1:] == "coopmatNV"
    return wildcard == ANY or (isinstance(given, LongVector) and given.family == wildcard.name)
