"""Atomics and barriers. Their scopes and semantics are constants with SPIR-V's numbers, as they are in GLSL."""

from enum import IntFlag

from shader_lsp.backend.ir.builder import Builder, known_integer, uint
from shader_lsp.backend.ir.builtins.images import Texel, texel_memory
from shader_lsp.backend.ir.builtins.registry import BuiltinCall, lowers
from shader_lsp.backend.ir.lowering.places import Memory
from shader_lsp.backend.ir.model import Scope, Space, Value
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.types import VOID


class Orders(IntFlag):
    NOTHING = 0
    ACQUIRE_RELEASE = 0x8
    BUFFERS = 0x40
    SHARED = 0x100
    IMAGES = 0x800
    ALL = BUFFERS | SHARED | IMAGES


_NEEDS_MEMORY_MODEL = 0xF000  # output memory, availability, visibility and volatility

# The scope that waits, if any; the scope that sees the memory; and the memory.
_BARRIERS: dict[str, tuple[Scope | None, Scope, Orders]] = {
    "barrier": (Scope.WORKGROUP, Scope.WORKGROUP, Orders.SHARED),
    "memoryBarrier": (None, Scope.DEVICE, Orders.ALL),
    "memoryBarrierAtomicCounter": (None, Scope.DEVICE, Orders.BUFFERS),
    "memoryBarrierBuffer": (None, Scope.DEVICE, Orders.BUFFERS),
    "memoryBarrierImage": (None, Scope.DEVICE, Orders.IMAGES),
    "memoryBarrierShared": (None, Scope.DEVICE, Orders.SHARED),
    "groupMemoryBarrier": (None, Scope.WORKGROUP, Orders.ALL),
    "subgroupBarrier": (Scope.SUBGROUP, Scope.SUBGROUP, Orders.ALL),
    "subgroupMemoryBarrier": (None, Scope.SUBGROUP, Orders.ALL),
    "subgroupMemoryBarrierBuffer": (None, Scope.SUBGROUP, Orders.BUFFERS),
    "subgroupMemoryBarrierImage": (None, Scope.SUBGROUP, Orders.IMAGES),
    "subgroupMemoryBarrierShared": (None, Scope.SUBGROUP, Orders.SHARED),
    "workgroupBarrier": (Scope.WORKGROUP, Scope.WORKGROUP, Orders.SHARED),
    "storageBarrier": (Scope.WORKGROUP, Scope.WORKGROUP, Orders.BUFFERS),
    "textureBarrier": (Scope.WORKGROUP, Scope.WORKGROUP, Orders.IMAGES),
    "GroupMemoryBarrier": (None, Scope.WORKGROUP, Orders.SHARED),
    "GroupMemoryBarrierWithGroupSync": (Scope.WORKGROUP, Scope.WORKGROUP, Orders.SHARED),
    "DeviceMemoryBarrier": (None, Scope.DEVICE, Orders.BUFFERS | Orders.IMAGES),
    "DeviceMemoryBarrierWithGroupSync": (Scope.WORKGROUP, Scope.DEVICE, Orders.BUFFERS | Orders.IMAGES),
    "AllMemoryBarrier": (None, Scope.DEVICE, Orders.ALL),
    "AllMemoryBarrierWithGroupSync": (Scope.WORKGROUP, Scope.DEVICE, Orders.ALL),
}


def barrier(b: Builder, waits: Scope | None, scope: Scope, memory: Orders) -> None:
    semantics = uint(memory and memory | Orders.ACQUIRE_RELEASE)
    if waits:
        b.do("control_barrier", uint(waits), uint(scope), semantics)
    else:
        b.do("memory_barrier", uint(scope), semantics)


def patch_barrier(b: Builder) -> None:
    barrier(b, Scope.WORKGROUP, Scope.INVOCATION, Orders.NOTHING)


@lowers(*_BARRIERS, "controlBarrier")
def _barrier(call: BuiltinCall) -> None:
    if "execution" in call.named:
        call.b.do("control_barrier", _scope(call, "execution"), _scope(call), _semantics(call))
    elif call.places:
        call.b.do("memory_barrier", _scope(call), _semantics(call))
    elif call.operation == "barrier" and call.frame.lowering.stage is Stage.TESS_CONTROL:
        patch_barrier(call.b)
    else:
        barrier(call.b, *_BARRIERS[call.operation])


