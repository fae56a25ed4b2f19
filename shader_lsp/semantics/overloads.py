"""Chooses among the overloads of a function."""

from collections.abc import Callable, Iterable, Sequence

from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Function, Parameter
from shader_lsp.semantics.model.types import Numeric, Type

# (from, to) -> what the implicit conversion costs: 0 for none, None if there is no such conversion
Cost = Callable[[Type, Type], int | None]

CANDIDATES_SHOWN = 6


def argument_cost(parameter: Parameter, argument: Type, cost: Cost) -> int | None:
    storage = parameter.qualifiers.storage
    if storage is Storage.IN_PARAMETER:
        return cost(argument, parameter.type)
    back = cost(parameter.type, argument)
    return back if storage is Storage.OUT_PARAMETER or cost(argument, parameter.type) is not None else None


def takes(function: Function, count: int) -> bool:
    parameters = function.parameters
    if count < len(parameters):
        return parameters[count].is_optional
    return count == len(parameters) or "variadic" in function.tags


def viable(candidates: Iterable[Function], arguments: Sequence[Type], cost: Cost) -> list[tuple[Function, list[int]]]:
    """The candidates that can take the arguments, with the cost of each argument."""
    result = []
    for function in candidates:
        if not takes(function, len(arguments)):
            continue
        costs = []
        for parameter, argument in zip(function.parameters, arguments, strict=False):
            each = argument_cost(parameter, argument, cost)
            if each is None:
                break
            costs.append(each)
        else:
            result.append((function, costs))
    return result


def best(candidates: Iterable[Function], arguments: Sequence[Type], cost: Cost) -> list[Function]:
    """The viable candidates that no other beats: none, one, or several if the call is ambiguous.

    One beats another if no argument costs more and some argument costs less.
    """
    scored = sorted(viable(candidates, arguments, cost), key=lambda entry: sum(entry[1]))
    unbeaten: list[tuple[Function, list[int]]] = []
    for function, costs in scored:
        if not any(other != costs and all(map(int.__le__, other, costs)) for _, other in unbeaten):
            unbeaten.append((function, costs))
    return [function for function, _ in unbeaten]


def nearest(candidates: Iterable[Function], arguments: Sequence[Type], cost: Cost) -> list[Function]:
    """All candidates of a failed call, the likeliest first."""

    def distance(function: Function) -> int:
        total = 0 if takes(function, len(arguments)) else 10 * abs(len(function.parameters) - len(arguments))
        for position, (parameter, argument) in enumerate(zip(function.parameters, arguments, strict=False)):
            # People seldom get the first argument wrong: it is the texture, or the value to work on.
            total += _mismatch(parameter, argument, cost) * (1 if position else 2)
        return total

    return sorted(candidates, key=distance)


def _mismatch(parameter: Parameter, argument: Type, cost: Cost) -> int:
    wanted = parameter.type
    if wanted == argument:
        return 0
    if argument_cost(parameter, argument, cost) is not None:
        return 1
    if isinstance(wanted, Numeric) and isinstance(argument, Numeric):
        return 8 if wanted.scalar is argument.scalar else 12
    return 24
