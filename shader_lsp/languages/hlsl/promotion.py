"""Which types convert to which, what that costs when overloads are compared, and what two types become together."""

from functools import lru_cache

from shader_lsp.languages.hlsl import objects
from shader_lsp.languages.hlsl.entities import Enumeration, Record
from shader_lsp.languages.hlsl.type_names import precision
from shader_lsp.semantics.types import (
    ABSTRACT_FLOAT,
    ABSTRACT_INT,
    BOOL,
    FLOAT,
    INT,
    Array,
    Image,
    Kind,
    Matrix,
    Numeric,
    Sampler,
    Scalar,
    Struct,
    Type,
    is_error,
    is_opaque,
)

# The costs of all arguments are added up, and each of these outweighs any number of those before it.
_RESPELL, _SPLAT, _NARROW, _WIDEN, _TO_SIGNED, _TO_UNSIGNED, _TO_LOWER_KIND, _TO_HIGHER_KIND, _TRUNCATE = (
    1 << 6 * rank for rank in range(9)
)
DEFAULTS = {ABSTRACT_INT: INT, ABSTRACT_FLOAT: FLOAT}


def is_scoped_enum(type_: Type) -> bool:
    return isinstance(type_, Enumeration) and type_.is_scoped


def decayed(scalar: Scalar) -> Scalar:
    return scalar.underlying if isinstance(scalar, Enumeration) else scalar


def common_scalar(left: Scalar, right: Scalar) -> Scalar:
    left, right = decayed(left), decayed(right)
    if left is right:
        return left
    if left in DEFAULTS and right in DEFAULTS:
        return ABSTRACT_FLOAT
    if left in DEFAULTS or right in DEFAULTS:
        literal, other = (left, right) if left in DEFAULTS else (right, left)
        fits = other.is_float or (other.is_integer and literal.is_integer)
        return other if fits else DEFAULTS[literal]
    return max(left, right, key=lambda each: (each.is_float, each is not BOOL, precision(each), each.kind is Kind.UINT))


def reshapes(source: Numeric, target: Numeric) -> bool:
    """Whether one shape converts to the other, by filling it or by dropping components."""
    if 1 in (source.components, target.components):
        return True
    if isinstance(source, Matrix) and isinstance(target, Matrix):
        return source.rows >= target.rows and source.columns >= target.columns
    matrix = source if isinstance(source, Matrix) else target if isinstance(target, Matrix) else None
    if matrix is None or 1 in (matrix.rows, matrix.columns):
        return source.components >= target.components
    return source.components == target.components


def common_shape(left: Numeric, right: Numeric) -> Numeric | None:
    """Whichever of the two the other is brought to."""
    if right.components == 1 and (left.components > 1 or not isinstance(left, Scalar)):
        return left
    if left.components == 1:
        return right
    return left if reshapes(right, left) else right if reshapes(left, right) else None


def _scalar_cost(source: Scalar, target: Scalar) -> int | None:
    if source is target:
        return 0
    if isinstance(target, Enumeration) or is_scoped_enum(source):
        return None
    extra = _RESPELL if isinstance(source, Enumeration) else 0
    source = decayed(source)
    if source in DEFAULTS:
        suits = target.is_float if source.is_float else target.is_integer
        # DXC finds such calls ambiguous more often; the tie goes to the literal's usual type here.
        return (_WIDEN if suits else _TO_HIGHER_KIND) + (target is not DEFAULTS[source])
    if source is target:
        return extra
    rises = common_scalar(source, target) is target
    if source.kind is target.kind:
        return extra + (_WIDEN if rises else _NARROW)
    if source.is_integer and target.is_integer:
        return extra + (_TO_UNSIGNED if rises else _TO_SIGNED)
    return extra + (_TO_HIGHER_KIND if rises else _TO_LOWER_KIND)


@lru_cache(maxsize=8192)
def _numeric_cost(source: Numeric, target: Numeric) -> int | None:
    cost = _scalar_cost(source.scalar, target.scalar)
    if cost is None or not reshapes(source, target):
        return None
    if source.components != target.components:
        return cost + (_SPLAT if source.components < target.components else _TRUNCATE)
    return cost + _RESPELL * (type(source) is not type(target))


def conversion_cost(source: Type, target: Type) -> int | None:
    """Of an implicit conversion; None if there is none."""
    if isinstance(source, Numeric) and isinstance(target, Numeric):
        return _numeric_cost(source, target)
    if source == target or is_error(source) or is_error(target):
        return 0
    if isinstance(source, Record) and isinstance(target, Record):
        return next((_RESPELL * depth for depth, each in enumerate(source.lineage()) if each is target), None)
    if isinstance(source, Array) and isinstance(target, Array):
        is_alike = _stored_alike(source.element, target.element)
        return _RESPELL if is_alike and target.length in (None, source.length) else None
    if source in (objects.HEAP_RESOURCE, objects.HEAP_SAMPLER):
        return (
            _RESPELL if is_opaque(target) and isinstance(target, Sampler) == (source == objects.HEAP_SAMPLER) else None
        )
    if isinstance(target, Struct) and objects.tag_of(source, "memory") == "constant":
        return conversion_cost(objects.element_of(source) or source, target)
    return _RESPELL if _stored_alike(source, target) else None


def _stored_alike(source: Type, target: Type) -> bool:
    if isinstance(source, Image) and isinstance(target, Image):
        same_texel = source.texel == target.texel or is_error(source.texel) or is_error(target.texel)
        return same_texel and objects.row_of(source) is objects.row_of(target)
    return source == target
