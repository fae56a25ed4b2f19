"""Subgroup operations, and HLSL's wave intrinsics."""

import re

from shader_lsp.backend.ir.builder import Builder, uint
from shader_lsp.backend.ir.builtins.registry import HANDLERS, BuiltinCall, lower_as_they_are, lowers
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


lower_as_they_are("subgroup{Elect,All,Any,InverseBallot,BallotBitExtract,BallotFindLSB,BallotFindMSB}")


@lowers("subgroupQuad{All,Any}")
def _quad_vote(call: BuiltinCall) -> Value:
    return call.b.emit(call.operation.replace("subgroupQuad", "quad"), BOOL, call[0])


@lowers("subgroupAllEqual")
def _all_equal(call: BuiltinCall) -> Value:
    """One answer for the whole value, or for each component if that is what the result has room for."""
    if width_of(call.type) == 1:
        return call.b.emit(call.operation, BOOL, call[0])
    return call.b.assemble(call.type, (call.b.emit(call.operation, BOOL, each) for each in call.b.scalars(call[0])))


@lowers("subgroupBallot")
def _ballot(call: BuiltinCall) -> Value:
    return call.b.emit("subgroupBallot", BALLOT, call[0])


@lowers("ballotARB")
def _narrow_ballot(call: BuiltinCall) -> Value:
    return call.b.bitcast(call.b.swizzle(call.b.emit("subgroupBallot", BALLOT, call[0]), (0, 1)), call.type)


@lowers(
    "subgroup{Broadcast,BroadcastFirst,Shuffle,ShuffleXor,ShuffleUp,ShuffleDown,QuadBroadcast,Rotate,ClusteredRotate}"
)
def _exchange(call: BuiltinCall) -> Value:
    value, *others = call.values
    op = call.operation.replace("Clustered", "")
    return across(call.b, op, call.type, value, *[call.b.cast(each, UINT) for each in others])


@lowers("subgroupQuadSwap{Horizontal,Vertical,Diagonal}")
def _swap(call: BuiltinCall) -> Value:
    direction = _SWAPS.index(call.operation.removeprefix("subgroupQuadSwap"))
    return across(call.b, "subgroupQuadSwap", call.type, call[0], uint(direction))


@lowers("subgroup{,Inclusive,Exclusive,Clustered}{Add,Mul,Min,Max,And,Or,Xor}")
def _combine(call: BuiltinCall) -> Value:
    *scan, operation = re.findall("[A-Z][a-z]+", call.operation)
    return across(call.b, f"subgroup{operation}", call.type, *call.values, detail=(_SCANS["".join(scan)],))


@lowers("subgroupPartitionNV")
def _partition(call: BuiltinCall) -> Value:
    return call.b.emit("partition", call.type, call[0])


@lowers("subgroupPartitioned{,Inclusive,Exclusive}{Add,Mul,Min,Max,And,Or,Xor}NV")
def _combine_in_partition(call: BuiltinCall) -> Value:
    _, *scan, operation = re.findall("[A-Z][a-z]+", call.operation)
    return call.b.emit(
        f"subgroup{operation}", call.type, *call.values, detail=(f"Partitioned{_SCANS[''.join(scan)]}EXT",)
    )


@lowers("{min,max,add}Invocations{,InclusiveScan,ExclusiveScan}{,NonUniform}AMD")
def _combine_invocations(call: BuiltinCall) -> Value:
    scan = next((each for each in _SCANS.values() if each in call.operation), "Reduce")
    return call.b.emit(f"subgroup{call.operation[:3].title()}", call.type, call[0], detail=(scan,))


@lowers("subgroupBallot{,Inclusive,Exclusive}BitCount")
def _count(call: BuiltinCall) -> Value:
    scan = call.operation.removeprefix("subgroupBallot").removesuffix("BitCount")
    return call.b.emit("subgroupBallotBitCount", UINT, call[0], detail=(_SCANS[scan],))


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
def _same_as(call: BuiltinCall) -> Value | Place | None:
    call.operation = _SAME_AS[call.operation]
    return HANDLERS[call.operation](call)


@lowers("WaveGetLane{Index,Count}")
def _lane(call: BuiltinCall) -> Value:
    name = "SubgroupSize" if call.operation.endswith("Count") else "SubgroupLocalInvocationId"
    return call.frame.lowering.builtin_input(name, UINT).load(call.b)


@lowers("Wave{Active,Prefix}CountBits")
def _count_bits(call: BuiltinCall) -> Value:
    scan = "Reduce" if "Active" in call.operation else "ExclusiveScan"
    return call.b.emit("subgroupBallotBitCount", UINT, call.b.emit("subgroupBallot", BALLOT, call[0]), detail=(scan,))


@lowers("WaveMatch")
def _match(call: BuiltinCall) -> Value:
    return call.b.reduce("and", [call.b.emit("partition", BALLOT, each) for each in call.b.scalars(call[0])])


@lowers("WaveMultiPrefix{Sum,Product,BitAnd,BitOr,BitXor,CountBits}")
def _prefix_in_partition(call: BuiltinCall) -> Value:
    op = "subgroup" + _COMBINED.get(call.operation.removeprefix("WaveMultiPrefix"), "Add")
    return across(
        call.b, op, call.type, call.b.convert(call[0], call.type), call[1], detail=("PartitionedExclusiveScanEXT",)
    )
