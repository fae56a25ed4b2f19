"""The built-in operators, given their checked operands. All work component by component, on matrices too."""

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.checking.conversions import (
    coerce,
    concrete,
    condition,
    converted,
    literal_type,
    to_numeric,
    to_scalar,
)
from shader_lsp.languages.hlsl.checking.lvalues import check_writable
from shader_lsp.languages.hlsl.effects.compiler import FXC
from shader_lsp.languages.hlsl.types.entities import Enumeration
from shader_lsp.languages.hlsl.types.promotion import common_scalar, common_shape, reshapes
from shader_lsp.languages.hlsl.types.traits import DEFAULTS, decayed, is_scoped_enum
from shader_lsp.languages.hlsl.warnings.conversions import check_bit_field
from shader_lsp.semantics import c_rules
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Function, Parameter
from shader_lsp.semantics.model.tree import Expression, Op
from shader_lsp.semantics.model.types import (
    ABSTRACT_FLOAT,
    ABSTRACT_INT,
    BOOL,
    DOUBLE,
    INT,
    UINT,
    VOID,
    Numeric,
    Scalar,
    Type,
    Vector,
    is_error,
    is_opaque,
)
from shader_lsp.source import codes
from shader_lsp.source.spans import Extent
from shader_lsp.syntax.nodes import Node

_ARITHMETIC = {"+": Op.ADD, "-": Op.SUBTRACT, "*": Op.MULTIPLY, "/": Op.DIVIDE, "%": Op.REMAINDER}
_BITWISE = {"&": Op.BIT_AND, "|": Op.BIT_OR, "^": Op.BIT_XOR}
_SHIFTS = {"<<": Op.SHIFT_LEFT, ">>": Op.SHIFT_RIGHT}
_COMPARISONS = {
    "==": Op.EQUAL,
    "!=": Op.NOT_EQUAL,
    "<": Op.LESS,
    "<=": Op.LESS_EQUAL,
    ">": Op.GREATER,
    ">=": Op.GREATER_EQUAL,
}
_OPS = {**_ARITHMETIC, **_BITWISE, **_SHIFTS, **_COMPARISONS}


def _number_type(type_: Type) -> Numeric | None:
    return type_ if isinstance(type_, Numeric) and not is_scoped_enum(type_) else None


def _promoted(scalar: Scalar) -> Scalar:
    return INT if scalar is BOOL else decayed(scalar)


def binary(context: Context, where: Extent, sign: Node, left: Expression, right: Expression) -> Expression:
    if sign.kind in ("&&", "||"):
        return _logical(context, where, sign, left, right)
    return _apply(context, where, sign.kind, left, right) or _reject(context, where, sign, left, right)


def _reject(context: Context, where: Extent, sign: Node, left: Expression, right: Expression) -> Expression:
    a, b = left.type, right.type
    if not is_error(a) and not is_error(b):
        message = f"cannot apply '{sign.text}' to {context.quoted(a)} and {context.quoted(b)}"
        if isinstance(a, Enumeration) and isinstance(b, Enumeration) and a is not b:
            message += "; cast one of them to an integer"
        elif sign.text == "*" and _number_type(a) and _number_type(b):
            message += "; for a matrix product, use 'mul'"
        context.report(codes.INVALID_OPERANDS, sign, message)
    return context.invalid(where, left, right)


def _operand_scalar(symbol: str, a: Scalar, b: Scalar) -> Scalar | None:
    if symbol in _COMPARISONS:
        return common_scalar(a, b)
    if symbol in _ARITHMETIC:
        scalar = _promoted(common_scalar(a, b))
        return None if symbol == "%" and scalar is DOUBLE else scalar
    if a.is_float or b.is_float:
        return None
    return _promoted(a) if symbol in _SHIFTS else a if a is b else common_scalar(a, b)


def _apply(context: Context, where: Extent, symbol: str, left: Expression, right: Expression) -> tree.Binary | None:
    a, b = _number_type(left.type), _number_type(right.type)
    if a is None or b is None:
        if symbol in ("==", "!=") and left.type is right.type and is_scoped_enum(left.type):
            return context.folded(tree.Binary(where.start, where.end, BOOL, _OPS[symbol], left, right))
        return None
    if type(a) is Enumeration and type(b) is Enumeration and a is not b:
        return None
    scalar, shape = _operand_scalar(symbol, a.scalar, b.scalar), common_shape(a, b)
    if scalar is None or shape is None:
        return None
    if context.literal_choices and symbol not in _SHIFTS:
        return _apply_to_choices(context, where, symbol, left, right, scalar, shape)
    return _applied(context, where, symbol, left, right, scalar, shape)


