"""The methods of HLSL's structured and byte-address buffers, and its `Interlocked` functions."""

from collections.abc import Iterator

from shader_lsp.backend.ir.builder import Builder, constant, uint
from shader_lsp.backend.ir.builtins import image_methods
from shader_lsp.backend.ir.builtins.registry import BuiltinCall, lowers
from shader_lsp.backend.ir.builtins.synchronization import atomic, atomic_target
from shader_lsp.backend.ir.lowering.bounds_checks import array_length
from shader_lsp.backend.ir.lowering.places import Memory
from shader_lsp.backend.ir.model import Ptr, Space, Value
from shader_lsp.backend.ir.shapes import part_count, part_type, scalar_of
from shader_lsp.semantics.layout import SCALAR, STD430, Layout, layout_of
from shader_lsp.semantics.model.qualifiers import Qualifiers
from shader_lsp.semantics.model.types import (
    BOOL,
    INT,
    UINT,
    UINT16,
    Array,
    Image,
    Kind,
    Member,
    Scalar,
    Struct,
    Type,
    vector,
)

_COUNTER = Struct("Counter", (Member("count", INT, None),), None, is_block=True)
_WORD = 4  # bytes


def _elements(call: BuiltinCall) -> Memory:
    return call.memory().part(call.b, 0)


def _count(call: BuiltinCall, step: int) -> Value:
    """Moves the buffer's counter, and gives the index of the element that this adds or removes."""
    lowering, buffer = call.frame.lowering, call.memory()
    if buffer.path:
        raise call.unsupported("on an element of an array of buffers")
    if buffer.root not in lowering.counters:
        pointer = Ptr(_COUNTER, Space.STORAGE, layout_of(_COUNTER, STD430), is_block=True)
        layout = getattr(buffer.root, "qualifiers", Qualifiers()).layout
        qualifiers = Qualifiers(layout={"set": layout.get("set") or 0, "binding": layout.get("counter_binding")})
        lowering.counters[buffer.root] = lowering.add_global(
            f"{buffer.root.name}_counter", pointer, qualifiers, buffer.root.source
        )
    old = atomic(call.b, "Add", Memory.at(lowering.counters[buffer.root]).part(call.b, 0), constant(INT, step))
    return old if step > 0 else call.b.apply("sub", old, 1)


@lowers("{In,De}crementCounter")
def _move_counter(call: BuiltinCall) -> Value:
    return _count(call, 1 if call.operation.startswith("In") else -1)


@lowers("Consume")
def _consume(call: BuiltinCall) -> Value:
    return _elements(call).part(call.b, _count(call, -1)).load(call.b)


def append(call: BuiltinCall) -> None:
    _elements(call).part(call.b, _count(call, 1)).store(call.b, call[1])


@lowers("GetDimensions")
def _dimensions(call: BuiltinCall) -> None:
    if isinstance(call.places[0].type, Image):
        image_methods.dimensions(call)
        return
    elements = _elements(call)
    length, layout = array_length(call.b, elements), elements.pointer_type.layout
    if "bytes" in call.named:
        call.write("bytes", call.b.apply("mul", length, _WORD))
    elif layout:
        call.write("count", length)
        call.write("stride", uint(layout.array_stride or 0))


