"""Arithmetic and geometry."""

import math

from shader_lsp.backend.ir.builder import Builder, constant
from shader_lsp.backend.ir.builtins.registry import BuiltinCall, lower_as_they_are, lowers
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
def _componentwise(call: BuiltinCall) -> Value:
    operation = "atan2" if call.operation == "atan" and len(call.values) == 2 else call.operation
    return call.b.each(_RENAMED.get(operation, operation), call.type, *call.values)


@lowers("min|max")
def _extreme(call: BuiltinCall) -> Value:
    skips_nan = call.frame.lowering.conventions.min_skips_nan and scalar_of(call.type).is_float
    return call.b.each(f"{call.operation}Number" if skips_nan else call.operation, call.type, *call.values)


lower_as_they_are("length|distance|cross|normalize|faceforward|reflect|refract|inverse")


@lowers("clamp")
def _clamp(call: BuiltinCall) -> Value:
    b, (value, low, high) = call.b, call.values
    if scalar_of(call.type).is_integer:  # SPIR-V's own is undefined where the limits cross
        return b.apply("min", b.apply("max", value, low), high)
    return b.each("clamp", call.type, value, low, high)


@lowers("abs")
def _abs(call: BuiltinCall) -> Value:
    return call[0] if scalar_of(call.type).kind in (Kind.UINT, Kind.BOOL) else call.b.apply("abs", call[0])


@lowers("sign|integerSign")
def _sign(call: BuiltinCall) -> Value:
    is_unsigned = scalar_of(call[0].type).kind in (Kind.UINT, Kind.BOOL)
    return call.b.cast(call[0], BOOL) if is_unsigned else call.b.apply("sign", call[0])


@lowers("mix")
def _mix(call: BuiltinCall) -> Value:
    x, y, a = call.values
    return call.b.select(a, y, x) if scalar_of(a.type) is BOOL else call.b.each("mix", call.type, x, y, a)


@lowers("fma|mad")
def _multiply_add(call: BuiltinCall) -> Value:
    b, (x, y, z) = call.b, call.values
    return b.apply("fma", x, y, z) if scalar_of(call.type).is_float else b.apply("add", b.apply("mul", x, y), z)


@lowers("any|all")
def _any_or_all(call: BuiltinCall) -> Value:
    return any_or_all(call.b, call.operation, call.b.cast(call[0], BOOL))


def any_or_all(b: Builder, operation: str, value: Value) -> Value:
    if isinstance(value.type, Matrix):
        columns = [any_or_all(b, operation, column) for column in b.parts(value)]
        return b.reduce("or" if operation == "any" else "and", columns)
    return value if value.type is BOOL else b.emit(operation, BOOL, value)


@lowers("dot")
def _dot(call: BuiltinCall) -> Value:
    return operators.dot(call.b, *call.values)


@lowers("transpose")
def _transpose(call: BuiltinCall) -> Value:
    return operators.transpose(call.b, call[0])


@lowers("outerProduct")
def _outer_product(call: BuiltinCall) -> Value:
    return call.b.emit("outerProduct", call.type, *call.values)


@lowers("determinant")
def _determinant(call: BuiltinCall) -> Value:
    matrix = call[0]
    is_plain = isinstance(matrix.type, Matrix) and is_native(matrix.type)
    return call.b.emit("determinant", call.type, matrix) if is_plain else call.b.scalars(matrix)[0]


def _two_results(b: Builder, operation: str, value: Value, second: Type) -> list[Value]:
    if not isinstance(value.type, Matrix):
        return b.parts(b.emit(operation, pair(value.type, second), value))
    columns = [_two_results(b, operation, column, part_type(second)) for column in b.parts(value)]
    return [b.construct(type_, [each[at] for each in columns]) for at, type_ in enumerate((value.type, second))]


@lowers("{modf,frexp}{,Struct}")
def _split(call: BuiltinCall) -> Value:
    value, operation = call[0], call.operation.removesuffix("Struct")
    second = value.type if operation == "modf" else numeric(value.type).with_scalar(INT)
    results = _two_results(call.b, operation, value, second)
    if isinstance(call.type, Struct):
        return operators.construct(call.b, call.type, results)
    call.write(1, results[1])
    return results[0]


@lowers("ldexp")
def _ldexp(call: BuiltinCall) -> Value:
    b, (value, exponent) = call.b, call.values
    if scalar_of(exponent.type).is_float:
        return b.apply("mul", value, b.apply("exp2", exponent))
    return b.apply("ldexp", value, exponent)


@lowers("min3|max3")
def _of_three(call: BuiltinCall) -> Value:
    return call.b.reduce(call.operation[:3], call.values)


@lowers("mid3")
def _middle(call: BuiltinCall) -> Value:
    b, (x, y, z) = call.b, call.values
    return b.apply("clamp", z, b.apply("min", x, y), b.apply("max", x, y))


@lowers("saturate")
def _saturate(call: BuiltinCall) -> Value:
    return call.b.apply("clamp", call[0], 0, 1)


@lowers("rcp")
def _reciprocal(call: BuiltinCall) -> Value:
    return call.b.apply("div", 1, call[0])


@lowers("log10")
def _log10(call: BuiltinCall) -> Value:
    return call.b.apply("mul", call.b.apply("log2", call[0]), math.log10(2))


@lowers("sincos")
def _sincos(call: BuiltinCall) -> None:
    call.write(1, call.b.apply("sin", call[0]))
    call.write(2, call.b.apply("cos", call[0]))


@lowers("isfinite")
def _is_finite(call: BuiltinCall) -> Value:
    b = call.b
    return b.apply("not", b.apply("or", b.each("isnan", call.type, call[0]), b.each("isinf", call.type, call[0])))


@lowers("noise{1,2,3,4}")
def _noise(call: BuiltinCall) -> Value:
    """GLSL 4.4 defines these to give zero."""
    return constant(call.type, 0)


@lowers("expectEXT")
def _expect(call: BuiltinCall) -> Value:
    return call[0]


@lowers("assumeEXT")
def _assume(call: BuiltinCall) -> None:
    """Only a hint, and its argument has been evaluated."""


@lowers("where")
def _where(call: BuiltinCall) -> Value:
    if not isinstance(call.type, Numeric):
        raise call.unsupported("between resources")
    return call.b.select(*call.values)


@lowers("dst")
def _distance_vector(call: BuiltinCall) -> Value:
    b, (left, right) = call.b, call.values
    product = b.apply("mul", b.extract(left, 1), b.extract(right, 1))
    return b.join(constant(product.type, 1), product, b.extract(left, 2), b.extract(right, 3))


@lowers("lit")
def _lighting(call: BuiltinCall) -> Value:
    b, (diffuse, specular, shininess) = call.b, call.values
    one, is_dark = constant(diffuse.type, 1), b.apply("lt", b.apply("min", diffuse, specular), 0)
    highlight = b.select(is_dark, constant(diffuse.type, 0), b.apply("pow", specular, shininess))
    return b.join(one, b.apply("max", diffuse, 0), highlight, one)


@lowers("dot2add")
def _dot_and_add(call: BuiltinCall) -> Value:
    b, (left, right, addend) = call.b, call.values
    return b.apply("add", operators.dot(b, b.cast(left, FLOAT), b.cast(right, FLOAT)), addend)


@lowers("D3DCOLORtoUBYTE4")
def _colour_bytes(call: BuiltinCall) -> Value:
    return call.b.apply("mul", call.b.swizzle(call[0], (2, 1, 0, 3)), 255.001953)
