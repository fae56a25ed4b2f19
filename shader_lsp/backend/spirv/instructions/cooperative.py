"""The instructions for cooperative matrices."""

from shader_lsp.backend.ir.builder import known_integer
from shader_lsp.backend.ir.model import Instruction, Value
from shader_lsp.backend.spirv.assembly import Id, Word
from shader_lsp.backend.spirv.emitter import Emitter
from shader_lsp.backend.spirv.instructions.memory import memory_operands

_BITS = (
    "MatrixASignedComponentsKHR",
    "MatrixBSignedComponentsKHR",
    "MatrixCSignedComponentsKHR",
    "MatrixResultSignedComponentsKHR",
    "SaturatingAccumulationKHR",
)


def _require_layout(e: Emitter, layout: Value) -> None:
    if (known_integer(layout) or 0) > 1:  # neither by row nor by column
        e.assembly.require("CooperativeMatrixLayoutsARM")


def _load(e: Emitter, instruction: Instruction) -> Id:
    _require_layout(e, instruction.operands[1])
    access = memory_operands(e, instruction.operands[0], is_loading=True)
    return e.value("OpCooperativeMatrixLoadKHR", instruction.type, *instruction.operands, *access)


def _store(e: Emitter, instruction: Instruction) -> None:
    _require_layout(e, instruction.operands[2])
    access = memory_operands(e, instruction.operands[0], is_loading=False)
    e.do("OpCooperativeMatrixStoreKHR", *instruction.operands, *access)


def _product(e: Emitter, instruction: Instruction) -> Id:
    names = "|".join(name for position, name in enumerate(_BITS) if int(instruction.detail[0]) >> position & 1)
    mask = [Word("CooperativeMatrixOperands", names)] if names else []
    return e.value("OpCooperativeMatrixMulAddKHR", instruction.type, *instruction.operands, *mask)


def _length(e: Emitter, instruction: Instruction) -> Id:
    return e.value("OpCooperativeMatrixLengthKHR", instruction.type, e.declarations.type(instruction.operands[0].type))


WRITERS = {
    "cooperative_load": _load,
    "cooperative_store": _store,
    "cooperative_product": _product,
    "cooperative_length": _length,
}
