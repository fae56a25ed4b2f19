"""Operators and conversions on constant values."""

import math
import operator
from collections.abc import Callable

from shader_lsp.semantics.model.tree import Op
from shader_lsp.semantics.model.types import Kind, Matrix, Scalar, Type
from shader_lsp.semantics.model.values import (
    Number,
    Value,
    components,
    integer_range,
    map_components,
    parts,
    round_float,
    wrap,
)

_COMPARISONS: dict[Op, Callable[[Number, Number], bool]] = {
    Op.EQUAL: operator.eq,
    Op.NOT_EQUAL: operator.ne,
    Op.LESS: operator.lt,
    Op.LESS_EQUAL: operator.le,
    Op.GREATER: operator.gt,
    Op.GREATER_EQUAL: operator.ge,
}
_EXACT: dict[Op, Callable[..., Number]] = {
    Op.ADD: operator.add,
    Op.SUBTRACT: operator.sub,
    Op.MULTIPLY: operator.mul,
    Op.BIT_AND: operator.and_,
    Op.BIT_OR: operator.or_,
    Op.BIT_XOR: operator.xor,
    Op.LOGICAL_AND: operator.and_,
    Op.LOGICAL_OR: operator.or_,
    Op.NEGATE: operator.neg,
    Op.NOT: operator.not_,
}


class EvaluationError(Exception):
    """A constant expression has no value. The message says why."""


class Arithmetic:
    """As a GPU does it: integers wrap and floats overflow to infinity. A stricter language overrides the methods."""

    def fit(self, scalar: Scalar, exact: Number) -> Number:
        """The result of an operation, as the type holds it."""
        if scalar.is_float:
            return round_float(scalar, exact)
        return wrap(scalar, int(exact)) if scalar.is_integer else bool(exact)

    def convert(self, source: Scalar, target: Scalar, value: Number) -> Number:
        if not (source.is_float and target.is_integer):
            return self.fit(target, value)
        if math.isnan(value):
            return 0
        # Out of range is undefined. Hardware saturates; a negative number wraps into an unsigned type, as in glslang.
        bounds = integer_range(target)
        lowest = bounds.start if target.kind is Kind.INT else -(bounds.stop >> 1)
        return wrap(target, int(min(max(value, lowest), bounds.stop - 1)))

    def divide(self, scalar: Scalar, left: Number, right: Number) -> Number:
        if scalar.is_float:
            return left / right if right else left * math.copysign(math.inf, right)
        if not right:
            raise EvaluationError("division by zero has no defined result")
        quotient = abs(int(left)) // abs(int(right))
        return quotient if (left < 0) == (right < 0) else -quotient

    def remainder(self, scalar: Scalar, left: Number, right: Number) -> Number:
        if scalar.is_float:
            return math.fmod(left, right) if right and math.isfinite(left) else math.nan
        return left - right * self.divide(scalar, left, right)

    def shift(self, op: Op, scalar: Scalar, value: int, count: int) -> int:
        count %= scalar.bits
        return value << count if op is Op.SHIFT_LEFT else value >> count

    def unary(self, op: Op, scalar: Scalar, operand: Value) -> Value:
        if op is Op.COMPLEMENT:
            return map_components(lambda value: wrap(scalar, ~value), operand)
        return map_components(lambda value: self.fit(scalar, _EXACT[op](value)), operand)

    def binary(self, op: Op, scalar: Scalar, left: Value, right: Value) -> Value:
        """Component by component; `scalar` is that of the result."""
        if op in _COMPARISONS:
            return map_components(_COMPARISONS[op], left, right)
        return map_components(lambda a, b: self.fit(scalar, self._exact(op, scalar, a, b)), left, right)

    def _exact(self, op: Op, scalar: Scalar, left: Number, right: Number) -> Number:
        if op is Op.DIVIDE:
            return self.divide(scalar, left, right)
        if op is Op.REMAINDER:
            return self.remainder(scalar, left, right)
        if op in (Op.SHIFT_LEFT, Op.SHIFT_RIGHT):
            return self.shift(op, scalar, int(left), int(right))
        return _EXACT[op](left, right)

    def dot(self, scalar: Scalar, left: Value, right: Value) -> Number:
        total: Number = 0
        for a, b in zip(components(left), components(right), strict=True):
            total = self.fit(scalar, total + self.fit(scalar, a * b))
        return total

    def matrix_product(self, scalar: Scalar, left_type: Type, left: Value, right_type: Type, right: Value) -> Value:
        if not isinstance(left_type, Matrix):
            return tuple(self.dot(scalar, left, column) for column in parts(right))
        rows = transposed(left)
        if not isinstance(right_type, Matrix):
            return tuple(self.dot(scalar, row, right) for row in rows)
        return tuple(tuple(self.dot(scalar, row, column) for row in rows) for column in parts(right))


def transposed(columns: Value) -> tuple[Value, ...]:
    return tuple(zip(*map(parts, parts(columns)), strict=True))


WRAPPING = Arithmetic()