def _scalar_offsets(type_: Type, layout: Layout, base: int = 0) -> Iterator[tuple[Scalar, int]]:
    if isinstance(type_, Struct):
        for member, placed in zip(type_.members, layout.members, strict=True):
            yield from _scalar_offsets(member.type, placed.layout, base + placed.offset)
    elif isinstance(type_, Array) and layout.element:
        for index in range(part_count(type_)):
            yield from _scalar_offsets(part_type(type_), layout.element, base + index * (layout.array_stride or 0))
    else:
        scalar = scalar_of(type_)
        yield from ((scalar, base + offset) for offset in range(0, layout.size, scalar.bits // 8))


def _word(call: BuiltinCall, offset: int = 0) -> Memory:
    address = call.b.apply("add", call["address"], offset) if offset else call["address"]
    return _elements(call).part(call.b, call.b.apply("shr", address, 2))


def _half_shift(b: Builder, address: Value, offset: int) -> Value:
    return b.apply("mul", b.apply("and", b.apply("add", address, offset), 2), 8)


def _load_scalar(call: BuiltinCall, scalar: Scalar, offset: int) -> Value:
    b, word = call.b, _word(call, offset).load(call.b)
    if scalar.bits == 64:
        word = b.join(word, _word(call, offset + _WORD).load(b))
    elif scalar.bits == 16:
        word = b.convert(b.apply("shr", word, _half_shift(b, call["address"], offset)), UINT16)
    return word if scalar is BOOL else b.bitcast(word, scalar)


@lowers("Load{,2,3,4}")
def _load(call: BuiltinCall) -> Value:
    if isinstance(call.places[0].type, Image):
        return image_methods.load(call)
    if "status" in call.named:
        raise call.unsupported("with a status, which Vulkan's buffers do not give")
    if "address" not in call.named:
        return _elements(call).part(call.b, call[1]).load(call.b)
    scalars = [_load_scalar(call, *each) for each in _scalar_offsets(call.type, layout_of(call.type, SCALAR))]
    return call.b.assemble(call.type, iter(scalars))


@lowers("Store{,2,3,4}")
def _store(call: BuiltinCall) -> None:
    b, data = call.b, call["data"]
    offsets = _scalar_offsets(data.type, layout_of(data.type, SCALAR))
    for value, (scalar, offset) in zip(b.scalars(data), offsets, strict=True):
        if scalar.bits == 64:
            for at, half in enumerate(b.parts(b.bitcast(value, vector(UINT, 2)))):
                _word(call, offset + at * _WORD).store(b, half)
        elif scalar.bits == 16:  # another invocation may be writing the word's other half
            word, shift = _word(call, offset), _half_shift(b, call["address"], offset)
            atomic(b, "And", word, b.apply("complement", b.apply("shl", uint(0xFFFF), shift)))
            atomic(b, "Or", word, b.apply("shl", b.convert(b.bitcast(value, UINT16), UINT), shift))
        else:
            _word(call, offset).store(b, b.convert(value, UINT) if scalar is BOOL else b.bitcast(value, UINT))


def _at_address(call: BuiltinCall, type_: Type) -> Memory:
    holder = Struct("Addressed", (Member("value", type_, None),), None, is_block=True)
    pointer = Ptr(holder, Space.PHYSICAL, layout_of(holder, SCALAR), is_block=True)
    return Memory.at(call.b.emit("convert", pointer, call["address"])).part(call.b, 0)


@lowers("RawBufferLoad")
def _load_from_address(call: BuiltinCall) -> Value:
    return _at_address(call, call.type).load(call.b)


@lowers("RawBufferStore")
def _store_at_address(call: BuiltinCall) -> None:
    _at_address(call, call["data"].type).store(call.b, call["data"])


@lowers("Interlocked{Add,And,Or,Xor,Min,Max,Exchange,ExchangeFloat}|InterlockedCompare{Store,Exchange}{,FloatBitwise}")
def _interlocked(call: BuiltinCall) -> None:
    b, name = call.b, call.operation.removeprefix("Interlocked").partition("Float")[0]
    operands = [call[each] for each in ("compare", "data") if each in call.named]
    operation, is_raw, given = (
        "CompSwap" if name.startswith("Compare") else name,
        "address" in call.named,
        scalar_of(operands[-1].type),
    )
    if is_raw and given.kind is Kind.INT and name in ("Min", "Max"):
        operation = f"Signed{name}"
    if is_raw:
        old = b.bitcast(atomic(b, operation, _word(call), *[b.bitcast(each, UINT) for each in operands]), given)
    else:
        old = atomic(b, operation, atomic_target(call), *operands)
    if "original" in call.named:
        call.write("original", old)
