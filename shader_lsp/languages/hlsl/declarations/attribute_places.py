"""Which kinds of declaration each attribute can stand on."""

from dataclasses import replace

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.declarations.attributes import Attributes
from shader_lsp.source.phrases import listed
from shader_lsp.source.problems import Code, Note, Severity
from shader_lsp.source.spans import Extent

GLOBAL, LOCAL, PARAMETER, MEMBER, FUNCTION, TYPE, BUFFER = _ALL = (
    "a global variable",
    "a local variable",
    "a parameter",
    "a member",
    "a function",
    "a type",
    "a cbuffer",
)
_OF_ENTRY_POINTS = frozenset(
    (
        "numthreads",
        "shader",
        "rootsignature",
        "earlydepthstencil",
        "maxvertexcount",
        "instance",
        "domain",
        "partitioning",
        "outputtopology",
        "outputcontrolpoints",
        "patchconstantfunc",
        "maxtessfactor",
        "wavesize",
    )
)
_SUITED = {
    "location index builtin": (PARAMETER, MEMBER, FUNCTION),
    "binding shader_record_ext shader_record_nv": (GLOBAL, BUFFER),
    "counter_binding push_constant constant_id input_attachment_index image_format combinedimagesampler": (GLOBAL,),
    "offset": (MEMBER,),
    "ext_builtin_input ext_builtin_output": (GLOBAL, LOCAL),
    "ext_storage_class": (GLOBAL, LOCAL, PARAMETER),
    "ext_reference ext_literal": (PARAMETER,),
    "ext_capability ext_extension ext_decorate ext_decorate_id ext_decorate_string": _ALL[:-1],
}
_PLACES = {f"vk::{name}": places for names, places in _SUITED.items() for name in names.split()}  # else, a function
_BUILTINS = (
    "PointSize",
    "HelperInvocation",
    "BaseVertex",
    "BaseInstance",
    "DrawIndex",
    "DeviceIndex",
    "ViewportMaskNV",
)
_EXCLUSIVE = (
    ("vk::builtin", "vk::location"),
    ("vk::push_constant", "vk::binding"),
    ("vk::shader_record_ext", "vk::binding"),
    ("vk::shader_record_nv", "vk::binding"),
    ("vk::ext_builtin_input", "vk::ext_builtin_output"),
)


def on_vulkan(context: Context, code: Code) -> Code:
    """Only a warning where the target is a guess, as Direct3D takes what Vulkan refuses."""
    return code if context.version.is_target_known else replace(code, severity=Severity.WARNING)


def refuse_on_vulkan(context: Context, where: Extent, message: str, *notes: Note) -> None:
    context.report(on_vulkan(context, hlsl_codes.INVALID_ATTRIBUTE), where, message, *notes)


def check_attribute_places(context: Context, attributes: Attributes, place: str) -> None:
    for name, attribute in attributes.items():
        if "on" in attribute.row.tags:
            message = f"'{attribute.row.name}' is for a statement, and is ignored on {place}"
            context.report(hlsl_codes.IGNORED_ATTRIBUTE, attribute.node, message)
        elif name in _OF_ENTRY_POINTS and place in (GLOBAL, LOCAL):
            message = f"'{attribute.row.name}' must stand right before a function, not before {place}"
            context.report(hlsl_codes.INVALID_ATTRIBUTE, attribute.node, message)
    if context.version.is_vulkan:
        _check_vulkan_places(context, attributes, place)


def _check_vulkan_places(context: Context, attributes: Attributes, place: str) -> None:
    """Takes the misplaced ones out, so that they cause no further error."""
    for name, attribute in list(attributes.items()):
        if name.startswith("vk::") and place not in (suited := _PLACES.get(name, (FUNCTION,))):
            refuse_on_vulkan(context, attribute.node, f"'{attribute.row.name}' is for {listed(suited)}, not {place}")
            del attributes[name]
    for first, second in _EXCLUSIVE:
        if first in attributes and second in attributes:
            refuse_on_vulkan(context, attributes[second].node, f"'{first}' cannot be combined with '{second}'")
    if (builtin := attributes.get("vk::builtin")) and builtin.text and builtin.text not in _BUILTINS:
        refuse_on_vulkan(context, builtin.node, "'vk::builtin' needs " + listed(f'"{each}"' for each in _BUILTINS))