def _apply_to_choices(
    context: Context, where: Extent, symbol: str, left: Expression, right: Expression, scalar: Scalar, shape: Numeric
) -> tree.Binary | None:
    """`(c ? 1.0 : 0.5) * x` has the type of `x`."""
    a, b = literal_type(context, left), literal_type(context, right)
    assert isinstance(a, Numeric) and isinstance(b, Numeric)
    loose = _operand_scalar(symbol, a.scalar, b.scalar) or scalar
    result = _applied(context, where, symbol, left, right, scalar if loose in DEFAULTS else loose, shape)
    if result and loose in DEFAULTS and scalar not in DEFAULTS and symbol in _ARITHMETIC and isinstance(shape, Scalar):
        context.literal_choices[result] = tree.Binary(where.start, where.end, loose, result.op, left, right)
    return result


def _applied(
    context: Context, where: Extent, symbol: str, left: Expression, right: Expression, scalar: Scalar, shape: Numeric
) -> tree.Binary | None:
    b = right.type
    assert isinstance(b, Numeric)
    if scalar in DEFAULTS and (right.value is None or (symbol in "/%" and not right.value)):
        # Only what has a value may keep a literal's type.
        is_unsigned = symbol in _SHIFTS and b.scalar is UINT
        return _apply(
            context, where, symbol, to_scalar(context, left, UINT) if is_unsigned else concrete(context, left), right
        )
    if symbol in _SHIFTS:
        right = concrete(context, to_scalar(context, right, _promoted(b.scalar)))
        assert isinstance(right.type, Numeric)
        operands = (
            to_numeric(context, left, shape.with_scalar(scalar)),
            _paired(context, right, shape, right.type.scalar),
        )
    else:
        operands = _paired(context, left, shape, scalar), _paired(context, right, shape, scalar)
    result = shape.with_scalar(BOOL if symbol in _COMPARISONS else scalar)
    return context.folded(tree.Binary(where.start, where.end, result, _OPS[symbol], *operands))


def _paired(context: Context, operand: Expression, shape: Numeric, scalar: Scalar) -> Expression:
    """A scalar stays one, as it pairs with each component."""
    if isinstance(operand.type, Scalar):
        return to_scalar(context, operand, scalar)
    return to_numeric(context, operand, shape.with_scalar(scalar))


def _logical(context: Context, where: Extent, sign: Node, left: Expression, right: Expression) -> Expression:
    """Before HLSL 2021 these take vectors, and evaluate both sides."""
    a, b, is_and = _number_type(left.type), _number_type(right.type), sign.kind == "&&"
    shape = common_shape(a, b) if a and b else None
    if shape is None:
        return _reject(context, where, sign, left, right)
    if context.version.year < 2021:
        op = Op.BIT_AND if is_and else Op.BIT_OR
    elif shape.components > 1:
        message = f"in HLSL 2021, '{sign.text}' takes only scalars; use '{'and' if is_and else 'or'}'"
        context.report(codes.INVALID_OPERANDS, sign, message)
        return context.invalid(where, left, right)
    else:
        op, shape = Op.LOGICAL_AND if is_and else Op.LOGICAL_OR, BOOL
    operands = (_paired(context, each, shape, BOOL) for each in (left, right))
    return context.folded(tree.Binary(where.start, where.end, shape.with_scalar(BOOL), op, *operands))


def assign(context: Context, where: Extent, sign: Node, target: Expression, source: Expression) -> Expression:
    if context.version.compiler is FXC and sign.kind == "=" and isinstance(target, tree.Construct | tree.Flatten):
        return _assign_parts(context, where, target, source)
    check_writable(context, target)
    if context.version.compiler and context.version.compiler.pads_assignments:
        source = _padded(context, source, target.type)
    if type(source) is tree.Assign:
        context.body.inner_changes.add(source)
    if sign.kind == "=":
        source = coerce(context, source, target.type, "this assignment")
        if source.value and type(target) is tree.Field:
            check_bit_field(context, target, source)
        return tree.Assign(where.start, where.end, target.type, None, target, source)
    symbol, a, b = sign.kind[:-1], _number_type(target.type), _number_type(source.type)
    scalar = _operand_scalar(symbol, a.scalar, b.scalar) if a and b else None
    counts_truth = a is not None and a.scalar is BOOL and symbol not in _BITWISE and not context.version.compiler
    if a is None or b is None or scalar is None or not reshapes(b, a) or counts_truth:
        return _reject(context, where, sign, target, source)
    if symbol in _SHIFTS:
        source = concrete(context, to_scalar(context, source, _promoted(b.scalar)))
    assert isinstance(source.type, Numeric)
    source = _paired(context, source, a, source.type.scalar if symbol in _SHIFTS else scalar)
    working = None if scalar is a.scalar else a.with_scalar(scalar)
    return tree.Assign(where.start, where.end, a, _OPS[symbol], target, source, working)


