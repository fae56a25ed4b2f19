"""The types of operators, given their checked operands."""

from functools import lru_cache

from shader_lsp.languages.glsl.checking.context import Context
from shader_lsp.languages.glsl.checking.lvalues import check_writable, note_not_read
from shader_lsp.languages.glsl.rules import storage_types
from shader_lsp.languages.glsl.types import buffer_references, cooperative_matrices
from shader_lsp.languages.glsl.types.conversions import coerce, common_scalar, converted, missing_conversion, to_scalar
from shader_lsp.languages.glsl.types.traits import has_open_size, holds_array, is_handle
from shader_lsp.semantics import c_rules
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.tree import Expression, Op
from shader_lsp.semantics.model.types import (
    BOOL,
    UINT64,
    VOID,
    Array,
    BufferReference,
    Matrix,
    Numeric,
    Scalar,
    Type,
    Vector,
    contains,
    is_error,
    is_integer_scalar,
    is_opaque,
    matrix,
    vector,
)
from shader_lsp.source import codes
from shader_lsp.source.spans import Extent
from shader_lsp.syntax.nodes import Node

_ARITHMETIC = {"+": Op.ADD, "-": Op.SUBTRACT, "*": Op.MULTIPLY, "/": Op.DIVIDE}
_INTEGER = {"%": Op.REMAINDER, "&": Op.BIT_AND, "|": Op.BIT_OR, "^": Op.BIT_XOR}
_SHIFTS = {"<<": Op.SHIFT_LEFT, ">>": Op.SHIFT_RIGHT}
_LOGICAL = {"&&": Op.LOGICAL_AND, "||": Op.LOGICAL_OR, "^^": Op.BIT_XOR}
_EQUALITY = {"==": Op.EQUAL, "!=": Op.NOT_EQUAL}
_ORDER = {"<": Op.LESS, "<=": Op.LESS_EQUAL, ">": Op.GREATER, ">=": Op.GREATER_EQUAL}
_VECTOR_ORDER = {"<": "lessThan", "<=": "lessThanEqual", ">": "greaterThan", ">=": "greaterThanEqual"}


def _is_number(type_: Type) -> bool:
    type_ = cooperative_matrices.component_of(type_) or type_
    return isinstance(type_, Numeric) and type_.scalar is not BOOL and not type_.scalar.flavor


def _require_integers(context: Context, sign: Node) -> None:
    context.require(sign, "integer-operator", sign.text)


def binary(context: Context, where: Extent, sign: Node, left: Expression, right: Expression) -> Expression:
    if result := _apply(context, where, sign, sign.kind, left, right):
        return result
    return _reject(context, where, sign, left, right)


def _reject(context: Context, where: Extent, sign: Node, left: Expression, right: Expression) -> Expression:
    a, b = left.type, right.type
    if not (is_error(a) or is_error(b)):
        message = f"cannot apply '{sign.text}' to {context.quoted(a)} and {context.quoted(b)}"
        if isinstance(a, Vector) and a is b and sign.kind in _VECTOR_ORDER:
            message += f"; use '{_VECTOR_ORDER[sign.kind]}'"
        elif isinstance(a, Numeric) and isinstance(b, Numeric):
            if sign.kind.startswith("%") and (a.scalar.is_float or b.scalar.is_float):
                message += "; use 'mod'"
            elif common_scalar(context, a.scalar, b.scalar) is None:
                message += missing_conversion(context, a.scalar, b.scalar) or missing_conversion(
                    context, b.scalar, a.scalar
                )
        context.report(codes.INVALID_OPERANDS, sign, message)
    return context.invalid(where, left, right)


def _apply(
    context: Context, where: Extent, sign: Node, symbol: str, left: Expression, right: Expression
) -> Expression | None:
    a, b = left.type, right.type
    if not (isinstance(a, Numeric) and isinstance(b, Numeric)):
        return _apply_to_others(context, where, symbol, left, right)
    if a.scalar.bits < 32 or b.scalar.bits < 32:
        if a.scalar.flavor or b.scalar.flavor:
            return None
        storage_types.require_arithmetic(context, sign, a if a.scalar.bits < 32 else b)
    result: Type | None
    if a.scalar is b.scalar and symbol in _ARITHMETIC:
        op, result = _numeric_operation(symbol, a, b)
    elif symbol in _SHIFTS:
        _require_integers(context, sign)
        fits = a.scalar.is_integer and b.scalar.is_integer and b.components in (1, a.components)
        op, result = _SHIFTS[symbol], a if fits else None
    else:
        scalar = common_scalar(context, a.scalar, b.scalar)
        if scalar is None:
            return None
        if symbol in _INTEGER and scalar.is_integer:
            _require_integers(context, sign)
        left, right = to_scalar(context, left, scalar), to_scalar(context, right, scalar)
        op, result = _numeric_operation(symbol, a.with_scalar(scalar), b.with_scalar(scalar))
    return context.folded(tree.Binary(where.start, where.end, result, op, left, right)) if result else None


@lru_cache(maxsize=1024)
def _numeric_operation(symbol: str, a: Numeric, b: Numeric) -> tuple[Op, Type | None]:
    """For operands with one scalar type. The result is None if they do not suit the operator."""
    if symbol in _EQUALITY:
        return _EQUALITY[symbol], BOOL if a is b else None
    if symbol in _LOGICAL:
        return _LOGICAL[symbol], BOOL if a is b is BOOL else None
    if symbol in _ORDER:
        return _ORDER[symbol], BOOL if a is b is a.scalar is not BOOL else None
    op = _ARITHMETIC.get(symbol) or _INTEGER[symbol]
    if a.scalar is BOOL or (symbol in _INTEGER and not a.scalar.is_integer):
        return op, None
    if isinstance(a, Scalar) or isinstance(b, Scalar):
        return op, b if isinstance(a, Scalar) else a
    if op is Op.MULTIPLY and (isinstance(a, Matrix) or isinstance(b, Matrix)):
        return Op.MATRIX_MULTIPLY, _product_type(a, b)
    return op, a if a is b else None


