"""Fits a row of the built-in tables to the types of a call's arguments.

`Float<*>` is a family of scalars with a shape. All parameters of one family get the scalar that their arguments have in
common. `<*>` is any shape, `<N>` a vector, `<RxC>` a matrix and `<>` a scalar; a letter takes the smallest size that
an argument gives it, and a scalar fills any. `T` is any type of data, `Struct` any struct, and `Object` any resource.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from shader_lsp.languages.hlsl.tables import builtins, objects
from shader_lsp.languages.hlsl.types.entities import METHOD, Pattern
from shader_lsp.languages.hlsl.types.promotion import common_scalar, conversion_cost
from shader_lsp.languages.hlsl.types.traits import DEFAULTS, decayed, is_scoped_enum, without_literal
from shader_lsp.languages.hlsl.version import LanguageVersion
from shader_lsp.semantics import overloads
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Function, Parameter
from shader_lsp.semantics.model.types import (
    BOOL,
    DOUBLE,
    FLOAT,
    HALF,
    INT,
    UINT,
    VOID,
    Image,
    Kind,
    Matrix,
    Numeric,
    Opaque,
    Scalar,
    Struct,
    Type,
    contains,
    is_opaque,
    matrix,
    scalar_or_vector,
    vector,
)


class _Family(NamedTuple):
    has: Callable[[Scalar], bool]
    fallback: Scalar | None  # what any other scalar is converted to, if it may be
    for_literals: Scalar | None = None


_FAMILIES = {
    "Any": _Family(lambda each: True, None),
    "Number": _Family(lambda each: each is not BOOL, INT),
    "Real": _Family(lambda each: each.is_float, FLOAT),
    "Float": _Family(lambda each: each.is_float and each is not DOUBLE, FLOAT),
    "Double": _Family(lambda each: each is DOUBLE, None, DOUBLE),
    "Integer": _Family(lambda each: each.is_integer, INT),
    "Unsigned": _Family(lambda each: each.kind is Kind.UINT, None, UINT),
    "Atomic": _Family(lambda each: each.is_integer and each.bits >= 32, None),
    "Exchangeable": _Family(lambda each: each is FLOAT or (each.is_integer and each.bits >= 32), None),
    "Bits32": _Family(lambda each: each.bits == 32 and each is not BOOL, None),
    "Bits16": _Family(lambda each: each.bits == 16, None, HALF),
}


def _is_template(name: str) -> bool:
    return name in builtins.template_names()


class _Binding:
    """What the patterns of one row stand for in one call."""

    def __init__(self, holder: Type | None, given: Type | None) -> None:
        self.scalars: dict[str, Scalar] = {}
        self.settled: set[str] = set()
        self.sizes: dict[str, int] = {}
        self.shape: Numeric = FLOAT
        self.wholes: dict[str, Type] = {"T": given} if given else {}
        if holder and (row := objects.row_of(holder)):
            self.sizes = {"C": row.coordinates, "D": row.axes, "L": row.coordinates + 1}
            self.settled = {*self.sizes, "Texel"}
            if element := objects.element_of(holder):
                self.wholes["Element"] = element
                self.scalars["Texel"] = element.scalar if isinstance(element, Numeric) else FLOAT

    def learn(self, parameter: Parameter, argument: Type) -> bool:
        pattern = parameter.type
        if not isinstance(pattern, Pattern):
            # Unlike a user's function, a built-in takes no vector for a scalar.
            return not (isinstance(pattern, Scalar) and isinstance(argument, Numeric) and argument.components > 1)
        element = pattern.element
        if isinstance(element, str) and element not in _FAMILIES:
            return self._learn_whole(element, argument)
        if not isinstance(argument, Numeric) or is_scoped_enum(argument):
            return False
        storage = parameter.qualifiers.storage
        if storage is Storage.OUT_PARAMETER:
            return bool(pattern.shape) or argument.components == 1
        if isinstance(element, str) and element not in self.settled:
            self.scalars[element] = common_scalar(self.scalars.get(element, argument.scalar), argument.scalar)
            if storage is Storage.INOUT_PARAMETER:
                self.settled.add(element)
        return self._learn_shape(pattern.shape, argument)

    def _learn_whole(self, name: str, argument: Type) -> bool:
        if name in self.wholes:
            return True
        if name not in builtins.WHOLE_TYPE_PATTERNS and not _is_template(name):
            # An object of another compiler, which gives the call its `Element`.
            self.wholes |= {name: argument, "Element": objects.element_of(argument) or vector(FLOAT, 4)}
            return isinstance(argument, Opaque) and argument.name == name
        self.wholes[name] = without_literal(argument)
        if name == "T":
            return argument is not VOID and not contains(argument, is_opaque)
        return isinstance(argument, Struct if name == "Struct" else Image | Opaque)

    def _learn_shape(self, shape: tuple[str, ...], argument: Numeric) -> bool:
        if shape == ("*",):
            return self._learn_any_shape(argument)
        if len(shape) == 2:
            if not isinstance(argument, Matrix):
                return False
            sizes = [argument.rows, argument.columns]
        elif argument.components == 1:
            return True
        elif not shape or (isinstance(argument, Matrix) and 1 not in (argument.rows, argument.columns)):
            return False
        else:
            sizes = [argument.components]
        for letter, size in zip(shape, sizes, strict=True):
            if letter not in self.settled:
                self.sizes[letter] = min(self.sizes.get(letter, size), size)
        return True

    def _learn_any_shape(self, argument: Numeric) -> bool:
        known = self.shape
        if argument.components == 1:
            return True
        if known.components == 1:
            self.shape = argument
        elif isinstance(known, Matrix) and isinstance(argument, Matrix):
            self.shape = matrix(FLOAT, min(known.columns, argument.columns), min(known.rows, argument.rows))
        elif any(isinstance(each, Matrix) and 1 not in (each.rows, each.columns) for each in (known, argument)):
            return False
        elif argument.components < known.components:
            self.shape = argument
        return True

    def settle(self) -> bool:
        """Brings each family's scalar into the family."""
        for name in self.scalars.keys() & _FAMILIES.keys():
            family, found = _FAMILIES[name], decayed(self.scalars[name])
            if found in DEFAULTS:
                found = family.for_literals or DEFAULTS[found]
            if not family.has(found):
                if family.fallback is None:
                    return False
                found = family.fallback
            self.scalars[name] = found
        return True

    def filled(self, pattern: Type) -> Type:
        if not isinstance(pattern, Pattern):
            return pattern
        element, shape = pattern.element, pattern.shape
        if isinstance(element, str) and _is_template(element):
            return Opaque(element, (self.wholes["Element"],))
        if isinstance(element, str) and element not in self.scalars:
            return self.wholes.get(element, UINT if element == "T" else pattern)
        scalar = self.scalars[element] if isinstance(element, str) else element
        if shape == ("*",):
            return self.shape.with_scalar(scalar)
        sizes = [int(each) if each.isdigit() else self.sizes.get(each, 1) for each in shape]
        return matrix(scalar, sizes[1], sizes[0]) if len(sizes) == 2 else scalar_or_vector(scalar, *sizes or [1])


