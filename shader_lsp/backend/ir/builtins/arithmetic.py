"""Arithmetic and geometry."""

import math

from shader_lsp.backend.ir.builder import Builder, constant
from shader_lsp.backend.ir.builtins.registry import Use, lowers
from shader_lsp.backend.ir.lowering import operators
from shader_lsp.backend.ir.model import Value
from shader_lsp.backend.ir.shapes import is_native, numeric, pair, part_type, scalar_of
from shader_lsp.semantics.model.types import BOOL, FLOAT, INT, Kind, Matrix, Numeric, Struct, Type

_RENAMED = {
    "lessThan": "lt",
    "lessThanEqual": "lte",
    "greaterThan": "gt",
    "greaterThanEqual": "gte",
    "equal": "eq",
    "notEqual": "neq",
    "matrixCompMult": "mul",
    "fmod": "rem",
}


@lowers(
    "radians|degrees|{,a}{sin,cos,tan}{,h}|atan2|pow|{exp,log}{,2}|{,inverse}sqrt|floor|ceil|fract|trunc|round{,Even}",
    "mod|quantizeToF16|step|smoothstep|isnan|isinf|not|{dFdx,fwidth}{,Fine,Coarse}",
    *_RENAMED,
)
def _componentwise(use: Use) -> Value:
    operation = "atan2" if use.operation == "atan" and len(use.values) == 2 else use.operation
    return use.b.each(_RENAMED.get(operation, operation), use.type, *use.values)


@lowers("min|max")
def _extreme(use: Use) -> Value:
    skips_nan = use.frame.lowering.conventions.min_skips_nan and scalar_of(use.type).is_float
    return use.b.each(f"{use.operation}Number" if skips_nan else use.operation, use.type, *use.values)


@lowers("length|distance|cross|normalize|faceforward|reflect|refract|inverse")
def _whole(use: Use) -> Value:
    return use.b.emit(use.operation, use.type, *use.values)


@lowers("clamp")
def _clamp(use: Use) -> Value:
    b, (value, low, high) = use.b, use.values
    if scalar_of(use.type).is_integer:  # SPIR-V's own is undefined where the limits cross
        return b.apply("min", b.apply("max", value, low), high)
    return b.each("clamp", use.type, value, low, high)


@lowers("abs")
def _abs(use: Use) -> Value:
    return use[0] if scalar_of(use.type).kind in (Kind.UINT, Kind.BOOL) else use.b.apply("abs", use[0])


@lowers("sign|integerSign")
def _sign(use: Use) -> Value:
    is_unsigned = scalar_of(use[0].type).kind in (Kind.UINT, Kind.BOOL)
    return use.b.cast(use[0], BOOL) if is_unsigned else use.b.apply("sign", use[0])


@lowers("mix")
def _mix(use: Use) -> Value:
    x, y, a = use.values
    return use.b.select(a, y, x) if scalar_of(a.type) is BOOL else use.b.each("mix", use.type, x, y, a)


@lowers("fma|mad")
def _multiply_add(use: Use) -> Value:
    b, (x, y, z) = use.b, use.values
    return b.apply("fma", x, y, z) if scalar_of(use.type).is_float else b.apply("add", b.apply("mul", x, y), z)


@lowers("any|all")
def _any_or_all(use: Use) -> Value:
    return any_or_all(use.b, use.operation, use.b.cast(use[0], BOOL))


def any_or_all(b: Builder, operation: str, value: Value) -> Value:
    if isinstance(value.type, Matrix):
        columns = [any_or_all(b, operation, column) for column in b.parts(value)]
        return b.reduce("or" if operation == "any" else "and", columns)
    return value if value.type is BOOL else b.emit(operation, BOOL, value)


@lowers("dot")
def _dot(use: Use) -> Value:
    return operators.dot(use.b, *use.values)


@lowers("transpose")
def _transpose(use: Use) -> Value:
    return operators.transpose(use.b, use[0])


@lowers("outerProduct")
def _outer_product(use: Use) -> Value:
    return use.b.emit("outerProduct", use.type, *use.values)


