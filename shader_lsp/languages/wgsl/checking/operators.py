"""Unary and binary operators, given their checked operands."""

from functools import cache
from typing import NamedTuple

from shader_lsp.languages.wgsl import codes as wgsl_codes
from shader_lsp.languages.wgsl.checking.context import Context
from shader_lsp.languages.wgsl.types.arithmetic import DIVIDES_BY_ZERO, too_far
from shader_lsp.languages.wgsl.types.conversions import common_type, concrete, conversion_rank, converted
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Phase
from shader_lsp.semantics.model.tree import Expression, Op
from shader_lsp.semantics.model.types import BOOL, ERROR, UINT, Kind, Matrix, Numeric, Scalar, Vector, matrix
from shader_lsp.semantics.model.values import components
from shader_lsp.source import codes
from shader_lsp.source.spans import Extent
from shader_lsp.syntax.nodes import Node

_SUMS = {"+": Op.ADD, "-": Op.SUBTRACT, "--": Op.SUBTRACT}
_PRODUCTS = {"*": Op.MULTIPLY, "/": Op.DIVIDE, "%": Op.REMAINDER}
_SHIFTS = {"<<": Op.SHIFT_LEFT, ">>": Op.SHIFT_RIGHT}
_BITWISE = {"&": Op.BIT_AND, "|": Op.BIT_OR, "^": Op.BIT_XOR}
_LOGICAL = {"&&": Op.LOGICAL_AND, "||": Op.LOGICAL_OR}
_ORDERINGS = {"<": Op.LESS, "<=": Op.LESS_EQUAL, ">": Op.GREATER, ">=": Op.GREATER_EQUAL}
_COMPARISONS = {"==": Op.EQUAL, "!=": Op.NOT_EQUAL, **_ORDERINGS}
BINARY = _SUMS | _PRODUCTS | _SHIFTS | _BITWISE | _LOGICAL | _COMPARISONS

_UNARY = {
    "-": (Op.NEGATE, (Kind.INT, Kind.FLOAT)),
    "!": (Op.NOT, (Kind.BOOL,)),
    "~": (Op.COMPLEMENT, (Kind.INT, Kind.UINT)),
}
_ARITHMETIC = {*_SUMS, *_PRODUCTS}
# The operators that each may have in an operand with no parentheses around it.
_MIXES_WITH: dict[str, set[str]] = {
    **dict.fromkeys(_ARITHMETIC, _ARITHMETIC),
    **{sign: set() for sign in _SHIFTS},
    **{sign: {sign} for sign in _BITWISE},
    **{sign: {*_ARITHMETIC, *_SHIFTS} for sign in _COMPARISONS},
    **{sign: {sign, *_ARITHMETIC, *_SHIFTS, *_COMPARISONS} for sign in _LOGICAL},
}
_C_PRECEDENCES = {"||": 0, "&&": 1, "|": 2, "^": 3, "&": 4, "==": 5, "!=": 5, **dict.fromkeys(_ORDERINGS, 6)}


class Signature(NamedTuple):
    op: Op
    left: Numeric
    right: Numeric
    result: Numeric


def check_mixing(context: Context, node: Node) -> bool:
    left, operator, right = node.left, node.operator, node.right
    for operand in (left, right):
        if operand.kind == "binary" and (inner := operand.operator).kind not in _MIXES_WITH[operator.kind]:
            first, second = (inner, operator) if operand is left else (operator, inner)
            message = f"'{first.kind}' and '{second.kind}' need parentheses to say which comes first"
            context.report_strictly(wgsl_codes.NEEDS_PARENTHESES, second, message)
            return context.is_naga
    return True


def regrouped(node: Node) -> Node:
    """As naga reads it, with the precedences of C. The grammar gives the operators that may not mix one level."""
    left, operator, right = node.children
    if left.kind != "binary" or operator.kind not in _C_PRECEDENCES:
        return node
    first, inner, second = (left := regrouped(left)).children
    if _C_PRECEDENCES.get(inner.kind, len(_C_PRECEDENCES)) >= _C_PRECEDENCES[operator.kind]:
        return Node(node.kind, [left, operator, right], node.start, node.end, node.shape)
    tighter = regrouped(Node(node.kind, [second, operator, right], second.start, node.end, node.shape))
    return Node(node.kind, [first, inner, tighter], node.start, node.end, node.shape)