def _made(row: Function, binding: _Binding, holder: Type | None) -> Function:
    name = row.name.replace("vk.", builtins.VULKAN_NAMESPACE).rpartition(".")[2]
    operation = row.operation.rpartition(".")[2]
    parameters = tuple(replace(each, type=binding.filled(each.type)) for each in row.parameters)
    if holder is None:
        return Function(name, parameters, binding.filled(row.result), None, operation, row.tags)
    this = Parameter("image" if isinstance(holder, Image) else "object", holder)
    return Function(name, (this, *parameters), binding.filled(row.result), None, operation, {**row.tags, **METHOD})


def _rows(name: str, holder: Type | None, version: LanguageVersion) -> tuple[Function, ...]:
    return builtins.methods_named(holder, name) if holder else builtins.functions_named(name, version)


def signatures(name: str, holder: Type | None, version: LanguageVersion) -> list[Function]:
    """For people to read: what the object decides is filled in, and the rest is left as patterns."""
    binding = _Binding(holder, None)
    return [_made(row, binding, holder) if holder else _renamed(row) for row in _rows(name, holder, version)]


def _renamed(row: Function) -> Function:
    return replace(row, name=row.name.replace("vk.", builtins.VULKAN_NAMESPACE))


@lru_cache(maxsize=8192)
def best_builtin(
    name: str, holder: Type | None, given: Type | None, arguments: tuple[Type, ...], version: LanguageVersion
) -> tuple[Function, int] | None:
    """With its cost. `holder` is the object of a method, and `given` a template argument. The first row wins a tie."""
    fitting = (_fitted(row, holder, given, arguments) for row in _rows(name, holder, version))
    return min(filter(None, fitting), key=lambda entry: entry[1], default=None)


def _fitted(
    row: Function, holder: Type | None, given: Type | None, arguments: Sequence[Type]
) -> tuple[Function, int] | None:
    if not overloads.takes(row, len(arguments)):
        return None
    binding = _Binding(holder, given)
    if not (all(map(binding.learn, row.parameters, arguments)) and binding.settle()):
        return None
    function = _made(row, binding, holder)
    total = 0
    for parameter, argument in zip(function.parameters[holder is not None :], arguments, strict=False):
        cost = overloads.argument_cost(parameter, argument, conversion_cost)
        if cost is None and parameter.qualifiers.storage is Storage.OUT_PARAMETER:
            cost = conversion_cost(argument, parameter.type)
        if cost is None or (
            cost and parameter.qualifiers.storage is Storage.INOUT_PARAMETER and parameter.type is FLOAT
        ):
            return None
        total += cost
    return function, total
