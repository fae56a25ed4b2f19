"""The values of built-in functions with constant arguments, by operation name.

Each is worked out in double precision and then rounded once to its type. Outside its domain a function gives NaN.
"""

import math
import operator
from collections.abc import Callable

from shader_lsp.semantics.constants import bit_values, geometry_values
from shader_lsp.semantics.constants.arithmetic import Arithmetic
from shader_lsp.semantics.model.types import Numeric, Type
from shader_lsp.semantics.model.values import Number, Value, components, map_components


def _rounding(function: Callable[[float], int]) -> Callable[[float], float]:
    return lambda x: math.copysign(function(x), x) if math.isfinite(x) else x


def _logarithm(function: Callable[[float], float]) -> Callable[[float], float]:
    return lambda x: function(x) if x else -math.inf


_floor = _rounding(math.floor)


def _clamp(x: Number, low: Number, high: Number) -> Number:
    return min(max(x, low), high)


def _smoothstep(low: float, high: float, x: float) -> float:
    t = _clamp((x - low) / (high - low), 0.0, 1.0)
    return t * t * (3 - 2 * t)


def _mix(x: Number, y: Number, amount: Number) -> Number:
    if isinstance(amount, bool):
        return y if amount else x
    return x * (1 - amount) + y * amount


def _ldexp(x: float, exponent: float) -> float:
    try:
        return math.ldexp(x, int(exponent)) if exponent == int(exponent) else x * math.exp2(exponent)
    except OverflowError:
        return math.copysign(math.inf, x)


def _sinh(x: float) -> float:
    return math.sinh(x) if abs(x) < 710 else math.copysign(math.inf, x)


_COMPONENT_WISE: dict[str, Callable[..., Number]] = {
    **{name: getattr(math, name) for name in ("radians", "degrees", "sin", "cos", "tan", "asin", "acos", "cosh")},
    **{name: getattr(math, name) for name in ("tanh", "asinh", "acosh", "exp", "exp2", "sqrt", "pow", "atan2")},
    **{name: getattr(math, name) for name in ("isnan", "isinf", "isfinite", "fmod")},
    **{name: _logarithm(getattr(math, name)) for name in ("log", "log2", "log10")},
    "sinh": _sinh,
    "atan": lambda y, x=None: math.atan(y) if x is None else math.atan2(y, x),
    "atanh": lambda x: math.copysign(math.inf, x) if abs(x) == 1 else math.atanh(x),
    "inversesqrt": lambda x: 1 / math.sqrt(x) if x else math.inf,
    "rcp": lambda x: 1 / x if x else math.copysign(math.inf, x),
    "abs": abs,
    "integerSign": lambda x: (x > 0) - (x < 0),
    "where": lambda condition, yes, no: yes if condition else no,
    "mad": lambda a, b, c: a * b + c,
    "sign": lambda x: (x > 0) - (x < 0),
    "floor": _floor,
    "ceil": _rounding(math.ceil),
    "trunc": _rounding(math.trunc),
    "round": _rounding(lambda x: math.floor(abs(x) + 0.5)),  # GLSL leaves halves open; glslang goes away from zero
    "roundEven": _rounding(round),
    "fract": lambda x: x - _floor(x),
    "mod": lambda x, y: x - y * _floor(x / y),
    "min": min,
    "max": max,
    "min3": min,
    "max3": max,
    "mid3": lambda *three: sorted(three)[1],
    "clamp": _clamp,
    "saturate": lambda x: _clamp(x, 0.0, 1.0),
    "mix": _mix,
    "step": lambda edge, x: x >= edge,
    "smoothstep": _smoothstep,
    "fma": lambda a, b, c: a * b + c,
    "ldexp": _ldexp,
    "matrixCompMult": operator.mul,
    "lessThan": operator.lt,
    "lessThanEqual": operator.le,
    "greaterThan": operator.gt,
    "greaterThanEqual": operator.ge,
    "equal": operator.eq,
    "notEqual": operator.ne,
    "not": operator.not_,
}

_WHOLE: dict[str, Callable[..., Value]] = {
    "any": lambda x: any(components(x)),
    "all": lambda x: all(components(x)),
    **geometry_values.FUNCTIONS,
}
# Screen-space derivatives: a constant does not change from pixel to pixel.
_DERIVATIVES = frozenset(f"{name}{kind}" for name in ("dFdx", "dFdy", "fwidth") for kind in ("", "Fine", "Coarse"))


def can_evaluate(operation: str) -> bool:
    return any(operation in table for table in (_COMPONENT_WISE, _WHOLE, _DERIVATIVES, bit_values.OPERATIONS))


def evaluate_builtin(
    operation: str, result: Type, types: list[Type], values: list[Value], arithmetic: Arithmetic
) -> Value | None:
    if not (isinstance(result, Numeric) and types and isinstance(types[0], Numeric)):
        return None
    scalar = result.scalar
    if operation in bit_values.OPERATIONS:
        exact = bit_values.OPERATIONS[operation](result, types[0], *values)
    elif operation in _WHOLE:
        exact = _WHOLE[operation](*values)
    elif operation in _DERIVATIVES:
        exact = map_components(lambda _: 0.0, values[0])
    else:
        exact = map_components(lambda *numbers: _total(_COMPONENT_WISE[operation], numbers), *values)
    return map_components(lambda each: arithmetic.fit(scalar, each), exact)


def _total(function: Callable[..., Number], numbers: tuple[Number, ...]) -> Number:
    try:
        return function(*numbers)
    except (ValueError, ZeroDivisionError):
        return math.nan
    except OverflowError:
        return math.inf
