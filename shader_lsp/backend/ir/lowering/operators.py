"""Operators, conversions and constructors, on values."""

from collections.abc import Sequence

from shader_lsp.backend.ir.builder import Builder, constant, zero
from shader_lsp.backend.ir.lowering.frame import Frame
from shader_lsp.backend.ir.model import Constant, Value
from shader_lsp.backend.ir.shapes import is_native, numeric, part_type, scalar_of
from shader_lsp.semantics.model import values
from shader_lsp.semantics.model.tree import Op
from shader_lsp.semantics.model.types import (
    BOOL,
    UINT,
    UINT64,
    BufferReference,
    Kind,
    Matrix,
    Numeric,
    Scalar,
    Type,
    Vector,
    matrix,
    scalar_or_vector,
)

OPERATIONS = {
    Op.ADD: "add",
    Op.SUBTRACT: "sub",
    Op.MULTIPLY: "mul",
    Op.DIVIDE: "div",
    Op.REMAINDER: "rem",
    Op.SHIFT_LEFT: "shl",
    Op.SHIFT_RIGHT: "shr",
    Op.BIT_AND: "and",
    Op.BIT_OR: "or",
    Op.BIT_XOR: "xor",
    Op.LOGICAL_AND: "and",
    Op.LOGICAL_OR: "or",
    Op.EQUAL: "eq",
    Op.NOT_EQUAL: "neq",
    Op.LESS: "lt",
    Op.LESS_EQUAL: "lte",
    Op.GREATER: "gt",
    Op.GREATER_EQUAL: "gte",
    Op.NEGATE: "negation",
    Op.NOT: "not",
    Op.COMPLEMENT: "complement",
}
_SIGNIFICAND_BITS = {16: 11, 32: 24, 64: 53}
_LARGEST_HALF = 65504


def binary(frame: Frame, op: Op, type_: Type, left: Value, right: Value) -> Value:
    b, conventions = frame.b, frame.lowering.conventions
    if op is Op.MATRIX_MULTIPLY:
        return product(b, type_, left, right)
    if op in (Op.EQUAL, Op.NOT_EQUAL) and type_ is BOOL:
        return _compare_whole(b, op is Op.EQUAL, left, right)
    if isinstance(left.type, BufferReference):
        return b.convert(b.apply(OPERATIONS[op], b.convert(left, UINT64), right), type_)
    scalar = scalar_of(left.type)
    if scalar is BOOL and op in (Op.LESS, Op.LESS_EQUAL, Op.GREATER, Op.GREATER_EQUAL):
        left, right = b.cast(left, UINT), b.cast(right, UINT)
    elif op in (Op.SHIFT_LEFT, Op.SHIFT_RIGHT) and conventions.masks_shifts:
        if not all(0 <= count < scalar.bits for count in _known(right) or [-1]):
            right = b.apply("and", right, scalar.bits - 1)
    elif op in (Op.DIVIDE, Op.REMAINDER) and scalar.is_integer and conventions.defines_overflow:
        right = _safe_divisor(b, left, right)
        if op is Op.REMAINDER and scalar.kind is Kind.INT:  # Vulkan leaves that of a negative number undefined
            return b.apply("sub", left, b.apply("mul", b.apply("div", left, right), right))
    return b.apply(OPERATIONS[op], left, right)


def _known(value: Value) -> list[values.Number]:
    return values.components(value.value) if isinstance(value, Constant) and value.value is not None else []


def _safe_divisor(b: Builder, left: Value, right: Value) -> Value:
    if all(divisor not in (0, -1) for divisor in _known(right) or [0]):
        return right
    scalar = scalar_of(left.type)
    is_unsafe = b.apply("eq", right, 0)
    if scalar.kind is Kind.INT:
        overflows = b.apply("and", b.apply("eq", left, values.integer_range(scalar).start), b.apply("eq", right, -1))
        is_unsafe = b.apply("or", is_unsafe, overflows)
    return b.select(is_unsafe, constant(scalar, 1), right)


def _compare_whole(b: Builder, is_equal: bool, left: Value, right: Value) -> Value:
    if isinstance(left.type, BufferReference):
        left, right = b.convert(left, UINT64), b.convert(right, UINT64)
    if isinstance(left.type, Scalar | Vector):
        each = b.apply("eq" if is_equal else "neq", left, right)
        return each if each.type is BOOL else b.emit("all" if is_equal else "any", BOOL, each)
    parts = [_compare_whole(b, is_equal, *both) for both in zip(b.parts(left), b.parts(right), strict=True)]
    return b.reduce("and" if is_equal else "or", parts) if parts else constant(BOOL, is_equal)