def unary(context: Context, where: Extent, sign: str, operand: Expression) -> Expression:
    op, kinds = _UNARY[sign]
    type_ = operand.type
    if isinstance(type_, Scalar | Vector) and type_.scalar.kind in kinds:
        return context.folded(tree.Unary(where.start, where.end, type_, operand, op))
    if context.is_naga and isinstance(type_, Matrix) and sign == "-":
        factor = tree.Literal(where.start, where.start, type_.scalar, phase=Phase.CONSTANT, value=-1.0)
        return binary(context, where, "*", factor, operand)
    if type_ is not ERROR:
        context.report(codes.INVALID_OPERANDS, where, f"'{sign}' is not defined for {context.quoted(type_)}")
    return context.invalid(where, operand)


def binary(context: Context, where: Extent, sign: str, left: Expression, right: Expression) -> Expression:
    if sign in _SHIFTS and right.phase is not Phase.CONSTANT:
        left = concrete(context, left)
    signature = None
    if isinstance(left.type, Numeric) and isinstance(right.type, Numeric):
        signature = _signature(sign, left.type, right.type)
    if signature is None:
        if left.type is not ERROR and right.type is not ERROR:
            message = f"'{sign}' is not defined for {context.quoted(left.type)} and {context.quoted(right.type)}"
            context.report(codes.INVALID_OPERANDS, where, message)
        return context.invalid(where, left, right)
    if left.type is not signature.left:
        left = converted(context, left, signature.left)
    if right.type is not signature.right:
        right = converted(context, right, signature.right)
    result = tree.Binary(where.start, where.end, signature.result, signature.op, left, right)
    if right.phase is Phase.RUNTIME:
        return result
    if left.phase is not Phase.CONSTANT and signature.left.scalar.is_integer:
        _check_right_operand(context, sign, signature.left.scalar, right)
    return context.folded(result)


def _check_right_operand(context: Context, sign: str, scalar: Scalar, right: Expression) -> None:
    """Some constants are wrong whatever the integer on the left turns out to be."""
    if right.constant is None:
        return
    if sign in ("/", "%") and 0 in components(right.constant):
        context.report_strictly(wgsl_codes.INVALID_CONSTANT, right, DIVIDES_BY_ZERO)
    elif sign in _SHIFTS and (count := max(components(right.constant))) >= scalar.bits:
        context.report_value(right, too_far(scalar, count))


@cache
def _signature(sign: str, left: Numeric, right: Numeric) -> Signature | None:
    op = BINARY[sign]
    if sign in _SHIFTS:
        count = left.with_scalar(UINT)
        fits = left.scalar.is_integer and conversion_rank(right, count) is not None
        return Signature(op, left, count, left) if fits else None
    scalar = common_type([left.scalar, right.scalar])
    if not isinstance(scalar, Scalar):
        return None
    left, right = left.with_scalar(scalar), right.with_scalar(scalar)
    if isinstance(left, Matrix) or isinstance(right, Matrix):
        return _matrix_signature(op, left, right)
    if sign in _ARITHMETIC:
        fits = scalar is not BOOL and (left is right or scalar in (left, right))
        return Signature(op, left, right, right if left is scalar else left) if fits else None
    if sign in _LOGICAL:
        fits = left is BOOL
    elif sign in _BITWISE:
        fits = scalar.is_integer or (scalar is BOOL and sign != "^")
    else:
        fits = scalar is not BOOL or sign not in _ORDERINGS
    result = left.with_scalar(BOOL) if sign in _COMPARISONS else left
    return Signature(op, left, right, result) if fits and left is right else None


def _matrix_signature(op: Op, left: Numeric, right: Numeric) -> Signature | None:
    if op is not Op.MULTIPLY:
        return Signature(op, left, right, left) if op in (Op.ADD, Op.SUBTRACT) and left is right else None
    if isinstance(left, Scalar) or isinstance(right, Scalar):
        return Signature(op, left, right, right if isinstance(left, Scalar) else left)
    result: Numeric | None = None
    if isinstance(left, Matrix) and isinstance(right, Matrix):
        result = matrix(left.scalar, right.columns, left.rows) if left.columns == right.rows else None
    elif isinstance(left, Matrix):
        result = left.column if right is left.row else None
    elif isinstance(right, Matrix):
        result = right.row if left is right.column else None
    return Signature(Op.MATRIX_MULTIPLY, left, right, result) if result else None
