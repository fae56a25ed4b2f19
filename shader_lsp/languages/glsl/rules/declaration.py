"""The rules that every declaration goes through."""

from shader_lsp.languages.glsl.context import Context
from shader_lsp.languages.glsl.declared import Declared, Place
from shader_lsp.languages.glsl.rules import (
    array_sizes,
    bindings,
    feedback,
    image_formats,
    inline_spirv,
    interface,
    layout_places,
    locations,
    qualifier_places,
    storage_types,
)
from shader_lsp.languages.glsl.type_names import LongVector
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.types import Numeric

_SHARED = (Storage.UNIFORM, Storage.BUFFER)
_RULES = (
    qualifier_places.check_placement,
    storage_types.check,
    array_sizes.check_sizes,
    image_formats.check_image_format,
    interface.check_interface,
    locations.check,
    bindings.check_binding,
    feedback.check_feedback,
)


def check_declared(context: Context, declared: Declared) -> None:
    written = declared.written
    if written.spirv:
        inline_spirv.check_spirv_placement(context, declared)
        if "spirv_storage_class" in written.spirv:  # the other rules all depend on the storage
            return
    if isinstance(declared.type, Numeric) and not written.places and not written.layout:
        if declared.type.scalar.bits < 32 or isinstance(declared.type, LongVector) or declared.storage in _SHARED:
            storage_types.check(context, declared)
        return  # most declarations, so kept cheap
    if declared.place is not Place.BLOCK:  # its layout is checked before its members are read
        layout_places.check_placement(context, declared)
    for rule in _RULES:
        rule(context, declared)