@lowers("workgroupUniformLoad")
def _uniform_load(call: BuiltinCall) -> Value:
    barrier(call.b, *_BARRIERS["barrier"])
    value = call[0]
    barrier(call.b, *_BARRIERS["barrier"])
    return value


def _number(call: BuiltinCall, name: str) -> int:
    if (number := known_integer(call[name])) is None:
        raise call.unsupported(f"with a '{name}' that is not constant")
    return number


def _scope(call: BuiltinCall, name: str = "scope") -> Value:
    scope = _number(call, name)
    call.frame.lowering.program.needs_memory_model |= scope == Scope.QUEUE_FAMILY
    return uint(scope)


def _semantics(call: BuiltinCall, case: str = "") -> Value:
    bits = _number(call, f"storage{case}") | _number(call, f"semantics{case}")
    call.frame.lowering.program.needs_memory_model |= bool(bits & _NEEDS_MEMORY_MODEL)
    return uint(bits)


def atomic(b: Builder, operation: str, memory: Memory, *operands: Value) -> Value:
    """A relaxed one. `CompSwap` takes the value to compare with, then the new one."""
    scope = Scope.WORKGROUP if memory.pointer_type.space is Space.WORKGROUP else Scope.DEVICE
    ordering: list[Value] = [uint(scope), *[uint(0)] * (2 if operation == "CompSwap" else 1)]
    return _ordered_atomic(b, operation, memory, ordering, list(operands))


def _ordered_atomic(b: Builder, operation: str, memory: Memory, ordering: list[Value], operands: list[Value]) -> Value:
    operands = [b.convert(operand, memory.type) for operand in reversed(operands)]
    type_ = VOID if operation == "Store" else memory.type
    return b.emit(f"atomic{operation}", type_, memory.pointer(b), *ordering, *operands)


def atomic_target(call: BuiltinCall) -> Memory:
    target = call.places[0]
    if isinstance(target, Texel):
        return texel_memory(call.b, target.image, target.coord)
    memory = call.memory()
    if memory.pointer_type.space in (Space.FUNCTION, Space.PRIVATE):
        raise call.unsupported("on a variable that no other invocation can see")
    return memory


@lowers("{atomic,imageAtomic}{Add,Sub,Min,Max,And,Or,Xor,Exchange,CompSwap,Load,Store}")
def _atomic(call: BuiltinCall) -> Value:
    operation = call.operation.partition("tomic")[2]
    if call.operation.startswith("image"):
        memory = texel_memory(call.b, call.places[0], call["coord"], call.get("sample"))
        operands = [call[name] for name in ("compare", "data") if name in call.named]
    else:
        memory = atomic_target(call)
        operands = [call[at] for at in range(1, {"Load": 1, "CompSwap": 3}.get(operation, 2))]
    if "scope" not in call.named:
        return atomic(call.b, operation, memory, *operands)
    cases = ("Equal", "Unequal") if operation == "CompSwap" else ("",)
    return _ordered_atomic(
        call.b, operation, memory, [_scope(call), *[_semantics(call, each) for each in cases]], operands
    )


@lowers("atomicStore{Min,Max}")
def _store_extreme(call: BuiltinCall) -> None:
    atomic(call.b, call.operation[-3:], call.memory(), call.b.bitcast(call[1], call.places[0].type))


@lowers("atomicCompareExchangeWeak")
def _compare_exchange(call: BuiltinCall) -> Value:
    old = atomic(call.b, "CompSwap", call.memory(), call[1], call[2])
    return call.b.construct(call.type, [old, call.b.apply("eq", old, call[1])])


@lowers("atomicCounter{,Increment,Decrement}|atomicCounter{Add,Subtract,Min,Max,And,Or,Xor,Exchange,CompSwap}{,ARB}")
def _counter(call: BuiltinCall) -> Value:
    b, name = call.b, call.operation.removeprefix("atomicCounter").removesuffix("ARB")
    operation = {"": "Load", "Increment": "Add", "Decrement": "Sub", "Subtract": "Sub"}.get(name, name)
    operands = [uint(1)] if name.endswith("crement") else [call[at] for at in range(1, len(call.places))]
    old = atomic(b, operation, call.memory(), *operands)
    return b.apply("sub", old, 1) if name == "Decrement" else old
