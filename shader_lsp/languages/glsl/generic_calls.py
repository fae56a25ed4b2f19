"""Fits a built-in's row to arguments whose types no table can list: cooperative ones, tensors and long vectors."""

from collections.abc import Sequence
from dataclasses import replace

from shader_lsp.languages.glsl.type_names import ANY, LongVector
from shader_lsp.semantics.model.symbols import Function
from shader_lsp.semantics.model.types import Array, Numeric, Opaque, Type, Vector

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