def _padded(context: Context, source: Expression, target: Type) -> Expression:
    type_ = source.type
    if not (isinstance(type_, Vector) and isinstance(target, Vector) and type_.components < target.components):
        return source
    message = f"{context.quoted(type_)} is filled up to {context.quoted(target)} with zeros"
    context.report(hlsl_codes.IMPLICIT_PADDING, source, message)
    zero = context.folded(tree.Construct(source.end, source.end, type_.scalar, []))
    parts = [source, *[zero] * (target.components - type_.components)]
    return context.folded(tree.Construct(source.start, source.end, target.with_scalar(type_.scalar), parts))


def _assign_parts(context: Context, where: Extent, target: Expression, source: Expression) -> Expression:
    """FXC takes `float4(a, b) = c` and `(float3x3)m = n`. The typed tree can say only that each part is written."""
    parts: list[Expression] = [coerce(context, source, target.type, "this assignment")]
    for part in target.children():
        while isinstance(part, tree.Convert):
            part = part.operand
        assert isinstance(part, Expression)
        check_writable(context, part)
        parts.append(tree.Assign(part.start, part.end, part.type, None, part, context.invalid(source)))
    return tree.Invalid(where.start, where.end, target.type, parts)


def step(context: Context, where: Extent, symbol: str, operand: Expression, *, is_prefix: bool) -> Expression:
    type_ = operand.type
    if not isinstance(type_, Numeric) or type_.scalar is BOOL or isinstance(type_, Enumeration):
        return c_rules.reject_unary(context, where, symbol, operand)
    check_writable(context, operand, "increment" if symbol == "++" else "decrement")
    result = tree.Increment(where.start, where.end, type_, operand, _ARITHMETIC[symbol[0]], is_prefix)
    context.body.inner_changes.add(result)  # until it turns out to be a whole statement
    return result


def unary(context: Context, where: Extent, symbol: str, operand: Expression) -> Expression:
    if symbol in ("++", "--"):
        return step(context, where, symbol, operand, is_prefix=True)
    type_ = _number_type(operand.type)
    if type_ is None or (symbol == "~" and type_.scalar.is_float):
        return c_rules.reject_unary(context, where, symbol, operand)
    operand = to_scalar(context, operand, BOOL if symbol == "!" else _promoted(type_.scalar))
    if symbol == "+":
        return context.folded(tree.Comma(where.start, where.end, operand.type, [operand]))
    op = {"-": Op.NEGATE, "!": Op.NOT, "~": Op.COMPLEMENT}[symbol]
    return context.folded(tree.Unary(where.start, where.end, operand.type, operand, op))


def select(context: Context, where: Extent, test: Expression, first: Expression, second: Expression) -> Expression:
    mask = _number_type(test.type)
    if mask is None or mask.components == 1 or context.version.year >= 2021:
        test, mask = condition(context, test, "'select'"), None
    if any(is_error(each.type) for each in (test, first, second)):
        return context.invalid(where, test, first, second)
    literals = [literal_type(context, first), literal_type(context, second)]
    written = [test, first, second]
    if test.constant is None:
        first, second = _without_literal_type(context, first, second)
    result = _select_type(first.type, second.type, mask)
    chosen = [converted(context, each, result) for each in (first, second)] if result else []
    if result is None or chosen[0] is None or chosen[1] is None:
        message = f"'?:' cannot choose between {context.quoted(first.type)} and {context.quoted(second.type)}"
        return context.reject(codes.TYPE_MISMATCH, where, message, test, first, second)
    if mask is None:
        choice = context.folded(tree.Conditional(where.start, where.end, result, [test, chosen[0], chosen[1]]))
        if test.constant is None and all(each in DEFAULTS for each in literals):
            loose = ABSTRACT_FLOAT if ABSTRACT_FLOAT in literals else ABSTRACT_INT
            context.literal_choices[choice] = tree.Conditional(where.start, where.end, loose, written)
        return choice
    assert isinstance(result, Numeric)
    operands = [to_numeric(context, test, result.with_scalar(BOOL)), chosen[0], chosen[1]]
    parameters = tuple(map(Parameter, ("condition", "ifTrue", "ifFalse"), (each.type for each in operands)))
    return tree.Call(where.start, where.end, result, operands, Function("select", parameters, result, None, "where"))


def _without_literal_type(context: Context, first: Expression, second: Expression) -> tuple[Expression, Expression]:
    if all(isinstance(each.type, Numeric) and each.type.scalar in DEFAULTS for each in (first, second)):
        return concrete(context, first), concrete(context, second)
    return first, second


def _select_type(first: Type, second: Type, mask: Numeric | None) -> Type | None:
    a, b = _number_type(first), _number_type(second)
    if a is None or b is None:
        is_choosable = is_opaque(first) or is_scoped_enum(first) or first is VOID
        return first if is_choosable and mask is None else None
    if isinstance(a, Enumeration) and isinstance(b, Enumeration) and a is not b:
        return None
    shape = common_shape(a, b)
    if shape and mask:
        shape = common_shape(shape, mask)
    is_one_enum = a is b and mask is None
    return shape and shape.with_scalar(a.scalar if is_one_enum else common_scalar(a.scalar, b.scalar))
