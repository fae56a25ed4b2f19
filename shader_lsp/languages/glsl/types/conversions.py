"""Implicit conversions, which depend on the version."""

from functools import lru_cache

from shader_lsp.languages.glsl.checking.context import Context
from shader_lsp.languages.glsl.types.names import LongVector
from shader_lsp.languages.glsl.version import LanguageVersion
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import INT, UINT, Array, Kind, Numeric, Opaque, Scalar, Type, is_error
from shader_lsp.semantics.overloads import Cost
from shader_lsp.source import codes
from shader_lsp.source.problems import Note

_SIZED_TYPES = ("GL_EXT_shader_explicit_arithmetic_types", "GL_NV_gpu_shader5")
_PROMOTION, _INTEGRAL, _TO_FLOAT = 1, 4, 8  # costs, to which the number of size steps is added


def _scalar_cost(source: Scalar, target: Scalar) -> int | None:
    steps = target.bits.bit_length() - source.bits.bit_length()
    if steps < 0 or Kind.BOOL in (source.kind, target.kind) or (source.flavor and steps == 0):
        return None
    if target.flavor and not source.flavor:
        return None
    if source.is_float:
        return _PROMOTION + steps - 1 if target.is_float else None
    if target.is_float:
        return _TO_FLOAT + steps
    if steps == 0:
        return _INTEGRAL if target.kind is Kind.UINT else None
    return (_PROMOTION if target.bits == 32 else _INTEGRAL + steps) + (source.kind is not target.kind)


@lru_cache(maxsize=64)
def conversion_cost(version: LanguageVersion) -> Cost:
    has_sized = any(name.startswith(_SIZED_TYPES) for name in version.extensions)
    es_extension = "GL_EXT_shader_implicit_conversions"
    converts = has_sized or version.since(None if version.looks_like_webgl else 120, None, es_extension)
    to_unsigned = has_sized or version.since(400, None, es_extension, "GL_ARB_gpu_shader5", "GL_NV_gpu_shader5")

    def cost(source: Type, target: Type) -> int | None:
        if source == target:
            return 0
        if isinstance(source, Numeric) and isinstance(target, Numeric):
            if not converts or source.with_scalar(target.scalar) is not target:
                return None
            if isinstance(source, LongVector) and source.family != "vector":
                return None
            if source.scalar is INT and target.scalar is UINT and not to_unsigned:
                return None
            return _scalar_cost(source.scalar, target.scalar)
        if is_error(source) or is_error(target):
            return 0
        # A parameter may be an unsized array in built-in functions and under some extensions.
        is_open = isinstance(target, Array) and target.length is None
        return 0 if is_open and isinstance(source, Array) and Array(source.element, None) == target else None

    return cost


def to_scalar(context: Context, value: Expression, scalar: Scalar, *, implicit: bool = True) -> Expression:
    """The value with the same shape and this scalar type. Whether that is allowed is the caller's business."""
    source = value.type
    if not isinstance(source, Numeric) or source.scalar is scalar:
        return value
    return context.folded(tree.Convert(value.start, value.end, source.with_scalar(scalar), value, implicit))


def converted(context: Context, value: Expression, target: Type) -> Expression | None:
    if value.type == target:
        return value
    if conversion_cost(context.version)(value.type, target) is None:
        return None
    if is_error(value.type) or is_error(target):
        return context.invalid(value, value)
    return to_scalar(context, value, target.scalar) if isinstance(target, Numeric) else value


def coerce(context: Context, value: Expression, target: Type, purpose: str, *notes: Note) -> Expression:
    """The value as the target type. `purpose` names what needs it, for the message."""
    if (result := converted(context, value, target)) is not None:
        return result
    message = f"{purpose} needs {context.quoted(target)}, not {context.quoted(value.type)}"
    context.report(codes.TYPE_MISMATCH, value, message + missing_conversion(context, value.type, target), *notes)
    return context.invalid(value, value)


def missing_conversion(context: Context, source: Type, target: Type) -> str:
    """Says so if a conversion fails only because of the version, which surprises people."""
    if isinstance(source, Opaque) and isinstance(target, Opaque) and source.arguments == target.arguments != ():
        return "; they are not sized by the same specialization constants" * (source.name == target.name)
    if conversion_cost(LanguageVersion())(source, target) is None:
        return ""
    if context.version.looks_like_webgl:
        return "; this looks like GLSL ES, which does not convert it implicitly (if it is not, set 'default_version')"
    return (
        f"; {'GLSL ES' if context.version.is_es else f'GLSL {context.version.number}'} does not convert it implicitly"
    )


def common_scalar(context: Context, left: Scalar, right: Scalar) -> Scalar | None:
    if left is right:
        return left
    cost = conversion_cost(context.version)
    return right if cost(left, right) is not None else left if cost(right, left) is not None else None
