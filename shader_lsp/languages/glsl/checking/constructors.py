"""Constructors, given their checked arguments."""

from dataclasses import replace
from functools import lru_cache
from operator import attrgetter

from shader_lsp.languages.glsl.checking.context import Context
from shader_lsp.languages.glsl.types import buffer_references, cooperative_matrices
from shader_lsp.languages.glsl.types.conversions import coerce, to_scalar
from shader_lsp.languages.glsl.types.names import LongVector
from shader_lsp.languages.glsl.types.printer import PRINTER
from shader_lsp.languages.glsl.types.traits import is_cooperative, is_handle
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import (
    BOOL,
    INT,
    UINT,
    UINT64,
    Array,
    Image,
    ImageUse,
    Matrix,
    Numeric,
    Opaque,
    Sampler,
    Scalar,
    Struct,
    Type,
    Vector,
    contains,
    is_error,
    vector,
)
from shader_lsp.source import codes
from shader_lsp.source.phrases import counted
from shader_lsp.source.spans import Extent

_TYPE = attrgetter("type")
_HANDLES = (UINT64, vector(UINT, 2))


def construct(context: Context, where: Extent, type_: Type, arguments: list[Expression]) -> Expression:
    types = tuple(map(_TYPE, arguments))
    if isinstance(type_, Numeric) and not _numeric_problem(type_, types):
        result = _numeric(context, where, type_, arguments)
        result.value = None if type_.scalar.flavor else result.value  # we do not round to those formats
        return result
    if is_error(type_) or any(map(is_error, types)):
        return context.invalid(where, *arguments)
    if len(arguments) == 1 and _is_cast(context, arguments[0].type, type_):
        if isinstance(type_, Vector) != isinstance(arguments[0].type, Vector) and buffer_references.can_cast(
            arguments[0].type, type_
        ):
            context.require(where, "reference-as-uvec2")
        return buffer_references.cast(where, type_, arguments[0], is_implicit=False)
    if not arguments:
        problem = f"{context.quoted(type_)} cannot be built from nothing"
    elif isinstance(type_, Numeric):
        problem = _numeric_problem(type_, types)
    elif isinstance(type_, Opaque) and is_cooperative(type_):
        return cooperative_matrices.construct(context, where, type_, arguments)
    elif isinstance(type_, Array | Struct) and (
        not contains(type_, is_handle) or context.has_extension("ARB_bindless_texture")
    ):
        return aggregate(context, where, type_, arguments)
    elif isinstance(type_, Image) and type_.use is ImageUse.COMBINED and context.is_vulkan:
        if not (problem := _combined_problem(context, type_, arguments)):
            return tree.Construct(where.start, where.end, type_, arguments)
    else:
        problem = f"{context.quoted(type_)} cannot be built from {context.quoted(arguments[0].type)}"
    context.report(codes.INVALID_CONSTRUCTOR, where, problem)
    return context.invalid(where, *arguments)


def _is_cast(context: Context, source: Type, target: Type) -> bool:
    if isinstance(source, Numeric) and isinstance(target, Numeric):
        return False
    if buffer_references.can_cast(source, target):
        return True
    if isinstance(target, Opaque):
        return target.name == "accelerationStructure" and source in _HANDLES
    is_handle = (isinstance(target, Image) and source in (*_HANDLES, vector(INT, 2))) or (
        isinstance(source, Image) and target in _HANDLES
    )
    return is_handle and context.has_extension("ARB_bindless_texture")


@lru_cache(maxsize=1024)
def _numeric_problem(type_: Numeric, types: tuple[Type, ...]) -> str:
    total, name = 0, f"'{PRINTER.type(type_)}'"
    is_uncounted = any(each.is_specialized for each in (type_, *types) if isinstance(each, LongVector))
    for given in types:
        if not isinstance(given, Numeric) or _is_unconvertible(given.scalar, type_.scalar):
            return f"{name} cannot be built from '{PRINTER.type(given)}'"
        if total >= type_.components and not is_uncounted:
            return f"too many arguments: {name} has {counted(type_.components, 'component')}"
        if isinstance(type_, Matrix) and isinstance(given, Matrix):
            return "" if len(types) == 1 else "a matrix built from a matrix takes no other argument"
        total += given.components
    if total >= type_.components or (types and is_uncounted) or (total == 1 and len(types) == 1):
        return ""
    return f"{name} needs {type_.components} components, but gets {total}"


def _is_unconvertible(one: Scalar, other: Scalar) -> bool:
    return BOOL in (one, other) and bool(one.flavor or other.flavor)


def _numeric(context: Context, where: Extent, type_: Numeric, arguments: list[Expression]) -> Expression:
    only = arguments[0].type if len(arguments) == 1 else None
    if isinstance(only, Numeric) and only is not type_ and only.with_scalar(type_.scalar) is type_:
        return context.folded(tree.Convert(where.start, where.end, type_, arguments[0], is_implicit=False))
    if only is type_.scalar:
        return context.folded(tree.Construct(where.start, where.end, type_, arguments))
    if isinstance(only, Matrix) and isinstance(type_, Matrix):
        context.require(where, "matrix-from-matrix")
    operands = [to_scalar(context, argument, type_.scalar) for argument in arguments]
    return context.folded(tree.Construct(where.start, where.end, type_, operands))


def _combined_problem(context: Context, type_: Image, arguments: list[Expression]) -> str:
    texture = replace(type_, use=ImageUse.SAMPLED, is_depth=False)
    if len(arguments) == 2 and arguments[0].type == texture and isinstance(arguments[1].type, Sampler):
        return ""
    return f"{context.quoted(type_)} is built from a {context.quoted(texture)} and a sampler"


def completed(declared: Type, given: Type) -> Type:
    """The declared type, with the array sizes that it leaves open taken from the given one."""
    if not (isinstance(declared, Array) and isinstance(given, Array)):
        return declared
    sized = declared if declared.length is not None else given
    return Array(completed(declared.element, given.element), sized.length, sized.specialized_length)


def aggregate(context: Context, where: Extent, type_: Type, parts: list[Expression]) -> Expression:
    """A value from exactly one expression for each of its parts: a constructor's, or an initializer list's."""
    if isinstance(type_, Array):
        type_ = completed(type_, Array(parts[0].type, len(parts)))
    expected = part_count(type_)
    if expected != len(parts):
        if not isinstance(type_, Struct) or type_.is_complete:
            noun = "member" if isinstance(type_, Struct) else "element"
            message = f"{context.quoted(type_)} has {counted(expected, noun)}, but gets {len(parts)}"
            context.report(codes.INVALID_CONSTRUCTOR, where, message)
        return context.invalid(where, *parts)
    operands = [coerce(context, part, *part_of(type_, index)) for index, part in enumerate(parts)]
    return context.folded(tree.Construct(where.start, where.end, type_, operands))


def part_count(type_: Type) -> int:
    if isinstance(type_, Struct):
        return len(type_.members)
    if isinstance(type_, Array):
        return type_.length or 0
    return type_.columns if isinstance(type_, Matrix) else type_.components if isinstance(type_, Numeric) else 0


def part_of(type_: Type, index: int) -> tuple[Type, str]:
    """The type of a composite's part, and what a message calls it."""
    if isinstance(type_, Struct):
        return type_.members[index].type, f"member '{type_.members[index].name}'"
    if isinstance(type_, Array):
        return type_.element, "an element"
    assert isinstance(type_, Numeric)
    return (type_.column, "a column") if isinstance(type_, Matrix) else (type_.scalar, "a component")
