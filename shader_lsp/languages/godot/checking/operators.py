"""The types of operators, given their checked operands. Both always have one scalar type, even in a shift."""

from shader_lsp.languages.godot.checking.context import Context
from shader_lsp.languages.godot.rules.lvalues import check_writable
from shader_lsp.languages.godot.types.conversions import NO_MIXING, coerce, differ_in_scalar
from shader_lsp.semantics import c_rules
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.tree import Expression, Op
from shader_lsp.semantics.model.types import BOOL, Matrix, Numeric, Scalar, Struct, Type, Vector, is_error, is_opaque
from shader_lsp.source import codes
from shader_lsp.source.spans import Extent
from shader_lsp.syntax.nodes import Node

_ARITHMETIC = {"+": Op.ADD, "-": Op.SUBTRACT, "*": Op.MULTIPLY, "/": Op.DIVIDE}
_INTEGER = {
    "%": Op.REMAINDER,
    "&": Op.BIT_AND,
    "|": Op.BIT_OR,
    "^": Op.BIT_XOR,
    "<<": Op.SHIFT_LEFT,
    ">>": Op.SHIFT_RIGHT,
}
_LOGICAL = {"&&": Op.LOGICAL_AND, "||": Op.LOGICAL_OR}
_EQUALITY = {"==": Op.EQUAL, "!=": Op.NOT_EQUAL}
_ORDER = {"<": Op.LESS, "<=": Op.LESS_EQUAL, ">": Op.GREATER, ">=": Op.GREATER_EQUAL}
_VECTOR_ORDER = {"<": "lessThan", "<=": "lessThanEqual", ">": "greaterThan", ">=": "greaterThanEqual"}


def _operation(symbol: str, a: Type, b: Type, *, is_compound: bool = False) -> tuple[Op, Type] | None:
    if symbol in _EQUALITY:
        return (_EQUALITY[symbol], BOOL) if a is b and isinstance(a, Numeric | Struct) else None
    if symbol in _LOGICAL:
        return (_LOGICAL[symbol], BOOL) if a is b is BOOL else None
    if not (isinstance(a, Numeric) and isinstance(b, Numeric)) or a.scalar is not b.scalar or a.scalar is BOOL:
        return None
    if symbol in _ORDER:
        return (_ORDER[symbol], BOOL) if a is b is a.scalar else None
    if symbol in _INTEGER:
        fits = b is a or (b is a.scalar and (is_compound or symbol not in ("&", "|", "^")))
        return (_INTEGER[symbol], a) if a.scalar.is_integer and fits else None
    if isinstance(a, Scalar) or isinstance(b, Scalar):
        return _ARITHMETIC[symbol], b if isinstance(a, Scalar) else a
    if symbol == "*" and isinstance(a, Matrix) and b in (a, a.column):
        return Op.MATRIX_MULTIPLY, b
    if symbol == "*" and isinstance(b, Matrix) and a is b.column:
        return Op.MATRIX_MULTIPLY, a
    return (_ARITHMETIC[symbol], a) if a is b else None


def _reject(context: Context, where: Extent, sign: Node, left: Expression, right: Expression) -> Expression:
    a, b = left.type, right.type
    if not (is_error(a) or is_error(b)):
        message = f"cannot apply '{sign.text}' to {context.quoted(a)} and {context.quoted(b)}"
        if isinstance(a, Vector) and a is b and sign.kind in _VECTOR_ORDER:
            message += f"; use '{_VECTOR_ORDER[sign.kind]}'"
        elif sign.kind.startswith("%") and isinstance(a, Numeric) and a.scalar.is_float:
            message += "; use 'mod'"
        elif differ_in_scalar(a, b):
            message += NO_MIXING
        context.report(codes.INVALID_OPERANDS, sign, message)
    return context.invalid(where, left, right)


def binary(context: Context, where: Extent, sign: Node, left: Expression, right: Expression) -> Expression:
    if (found := _operation(sign.kind, left.type, right.type)) is None:
        return _reject(context, where, sign, left, right)
    return context.folded(tree.Binary(where.start, where.end, found[1], found[0], left, right))


def assign(context: Context, where: Extent, sign: Node, target: Expression, source: Expression) -> Expression:
    check_writable(context, target)
    if sign.kind == "=":
        source = coerce(context, source, target.type, "this assignment")
        return tree.Assign(where.start, where.end, target.type, None, target, source)
    found = _operation(sign.kind[:-1], target.type, source.type, is_compound=True)
    if found is None or found[1] is not target.type:
        return _reject(context, where, sign, target, source)
    return tree.Assign(where.start, where.end, target.type, found[0], target, source)


def _is_number(type_: Type) -> bool:
    return isinstance(type_, Scalar | Vector) and type_.scalar is not BOOL


def step(context: Context, where: Extent, symbol: str, operand: Expression, *, is_prefix: bool) -> Expression:
    if not _is_number(operand.type):
        return c_rules.reject_unary(context, where, symbol, operand)
    check_writable(context, operand)
    return tree.Increment(where.start, where.end, operand.type, operand, _ARITHMETIC[symbol[0]], is_prefix)


def unary(context: Context, where: Extent, symbol: str, operand: Expression) -> Expression:
    type_ = operand.type
    if symbol in ("++", "--"):
        return step(context, where, symbol, operand, is_prefix=True)
    if symbol == "+" and isinstance(type_, Numeric):
        return context.folded(tree.Construct(where.start, where.end, type_, [operand]))
    is_integer = isinstance(type_, Numeric) and type_.scalar.is_integer
    op, fits = {"!": (Op.NOT, type_ is BOOL), "~": (Op.COMPLEMENT, is_integer)}.get(
        symbol, (Op.NEGATE, _is_number(type_))
    )
    if not fits:
        return c_rules.reject_unary(context, where, symbol, operand)
    return context.folded(tree.Unary(where.start, where.end, type_, operand, op))


def select(context: Context, where: Extent, condition: Expression, first: Expression, second: Expression) -> Expression:
    operands = [coerce(context, condition, BOOL, "a condition"), first, second]
    if is_error(first.type) or is_error(second.type):
        return context.invalid(where, *operands)
    if first.type != second.type:
        message = f"the results of '?:' differ in type: {context.quoted(first.type)} and {context.quoted(second.type)}"
        return context.reject(codes.TYPE_MISMATCH, where, message, *operands)
    if is_opaque(first.type):
        message = f"'?:' cannot choose between values of type {context.quoted(first.type)}"
        return context.reject(codes.INVALID_OPERANDS, where, message, *operands)
    return context.folded(tree.Conditional(where.start, where.end, first.type, operands))