@lowers("determinant")
def _determinant(use: Use) -> Value:
    matrix = use[0]
    is_plain = isinstance(matrix.type, Matrix) and is_native(matrix.type)
    return use.b.emit("determinant", use.type, matrix) if is_plain else use.b.scalars(matrix)[0]


def _two_results(b: Builder, operation: str, value: Value, second: Type) -> list[Value]:
    if not isinstance(value.type, Matrix):
        return b.parts(b.emit(operation, pair(value.type, second), value))
    columns = [_two_results(b, operation, column, part_type(second)) for column in b.parts(value)]
    return [b.construct(type_, [each[at] for each in columns]) for at, type_ in enumerate((value.type, second))]


@lowers("{modf,frexp}{,Struct}")
def _split(use: Use) -> Value:
    value, operation = use[0], use.operation.removesuffix("Struct")
    second = value.type if operation == "modf" else numeric(value.type).with_scalar(INT)
    results = _two_results(use.b, operation, value, second)
    if isinstance(use.type, Struct):
        return operators.construct(use.b, use.type, results)
    use.write(1, results[1])
    return results[0]


@lowers("ldexp")
def _ldexp(use: Use) -> Value:
    b, (value, exponent) = use.b, use.values
    if scalar_of(exponent.type).is_float:
        return b.apply("mul", value, b.apply("exp2", exponent))
    return b.apply("ldexp", value, exponent)


@lowers("min3|max3")
def _of_three(use: Use) -> Value:
    return use.b.reduce(use.operation[:3], use.values)


@lowers("mid3")
def _middle(use: Use) -> Value:
    b, (x, y, z) = use.b, use.values
    return b.apply("clamp", z, b.apply("min", x, y), b.apply("max", x, y))


@lowers("saturate")
def _saturate(use: Use) -> Value:
    return use.b.apply("clamp", use[0], 0, 1)


@lowers("rcp")
def _reciprocal(use: Use) -> Value:
    return use.b.apply("div", 1, use[0])


@lowers("log10")
def _log10(use: Use) -> Value:
    return use.b.apply("mul", use.b.apply("log2", use[0]), math.log10(2))


@lowers("sincos")
def _sincos(use: Use) -> None:
    use.write(1, use.b.apply("sin", use[0]))
    use.write(2, use.b.apply("cos", use[0]))


@lowers("isfinite")
def _is_finite(use: Use) -> Value:
    b = use.b
    return b.apply("not", b.apply("or", b.each("isnan", use.type, use[0]), b.each("isinf", use.type, use[0])))


@lowers("noise{1,2,3,4}")
def _noise(use: Use) -> Value:
    """GLSL 4.4 defines these to give zero."""
    return constant(use.type, 0)


@lowers("expectEXT")
def _expect(use: Use) -> Value:
    return use[0]


@lowers("assumeEXT")
def _assume(use: Use) -> None:
    """Only a hint, and its argument has been evaluated."""


@lowers("where")
def _where(use: Use) -> Value:
    if not isinstance(use.type, Numeric):
        raise use.unsupported("between resources")
    return use.b.select(*use.values)


@lowers("dst")
def _distance_vector(use: Use) -> Value:
    b, (left, right) = use.b, use.values
    product = b.apply("mul", b.extract(left, 1), b.extract(right, 1))
    return b.join(constant(product.type, 1), product, b.extract(left, 2), b.extract(right, 3))


@lowers("lit")
def _lighting(use: Use) -> Value:
    b, (diffuse, specular, shininess) = use.b, use.values
    one, is_dark = constant(diffuse.type, 1), b.apply("lt", b.apply("min", diffuse, specular), 0)
    highlight = b.select(is_dark, constant(diffuse.type, 0), b.apply("pow", specular, shininess))
    return b.join(one, b.apply("max", diffuse, 0), highlight, one)


@lowers("dot2add")
def _dot_and_add(use: Use) -> Value:
    b, (left, right, addend) = use.b, use.values
    return b.apply("add", operators.dot(b, b.cast(left, FLOAT), b.cast(right, FLOAT)), addend)


@lowers("D3DCOLORtoUBYTE4")
def _colour_bytes(use: Use) -> Value:
    return use.b.apply("mul", use.b.swizzle(use[0], (2, 1, 0, 3)), 255.001953)
