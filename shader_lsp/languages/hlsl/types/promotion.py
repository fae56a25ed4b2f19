"""Which types convert to which, what that costs when overloads are compared, and what two types become together."""

from functools import lru_cache
from itertools import chain, groupby
from operator import itemgetter

from shader_lsp.languages.hlsl.tables import objects
from shader_lsp.languages.hlsl.types.entities import Enumeration, Record
from shader_lsp.languages.hlsl.types.names import as_unsigned, precision
from shader_lsp.languages.hlsl.types.traits import DEFAULTS, decayed, is_scoped_enum
from shader_lsp.semantics.model.types import (
    ABSTRACT_FLOAT,
    BOOL,
    FLOAT,
    Array,
    Image,
    Kind,
    Matrix,
    Numeric,
    Opaque,
    Sampler,
    Scalar,
    Struct,
    Type,
    is_error,
    is_opaque,
)

# The costs of all arguments are added up, and each of these outweighs any number of those before it.
_RESPELL, _SPLAT, _WIDEN, _SIGN_DOWN, _SIGN_UP, _CAST_DOWN, _CAST_UP, _TRUNCATE = (1 << 6 * rank for rank in range(8))
_MOST_RUNS = 1024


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
    if BOOL in (left, right):
        return right if left is BOOL else left
    wider = max(left, right, key=lambda each: (each.is_float, precision(each)))
    if wider.flavor == "half":  # without 16-bit types it is only a hint, which any other type cancels
        return FLOAT
    return as_unsigned(wider) if wider.is_integer and Kind.UINT in (left.kind, right.kind) else wider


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


def literal_bias(source: Type, target: Type) -> int:
    """The part of a cost that gives a tie to the literal's usual type. Among a user's overloads, DXC has none."""
    if not isinstance(source, Numeric) or not isinstance(target, Numeric) or source.scalar not in DEFAULTS:
        return 0
    return 0 if target.scalar in (source.scalar, DEFAULTS[source.scalar]) else _RESPELL


def _scalar_cost(source: Scalar, target: Scalar) -> int | None:
    if source is target:
        return 0
    if isinstance(target, Enumeration) or is_scoped_enum(source):
        return None
    extra = _RESPELL if isinstance(source, Enumeration) else 0
    source = decayed(source)
    extra += literal_bias(source, target)
    # A value is thought of as going up to the type that both have in common, and down from there.
    common = common_scalar(source, target)
    return extra + _step_cost(source, common, _SIGN_UP, _CAST_UP) + _step_cost(common, target, _SIGN_DOWN, _CAST_DOWN)


def _step_cost(source: Scalar, target: Scalar, for_sign: int, for_cast: int) -> int:
    if source is target:
        return 0
    is_minimum = source.flavor.startswith("min") or target.flavor.startswith("min")
    if BOOL in (source, target) or source.is_float != target.is_float:
        return for_cast
    if source in DEFAULTS:
        return for_cast if is_minimum else 0
    if precision(source) < precision(target) and (source.kind is target.kind or not is_minimum):
        return _WIDEN
    return for_sign if precision(source) == precision(target) and not is_minimum else for_cast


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
    if isinstance(source, Record) and isinstance(target, Record) and target in source.ancestors:
        return _RESPELL * (source.ancestors.index(target) + 1)
    if isinstance(source, Array) and isinstance(target, Array):
        if _stored_alike(source.element, target.element) and target.length in (None, source.length):
            return _RESPELL
        return _SPLAT if _hold_same_numbers(source, target) else None
    if isinstance(source, Array | Record) and isinstance(target, Array | Record):
        is_loose = any(isinstance(each, Record) and each.converts_by_shape for each in (source, target))
        return _SPLAT if is_loose and _hold_same_numbers(source, target) else None
    if source in (objects.HEAP_RESOURCE, objects.HEAP_SAMPLER):
        return (
            _RESPELL if is_opaque(target) and isinstance(target, Sampler) == (source == objects.HEAP_SAMPLER) else None
        )
    if isinstance(target, Struct) and objects.tag_of(source, "memory") == "constant":
        return conversion_cost(objects.element_of(source) or source, target)
    return _RESPELL if _stored_alike(source, target) or _is_shapeless(source, target) else None


def _is_shapeless(source: Type, target: Type) -> bool:
    """FXC's plain `sampler` and `texture` go with those of any shape."""
    for plain, shaped in ((source, target), (target, source)):
        if plain == Sampler() and objects.tag_of(shaped, "combined"):
            return True
        if isinstance(plain, Opaque) and plain.name in ("texture", "Texture") and isinstance(shaped, Image):
            return True
    return False


def _stored_alike(source: Type, target: Type) -> bool:
    if isinstance(source, Image) and isinstance(target, Image):
        same_texel = source.texel == target.texel or is_error(source.texel) or is_error(target.texel)
        same_samples = objects.sample_count(source) == objects.sample_count(target)
        return same_texel and same_samples and objects.row_of(source) is objects.row_of(target)
    return source == target


def _hold_same_numbers(source: Type, target: Type) -> bool:
    """Whether both come apart into the same row of scalars."""
    runs = _runs(source)
    return bool(runs) and runs == _runs(target)


@lru_cache(maxsize=1024)
def _runs(type_: Type) -> tuple[tuple[Type, int], ...]:
    """Each stretch of one scalar type, with its length. Empty if there are too many to compare, or no size."""
    if isinstance(type_, Array):
        parts, count = _runs(type_.element), type_.length or 0
        if len(parts) == 1:
            return ((parts[0][0], parts[0][1] * count),) if count else ()
        groups = [parts] * min(count, _MOST_RUNS)
    elif isinstance(type_, Struct):
        groups = [_runs(member.type) for member in type_.members]
    else:
        return ((type_.scalar, type_.components) if isinstance(type_, Numeric) else (type_, 1),)
    if not all(groups) or sum(map(len, groups)) >= _MOST_RUNS:
        return ()
    stretches = groupby(chain.from_iterable(groups), key=itemgetter(0))
    return tuple((leaf, sum(count for _, count in stretch)) for leaf, stretch in stretches)
