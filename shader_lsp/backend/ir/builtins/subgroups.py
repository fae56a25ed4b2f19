"""Operations across the invocations that run together."""

import re

from shader_lsp.backend.ir.builder import Builder, uint
from shader_lsp.backend.ir.builtins.registry import HANDLERS, Use, lowers
from shader_lsp.backend.ir.lowering.places import Place
from shader_lsp.backend.ir.model import Detail, Value
from shader_lsp.backend.ir.shapes import width_of
from shader_lsp.semantics.model.types import BOOL, UINT, Matrix, Type, vector

BALLOT = vector(UINT, 4)
_SCANS = {"": "Reduce", "Inclusive": "InclusiveScan", "Exclusive": "ExclusiveScan", "Clustered": "ClusteredReduce"}
_SWAPS = ("Horizontal", "Vertical", "Diagonal")


def across(b: Builder, op: str, type_: Type, value: Value, *others: Value, detail: Detail = ()) -> Value:
    """A matrix goes column by column."""
    if not isinstance(value.type, Matrix):
        return b.emit(op, type_, value, *others, detail=detail)
    return b.construct(type_, [b.emit(op, column.type, column, *others, detail=detail) for column in b.parts(value)])


@lowers("subgroup{Elect,All,Any,InverseBallot,BallotBitExtract,BallotFindLSB,BallotFindMSB}")
def _plain(use: Use) -> Value:
    return use.b.emit(use.operation, use.type, *use.values)


@lowers("subgroupQuad{All,Any}")
def _quad_vote(use: Use) -> Value:
    return use.b.emit(use.operation.replace("subgroupQuad", "quad"), BOOL, use[0])


@lowers("subgroupAllEqual")
def _all_equal(use: Use) -> Value:
    """One answer for the whole value, or for each component if that is what the result has room for."""
    if width_of(use.type) == 1:
        return use.b.emit(use.operation, BOOL, use[0])
    return use.b.assemble(use.type, (use.b.emit(use.operation, BOOL, each) for each in use.b.scalars(use[0])))


@lowers("subgroupBallot")
def _ballot(use: Use) -> Value:
    return use.b.emit("subgroupBallot", BALLOT, use[0])


@lowers("ballotARB")
def _narrow_ballot(use: Use) -> Value:
    return use.b.bitcast(use.b.swizzle(use.b.emit("subgroupBallot", BALLOT, use[0]), (0, 1)), use.type)


@lowers(
    "subgroup{Broadcast,BroadcastFirst,Shuffle,ShuffleXor,ShuffleUp,ShuffleDown,QuadBroadcast,Rotate,ClusteredRotate}"
)
def _exchange(use: Use) -> Value:
    value, *others = use.values
    op = use.operation.replace("Clustered", "")
    return across(use.b, op, use.type, value, *[use.b.cast(each, UINT) for each in others])


@lowers("subgroupQuadSwap{Horizontal,Vertical,Diagonal}")
def _swap(use: Use) -> Value:
    direction = _SWAPS.index(use.operation.removeprefix("subgroupQuadSwap"))
    return across(use.b, "subgroupQuadSwap", use.type, use[0], uint(direction))


@lowers("subgroup{,Inclusive,Exclusive,Clustered}{Add,Mul,Min,Max,And,Or,Xor}")
def _combine(use: Use) -> Value:
    *scan, operation = re.findall("[A-Z][a-z]+", use.operation)
    return across(use.b, f"subgroup{operation}", use.type, *use.values, detail=(_SCANS["".join(scan)],))


@lowers("subgroupPartitionNV")
def _partition(use: Use) -> Value:
    return use.b.emit("partition", use.type, use[0])


@lowers("subgroupPartitioned{,Inclusive,Exclusive}{Add,Mul,Min,Max,And,Or,Xor}NV")
def _combine_in_partition(use: Use) -> Value:
    _, *scan, operation = re.findall("[A-Z][a-z]+", use.operation)
    return use.b.emit(f"subgroup{operation}", use.type, *use.values, detail=(f"Partitioned{_SCANS[''.join(scan)]}EXT",))


@lowers("{min,max,add}Invocations{,InclusiveScan,ExclusiveScan}{,NonUniform}AMD")
def _combine_invocations(use: Use) -> Value:
    scan = next((each for each in _SCANS.values() if each in use.operation), "Reduce")
    return use.b.emit(f"subgroup{use.operation[:3].title()}", use.type, use[0], detail=(scan,))


@lowers("subgroupBallot{,Inclusive,Exclusive}BitCount")
def _count(use: Use) -> Value:
    scan = use.operation.removeprefix("subgroupBallot").removesuffix("BitCount")
    return use.b.emit("subgroupBallotBitCount", UINT, use[0], detail=(_SCANS[scan],))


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
