"""The specification's classes of type. An error type belongs to all, so that it causes no more errors."""

from functools import lru_cache

from shader_lsp.languages.wgsl.types.naga import ACCELERATION_STRUCTURE, BindingArray
from shader_lsp.languages.wgsl.types.names import BUFFER, OverrideArray
from shader_lsp.semantics.layout import Layout, Rules, layout_of
from shader_lsp.semantics.model.types import (
    BOOL,
    ERROR,
    Array,
    Atomic,
    Image,
    Numeric,
    Opaque,
    Sampler,
    Struct,
    Type,
    contains,
)

RULES = Rules("wgsl")


def layout(type_: Type) -> Layout:
    return layout_of(type_, RULES)


def is_handle(type_: Type) -> bool:
    type_ = resource_of(type_)
    return isinstance(type_, Image | Sampler) or type_ is ACCELERATION_STRUCTURE


def resource_of(type_: Type) -> Type:
    """One element of a binding array; any other type itself."""
    return type_.element if isinstance(type_, BindingArray) else type_


def is_buffer(type_: Type) -> bool:
    return isinstance(type_, Opaque) and type_.name == BUFFER.name


def buffer_size(type_: Type) -> int | None:
    """In bytes, if the type is a buffer of a constant size."""
    size = type_.arguments[0] if is_buffer(type_) and isinstance(type_, Opaque) and type_.arguments else None
    return size if isinstance(size, int) else None


def is_runtime_array(type_: Type) -> bool:
    return isinstance(type_, Array) and type_.length is None


def is_plain(type_: Type) -> bool:
    """Whether an array or a struct may hold it."""
    return type_ is ERROR or (isinstance(type_, Numeric | Atomic | Array | Struct) and type(type_) is not BindingArray)


@lru_cache(maxsize=1024)
def is_constructible(type_: Type) -> bool:
    return is_plain(type_) and not contains(
        type_, lambda part: isinstance(part, Atomic | OverrideArray) or is_runtime_array(part)
    )


def has_bool(type_: Type) -> bool:
    return contains(type_, lambda part: isinstance(part, Numeric) and part.scalar is BOOL)


def has_atomic(type_: Type) -> bool:
    return contains(type_, lambda part: isinstance(part, Atomic))


def has_error(type_: Type) -> bool:
    return contains(type_, lambda part: part is ERROR or (isinstance(part, Struct) and not part.is_complete))
