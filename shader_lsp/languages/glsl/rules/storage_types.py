"""Which types each storage class may hold, and the 8- and 16-bit types that allow no arithmetic."""

from shader_lsp.languages.glsl.checking.context import Context
from shader_lsp.languages.glsl.checking.declared import Declared, Place
from shader_lsp.languages.glsl.types.names import ACCELERATION_STRUCTURE, ATOMIC_COUNTER, LongVector
from shader_lsp.languages.glsl.types.traits import is_cooperative, is_handle
from shader_lsp.semantics.model.qualifiers import WRITTEN_PARAMETERS, Storage
from shader_lsp.semantics.model.types import (
    ERROR,
    BufferReference,
    Image,
    Numeric,
    Opaque,
    Sampler,
    Type,
    contains,
    innermost,
    is_error,
)
from shader_lsp.source import codes
from shader_lsp.source.spans import Extent

_OBJECTS = ("rayQuery", "hitObjectNV", "hitObjectEXT")
_PRIVATE = (Storage.LOCAL, Storage.PRIVATE, Storage.CONSTANT)


def check(context: Context, declared: Declared) -> None:
    type_, place = declared.type, declared.place
    if is_error(type_) or place in (Place.BLOCK, Place.DEFAULT):
        return
    if declared.storage is Storage.BUFFER and place is Place.VARIABLE:
        context.report(codes.INVALID_QUALIFIER, declared.written.storage_word, "'buffer' variables must be in a block")
    elif (isinstance(type_, LongVector) or not isinstance(type_, Numeric)) and (problem := _problem(context, declared)):
        context.report(codes.INVALID_TYPE, declared.name, problem)
    elif declared.storage is Storage.UNIFORM and place is Place.VARIABLE:
        if context.is_vulkan and not contains(type_, lambda part: is_handle(part) or part is ERROR):
            message = f"in Vulkan, a uniform of type {context.quoted(type_)} must be in a block"
            context.report(codes.UNAVAILABLE_FEATURE, declared.name, message)
    elif place is Place.PARAMETER or (place is Place.VARIABLE and declared.storage in _PRIVATE):
        require_arithmetic(context, declared.name, type_, "a variable of")


def _problem(context: Context, declared: Declared) -> str:
    storage, place, element = declared.storage, declared.place, innermost(declared.type)
    name = context.quoted(element)
    if contains(element, is_cooperative) and (
        place is Place.MEMBER or (place is Place.VARIABLE and storage not in _PRIVATE)
    ):
        return f"{name} is spread over several invocations, so it cannot be '{storage.value}'"
    is_in_memory = place is Place.MEMBER or storage is Storage.WORKGROUP
    if is_in_memory and contains(element, lambda part: isinstance(part, LongVector) and part.family != "vector"):
        return f"{name} cannot lie in memory; load it with 'coopVecLoadNV'"
    if isinstance(element, BufferReference) and "const" in declared.flags and place is Place.VARIABLE:
        return "a buffer reference cannot be 'const'"
    if not contains(element, lambda part: _is_confined(context, part)):
        return ""
    if place is Place.MEMBER:
        return f"a block cannot hold {name}"
    if isinstance(element, Opaque) and element.name in _OBJECTS:
        if declared.is_initialized:
            return f"{name} cannot be copied"
        return f"{name} cannot be '{storage.value}'" if place is Place.VARIABLE and storage not in _PRIVATE else ""
    if storage in WRITTEN_PARAMETERS:
        return f"a function cannot write to a parameter of type {name}"
    if place is Place.VARIABLE and storage not in (Storage.UNIFORM, Storage.TILE_IMAGE):
        if not contains(
            element, lambda part: isinstance(part, Image | Sampler) or part in (ATOMIC_COUNTER, ACCELERATION_STRUCTURE)
        ):
            return ""
        return f"{name} is only for uniforms and parameters"
    return ""


def _is_confined(context: Context, type_: Type) -> bool:
    return is_handle(type_) and not (isinstance(type_, Image) and context.has_extension("ARB_bindless_texture"))


def require_arithmetic(context: Context, where: Extent, type_: Type, what: str = "arithmetic on") -> None:
    type_ = innermost(type_)
    if isinstance(type_, Numeric) and type_.scalar in context.storage_only:
        context.require(where, context.storage_only[type_.scalar], f"{what} {context.quoted(type_)}")
