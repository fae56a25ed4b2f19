"""What several features need to know of any symbol, and a cache for what they work out from one item."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar, cast

from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.ide_support import NameKind
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Alias, Function, Phase, Symbol, Variable
from shader_lsp.semantics.model.types import Member, Struct
from shader_lsp.semantics.type_printer import TypePrinter
from shader_lsp.source.spans import Extent

_PARAMETERS = (Storage.IN_PARAMETER, Storage.OUT_PARAMETER, Storage.INOUT_PARAMETER)


def name_of(symbol: Symbol) -> str:
    """As it is written at a use; empty for a built-in type, which may have several names."""
    is_named = isinstance(symbol, Variable | Member | Function | Alias | Struct)
    return getattr(symbol, "name", "").rpartition("::")[2] if is_named else ""


def kind_of(symbol: Symbol) -> NameKind:
    if isinstance(symbol, Variable):
        if symbol.qualifiers.storage in _PARAMETERS:
            return NameKind.PARAMETER
        return NameKind.VARIABLE if symbol.phase is Phase.RUNTIME else NameKind.CONSTANT
    if isinstance(symbol, Struct):
        return NameKind.BLOCK if symbol.is_block else NameKind.STRUCT
    if isinstance(symbol, Function):
        return NameKind.FUNCTION
    return NameKind.MEMBER if isinstance(symbol, Member) else NameKind.TYPE


def detail_of(symbol: Symbol, printer: TypePrinter) -> str:
    """A few words to show beside the name."""
    if isinstance(symbol, Function):
        return printer.function(symbol)
    return printer.type(symbol.type) if isinstance(symbol, Variable | Member | Alias) else ""


def is_built_in(symbol: Symbol) -> bool:
    if isinstance(symbol, Function):
        return bool(symbol.operation)
    return not isinstance(symbol, Variable | Member | Struct | Alias) or symbol.span is None


def definitions_in(checked: CheckedItem) -> list[tree.FunctionDefinition]:
    return [node for node in checked.nodes if isinstance(node, tree.FunctionDefinition)]


def is_in_body(checked: CheckedItem, extent: Extent) -> bool:
    return any(each.body.start < extent.start < each.body.end for each in definitions_in(checked))


_P = ParamSpec("_P")
_T = TypeVar("_T")


def per_item(compute: Callable[Concatenate[CheckedItem, _P], _T]) -> Callable[Concatenate[CheckedItem, _P], _T]:
    """The other arguments are no part of the key: pass only what cannot change while the item stays."""

    @wraps(compute)
    def remembered(checked: CheckedItem, /, *arguments: _P.args, **keywords: _P.kwargs) -> _T:
        if compute not in checked.memo:
            checked.memo[compute] = compute(checked, *arguments, **keywords)
        return cast(_T, checked.memo[compute])

    return remembered
