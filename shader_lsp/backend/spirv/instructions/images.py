"""Sampling, reading and writing images."""

from shader_lsp.backend.ir.model import Constant, Instruction, Override, UnsupportedError, Value
from shader_lsp.backend.spirv.assembly import Id, Operand, Word
from shader_lsp.backend.spirv.emitter import Emitter
from shader_lsp.backend.spirv.image_types import format_of
from shader_lsp.semantics.model.types import VOID, Dimension, Image, Struct

# Each has the plain opcode, then the one that compares. A sample's go on with the two that take an explicit level.
OPERATIONS = {
    "sample": "OpImageSampleImplicitLod OpImageSampleDrefImplicitLod "
    "OpImageSampleExplicitLod OpImageSampleDrefExplicitLod",
    "sample_projected": "OpImageSampleProjImplicitLod OpImageSampleProjDrefImplicitLod "
    "OpImageSampleProjExplicitLod OpImageSampleProjDrefExplicitLod",
    "gather": "OpImageGather OpImageDrefGather",
    "fetch": "OpImageFetch",
    "read": "OpImageRead",
    "write": "OpImageWrite",
}
_SPARSE = {
    "sample": "OpImageSparseSampleImplicitLod OpImageSparseSampleDrefImplicitLod "
    "OpImageSparseSampleExplicitLod OpImageSparseSampleDrefExplicitLod",
    "gather": "OpImageSparseGather OpImageSparseDrefGather",
    "fetch": "OpImageSparseFetch",
    "read": "OpImageSparseRead",
}
_FIXED = ("compare", "component", "data")
_OPTIONAL = {
    "bias": "Bias",
    "lod": "Lod",
    "dPdx": "Grad",
    "offsets": "ConstOffsets",
    "sample": "Sample",
    "lodClamp": "MinLod",
}


def write(e: Emitter, instruction: Instruction) -> Id | None:
    image, coord, *rest = instruction.operands
    given = dict(zip(map(str, instruction.detail), rest, strict=True))
    choices = (_SPARSE if isinstance(instruction.type, Struct) else OPERATIONS)[instruction.op].split()
    is_explicit = instruction.op.startswith("sample") and ("lod" in given or "dPdx" in given)
    op = choices[2 * is_explicit + ("compare" in given)]
    assert isinstance(image.type, Image)
    is_unknown = format_of(image.type.format) == "Unknown" and image.type.dimension is not Dimension.SUBPASS
    if instruction.op in ("read", "write") and is_unknown:
        e.assembly.require(
            "StorageImageReadWithoutFormat" if instruction.op == "read" else "StorageImageWriteWithoutFormat"
        )
    operands: list[Operand | Value] = [image, coord, *(given.pop(role) for role in _FIXED if role in given)]
    # The IR has them in the order of their bits.
    mask, optional = [_bit(instruction, *each) for each in given.items() if each[0] != "dPdy"], [*given.values()]
    is_volatile, scope = e.sharing.of(image) if instruction.op in ("read", "write") else (False, None)
    if scope:
        mask += ["MakeTexelVisible" if instruction.op == "read" else "MakeTexelAvailable", "NonPrivateTexel"]
        optional.append(scope)
    if mask := mask + ["VolatileTexel"] * is_volatile:
        operands += [Word("ImageOperands", "|".join(mask)), *optional]
    if instruction.type is VOID:
        e.do(op, *operands)
        return None
    return e.value(op, instruction.type, *operands)


def _bit(instruction: Instruction, role: str, value: Value) -> str:
    is_constant = isinstance(value, Constant | Override)
    if role.startswith("offset") and not is_constant and (role, instruction.op) != ("offset", "gather"):
        raise UnsupportedError("a texel offset that is not a constant")
    return _OPTIONAL.get(role) or ("ConstOffset" if is_constant else "Offset")
