"""Bits and packing. Vulkan counts and finds bits only in 32-bit integers."""

from shader_lsp.backend.ir.builder import Builder, constant, uint
from shader_lsp.backend.ir.builtins.registry import Use, lowers
from shader_lsp.backend.ir.lowering import operators
from shader_lsp.backend.ir.model import Value
from shader_lsp.backend.ir.shapes import numeric, pair, scalar_of, width_of
from shader_lsp.semantics.model import types
from shader_lsp.semantics.model.types import DOUBLE, FLOAT, INT, UINT, UINT64, Kind, vector


@lowers("bitcast")
def _bitcast(use: Use) -> Value:
    return use.b.bitcast(use[0], use.type)


@lowers("{,un}pack{Unorm,Snorm}{2x16,4x8}|{,un}packHalf2x16")
def _packing(use: Use) -> Value:
    return use.b.emit(use.operation, use.type, use[0])


def _unsigned(b: Builder, value: Value) -> Value:
    return b.cast(value, types.scalar(Kind.UINT, scalar_of(value.type).bits))


def _halves(b: Builder, value: Value) -> tuple[Value, Value]:
    whole = b.cast(value, UINT64)
    return b.cast(whole, UINT), b.cast(b.apply("shr", whole, 32), UINT)


@lowers("bitCount")
def _bit_count(use: Use) -> Value:
    b, value = use.b, use[0]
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
def _find_bit(use: Use) -> Value:
    return find_bit(use.b, use.operation, use[0])


@lowers("count{Leading,Trailing}Zeros")
def _count_zeros(use: Use) -> Value:
    b, value = use.b, use.b.cast(use[0], UINT)
    if "Leading" in use.operation:
        return b.apply("sub", 31, find_bit(b, "findMSB", value))
    return b.apply("min", b.cast(find_bit(b, "findLSB", value), UINT), 32)


@lowers("bitfieldReverse")
def _reverse(use: Use) -> Value:
    b, value = use.b, use[0]
    if (bits := scalar_of(value.type).bits) == 64:
        low, high = (b.cast(b.apply("bitfieldReverse", half), UINT64) for half in _halves(b, value))
        return b.apply("or", b.apply("shl", low, 32), high)
    if bits == 32:
        return b.apply("bitfieldReverse", value)
    return b.apply("shr", b.apply("bitfieldReverse", b.cast(value, UINT)), 32 - bits)


@lowers("bitfieldExtract|bitfieldInsert|extractBits|insertBits")
def _bitfield(use: Use) -> Value:
    b, (*words, offset, count) = use.b, use.values
    if use.operation.endswith("Bits"):  # these keep the run within the word
        offset = b.apply("min", offset, 32)
        count = b.apply("min", count, b.apply("sub", 32, offset))
    words = [b.cast(word, types.scalar(scalar_of(word.type).kind, 32)) for word in words]
    return b.emit("bitfieldExtract" if len(words) == 1 else "bitfieldInsert", words[0].type, *words, offset, count)


@lowers("uaddCarry|usubBorrow")
def _with_carry(use: Use) -> Value:
    result, carry = use.b.parts(use.b.emit(use.operation, pair(use.type, use.type), *use.values))
    use.write(2, carry)
    return result


@lowers("{u,i}mulExtended")
def _multiply_extended(use: Use) -> None:
    low, high = use.b.parts(use.b.emit("mulExtended", pair(use[0].type, use[0].type), *use.values))
    use.write(2, high)
    use.write(3, low)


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
def _pack_bytes(use: Use) -> Value:
    limits = (-128, 127) if _is_signed(use) else (0, 255)
    return packed_bytes(use.b, use[0], limits if "clamp" in use.operation.lower() else None)


def _is_signed(use: Use) -> bool:
    return "I8" in use.operation or "_s8" in use.operation


@lowers("unpack4x{I,U}8|unpack_{u8u,s8s}{16,32}")
def _unpack_bytes(use: Use) -> Value:
    return bytes_of(use.b, use.b.cast(use[0], INT if _is_signed(use) else UINT))


@lowers("dot4{I,U}8Packed|dot4add_{i,u}8packed")
def _packed_dot(use: Use) -> Value:
    left, right, *addend = (use.b.convert(value, use.type) for value in use.values)
    return use.b.reduce("add", [operators.dot(use.b, bytes_of(use.b, left), bytes_of(use.b, right)), *addend])


@lowers("dot{,AccSat}EXT|dotPacked4x8{,AccSat}EXT")
def _integer_dot(use: Use) -> Value:
    b, (left, right, *addend) = use.b, use.values
    if width_of(left.type) == 1:
        left, right = bytes_of(b, left), bytes_of(b, right)
    scalar = scalar_of(use.type)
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
def _add_pairs(use: Use) -> Value:
    b, left, right = use.b, use.b.parts(use[0]), use.b.parts(use[1])
    words = [b.apply("add", *both) for both in zip(left, right, strict=True)]
    for low in range(0, len(words) - 1, 2):
        words[low + 1] = b.apply("add", words[low + 1], b.convert(b.apply("lt", words[low], left[low]), UINT))
    return b.join(*words)


@lowers("msad4")
def _masked_differences(use: Use) -> Value:
    b, reference = use.b, bytes_of(use.b, use["reference"])
    source = [each for word in b.parts(use["source"]) for each in b.parts(bytes_of(b, word))]
    counts = b.cast(b.apply("neq", reference, 0), UINT)

    def at(start: int) -> Value:
        window = b.join(*source[start : start + 4])
        distances = b.apply("sub", b.apply("max", reference, window), b.apply("min", reference, window))
        return operators.dot(b, distances, counts)

    return b.apply("add", use["sum"], b.join(*map(at, range(4))))


@lowers("f16tof32|f32tof16")
def _half_bits(use: Use) -> Value:
    b = use.b
    if use.operation == "f16tof32":
        results = [b.extract(b.emit("unpackHalf2x16", vector(FLOAT, 2), each), 0) for each in b.scalars(use[0])]
    else:
        results = [b.emit("packHalf2x16", UINT, b.join(each, constant(FLOAT, 0))) for each in b.scalars(use[0])]
    return b.assemble(use.type, iter(results))


@lowers("asdouble")
def _join_double(use: Use) -> Value:
    b = use.b
    pairs = zip(b.scalars(use[0]), b.scalars(use[1]), strict=True)
    return b.assemble(use.type, (b.bitcast(b.join(*each), DOUBLE) for each in pairs))


@lowers("splitDouble")
def _split_double(use: Use) -> None:
    b = use.b
    pairs = [b.parts(b.bitcast(each, vector(UINT, 2))) for each in b.scalars(use[0])]
    for position, halves in enumerate(zip(*pairs, strict=True), 1):
        use.write(position, b.assemble(numeric(use[0].type).with_scalar(UINT), iter(halves)))
