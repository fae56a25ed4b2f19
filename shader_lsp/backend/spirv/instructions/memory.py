"""Loads, stores and accesses. A value changes type on its way into or out of memory that has a layout."""

from dataclasses import replace

from shader_lsp.backend.ir.builder import constant, known_integer
from shader_lsp.backend.ir.model import Instruction, Ptr, Space, SpecializedArray, UnsupportedError, Value
from shader_lsp.backend.ir.shapes import holds_rows, is_native, part_count, part_pointer, part_type
from shader_lsp.backend.spirv.assembly import Id, Operand, Word
from shader_lsp.backend.spirv.decorations import require_for_builtin
from shader_lsp.backend.spirv.emitter import Emitter
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.types import (
    BOOL,
    UINT,
    Array,
    BufferReference,
    Dimension,
    Image,
    ImageUse,
    Matrix,
    Numeric,
    Scalar,
    Struct,
    Type,
    Vector,
    contains,
    innermost,
)


def pointer_type(value: Value) -> Ptr:
    assert isinstance(value.type, Ptr)
    return value.type


def access(e: Emitter, instruction: Instruction) -> Id:
    whole, *path = instruction.operands
    if not isinstance(whole.type, Ptr):
        index = known_integer(path[0])
        if index is None:
            return e.value("OpVectorExtractDynamic", instruction.type, whole, path[0])
        return e.value("OpCompositeExtract", instruction.type, whole, index)
    pointer = whole.type
    if path[0] in e.nonuniform and isinstance(pointer.pointee, Array) and (indexing := _indexing_capability(pointer)):
        e.assembly.require(indexing)
    for step in path:
        index = known_integer(step) or 0
        if pointer.is_block and isinstance(pointer.pointee, Struct):
            require_for_builtin(e.assembly, pointer.pointee.members[index].qualifiers.builtin, e.stage)
        pointer = part_pointer(pointer, index)
    return e.value("OpAccessChain", instruction.type, whole, *path)


def _indexing_capability(pointer: Ptr) -> str:
    inner = innermost(pointer.pointee)
    if pointer.is_block:
        buffers = {
            Space.UNIFORM: "UniformBufferArrayNonUniformIndexing",
            Space.STORAGE: "StorageBufferArrayNonUniformIndexing",
        }
        return buffers.get(pointer.space, "")
    if not isinstance(inner, Image):
        return "SampledImageArrayNonUniformIndexing" if pointer.space is Space.HANDLE else ""
    is_storage = inner.use is ImageUse.STORAGE
    if inner.dimension is Dimension.SUBPASS:
        return "InputAttachmentArrayNonUniformIndexing"
    if inner.dimension is Dimension.BUFFER:
        return (
            "StorageTexelBufferArrayNonUniformIndexing" if is_storage else "UniformTexelBufferArrayNonUniformIndexing"
        )
    return "StorageImageArrayNonUniformIndexing" if is_storage else "SampledImageArrayNonUniformIndexing"


def load(e: Emitter, instruction: Instruction) -> Id:
    (source,) = instruction.operands
    pointer = pointer_type(source)
    if pointer.space is Space.OUTPUT and e.stage is Stage.MESH:
        raise UnsupportedError("a read of a mesh shader's output, which Vulkan forbids")
    stored = e.value("OpLoad", e.declarations.pointee(pointer), source, *memory_operands(e, source, is_loading=True))
    return _converted(e, stored, pointer, is_loading=True)


def store(e: Emitter, instruction: Instruction) -> None:
    target, value = instruction.operands
    pointer = pointer_type(target)
    stored = _converted(e, e.id(value), pointer, is_loading=False)
    e.do("OpStore", target, stored, *memory_operands(e, target, is_loading=False))


def memory_operands(e: Emitter, target: Value, *, is_loading: bool) -> list[Operand | Value]:
    pointer = pointer_type(target)
    is_volatile, scope = e.sharing.of(target) if pointer.space is not Space.HANDLE else (False, None)
    bits = ["Volatile"] * is_volatile
    operands: list[Operand | Value] = []
    if pointer.space is Space.PHYSICAL:  # the alignment of the widest scalar, which every layout keeps
        bits.append("Aligned")
        operands.append(next((size for size in (8, 4, 2) if _has_scalar_of(pointer.pointee, size)), 1))
    if scope:
        bits += ["MakePointerVisible" if is_loading else "MakePointerAvailable", "NonPrivatePointer"]
        operands.append(scope)
    return [Word("MemoryAccess", "|".join(bits)), *operands] if bits else []


def _has_scalar_of(type_: Type, size: int) -> bool:
    return contains(
        type_,
        lambda part: (
            size == 8
            if isinstance(part, BufferReference)
            else isinstance(part, Numeric) and part.scalar.bits == size * 8
        ),
    )


def _is_rearranged(type_: Type) -> bool:
    """Whether memory may hold it in another form than a value's, and not merely at other offsets."""
    return isinstance(type_, Numeric) and (type_.scalar is BOOL or (isinstance(type_, Matrix) and not is_native(type_)))


def _converted(e: Emitter, value: Id, pointer: Ptr, *, is_loading: bool) -> Id:
    type_ = pointer.pointee
    plain, stored = e.declarations.type(type_), e.declarations.pointee(pointer)
    target = plain if is_loading else stored
    if plain is stored:
        return value
    if isinstance(type_, Scalar | Vector):
        one, zero = (constant(type_.with_scalar(UINT), number) for number in (1, 0))
        return (
            e.value("OpINotEqual", plain, value, zero) if is_loading else e.value("OpSelect", stored, value, one, zero)
        )
    if e.assembly.version >= (1, 4) and not contains(type_, _is_rearranged):
        return e.value("OpCopyLogical", target, value)
    if isinstance(type_, SpecializedArray):
        raise UnsupportedError("a copy of a whole array whose length the host can override")
    if isinstance(type_, Matrix) and holds_rows(pointer):
        return _converted_rows(e, value, pointer, type_, is_loading)
    parts = []
    for index in range(part_count(type_)):
        inner = part_pointer(pointer, index)
        part = e.value(
            "OpCompositeExtract", e.declarations.pointee(inner) if is_loading else inner.pointee, value, index
        )
        parts.append(_converted(e, part, inner, is_loading=is_loading))
    return e.value("OpCompositeConstruct", target, *parts)


def _converted_rows(e: Emitter, value: Id, pointer: Ptr, type_: Matrix, is_loading: bool) -> Id:
    """Between an array of rows in memory and a value's array of columns."""
    row = part_pointer(pointer)
    entry = replace(row, pointee=type_.scalar)
    count, width = (type_.columns, type_.rows) if is_loading else (type_.rows, type_.columns)
    entry_type = e.declarations.pointee(entry) if is_loading else type_.scalar
    lines = []
    for line in range(count):
        found = [
            e.value("OpCompositeExtract", entry_type, value, other, *[line] * (count > 1)) for other in range(width)
        ]
        entries = [_converted(e, each, entry, is_loading=is_loading) for each in found]
        line_type = part_type(type_) if is_loading else e.declarations.pointee(row)
        lines.append(e.value("OpCompositeConstruct", line_type, *entries) if width > 1 else entries[0])
    return e.value("OpCompositeConstruct", type_ if is_loading else e.declarations.pointee(pointer), *lines)
