"""The table of built-in functions, and what is said of built-ins in hovers.

The tags of a row:

    const            it can be evaluated in a constant expression
    generic          its types are worked out in generic_builtins.py; the row is for people to read
    extension=e      it needs `enable e;`
    stage=frag|comp  the stages that may call it
    may_ignore       its result need not be used
    offset=-8..7     the range of a constant argument for the parameter of that name
    access=read      what it does through its pointer
    needs=rule       it needs uniform control flow, under that diagnostic rule or as a `barrier`
    uniform=name     the argument for that parameter must be uniform too
    varies=subgroup  its result may differ between subgroups, or between each `invocation`, whatever its arguments
"""

import re
from dataclasses import replace
from functools import lru_cache

from shader_lsp.languages.wgsl.tables.words import TABLES
from shader_lsp.languages.wgsl.types.conversions import conversion_rank, is_abstract
from shader_lsp.languages.wgsl.types.descriptions import describe_type
from shader_lsp.languages.wgsl.types.naga import NAGA_TYPES, RAY_QUERY
from shader_lsp.languages.wgsl.types.names import ABSTRACT, TEXTURES, TYPES, WIDE_ATOMIC, result_struct
from shader_lsp.semantics import overloads
from shader_lsp.semantics.builtin_table import BuiltinTable
from shader_lsp.semantics.model.symbols import Function, Symbol
from shader_lsp.semantics.model.types import VOID, Atomic, Image, Opaque, Pointer, Scalar, Type, scalar_or_vector

_NAMED = {**TYPES, **NAGA_TYPES, **ABSTRACT, "void": VOID}
_TEMPLATED = re.compile(r"(\w+)<(\w+)(?:,(\w+))?>")


def _table_type(text: str) -> Type:
    """`ptr<storage,u32>` points to an atomic, and `modf<f32,3>` is that function's result."""
    if not (match := _TEMPLATED.fullmatch(text)):
        return _NAMED.get(text) or Opaque(text)
    name, first, second = match.groups("")
    if name in TEXTURES:
        return replace(TEXTURES[name], texel=_NAMED[first], access=second)
    scalar = _NAMED[second if name == "ptr" else first]
    if not isinstance(scalar, Scalar):
        return Pointer(RAY_QUERY if scalar is RAY_QUERY else WIDE_ATOMIC, first, "read_write")
    if name == "ptr":
        return Pointer(Atomic(scalar), first, "read_write")
    return result_struct(name, scalar_or_vector(scalar, int(second)))


# A file may use the families of those before it.
_PATHS = [TABLES / f"{topic}.txt" for topic in ("math", "textures", "memory", "subgroups")]
FUNCTIONS: BuiltinTable = BuiltinTable(_PATHS, _table_type)
NAGA_FUNCTIONS: BuiltinTable = BuiltinTable([*_PATHS, TABLES / "naga.txt"], _table_type)


def _without_format(type_: Type) -> Type:
    return replace(type_, format="") if isinstance(type_, Image) and type_.format else type_


def argument_rank(source: Type, target: Type) -> int | None:
    """The table's storage textures have no format, and take any with the right kind of texel."""
    return conversion_rank(_without_format(source), target)


@lru_cache(maxsize=4096)
def best_overload(table: BuiltinTable, name: str, types: tuple[Type, ...], is_constant: bool) -> Function | None:
    """The abstract versions serve only calls whose arguments are all constant."""
    candidates = [
        function
        for function in table.overloads(name)
        if is_constant or not any(is_abstract(parameter.type) for parameter in function.parameters)
    ]
    for function in overloads.best(candidates, types, argument_rank):
        parameters = (
            replace(parameter, type=given) if isinstance(given, Image) else parameter
            for parameter, given in zip(function.parameters, types, strict=True)
        )
        return replace(function, parameters=tuple(parameters))
    return None


def documentation(symbol: Symbol) -> str:
    """One line about a built-in; empty for anything else."""
    if isinstance(symbol, Function):
        return NAGA_FUNCTIONS.documentation(symbol.name) if symbol.operation else ""
    return describe_type(symbol) if isinstance(symbol, Type) else ""
