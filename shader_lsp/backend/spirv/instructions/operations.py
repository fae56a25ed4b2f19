"""The instructions that neither branch nor reach into memory."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from shader_lsp.backend.ir.builder import constant, known_integer, uint, zero
from shader_lsp.backend.ir.model import Constant, Instruction, Override, Ptr, Scope, UnsupportedError, Value
from shader_lsp.backend.ir.shapes import numeric, scalar_of
from shader_lsp.backend.spirv.assembly import Id, Operand, Word
from shader_lsp.backend.spirv.emitter import Emitter
from shader_lsp.backend.spirv.instructions import cooperative, images, memory
from shader_lsp.backend.spirv.nonuniform import is_own_memory
from shader_lsp.semantics.model import types
from shader_lsp.semantics.model.types import BOOL, UINT64, VOID, BufferReference, Kind, Numeric, Opaque, Scalar, Vector

_COLUMNS = (Kind.FLOAT, Kind.INT, Kind.UINT, Kind.BOOL)
_DEBUG_PRINTF = 1
_CONTRACTIBLE = frozenset({"add", "sub", "mul", "div", "scale", "product", "dot", "negation"})
_FLOAT_ATOMICS = {
    "atomicAdd": {16: "AtomicFloat16AddEXT", 32: "AtomicFloat32AddEXT", 64: "AtomicFloat64AddEXT"},
    "atomicMin": {16: "AtomicFloat16MinMaxEXT", 32: "AtomicFloat32MinMaxEXT", 64: "AtomicFloat64MinMaxEXT"},
}
_FLOAT_ATOMICS["atomicMax"] = _FLOAT_ATOMICS["atomicMin"]
_RAY_FLAGS = {0x300: "RayTraversalPrimitiveCullingKHR", 0x400: "RayTracingOpacityMicromapEXT"}
_ONLY_32_BITS = ("dFd", "fwidth")
_NOT_64_BITS = frozenset(
    {"radians", "degrees", "pow", "exp", "log", "exp2", "log2", "atan2"}
    | {
        f"{inverse}{name}{hyperbolic}"
        for inverse in ("", "a")
        for name in ("sin", "cos", "tan")
        for hyperbolic in ("", "h")
    }
)


@cache
def _table() -> dict[str, list[str]]:
    lines = Path(__file__).with_name("operations.txt").read_text(encoding="utf-8").splitlines()
    rows = [row for row in map(str.split, lines) if row and row[0] != "#"]
    alike = {name[2].lower() + name[3:]: [name] for row in rows if row[0].startswith("Op") for name in row}
    return alike | {row[0]: row[1:] for row in rows if not row[0].startswith("Op")}


def write(e: Emitter, instruction: Instruction) -> Id | None:
    e.sharing.follow(instruction)
    result = _SPECIAL.get(instruction.op, _tabled)(e, instruction)
    if result and e.program.is_precise and instruction.op in _CONTRACTIBLE and scalar_of(instruction.type).is_float:
        e.assembly.decorate(result, "NoContraction")
    is_resource = isinstance(instruction.type, Ptr | types.Image | types.Sampler) and not is_own_memory(instruction)
    if result and instruction in e.nonuniform and (is_resource or instruction.op == "nonuniform"):
        e.assembly.decorate(result, "NonUniform")
    return result


def _first_scalar(instruction: Instruction) -> Scalar | None:
    type_ = instruction.operands[0].type if instruction.operands else None
    type_ = type_.pointee if isinstance(type_, Ptr) else type_
    return type_.scalar if isinstance(type_, Numeric) else None


def _tabled(e: Emitter, instruction: Instruction) -> Id | None:
    op, scalar = instruction.op, _first_scalar(instruction)
    row = _table()[op]
    name = row[min(_COLUMNS.index(scalar.kind), len(row) - 1)] if scalar else row[0]
    if name == "-":
        raise UnsupportedError(f"'{op}' on floating-point numbers")
    operands: list[Operand | Value] = [*e.sharing.ordered(instruction)]
    if scalar and scalar.bits != 32 and (op.startswith(_ONLY_32_BITS) or (scalar.bits == 64 and op in _NOT_64_BITS)):
        return _in_32_bits(e, instruction)
    if op.startswith("subgroup"):
        operands = [uint(Scope.SUBGROUP), *_group_operation(e, instruction), *operands]
    else:
        operands += instruction.detail
    if op.startswith("atomic") and scalar:
        _require_atomic(e, op, scalar)
    if op.startswith(("hitObject", "traceRay", "rayQueryInitialize")):
        _require_for_ray(e, instruction)
    if not name.startswith("Op"):
        name, operands = "OpExtInst", [e.assembly.imported("GLSL.std.450"), Word("GLSL.std.450", name), *operands]
    if instruction.type is VOID and op != "call":
        e.do(name, *operands)
        return None
    return e.value(name, instruction.type, *operands)


def _in_32_bits(e: Emitter, instruction: Instruction) -> Id:
    type_ = numeric(instruction.type).with_scalar(types.FLOAT)
    operands = [Value(type_) for _ in instruction.operands]
    for narrow, operand in zip(operands, instruction.operands, strict=True):
        e.declarations.ids[narrow] = e.value("OpFConvert", type_, operand)
    result = _tabled(e, Instruction(type_, instruction.op, operands))
    assert result
    return e.value("OpFConvert", instruction.type, result)


def _group_operation(e: Emitter, instruction: Instruction) -> list[Word]:
    if instruction.op.endswith("Broadcast") and not isinstance(instruction.operands[1], Constant | Override):
        e.assembly.needs_version((1, 5), "a broadcast from an invocation that is not a constant")
    if not instruction.detail:
        return []
    if instruction.op != "subgroupBallotBitCount" and not str(instruction.detail[0]).startswith("Partitioned"):
        is_clustered = instruction.detail == ("ClusteredReduce",)
        e.assembly.require("GroupNonUniformClustered" if is_clustered else "GroupNonUniformArithmetic")
    return [Word("GroupOperation", str(instruction.detail[0]))]


def _require_atomic(e: Emitter, op: str, scalar: Scalar) -> None:
    if scalar.is_float and op in _FLOAT_ATOMICS:
        e.assembly.require(_FLOAT_ATOMICS[op][scalar.bits])
        if op == "atomicAdd":
            e.assembly.extend("SPV_EXT_shader_atomic_float_add")
    elif scalar.is_integer and scalar.bits == 64:
        e.assembly.require("Int64Atomics")


def _require_for_ray(e: Emitter, instruction: Instruction) -> None:
    if "Motion" in instruction.op or "CurrentTime" in instruction.op:
        e.assembly.require("RayTracingMotionBlurNV")
    if "race" in instruction.op or "Initialize" in instruction.op:
        flags = known_integer(instruction.operands[1 if instruction.op.startswith("trace") else 2]) or 0
        for bits, capability in _RAY_FLAGS.items():
            if flags & bits:
                e.assembly.require(capability)


def _convert(e: Emitter, instruction: Instruction) -> Id:
    (value,), type_ = instruction.operands, instruction.type
    if not isinstance(type_, Numeric) or not isinstance(value.type, Numeric):
        return e.value(_address_conversion(value.type, type_), type_, value)
    source, target = value.type.scalar, type_.scalar
    if source is BOOL:
        return e.value("OpSelect", type_, value, constant(type_, 1), zero(type_))
    if target is BOOL:
        return e.value("OpFUnordNotEqual" if source.is_float else "OpINotEqual", type_, value, zero(value.type))
    if source.is_float:
        op = {Kind.FLOAT: "OpFConvert", Kind.INT: "OpConvertFToS", Kind.UINT: "OpConvertFToU"}[target.kind]
        return e.value(op, type_, value)
    is_signed = source.kind is Kind.INT
    if target.is_float:
        return e.value("OpConvertSToF" if is_signed else "OpConvertUToF", type_, value)
    result = e.id(value)
    if source.bits != target.bits:
        resized = type_.with_scalar(types.scalar(source.kind, target.bits))
        result = e.value("OpSConvert" if is_signed else "OpUConvert", resized, result)
    if source.kind is target.kind:
        return result
    return e.value("OpBitcast", type_, result) if e.is_in_function else e.value("OpIAdd", type_, result, zero(type_))


def _address_conversion(source: types.Type, target: types.Type) -> str:
    if isinstance(target, Opaque) and target.name == "accelerationStructure":
        return "OpConvertUToAccelerationStructureKHR"
    if isinstance(target, Ptr):
        return "OpConvertUToPtr"
    if not isinstance(source, BufferReference) and not isinstance(target, BufferReference):
        raise UnsupportedError("a conversion between a handle and a number")
    return "OpConvertUToPtr" if source is UINT64 else "OpConvertPtrToU" if target is UINT64 else "OpBitcast"


def _swizzle(e: Emitter, instruction: Instruction) -> Id:
    return e.value("OpVectorShuffle", instruction.type, *instruction.operands * 2, *instruction.detail)


def _scale(e: Emitter, instruction: Instruction) -> Id:
    op = "OpVectorTimesScalar" if isinstance(instruction.type, Vector) else "OpMatrixTimesScalar"
    return e.value(op, instruction.type, *instruction.operands)


def _product(e: Emitter, instruction: Instruction) -> Id:
    left, right = (isinstance(operand.type, Vector) for operand in instruction.operands)
    op = "OpVectorTimesMatrix" if left else "OpMatrixTimesVector" if right else "OpMatrixTimesMatrix"
    return e.value(op, instruction.type, *instruction.operands)


def _dereference(e: Emitter, instruction: Instruction) -> Id:
    return e.id(instruction.operands[0])


def _print(e: Emitter, instruction: Instruction) -> None:
    if e.assembly.version < (1, 6):
        e.assembly.extend("SPV_KHR_non_semantic_info")
    e.value("OpExtInst", VOID, e.assembly.imported("NonSemantic.DebugPrintf"), _DEBUG_PRINTF, *instruction.operands)


_SPECIAL: dict[str, Callable[[Emitter, Instruction], Id | None]] = {
    "access": memory.access,
    "load": memory.load,
    "store": memory.store,
    "dereference": _dereference,
    "convert": _convert,
    "swizzle": _swizzle,
    "scale": _scale,
    "product": _product,
    "debugPrintfEXT": _print,
    **cooperative.WRITERS,
    **dict.fromkeys(images.OPERATIONS, images.write),
}
