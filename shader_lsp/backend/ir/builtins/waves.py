"""HLSL's names for subgroup operations."""

from shader_lsp.backend.ir.builtins.subgroups import BALLOT, across
from shader_lsp.backend.ir.builtins.use import HANDLERS, Use, lowers
from shader_lsp.backend.ir.lowering.places import Place
from shader_lsp.backend.ir.model import Value
from shader_lsp.semantics.model.types import UINT

_COMBINED = {
    "Sum": "Add",
    "Product": "Mul",
    "Min": "Min",
    "Max": "Max",
    "BitAnd": "And",
    "BitOr": "Or",
    "BitXor": "Xor",
}
_SAME_AS = {
    "WaveIsFirstLane": "subgroupElect",
    "WaveActiveAnyTrue": "subgroupAny",
    "WaveActiveAllTrue": "subgroupAll",
    "WaveActiveAllEqual": "subgroupAllEqual",
    "WaveActiveBallot": "subgroupBallot",
    "WaveReadLaneAt": "subgroupShuffle",
    "WaveReadLaneFirst": "subgroupBroadcastFirst",
    "WavePrefixSum": "subgroupExclusiveAdd",
    "WavePrefixProduct": "subgroupExclusiveMul",
    "QuadAny": "subgroupQuadAny",
    "QuadAll": "subgroupQuadAll",
    "QuadReadLaneAt": "subgroupQuadBroadcast",
    "QuadReadAcrossX": "subgroupQuadSwapHorizontal",
    "QuadReadAcrossY": "subgroupQuadSwapVertical",
    "QuadReadAcrossDiagonal": "subgroupQuadSwapDiagonal",
    **{f"WaveActive{own}": f"subgroup{usual}" for own, usual in _COMBINED.items()},
}


@lowers(*_SAME_AS)
def _same_as(use: Use) -> Value | Place | None:
    use.operation = _SAME_AS[use.operation]
    return HANDLERS[use.operation](use)


@lowers("WaveGetLane{Index,Count}")
def _lane(use: Use) -> Value:
    name = "SubgroupSize" if use.operation.endswith("Count") else "SubgroupLocalInvocationId"
    return use.frame.lowering.builtin_input(name, UINT).load(use.b)


@lowers("Wave{Active,Prefix}CountBits")
def _count_bits(use: Use) -> Value:
    scan = "Reduce" if "Active" in use.operation else "ExclusiveScan"
    return use.b.emit("subgroupBallotBitCount", UINT, use.b.emit("subgroupBallot", BALLOT, use[0]), detail=(scan,))


@lowers("WaveMatch")
def _match(use: Use) -> Value:
    return use.b.reduce("and", [use.b.emit("partition", BALLOT, each) for each in use.b.scalars(use[0])])


@lowers("WaveMultiPrefix{Sum,Product,BitAnd,BitOr,BitXor,CountBits}")
def _prefix_in_partition(use: Use) -> Value:
    op = "subgroup" + _COMBINED.get(use.operation.removeprefix("WaveMultiPrefix"), "Add")
    return across(use.b, op, use.type, use.b.convert(use[0], use.type), use[1], detail=("PartitionedExclusiveScanEXT",))
