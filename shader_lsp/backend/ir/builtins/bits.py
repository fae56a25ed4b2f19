"""Bits and packing. Vulkan counts and finds bits only in 32-bit integers."""

from shader_lsp.backend.ir.builder import Builder, constant, uint
from shader_lsp.backend.ir.builtins.registry import BuiltinCall, lowers
from shader_lsp.backend.ir.lowering import operators
from shader_lsp.backend.ir.model import Value
from shader_lsp.backend.ir.shapes import numeric, pair, scalar_of, width_of
from shader_lsp.semantics.model import types
from shader_lsp.semantics.model.types import DOUBLE, FLOAT, INT, UINT, UINT64, Kind, vector


@lowers("bitcast")
def _bitcast(call: BuiltinCall) -> Value:
    return call.b.bitcast(call[0], call.type)


@lowers("{,un}pack{Unorm,Snorm}{2x16,4x8}|{,un}packHalf2x16")
def _packing(call: BuiltinCall) -> Value:
    return call.b.emit(call.operation, call.type, call[0])


def _unsigned(b: Builder, value: Value) -> Value:
    return b.cast(value, types.scalar(Kind.UINT, scalar_of(value.type).bits))


def _halves(b: Builder, value: Value) -> tuple[Value, Value]:
    whole = b.cast(value, UINT64)
    return b.cast(whole, UINT), b.cast(b.apply("shr", whole, 32), UINT)


@lowers("bitCount")
def _bit_count(call: BuiltinCall) -> Value:
    b, value = call.b, call[0]
    words = _halves(b, value) if scalar_of(value.type).bits == 64 else [b.cast(_unsigned(b, value), UINT)]
    return b.reduce("add", [b.apply("bitCount", word) for word in words])


def find_bit(b: Builder, operation: str, value: Value) -> Value:
    scalar, type_ = scalar_of(value.type), numeric(value.type).with_scalar(INT)
    if scalar.bits <= 32:
        return b.each(operation, type_, b.cast(value, types.scalar(scalar.kind, 32)))
    if operation == "findMSB" and scalar.kind is Kind.INT:
        value = b.apply("xor", value, b.apply("shr", value, 63))
    low, high = (b.each(operation, type_, half) for half in _halves(b, value))
    takes_high = b.apply("gte", high, 0)
    if operation == "findLSB":
        takes_high = b.apply("and", takes_high, b.apply("lt", low, 0))
    return b.select(takes_high, b.apply("add", high, 32), low)


@lowers("findLSB|findMSB")
def _find_bit(call: BuiltinCall) -> Value:
    return find_bit(call.b, call.operation, call[0])


@lowers("count{Leading,Trailing}Zeros")
def _count_zeros(call: BuiltinCall) -> Value:
    b, value = call.b, call.b.cast(call[0], UINT)
    if "Leading" in call.operation:
        return b.apply("sub", 31, find_bit(b, "findMSB", value))
    return b.apply("min", b.cast(find_bit(b, "findLSB", value), UINT), 32)


@lowers("bitfieldReverse")
def _reverse(call: BuiltinCall) -> Value:
    b, value = call.b, call[0]
    if (bits := scalar_of(value.type).bits) == 64:
        low, high = (b.cast(b.apply("bitfieldReverse", half), UINT64) for half in _halves(b, value))
        return b.apply("or", b.apply("shl", low, 32), high)
    if bits == 32:
        return b.apply("bitfieldReverse", value)
    return b.apply("shr", b.apply("bitfieldReverse", b.cast(value, UINT)), 32 - bits)


@lowers("bitfieldExtract|bitfieldInsert|extractBits|insertBits")
def _bitfield(call: BuiltinCall) -> Value:
    b, (*words, offset, count) = call.b, call.values
    if call.operation.endswith("Bits"):  # these keep the run within the word
        offset = b.apply("min", offset, 32)
        count = b.apply("min", count, b.apply("sub", 32, offset))
    words = [b.cast(word, types.scalar(scalar_of(word.type).kind, 32)) for word in words]
    return b.emit("bitfieldExtract" if len(words) == 1 else "bitfieldInsert", words[0].type, *words, offset, count)


@lowers("uaddCarry|usubBorrow")
def _with_carry(call: BuiltinCall) -> Value:
    result, carry = call.b.parts(call.b.emit(call.operation, pair(call.type, call.type), *call.values))
    call.write(2, carry)
    return result


@lowers("{u,i}mulExtended")
def _multiply_extended(call: BuiltinCall) -> None:
    low, high = call.b.parts(call.b.emit("mulExtended", pair(call[0].type, call[0].type), *call.values))
    call.write(2, high)
    call.write(3, low)


def bytes_of(b: Builder, word: Value) -> Value:
    """The four bytes of an integer, lowest first, each widened as the word's own sign says."""
    element = scalar_of(word.type)
    shifts = b.join(*[constant(element, shift) for shift in (24, 16, 8, 0)])
    return b.apply("shr", b.apply("shl", b.splat(word, vector(element, 4)), shifts), 24)


