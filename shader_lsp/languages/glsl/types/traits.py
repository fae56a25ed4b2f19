"""Predicates on types that several rules share."""

from shader_lsp.languages.glsl.types.names import MATRIX_TYPES, VALUE_TYPES
from shader_lsp.semantics.model.types import Array, Dimension, Image, ImageUse, Opaque, Type, contains, is_opaque


def has_open_size(type_: Type) -> bool:
    return isinstance(type_, Array) and (type_.length is None or has_open_size(type_.element))


def element_count(type_: Type) -> int:
    """Over all dimensions; one that has no size counts as 1."""
    return (type_.length or 1) * element_count(type_.element) if isinstance(type_, Array) else 1


def holds_array(type_: Type) -> bool:
    return contains(type_, lambda part: isinstance(part, Array))


def is_storage_image(type_: Type) -> bool:
    return isinstance(type_, Image) and type_.use is ImageUse.STORAGE and type_.dimension is not Dimension.SUBPASS


def is_handle(type_: Type) -> bool:
    """Whether it stands for a resource or an object, which cannot be copied, rather than for a value."""
    return is_opaque(type_) and not (isinstance(type_, Opaque) and type_.name in VALUE_TYPES)


def is_cooperative(type_: Type) -> bool:
    return isinstance(type_, Opaque) and type_.name in MATRIX_TYPES
