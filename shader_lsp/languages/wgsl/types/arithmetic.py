"""Constant arithmetic as WGSL does it: what has no exact place in its type is an error."""

import math
import sys

from shader_lsp.languages.wgsl.types.printer import PRINTER
from shader_lsp.semantics.constants.arithmetic import Arithmetic, EvaluationError
from shader_lsp.semantics.model.tree import Op
from shader_lsp.semantics.model.types import ABSTRACT_FLOAT, ABSTRACT_INT, DOUBLE, FLOAT, HALF, INT, UINT, Kind, Scalar
from shader_lsp.semantics.model.values import Number, Value, integer_range, map_components, round_float, wrap

LARGEST = {HALF: 65504.0, FLOAT: float.fromhex("0x1.fffffep127"), ABSTRACT_FLOAT: sys.float_info.max}
LARGEST[DOUBLE] = sys.float_info.max
DIVIDES_BY_ZERO = "this divides by zero"

# The largest integer of each type that an f32 holds too.
_LARGEST_FROM_F32 = {INT: 2**31 - 2**7, UINT: 2**32 - 2**8}


def _too_large(scalar: Scalar, exact: Number) -> EvaluationError:
    if isinstance(exact, float) and not math.isfinite(exact):
        return EvaluationError(f"the result is not a finite '{PRINTER.type(scalar)}'")
    return EvaluationError(f"{exact} does not fit in '{PRINTER.type(scalar)}'")


def rounded_to(scalar: Scalar, exact: float) -> float:
    """WGSL allows either neighbour. For an `f16`, Tint takes the one towards zero."""
    if scalar is not HALF or not math.isfinite(exact):
        return round_float(scalar, exact)
    if abs(exact) > LARGEST[HALF]:
        return math.copysign(math.inf, exact)
    single = round_float(FLOAT, exact)
    unit = math.ldexp(1.0, max(math.frexp(single)[1] - 11, -24))  # of the last place: an f16 has 11 digits
    return math.copysign(math.trunc(single / unit) * unit, single)


def too_far(scalar: Scalar, count: Number) -> str:
    return f"'{PRINTER.type(scalar)}' has {scalar.bits} bits, so it cannot be shifted by {count}"


class StrictArithmetic(Arithmetic):
    """`i32` and `u32` still wrap."""

    def fit(self, scalar: Scalar, exact: Number) -> Number:
        if scalar.is_float:
            rounded = rounded_to(scalar, exact)
            if not math.isfinite(rounded):
                raise _too_large(scalar, exact)
            return rounded
        if scalar is ABSTRACT_INT and int(exact) not in integer_range(scalar):
            raise _too_large(scalar, exact)
        return super().fit(scalar, exact)

    def unary(self, op: Op, scalar: Scalar, operand: Value) -> Value:
        if op is Op.NEGATE and scalar is ABSTRACT_INT:  # the lowest value is its own negation
            return map_components(lambda value: wrap(scalar, -value), operand)
        return super().unary(op, scalar, operand)

    def convert(self, source: Scalar, target: Scalar, value: Number) -> Number:
        if target.is_float and abs(value) > LARGEST[target]:
            raise _too_large(target, value)
        if target.is_integer:
            bounds = integer_range(target)
            if source.is_float:
                largest = _LARGEST_FROM_F32.get(target, bounds.stop - 1) if source is FLOAT else bounds.stop - 1
                return int(min(max(value, bounds.start), largest))
            if source is ABSTRACT_INT and value not in bounds:
                raise _too_large(target, value)
        return self.fit(target, value)

    def divide(self, scalar: Scalar, left: Number, right: Number) -> Number:
        if not right:
            raise EvaluationError(DIVIDES_BY_ZERO)
        if scalar.kind is Kind.INT and right == -1 and left == integer_range(scalar).start:
            raise _too_large(scalar, -left)
        return super().divide(scalar, left, right)

    def remainder(self, scalar: Scalar, left: Number, right: Number) -> Number:
        if not right:
            raise EvaluationError(DIVIDES_BY_ZERO)
        if scalar.is_float:
            self.fit(scalar, left / right)  # it is worked out from the quotient, which must fit
        return super().remainder(scalar, left, right)

    def shift(self, op: Op, scalar: Scalar, value: int, count: int) -> int:
        if count >= scalar.bits and scalar is not ABSTRACT_INT:
            raise EvaluationError(too_far(scalar, count))
        count = min(count, scalar.bits)
        if op is Op.SHIFT_RIGHT:
            return value >> count
        if wrap(scalar, value << count) != value << count:
            raise EvaluationError(f"this shifts bits out of '{PRINTER.type(scalar)}', or changes its sign")
        return value << count


class NagaArithmetic(StrictArithmetic):
    """A number that rounds to the largest of a type fits in it."""

    def convert(self, source: Scalar, target: Scalar, value: Number) -> Number:
        return self.fit(target, value) if target.is_float else super().convert(source, target, value)


STRICT = StrictArithmetic()
ROUNDING = NagaArithmetic()
