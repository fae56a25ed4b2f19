"""The values of calls of built-in functions with constant arguments. Most are worked out by the shared code."""

import math
from collections.abc import Callable
from functools import partial
from itertools import permutations

from shader_lsp.languages.wgsl.checking.context import Context
from shader_lsp.languages.wgsl.codes import INVALID_CONSTANT
from shader_lsp.languages.wgsl.types.arithmetic import STRICT
from shader_lsp.languages.wgsl.types.conversions import is_abstract
from shader_lsp.semantics.constants.arithmetic import EvaluationError
from shader_lsp.semantics.constants.builtin_values import evaluate_builtin
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Phase
from shader_lsp.semantics.model.tree import Op
from shader_lsp.semantics.model.types import ABSTRACT_INT, FLOAT, HALF, INT, INT8, UINT, UINT8, Numeric, Scalar
from shader_lsp.semantics.model.values import (
    Number,
    Value,
    components,
    from_bits,
    integer_range,
    map_components,
    parts,
    to_bits,
    wrap,
)

_Fit = Callable[[Number], Number]  # rounds to the type, or raises


def _halves(split: Callable[[float], tuple[Number, Number]]) -> Callable[[Value], Value]:
    return lambda value: tuple(map_components(lambda x, half=half: split(x)[half], value) for half in (0, 1))


def _bytes(byte: Scalar, packed: int) -> tuple[Number, ...]:
    return tuple(from_bits(byte, packed >> shift) for shift in (0, 8, 16, 24))


def _packed(value: Value) -> int:
    return sum(to_bits(UINT8, each) << 8 * index for index, each in enumerate(components(value)))


def _clamped(byte: Scalar, value: Value) -> Value:
    bounds = integer_range(byte)
    return map_components(lambda each: min(max(each, bounds[0]), bounds[-1]), value)


def _packed_dot(byte: Scalar, left: int, right: int) -> Number:
    return sum(a * b for a, b in zip(_bytes(byte, left), _bytes(byte, right), strict=True))


def _as_unsigned(value: int) -> Number:
    return to_bits(UINT, STRICT.convert(ABSTRACT_INT, INT if value < 0 else UINT, value))


_OWN: dict[str, Callable[..., Value]] = {
    "modfStruct": _halves(math.modf),
    "frexpStruct": _halves(math.frexp),
    "quantizeToF16": lambda value: map_components(lambda each: STRICT.convert(FLOAT, HALF, each), value),
    "pack4xI8": _packed,
    "pack4xU8": _packed,
    "pack4xI8Clamp": lambda value: _packed(_clamped(INT8, value)),
    "pack4xU8Clamp": lambda value: _packed(_clamped(UINT8, value)),
    "unpack4xI8": lambda packed: _bytes(INT8, packed),
    "unpack4xU8": lambda packed: _bytes(UINT8, packed),
    "dot4I8Packed": lambda left, right: _packed_dot(INT8, left, right),
    "dot4U8Packed": lambda left, right: _packed_dot(UINT8, left, right),
}
# These differ from GLSL's only for fields that go past the end, which constants may not do.
_ALIKE = {"extractBits": "bitfieldExtract", "insertBits": "bitfieldInsert"}


def fold_call(context: Context, call: tree.Call) -> None:
    """Sets the phase and value of a call of a `const` function."""
    call.phase = max(operand.phase for operand in call.operands)
    values = [operand.value for operand in call.operands if operand.value is not None]
    if call.phase is Phase.RUNTIME or len(values) < len(call.operands):
        return
    try:
        call.value = _evaluate(call, values)
    except EvaluationError as error:
        # A bitcast is how code for naga spells an infinity.
        if call.phase is Phase.CONSTANT and not (context.is_naga and call.function.name == "bitcast"):
            message = f"'{call.function.name}' has no value for these arguments: {error}"
            context.report_strictly(INVALID_CONSTANT, call, message)


def _mix_steps(fit: _Fit, *values: Value) -> None:
    map_components(lambda x, y, amount: fit(x * fit(1 - amount)) + fit(y * amount), *values)


def _smoothstep_steps(fit: _Fit, *values: Value) -> None:
    map_components(lambda low, high, x: fit(x - low) + fit(high - low), *values)


def _cross_steps(fit: _Fit, left: Value, right: Value) -> None:
    for first, second in permutations(range(3), 2):
        fit(components(left)[first] * components(right)[second])


def _dot_steps(fit: _Fit, left: Value, right: Value) -> Number:
    return fit(sum(fit(a * b) for a, b in zip(components(left), components(right), strict=True)))


def _reflect_steps(fit: _Fit, incident: Value, normal: Value) -> None:
    twice = fit(2 * _dot_steps(fit, incident, normal))
    map_components(lambda each: fit(twice * each), normal)


def _refract_steps(fit: _Fit, incident: Value, normal: Value, eta: float) -> None:
    cosine = _dot_steps(fit, incident, normal)
    fit(fit(eta * eta) * fit(1 - fit(cosine * cosine)))


def _determinant_steps(fit: _Fit, matrix: Value) -> Number:
    columns = [components(each) for each in parts(matrix)]
    if len(columns) == 1:
        return columns[0][0]
    minors = (
        _determinant_steps(fit, tuple(tuple(each[1:]) for each in columns[:at] + columns[at + 1 :]))
        for at in range(len(columns))
    )
    return fit(sum((-1) ** at * fit(columns[at][0] * minor) for at, minor in enumerate(minors)))


_STEPS: dict[str, Callable[..., object]] = {
    "mix": _mix_steps,
    "smoothstep": _smoothstep_steps,
    "cross": _cross_steps,
    "reflect": _reflect_steps,
    "refract": _refract_steps,
    "determinant": _determinant_steps,
}


def _try_steps(operation: str, scalar: Scalar, values: list[Value]) -> None:
    """Raises if a step on the way overflows, though the result would fit."""
    if operation == "packHalf2x16":
        _OWN["quantizeToF16"](*values)
    elif operation == "fma":
        STRICT.binary(Op.MULTIPLY, scalar, values[0], values[1])
    elif operation == "dot":
        STRICT.dot(scalar, values[0], values[1])
    elif operation == "faceforward":
        STRICT.dot(scalar, values[1], values[2])
    elif operation in _STEPS:
        _STEPS[operation](partial(STRICT.fit, scalar), *values)
    elif operation in ("length", "normalize", "distance"):
        vector = STRICT.binary(Op.SUBTRACT, scalar, values[0], values[1]) if operation == "distance" else values[0]
        if isinstance(vector, tuple):
            STRICT.dot(scalar, vector, vector)


def _evaluate(call: tree.Call, values: list[Value]) -> Value | None:
    operation = call.function.operation
    if operation in _OWN:
        return _OWN[operation](*values)
    if operation == "pow" and any(components(map_components(lambda x, y: x < 0 or (x == 0 and y <= 0), *values))):
        raise EvaluationError("the base must be positive, or zero with a positive exponent")
    if operation == "bitcast" and is_abstract(call.operands[0].type):
        return map_components(_as_unsigned, values[0])
    if isinstance(call.type, Numeric):
        if operation == "abs" and call.type.scalar is ABSTRACT_INT:
            return map_components(lambda each: wrap(ABSTRACT_INT, abs(each)), values[0])
        _try_steps(operation, call.type.scalar, values)
    types = [operand.type for operand in call.operands]
    return evaluate_builtin(_ALIKE.get(operation, operation), call.type, types, values, STRICT)
