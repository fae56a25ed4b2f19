"""Buffer references (GL_EXT_buffer_reference): casts and address arithmetic, spelled out on 64-bit integers."""

from shader_lsp.languages.glsl.checking.context import Context
from shader_lsp.languages.glsl.types.conversions import to_scalar
from shader_lsp.semantics.layout import is_runtime_sized, layout_of, round_up
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Block, Phase
from shader_lsp.semantics.model.tree import Expression, Op
from shader_lsp.semantics.model.types import INT64, UINT, UINT64, BufferReference, Scalar, Type, vector
from shader_lsp.source import codes
from shader_lsp.source.environment import Key
from shader_lsp.source.spans import Extent

REFERENCED_BLOCK = Key[Block]("reference")  # for each reference type's name
_DEFAULT_ALIGN = 16
_ADDRESSES = (UINT64, vector(UINT, 2))


def _block(context: Context, reference: BufferReference, where: Extent) -> Block | None:
    if block := context.environment.state(REFERENCED_BLOCK.of(reference.name)):
        return block
    if not context.may_be_skipped(reference.name):
        context.report(codes.INVALID_TYPE, where, f"'{reference.name}' is declared, but its members are not yet")
    return None


def dereference(context: Context, value: Expression, reference: BufferReference) -> Expression:
    block = _block(context, reference, value)
    return tree.Dereference(value.start, value.end, block.struct, value) if block else context.invalid(value, value)


def can_cast(source: Type, target: Type) -> bool:
    if isinstance(source, BufferReference):
        return isinstance(target, BufferReference) or target in _ADDRESSES
    return isinstance(target, BufferReference) and source in _ADDRESSES


def cast(where: Extent, type_: Type, value: Expression, *, is_implicit: bool = True) -> Expression:
    """A constant address stays constant on its way through references, which is how shaders write `sizeof`."""
    source = value
    while isinstance(source, tree.Convert) and isinstance(source.type, BufferReference):
        source = source.operand
    address = source.value if source.type == type_ else None
    return tree.Convert(where.start, where.end, type_, value, is_implicit, phase=value.phase, value=address)


def _stride(context: Context, reference: BufferReference, where: Extent, scalar: Scalar) -> Expression:
    context.require(where, "reference-arithmetic")
    if (block := _block(context, reference, where)) is None:
        return context.invalid(where)
    if is_runtime_sized(block.struct):
        message = f"'{block.name}' ends in an array of no fixed size, so its references cannot be counted in steps"
        return context.reject(codes.INVALID_OPERANDS, where, message)
    align = block.struct.members[0].qualifiers.layout.get("buffer_reference_align") if block.struct.members else None
    size = round_up(layout_of(block.struct, block.rules, block.is_row_major).size, align or _DEFAULT_ALIGN)
    return tree.Literal(where.start, where.start, scalar, phase=Phase.CONSTANT, value=size)


def byte_offset(context: Context, reference: BufferReference, steps: Expression) -> Expression:
    wide = to_scalar(context, steps, UINT64)
    stride = _stride(context, reference, steps, UINT64)
    return context.folded(tree.Binary(steps.start, steps.end, UINT64, Op.MULTIPLY, wide, stride))


def _address(value: Expression) -> Expression:
    return cast(value, UINT64, value)


def stepped(context: Context, where: Extent, op: Op, value: Expression, steps: Expression) -> Expression:
    assert isinstance(value.type, BufferReference)
    address = tree.Binary(where.start, where.end, UINT64, op, _address(value), byte_offset(context, value.type, steps))
    return cast(where, value.type, context.folded(address))


def distance(context: Context, where: Extent, left: Expression, right: Expression) -> Expression:
    assert isinstance(left.type, BufferReference)
    difference = tree.Binary(where.start, where.end, UINT64, Op.SUBTRACT, _address(left), _address(right))
    stride = _stride(context, left.type, where, INT64)
    return tree.Binary(where.start, where.end, INT64, Op.DIVIDE, to_scalar(context, difference, INT64), stride)