def _product_type(a: Numeric, b: Numeric) -> Type | None:
    if isinstance(a, Matrix) and isinstance(b, Matrix):
        return matrix(a.scalar, b.columns, a.rows) if a.columns == b.rows else None
    if isinstance(a, Matrix):
        return vector(a.scalar, a.rows) if a.columns == b.components else None
    return vector(a.scalar, b.columns) if isinstance(b, Matrix) and a.components == b.rows else None


def _apply_to_others(
    context: Context, where: Extent, symbol: str, left: Expression, right: Expression
) -> Expression | None:
    a, b = left.type, right.type
    if result := cooperative_matrices.result_of(symbol, a, b):
        return tree.Binary(where.start, where.end, result, _ARITHMETIC[symbol], left, right)
    if symbol in _EQUALITY:
        if a != b or a is VOID or is_error(a) or contains(a, _cannot_compare):
            return None
        require_array_value(context, where, a, "comparing")
        return context.folded(tree.Binary(where.start, where.end, BOOL, _EQUALITY[symbol], left, right))
    if symbol in ("+", "-") and isinstance(a, BufferReference) and is_integer_scalar(b):
        return buffer_references.stepped(context, where, _ARITHMETIC[symbol], left, right)
    if symbol == "+" and isinstance(b, BufferReference) and is_integer_scalar(a):
        return buffer_references.stepped(context, where, Op.ADD, right, left)
    if symbol == "-" and isinstance(a, BufferReference) and a == b:
        return buffer_references.distance(context, where, left, right)
    return None


def _cannot_compare(type_: Type) -> bool:
    return is_opaque(type_) or isinstance(type_, BufferReference) or (isinstance(type_, Array) and not type_.length)


def assign(context: Context, where: Extent, sign: Node, target: Expression, source: Expression) -> Expression:
    check_writable(context, target)
    if sign.kind == "=":
        note_not_read(context, target)
        if has_open_size(target.type):
            context.report(codes.INVALID_ARRAY_SIZE, target, "an array that has no size cannot be assigned to")
            return context.invalid(where, target, source)
        require_array_value(context, sign, target.type, "assigning")
        source = coerce(context, source, target.type, "this assignment")
        return tree.Assign(where.start, where.end, target.type, None, target, source)
    symbol = sign.kind[:-1]
    if isinstance(target.type, BufferReference) and symbol in ("+", "-") and is_integer_scalar(source.type):
        offset = buffer_references.byte_offset(context, target.type, source)
        return tree.Assign(where.start, where.end, target.type, _ARITHMETIC[symbol], target, offset, UINT64)
    result = _apply(context, where, sign, symbol, target, source)
    if not isinstance(result, tree.Binary) or result.type != target.type:
        return _reject(context, where, sign, target, source)
    return tree.Assign(where.start, where.end, target.type, result.op, target, result.right)


def step(context: Context, where: Extent, symbol: str, operand: Expression, *, is_prefix: bool) -> Expression:
    if not _is_number(operand.type):
        return c_rules.reject_unary(context, where, symbol, operand)
    storage_types.require_arithmetic(context, where, operand.type)
    check_writable(context, operand, "increment" if symbol == "++" else "decrement")
    return tree.Increment(where.start, where.end, operand.type, operand, _ARITHMETIC[symbol[0]], is_prefix)


def unary(context: Context, where: Extent, sign: Node, operand: Expression) -> Expression:
    symbol, type_ = sign.kind, operand.type
    if symbol in ("++", "--"):
        return step(context, where, symbol, operand, is_prefix=True)
    if symbol == "+" and _is_number(type_):
        return context.folded(tree.Construct(where.start, where.end, type_, [operand]))
    if symbol == "-" and _is_number(type_):
        op = Op.NEGATE
    elif symbol == "!" and type_ is BOOL:
        op = Op.NOT
    elif symbol == "~" and isinstance(type_, Numeric) and type_.scalar.is_integer:
        _require_integers(context, sign)
        op = Op.COMPLEMENT
    else:
        advice = "; use 'not'" if symbol == "!" and isinstance(type_, Vector) and type_.scalar is BOOL else ""
        return c_rules.reject_unary(context, where, symbol, operand, advice)
    storage_types.require_arithmetic(context, where, type_)
    return context.folded(tree.Unary(where.start, where.end, type_, operand, op))


def select(context: Context, where: Extent, condition: Expression, first: Expression, second: Expression) -> Expression:
    condition = coerce(context, condition, BOOL, "a condition")
    if is_error(first.type) or is_error(second.type):
        return context.invalid(where, condition, first, second)
    if contains(first.type, is_handle) and not context.has_extension("ARB_bindless_texture"):
        message = f"'?:' cannot choose between values of type {context.quoted(first.type)}"
        return context.reject(codes.INVALID_OPERANDS, where, message, condition, first, second)
    if (other := converted(context, second, first.type)) is not None:
        second = other
    elif (other := converted(context, first, second.type)) is not None:
        first = other
    else:
        message = f"the results of '?:' differ in type: {context.quoted(first.type)} and {context.quoted(second.type)}"
        return context.reject(codes.TYPE_MISMATCH, where, message, condition, first, second)
    return context.folded(tree.Conditional(where.start, where.end, first.type, [condition, first, second]))


def require_array_value(context: Context, where: Extent, type_: Type, action: str) -> None:
    """The earliest versions handle an array only element by element."""
    if not isinstance(type_, Numeric) and holds_array(type_):
        context.require(where, "array-value", action)
