"""Vulkan's memory model has no `Coherent` or `Volatile` variables: each access says how far its effect must reach."""

from shader_lsp.backend.ir.builder import known_integer, uint
from shader_lsp.backend.ir.model import Constant, Global, Instruction, Parameter, Program, Ptr, Scope, Space, Value
from shader_lsp.backend.ir.shapes import part_type
from shader_lsp.backend.spirv.assembly import Assembly
from shader_lsp.semantics.model.types import Image, Struct, Type, contains

SHARED_WITHIN = {  # the widest first
    "devicecoherent": Scope.DEVICE,
    "volatile": Scope.QUEUE_FAMILY,
    "coherent": Scope.QUEUE_FAMILY,
    "globallycoherent": Scope.QUEUE_FAMILY,
    "queuefamilycoherent": Scope.QUEUE_FAMILY,
    "shadercallcoherent": Scope.SHADER_CALL,
    "workgroupcoherent": Scope.WORKGROUP,
    "subgroupcoherent": Scope.SUBGROUP,
    "nonprivate": Scope.SUBGROUP,
}
_VOLATILE_SEMANTICS = 0x8000
_OUTPUT_SEMANTICS = 0x1008  # acquire and release
_SHARED_SPACES = (Space.STORAGE, Space.PHYSICAL, Space.WORKGROUP, Space.HANDLE, Space.IMAGE)
_CHANGING_BUILTINS = ("HelperInvocation", "RayTmaxKHR", "Subgroup", "SMIDNV", "WarpIDNV")


class Sharing:
    """Follows the qualifiers of variables and members to the pointers and images that come from them."""

    def __init__(self, assembly: Assembly, program: Program) -> None:
        self._assembly, self._program = assembly, program
        self._flags: dict[Value, frozenset[str]] = {}

    def follow(self, instruction: Instruction) -> None:
        if not self._program.needs_memory_model or not isinstance(instruction.type, Ptr | Image):
            return
        if instruction.op == "access" and isinstance(pointer := instruction.operands[0].type, Ptr):
            flags, type_ = self._flags_of(instruction.operands[0]), pointer.pointee
            for index in (known_integer(step) or 0 for step in instruction.operands[1:]):
                flags |= type_.members[index].qualifiers.flags if isinstance(type_, Struct) else frozenset()
                type_ = part_type(type_, index)
            self._flags[instruction] = flags
        elif instruction.operands:
            self._flags[instruction] = self._flags_of(instruction.operands[0])

    def _flags_of(self, value: Value) -> frozenset[str]:
        if isinstance(value, Global):
            is_changing = value.qualifiers.builtin.startswith(_CHANGING_BUILTINS)
            is_shared = value.type.space is Space.WORKGROUP
            return value.qualifiers.flags | frozenset(["volatile"] * is_changing + ["workgroupcoherent"] * is_shared)
        if isinstance(value, Parameter) and isinstance(value.type, Ptr):  # any variable of its type may be passed
            return frozenset().union(
                *[self._flags_of(each) for each in self._program.globals if each.type == value.type]
            )
        return self._flags.get(value, frozenset())

    def of(self, value: Value) -> tuple[bool, Constant | None]:
        """Whether an access through it is volatile, and the scope with which it is shared."""
        if not self._program.needs_memory_model:
            return False, None
        flags, pointer = self._flags_of(value), value.type if isinstance(value.type, Ptr) else None
        if pointer:
            flags |= {flag for flag in SHARED_WITHIN if _has_member_with(pointer.pointee, flag)}
        scope = next((scope for flag, scope in SHARED_WITHIN.items() if flag in flags), None)
        is_shared = not pointer or pointer.space in _SHARED_SPACES
        return "volatile" in flags, self._scope(scope) if scope and is_shared else None

    def _scope(self, scope: int) -> Constant:
        if scope == Scope.DEVICE:
            self._assembly.require("VulkanMemoryModelDeviceScope")
        return uint(scope)

    def ordered(self, instruction: Instruction) -> list[Value]:
        """The instruction's operands. Those of an atomic operation or a barrier are adjusted to the model."""
        op, operands = instruction.op, [*instruction.operands]
        if not self._program.needs_memory_model or not op.startswith(("atomic", "control_barrier", "memory_barrier")):
            return operands
        at = 0 if op == "memory_barrier" else 1
        scope = known_integer(operands[at]) or 0
        if op == "control_barrier" and scope == Scope.INVOCATION and not known_integer(operands[2]):  # that of a patch
            return [operands[0], uint(Scope.WORKGROUP), uint(_OUTPUT_SEMANTICS)]
        operands[at] = self._scope(scope)
        if op.startswith("atomic") and "volatile" in self._flags_of(operands[0]):
            for position in (2, 3) if op == "atomicCompSwap" else (2,):
                operands[position] = uint((known_integer(operands[position]) or 0) | _VOLATILE_SEMANTICS)
        return operands


def _has_member_with(type_: Type, flag: str) -> bool:
    return contains(
        type_, lambda part: isinstance(part, Struct) and any(flag in each.qualifiers.flags for each in part.members)
    )
