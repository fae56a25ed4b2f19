"""What Vulkan asks of a global variable. D3D ignores the `vk::` attributes, so they count only there."""

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.declarations.attribute_places import on_vulkan, refuse_on_vulkan
from shader_lsp.languages.hlsl.declarations.specifiers import Specified
from shader_lsp.languages.hlsl.tables import objects
from shader_lsp.languages.hlsl.types.entities import LooseUniform
from shader_lsp.languages.hlsl.types.traits import holds_numbers, is_unknown
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.types import (
    Dimension,
    Image,
    ImageUse,
    Sampler,
    Scalar,
    Struct,
    Type,
    contains,
    innermost,
    is_error,
    is_opaque,
)
from shader_lsp.source import codes
from shader_lsp.source.environment import Key

_PUSH_CONSTANTS = Key[str]("push constants")  # the name of the first
_WITH_COUNTER = ("RWStructuredBuffer", "AppendStructuredBuffer", "ConsumeStructuredBuffer")


def check_vulkan_variable(context: Context, specified: Specified, variable: Variable, *, has_value: bool) -> None:
    type_, attributes, words = variable.type, specified.attributes, specified.words
    if not attributes or not context.version.is_vulkan or is_error(type_):
        return

    def require(attribute: str, holds: bool, message: str) -> None:
        if not holds and attribute in attributes:
            refuse_on_vulkan(context, attributes[attribute].node, message)

    if "vk::constant_id" in attributes and not isinstance(type_, Scalar):
        message = "a specialization constant must be a scalar"
        context.report(hlsl_codes.INVALID_ATTRIBUTE, attributes["vk::constant_id"].node, message)
    for attribute, (suits, what) in _suitability(innermost(type_)).items():
        require(attribute.lower(), suits, f"'{attribute}' is only for {what}")
    for attribute in ("vk::ext_builtin_input", "vk::ext_builtin_output"):
        require(attribute, "static" in words, f"a variable with '{attribute}' must be 'static'")
    require("vk::ext_builtin_input", "const" in words or "static" not in words, "a built-in input must be 'const'")
    if "vk::push_constant" in attributes:
        earlier = context.environment.state(_PUSH_CONSTANTS)
        context.environment.set_state(_PUSH_CONSTANTS, earlier or variable.name)
        require("vk::push_constant", not earlier, f"a shader has one block of push constants, and '{earlier}' is that")
    if not context.version.is_target_known:
        return
    require("vk::constant_id", has_value, "a specialization constant needs a default value")
    require("vk::constant_id", "static" not in words, "a specialization constant cannot be 'static'")
    is_struct = isinstance(type_, Struct) or objects.tag_of(type_, "memory") == "constant"
    require("vk::push_constant", is_struct, "push constants must be a struct")
    is_loose = isinstance(variable, LooseUniform) and not contains(type_, is_opaque)
    require("vk::binding", not is_loose, f"'{variable.name}' is part of '$Globals', and has no binding of its own")


def _suitability(element: Type) -> dict[str, tuple[bool, str]]:
    """Whether each attribute suits the type, and what it is for."""
    row, image = objects.row_of(element), element if isinstance(element, Image) else None
    is_subpass = bool(image and image.dimension is Dimension.SUBPASS)
    has_format = bool(image and (image.use is ImageUse.STORAGE or image.dimension is Dimension.BUFFER))
    is_combinable = isinstance(element, Sampler) or bool(image and not has_format and not is_subpass)
    record = objects.tag_of(element, "memory") == "constant", "a cbuffer or a 'ConstantBuffer'"
    return {
        "vk::counter_binding": (bool(row and row.name in _WITH_COUNTER), "a structured buffer that has a counter"),
        "vk::combinedImageSampler": (is_combinable, "a read-only texture or a sampler"),
        "vk::image_format": (has_format, "a writable texture or a typed buffer"),
        "vk::input_attachment_index": (is_subpass, "a subpass input"),
        "vk::shader_record_ext": record,
        "vk::shader_record_nv": record,
    }


def check_global_struct(context: Context, variable: Variable) -> None:
    """DXC takes a struct of resources apart into bindings, and can do so only for textures and samplers."""
    element = innermost(variable.type)
    if variable.qualifiers.storage is not Storage.UNIFORM or not isinstance(element, Struct) or not variable.span:
        return
    if contains(element, _is_buffer):
        fault = "buffers"
    elif contains(element, is_opaque) and holds_numbers(element) and not is_unknown(element):
        fault = "both resources and data"
    else:
        return
    message = f"on Vulkan, a global struct cannot hold {fault}, as {context.quoted(element)} does"
    context.report(on_vulkan(context, codes.INVALID_TYPE), variable.span, message)


def _is_buffer(type_: Type) -> bool:
    return bool(objects.tag_of(type_, "memory")) or objects.tag_of(type_, "methods").startswith("bytes")
