"""Where each kind of qualifier word may stand."""

from shader_lsp.languages.glsl.context import Context
from shader_lsp.languages.glsl.declared import Declared, Place
from shader_lsp.languages.glsl.precisions import precision_key
from shader_lsp.languages.glsl.type_names import ATOMIC_COUNTER
from shader_lsp.languages.glsl.type_traits import is_storage_image
from shader_lsp.languages.glsl.words import keywords
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.types import ERROR, BufferReference, Opaque, Type, innermost, is_opaque
from shader_lsp.source import codes

_INTERFACE_GROUPS = ("interpolation", "auxiliary", "rate", "invariant")
_GROUPS_AT = {
    Place.VARIABLE: (*_INTERFACE_GROUPS, "memory", "precision", "precise", "nonuniform"),
    Place.BLOCK: ("rate", "auxiliary", "memory", "precise"),
    Place.MEMBER: (*_INTERFACE_GROUPS, "memory", "precision", "precise"),
    Place.FIELD: ("precision", "precise"),
    Place.PARAMETER: ("memory", "precision", "precise", "nonuniform"),
    Place.RESULT: ("precision", "precise", "nonuniform"),
    Place.DEFAULT: (),
}
_NONUNIFORM = (Storage.INPUT, Storage.LOCAL, Storage.PRIVATE)


def check_placement(context: Context, declared: Declared) -> None:
    for word, token in declared.written.places.items():
        if problem := _problem(context, declared, word):
            context.report(codes.INVALID_QUALIFIER, token, f"'{word}' {problem}")
        elif word == "invariant" and declared.storage is Storage.INPUT:
            context.require(token, "invariant-input")


def _problem(context: Context, declared: Declared, word: str) -> str:
    group, place, storage = keywords()[word].tags["group"], declared.place, declared.storage
    if group == "storage":
        is_misplaced = place in (Place.FIELD, Place.RESULT) or (
            word == "const" and place in (Place.BLOCK, Place.MEMBER)
        )
        return f"cannot stand on {place.value}" if is_misplaced else ""
    if group not in _GROUPS_AT[place] or (place is Place.BLOCK and word in ("centroid", "sample")):
        return f"cannot stand on {place.value}"
    is_harmless = place is Place.VARIABLE and not context.scopes and group != "invariant"  # compilers pass over it
    if group in _INTERFACE_GROUPS and storage not in (Storage.INPUT, Storage.OUTPUT) and not is_harmless:
        return "is only for inputs and outputs"
    type_ = innermost(declared.type)
    if type_ is ERROR:
        return ""
    if group == "memory" and place is Place.VARIABLE and not _is_memory(type_, storage, word):
        return "is only for images and buffers"
    if group == "nonuniform" and place is Place.VARIABLE and storage not in _NONUNIFORM:
        return f"cannot be combined with '{storage.value}'"
    if group == "precision" and type_ == ATOMIC_COUNTER and word != "highp" and context.dialect.is_es:
        return "is too low for an atomic counter, which is always 'highp'"
    if group == "precision" and (context.dialect.is_es or context.is_vulkan) and not _has_precision(type_):
        return f"cannot stand on {context.quoted(type_)}, which has no precision"
    return ""


def _is_memory(type_: Type, storage: Storage, word: str) -> bool:
    is_resource = is_storage_image(type_) or isinstance(type_, BufferReference | Opaque)
    return (
        is_resource
        or storage in (Storage.BUFFER, Storage.WORKGROUP)
        or (word == "nonprivate" and storage is Storage.UNIFORM)
    )


def _has_precision(type_: Type) -> bool:
    return is_opaque(type_) or precision_key(type_) is not None
