"""Where each qualifier keyword may stand, and in which order. `layouts.py` has what is inside `layout(...)`."""

from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.checking.context import Context
from shader_lsp.languages.glsl.checking.declared import Declared, Place
from shader_lsp.languages.glsl.tables.words import keywords
from shader_lsp.languages.glsl.types.names import ATOMIC_COUNTER
from shader_lsp.languages.glsl.types.precisions import precision_key
from shader_lsp.languages.glsl.types.traits import is_storage_image
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Phase
from shader_lsp.semantics.model.types import ERROR, BufferReference, Opaque, Type, innermost, is_opaque
from shader_lsp.source import codes
from shader_lsp.syntax.nodes import Node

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
    if group == "precision" and type_ == ATOMIC_COUNTER and word != "highp" and context.version.is_es:
        return "is too low for an atomic counter, which is always 'highp'"
    if group == "precision" and (context.version.is_es or context.is_vulkan) and not _has_precision(type_):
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


_ORDER = ("precise", "invariant", "interpolation", "auxiliary", "const", "storage", "precision")


def check_order(context: Context, qualifiers: list[Node]) -> None:
    if context.allows("free-qualifier-order"):
        return
    highest = 0
    for token in qualifiers:
        group = "const" if token.text == "const" else keywords()[token.text].tags["group"] if token.text else ""
        if group in _ORDER:
            if _ORDER.index(group) < highest:
                context.require(token, "free-qualifier-order", token.text)
                return
            highest = _ORDER.index(group)


INLINE_SPIRV = "inline-spirv"  # the flag or mode by which the back end knows to refuse
SPIRV_PLACES = {
    "spirv_instruction": Place.RESULT,
    "spirv_by_reference": Place.PARAMETER,
    "spirv_literal": Place.PARAMETER,
    "spirv_execution_mode": Place.DEFAULT,
    "spirv_execution_mode_id": Place.DEFAULT,
}


def check_spirv_placement(context: Context, declared: Declared) -> None:
    for text, word in declared.written.spirv.items():
        place = SPIRV_PLACES.get(text, declared.place)
        if place is not declared.place:
            context.report(codes.INVALID_QUALIFIER, word, f"'{text}' is only for {place.value}")
        elif place is Place.DEFAULT:
            context.add_mode(INLINE_SPIRV)


def check_literal_arguments(context: Context, call: tree.Call) -> None:
    for parameter, argument in zip(call.function.parameters, call.operands, strict=False):
        if "spirv_literal" in parameter.qualifiers.flags and argument.phase is not Phase.CONSTANT:
            message = "a 'spirv_literal' parameter needs a constant expression"
            context.report(glsl_codes.INVALID_ARGUMENT, argument, message)