def packed_bytes(b: Builder, value: Value, limits: tuple[int, int] | None = None) -> Value:
    value = b.apply("clamp", value, *limits) if limits else value
    shifts = b.join(*map(uint, (0, 8, 16, 24)))
    return b.reduce("or", b.parts(b.apply("shl", b.apply("and", b.cast(value, UINT), 0xFF), shifts)))


@lowers("pack4x{I,U}8{,Clamp}|pack{,_clamp}_{s,u}8")
def _pack_bytes(call: BuiltinCall) -> Value:
    limits = (-128, 127) if _is_signed(call) else (0, 255)
    return packed_bytes(call.b, call[0], limits if "clamp" in call.operation.lower() else None)


def _is_signed(call: BuiltinCall) -> bool:
    return "I8" in call.operation or "_s8" in call.operation


@lowers("unpack4x{I,U}8|unpack_{u8u,s8s}{16,32}")
def _unpack_bytes(call: BuiltinCall) -> Value:
    return bytes_of(call.b, call.b.cast(call[0], INT if _is_signed(call) else UINT))


@lowers("dot4{I,U}8Packed|dot4add_{i,u}8packed")
def _packed_dot(call: BuiltinCall) -> Value:
    left, right, *addend = (call.b.convert(value, call.type) for value in call.values)
    return call.b.reduce("add", [operators.dot(call.b, bytes_of(call.b, left), bytes_of(call.b, right)), *addend])


@lowers("dot{,AccSat}EXT|dotPacked4x8{,AccSat}EXT")
def _integer_dot(call: BuiltinCall) -> Value:
    b, (left, right, *addend) = call.b, call.values
    if width_of(left.type) == 1:
        left, right = bytes_of(b, left), bytes_of(b, right)
    scalar = scalar_of(call.type)
    total = operators.dot(b, b.cast(left, scalar), b.cast(right, scalar))
    return _add_saturating(b, total, addend[0]) if addend else total


def _add_saturating(b: Builder, left: Value, right: Value) -> Value:
    scalar, total = scalar_of(left.type), b.apply("add", left, right)
    if scalar.kind is Kind.UINT:
        return b.select(b.apply("lt", total, left), constant(scalar, -1), total)
    overflows = b.apply("lt", b.apply("and", b.apply("xor", total, left), b.apply("xor", total, right)), 0)
    limit = b.apply("xor", b.apply("shr", left, scalar.bits - 1), (1 << scalar.bits - 1) - 1)
    return b.select(overflows, limit, total)


@lowers("AddUint64")
def _add_pairs(call: BuiltinCall) -> Value:
    b, left, right = call.b, call.b.parts(call[0]), call.b.parts(call[1])
    words = [b.apply("add", *both) for both in zip(left, right, strict=True)]
    for low in range(0, len(words) - 1, 2):
        words[low + 1] = b.apply("add", words[low + 1], b.convert(b.apply("lt", words[low], left[low]), UINT))
    return b.join(*words)


@lowers("msad4")
def _masked_differences(call: BuiltinCall) -> Value:
    b, reference = call.b, bytes_of(call.b, call["reference"])
    source = [each for word in b.parts(call["source"]) for each in b.parts(bytes_of(b, word))]
    counts = b.cast(b.apply("neq", reference, 0), UINT)

    def at(start: int) -> Value:
        window = b.join(*source[start : start + 4])
        distances = b.apply("sub", b.apply("max", reference, window), b.apply("min", reference, window))
        return operators.dot(b, distances, counts)

    return b.apply("add", call["sum"], b.join(*map(at, range(4))))


@lowers("f16tof32|f32tof16")
def _half_bits(call: BuiltinCall) -> Value:
    b = call.b
    if call.operation == "f16tof32":
        results = [b.extract(b.emit("unpackHalf2x16", vector(FLOAT, 2), each), 0) for each in b.scalars(call[0])]
    else:
        results = [b.emit("packHalf2x16", UINT, b.join(each, constant(FLOAT, 0))) for each in b.scalars(call[0])]
    return b.assemble(call.type, iter(results))


@lowers("asdouble")
def _join_double(call: BuiltinCall) -> Value:
    b = call.b
    pairs = zip(b.scalars(call[0]), b.scalars(call[1]), strict=True)
    return b.assemble(call.type, (b.bitcast(b.join(*each), DOUBLE) for each in pairs))


@lowers("splitDouble")
def _split_double(call: BuiltinCall) -> None:
    b = call.b
    pairs = [b.parts(b.bitcast(each, vector(UINT, 2))) for each in b.scalars(call[0])]
    for position, halves in enumerate(zip(*pairs, strict=True), 1):
        call.write(position, b.assemble(numeric(call[0].type).with_scalar(UINT), iter(halves)))
