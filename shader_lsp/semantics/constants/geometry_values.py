"""Built-in functions of whole vectors and matrices, on constants."""

import math
from collections.abc import Callable

from shader_lsp.semantics.constants.arithmetic import transposed
from shader_lsp.semantics.model.values import Number, Value, components, map_components, parts


def _dot(left: Value, right: Value) -> Number:
    return sum(a * b for a, b in zip(components(left), components(right), strict=True))


def _length(value: Value) -> float:
    return math.hypot(*components(value))


def _over(dividend: Number, divisor: Number) -> float:
    return dividend / divisor if divisor else math.nan


def _cross(left: Value, right: Value) -> Value:
    a, b = components(left), components(right)
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def _reflect(incident: Value, normal: Value) -> Value:
    twice = 2 * _dot(normal, incident)
    return map_components(lambda i, n: i - twice * n, incident, normal)


def _refract(incident: Value, normal: Value, eta: float) -> Value:
    cosine = _dot(normal, incident)
    k = 1 - eta * eta * (1 - cosine * cosine)
    return map_components(lambda i, n: 0.0 if k < 0 else eta * i - (eta * cosine + math.sqrt(k)) * n, incident, normal)


def _face_forward(normal: Value, incident: Value, reference: Value) -> Value:
    return normal if _dot(reference, incident) < 0 else map_components(lambda n: -n, normal)


def _cofactor(columns: Value, column: int, row: int) -> Number:
    others = [parts(each) for index, each in enumerate(parts(columns)) if index != column]
    minor = _determinant(tuple(each[:row] + each[row + 1 :] for each in others))
    return -minor if (column + row) % 2 else minor


def _determinant(columns: Value) -> Number:
    if not columns:
        return 1
    return sum(entry * _cofactor(columns, 0, row) for row, entry in enumerate(components(parts(columns)[0])))


def _inverse(columns: Value) -> Value:
    size, determinant = range(len(parts(columns))), _determinant(columns)
    return tuple(tuple(_over(_cofactor(columns, row, column), determinant) for row in size) for column in size)


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "dot": _dot,
    "length": _length,
    "distance": lambda a, b: math.dist(components(a), components(b)),
    "normalize": lambda x: map_components(_over, x, _length(x)),
    "cross": _cross,
    "reflect": _reflect,
    "refract": _refract,
    "faceforward": _face_forward,
    "outerProduct": lambda column, row: tuple(tuple(c * r for c in column) for r in row),
    "transpose": transposed,
    "determinant": _determinant,
    "inverse": _inverse,
}
