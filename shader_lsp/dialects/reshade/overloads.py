"""ReShade's choice among overloads: it compares the best-fitting argument first, then the next best."""

from collections.abc import Sequence

from shader_lsp.languages.hlsl.types.traits import without_literal
from shader_lsp.semantics.model.symbols import Function
from shader_lsp.semantics.model.types import Kind, Numeric, Type

_KINDS = (Kind.BOOL, Kind.INT, Kind.UINT, Kind.FLOAT)
# From each kind to each; more is better.
_RANKS = ((5, 4, 4, 4), (3, 5, 2, 4), (3, 1, 5, 4), (3, 3, 3, 6))
_SAME_TYPE = 32


def best(functions: Sequence[Function], types: Sequence[Type]) -> list[Function]:
    arguments = list(map(without_literal, types))
    ranks = [sorted(map(_rank, arguments, each.key[1]), reverse=True) for each in functions]
    highest = max(ranks, default=None)
    return [function for function, rank in zip(functions, ranks, strict=True) if rank == highest]


def _rank(source: Type, target: Type) -> int:
    if not isinstance(source, Numeric) or not isinstance(target, Numeric):
        return _SAME_TYPE
    rank = _RANKS[_KINDS.index(source.scalar.kind)][_KINDS.index(target.scalar.kind)]
    if source.components == target.components:
        return 4 * rank * source.components
    return 2 * rank if source.components < target.components else rank