def dot(b: Builder, left: Value, right: Value) -> Value:
    if isinstance(left.type, Vector) and left.type.scalar.is_float:
        return b.emit("dot", left.type.scalar, left, right)
    return b.reduce("add", b.parts(b.apply("mul", left, right)))


def product(b: Builder, type_: Type, left: Value, right: Value) -> Value:
    """Of linear algebra. It is spelled out for the matrices that SPIR-V does not have."""
    matrices = [each.type for each in (left, right) if isinstance(each.type, Matrix)]
    if not matrices:
        return dot(b, left, right)
    if all(map(is_native, matrices)):
        return b.emit("product", type_, left, right)
    if not isinstance(left.type, Matrix):
        return b.join(*[dot(b, left, column) for column in b.parts(right)])
    if isinstance(right.type, Matrix):
        return b.construct(type_, [product(b, part_type(type_), left, column) for column in b.parts(right)])
    return b.reduce("add", [b.apply("mul", *both) for both in zip(b.parts(left), b.parts(right), strict=True)])


def transpose(b: Builder, value: Value) -> Value:
    assert isinstance(value.type, Matrix)
    rows, type_ = value.type.rows, matrix(value.type.scalar, value.type.rows, value.type.columns)
    if is_native(type_):
        return b.emit("transpose", type_, value)
    scalars = b.scalars(value)
    return b.construct(type_, [b.join(*scalars[row::rows]) for row in range(rows)])


def convert(frame: Frame, value: Value, type_: Type) -> Value:
    source = value.type
    if isinstance(source, Numeric) and isinstance(type_, Numeric):
        if source.scalar.is_float and type_.scalar.is_integer and frame.lowering.conventions.defines_overflow:
            value = frame.b.apply("clamp", value, *_exact_range(source.scalar, type_.scalar))
        if isinstance(source, Vector | Matrix) and source.with_scalar(type_.scalar) is not type_:
            return construct(frame.b, type_, [frame.b.cast(value, type_.scalar)])
    return frame.b.convert(value, type_)


def _exact_range(source: Scalar, target: Scalar) -> tuple[float, float]:
    """The least and greatest floats that the integer type can hold."""
    bounds = values.integer_range(target)
    highest = bounds.stop - max(bounds.stop >> _SIGNIFICAND_BITS[source.bits], 1)
    if source.bits == 16:
        return max(bounds.start, -_LARGEST_HALF), min(highest, _LARGEST_HALF)
    return bounds.start, highest


def construct(b: Builder, type_: Type, operands: Sequence[Value]) -> Value:
    """As `tree.Construct` describes."""
    if not operands:
        return zero(type_)
    if not isinstance(type_, Numeric):
        return b.construct(type_, [b.convert(each, part_type(type_, at)) for at, each in enumerate(operands)])
    only = operands[0] if len(operands) == 1 else None
    if only and only.type is type_:
        return only
    if isinstance(type_, Matrix) and only and isinstance(only.type, Scalar | Matrix):
        return _matrix_from_one(b, type_, only)
    if only and isinstance(only.type, Scalar):
        return b.splat(only, type_)
    if only and isinstance(only.type, Vector) and not isinstance(type_, Matrix):
        return b.swizzle(only, range(type_.components))
    shapes = [numeric(operand.type) for operand in operands]
    if sum(shape.components for shape in shapes) == type_.components:
        is_flat = isinstance(type_, Vector) and not any(isinstance(shape, Matrix) for shape in shapes)
        if is_flat or all(shape is part_type(type_) for shape in shapes):
            return b.construct(type_, operands)
    return b.assemble(type_, (each for operand in operands for each in b.scalars(operand)))


def _matrix_from_one(b: Builder, type_: Matrix, source: Value) -> Value:
    def column(index: int) -> Value:
        diagonal = source if isinstance(source.type, Scalar) else constant(type_.scalar, 1)
        entries = [diagonal if row == index else constant(type_.scalar, 0) for row in range(type_.rows)]
        if isinstance(source.type, Matrix) and index < source.type.columns:
            kept = min(type_.rows, source.type.rows)
            entries[:kept] = [b.swizzle(b.extract(source, index), range(kept))]
        return b.construct(scalar_or_vector(type_.scalar, type_.rows), entries)

    return b.construct(type_, [column(index) for index in range(type_.columns)])
