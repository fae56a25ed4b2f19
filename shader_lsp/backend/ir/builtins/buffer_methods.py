"""The methods of HLSL's structured and byte-address buffers, and its `Interlocked` functions."""

from collections.abc import Iterator

from shader_lsp.backend.ir.builder import Builder, constant, uint
from shader_lsp.backend.ir.builtins import image_methods
from shader_lsp.backend.ir.builtins.arrays import array_length
from shader_lsp.backend.ir.builtins.registry import Use, lowers
from shader_lsp.backend.ir.builtins.synchronization import atomic, atomic_target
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


def _elements(use: Use) -> Memory:
    return use.memory().part(use.b, 0)


def _count(use: Use, step: int) -> Value:
    """Moves the buffer's counter, and gives the index of the element that this adds or removes."""
    lowering, buffer = use.frame.lowering, use.memory()
    if buffer.path:
        raise use.unsupported("on an element of an array of buffers")
    if buffer.root not in lowering.counters:
        pointer = Ptr(_COUNTER, Space.STORAGE, layout_of(_COUNTER, STD430), is_block=True)
        layout = getattr(buffer.root, "qualifiers", Qualifiers()).layout
        qualifiers = Qualifiers(layout={"set": layout.get("set") or 0, "binding": layout.get("counter_binding")})
        lowering.counters[buffer.root] = lowering.add_global(
            f"{buffer.root.name}_counter", pointer, qualifiers, buffer.root.source
        )
    old = atomic(use.b, "Add", Memory.at(lowering.counters[buffer.root]).part(use.b, 0), constant(INT, step))
    return old if step > 0 else use.b.apply("sub", old, 1)


@lowers("{In,De}crementCounter")
def _move_counter(use: Use) -> Value:
    return _count(use, 1 if use.operation.startswith("In") else -1)


@lowers("Consume")
def _consume(use: Use) -> Value:
    return _elements(use).part(use.b, _count(use, -1)).load(use.b)


def append(use: Use) -> None:
    _elements(use).part(use.b, _count(use, 1)).store(use.b, use[1])


@lowers("GetDimensions")
def _dimensions(use: Use) -> None:
    if isinstance(use.places[0].type, Image):
        image_methods.dimensions(use)
        return
    elements = _elements(use)
    length, layout = array_length(use.b, elements), elements.pointer_type.layout
    if "bytes" in use.named:
        use.write("bytes", use.b.apply("mul", length, _WORD))
    elif layout:
        use.write("count", length)
        use.write("stride", uint(layout.array_stride or 0))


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


def _word(use: Use, offset: int = 0) -> Memory:
    address = use.b.apply("add", use["address"], offset) if offset else use["address"]
    return _elements(use).part(use.b, use.b.apply("shr", address, 2))


def _half_shift(b: Builder, address: Value, offset: int) -> Value:
    return b.apply("mul", b.apply("and", b.apply("add", address, offset), 2), 8)


def _load_scalar(use: Use, scalar: Scalar, offset: int) -> Value:
    b, word = use.b, _word(use, offset).load(use.b)
    if scalar.bits == 64:
        word = b.join(word, _word(use, offset + _WORD).load(b))
    elif scalar.bits == 16:
        word = b.convert(b.apply("shr", word, _half_shift(b, use["address"], offset)), UINT16)
    return word if scalar is BOOL else b.bitcast(word, scalar)


@lowers("Load{,2,3,4}")
def _load(use: Use) -> Value:
    if isinstance(use.places[0].type, Image):
        return image_methods.load(use)
    if "status" in use.named:
        raise use.unsupported("with a status, which Vulkan's buffers do not give")
    if "address" not in use.named:
        return _elements(use).part(use.b, use[1]).load(use.b)
    scalars = [_load_scalar(use, *each) for each in _scalar_offsets(use.type, layout_of(use.type, SCALAR))]
    return use.b.assemble(use.type, iter(scalars))


@lowers("Store{,2,3,4}")
def _store(use: Use) -> None:
    b, data = use.b, use["data"]
    offsets = _scalar_offsets(data.type, layout_of(data.type, SCALAR))
    for value, (scalar, offset) in zip(b.scalars(data), offsets, strict=True):
        if scalar.bits == 64:
            for at, half in enumerate(b.parts(b.bitcast(value, vector(UINT, 2)))):
                _word(use, offset + at * _WORD).store(b, half)
        elif scalar.bits == 16:  # another invocation may be writing the word's other half
            word, shift = _word(use, offset), _half_shift(b, use["address"], offset)
            atomic(b, "And", word, b.apply("complement", b.apply("shl", uint(0xFFFF), shift)))
            atomic(b, "Or", word, b.apply("shl", b.convert(b.bitcast(value, UINT16), UINT), shift))
        else:
            _word(use, offset).store(b, b.convert(value, UINT) if scalar is BOOL else b.bitcast(value, UINT))


def _at_address(use: Use, type_: Type) -> Memory:
    holder = Struct("Addressed", (Member("value", type_, None),), None, is_block=True)
    pointer = Ptr(holder, Space.PHYSICAL, layout_of(holder, SCALAR), is_block=True)
    return Memory.at(use.b.emit("convert", pointer, use["address"])).part(use.b, 0)


@lowers("RawBufferLoad")
def _load_from_address(use: Use) -> Value:
    return _at_address(use, use.type).load(use.b)


@lowers("RawBufferStore")
def _store_at_address(use: Use) -> None:
    _at_address(use, use["data"].type).store(use.b, use["data"])


@lowers("Interlocked{Add,And,Or,Xor,Min,Max,Exchange,ExchangeFloat}|InterlockedCompare{Store,Exchange}{,FloatBitwise}")
def _interlocked(use: Use) -> None:
    b, name = use.b, use.operation.removeprefix("Interlocked").partition("Float")[0]
    operands = [use[each] for each in ("compare", "data") if each in use.named]
    operation, is_raw, given = (
        "CompSwap" if name.startswith("Compare") else name,
        "address" in use.named,
        scalar_of(operands[-1].type),
    )
    if is_raw and given.kind is Kind.INT and name in ("Min", "Max"):
        operation = f"Signed{name}"
    if is_raw:
        old = b.bitcast(atomic(b, operation, _word(use), *[b.bitcast(each, UINT) for each in operands]), given)
    else:
        old = atomic(b, operation, atomic_target(use), *operands)
    if "original" in use.named:
        use.write("original", old)
