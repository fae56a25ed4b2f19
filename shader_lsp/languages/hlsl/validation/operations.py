"""Intrinsics and methods: what a stage or shader model lacks, texel offsets, and the targets of atomics."""

from collections.abc import Iterator

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.rules.work_graphs import THREAD
from shader_lsp.languages.hlsl.tables import objects
from shader_lsp.languages.hlsl.types.entities import THIS
from shader_lsp.languages.hlsl.validation.dataflow import root_of, steps_of
from shader_lsp.languages.hlsl.validation.usage import Finding, Usage
from shader_lsp.languages.hlsl.version import LanguageVersion, shader_model
from shader_lsp.semantics.language import EntryPoint
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.types import Image, Numeric, Opaque, Sampler, is_opaque
from shader_lsp.source import codes

_WARNING = hlsl_codes.UNSUPPORTED_USE
_MODEL = codes.UNAVAILABLE_FEATURE
_OFFSETS = range(-8, 8)
_NOT_SHARED = (Storage.LOCAL, Storage.PRIVATE, Storage.IN_PARAMETER, Storage.OUT_PARAMETER, Storage.INOUT_PARAMETER)
_CHECKED_TAGS = frozenset(("stage", "sm", "atomic", "method", "lacking"))


def operation_findings(usage: Usage, version: LanguageVersion) -> Iterator[Finding]:
    for jump in usage.all_of(tree.Jump):
        if jump.kind is tree.JumpKind.DEMOTE:
            yield Finding(jump, jump, codes.WRONG_STAGE, "discard", codes.WRONG_STAGE, ("frag",))
    for access in usage.all_of(tree.Index) if version.shader_model < (6, 6) else ():
        if isinstance(heap := access.operand.type, Opaque) and heap in objects.HEAPS:
            yield Finding(access, access.operand, _MODEL, f"'{heap.name}' needs shader model 6.6", _MODEL)
    for call in usage.intrinsics:
        if not _CHECKED_TAGS.isdisjoint(call.function.tags):
            yield from _call_findings(call, version)


def _call_findings(call: tree.Call, version: LanguageVersion) -> Iterator[Finding]:
    name, tags = call.function.name, call.function.tags
    if stages := tags.get("stage"):
        # The optimizer drops a `clip` that cannot discard.
        code = _WARNING if name == "clip" and call.operands[0].constant is not None else codes.WRONG_STAGE
        on_vulkan = code if name == "clip" or name.startswith("Sample") else _WARNING
        yield Finding(call, call, code, name, on_vulkan, stages.split(","))
    if "sm" in tags and (shader_model(tags["sm"]) or (0, 0)) > version.shader_model:
        yield Finding(call, call, _MODEL, f"'{name}' needs shader model {tags['sm']}")
    if "lacking" in tags:
        yield Finding(call, call, _MODEL, f"no shader model has '{name}'")
    if "atomic" in tags:
        yield from _atomic_findings(call, version)
    elif name == "Barrier":
        flags = call.operands[-1] if is_opaque(call.operands[0].type) else call.operands[0]
        yield Finding(call, flags, hlsl_codes.INVALID_ARGUMENT, "the flags must be constant", if_varying=flags)
    elif call.operands and isinstance(image := call.operands[0].type, Image):
        yield from _texture_findings(call, image, version)


def derivative_findings(usage: Usage, entry: EntryPoint, version: LanguageVersion) -> list[Finding]:
    """For a stage that has groups of threads, in place of pixels."""
    calls = [each.node for each in usage.findings if each.unless_in and isinstance(each.node, tree.Call)]
    calls = [each for each in calls if "derivatives" in each.function.tags]
    if not calls:
        return []
    x, y, z = (entry.modes.get(f"local_size_{axis}") or 0 for axis in "xyz")
    if version.shader_model < (6, 6):
        code, need = _MODEL, "shader model 6.6 outside a pixel shader"
    elif x % 4 if (y, z) == (1, 1) else x % 2 or y % 2:
        code, need = codes.WRONG_STAGE, "a row of threads in fours, or a group whose width and height are even"
    else:
        return []
    return [Finding(each, each, code, f"'{each.function.name}' takes derivatives, which need {need}") for each in calls]


def launch_findings(usage: Usage, launch: str) -> Iterator[Finding]:
    """For a node that is not broadcasting."""
    for call in usage.intrinsics:
        name = call.function.name
        if "derivatives" in call.function.tags:
            yield Finding(call, call, codes.WRONG_STAGE, f"'{name}' takes derivatives, which a {launch} node lacks")
        elif launch == THREAD and name.endswith("WithGroupSync"):
            yield Finding(call, call, codes.WRONG_STAGE, f"'{name}' needs a group, and a thread node has none")


def _texture_findings(call: tree.Call, image: Image, version: LanguageVersion) -> Iterator[Finding]:
    name, model, texel = call.function.name, version.shader_model, image.texel
    if name.startswith("Sample") and isinstance(texel, Numeric):
        code = hlsl_codes.INVALID_RESOURCE_USE
        if texel.scalar.bits == 64 or (texel.scalar.is_integer and name.startswith("SampleCmp")):
            yield Finding(call, call, code, f"'{name}' needs a texture of 16- or 32-bit floats", code)
        elif texel.scalar.is_integer and model < (6, 7):
            message = f"'{name}' needs shader model 6.7 for a texture of integers; 'Load' reads it in any"
            yield Finding(call, call, code, message, code)
    if name.startswith("CalculateLevelOfDetail") and call.operands[1].type == Sampler(True) and model < (6, 8):
        yield Finding(call, call, _MODEL, f"'{name}' needs shader model 6.8 for a comparison sampler", _MODEL)
    if model >= (6, 7) or not name.startswith(("Sample", "Load")):
        return
    for parameter, offset in zip(call.function.parameters, call.operands, strict=False):
        if parameter.name != "offset":
            continue
        value, code = offset.constant, hlsl_codes.INVALID_ARGUMENT
        if value is None:
            message = "before shader model 6.7, a texel offset must be a constant"
            yield Finding(call, offset, code, message, code, if_varying=offset)
        elif any(each not in _OFFSETS for each in (value if isinstance(value, tuple) else (value,))):
            yield Finding(call, offset, code, "before shader model 6.7, a texel offset must be from -8 to 7")


def _atomic_findings(call: tree.Call, version: LanguageVersion) -> Iterator[Finding]:
    name, target, code = call.function.name, call.operands[0], hlsl_codes.INVALID_RESOURCE_USE
    holders = [each.operand.type for each in steps_of(target) if is_opaque(each.operand.type)]
    if holders:
        element = objects.element_of(holders[-1])
        if isinstance(holders[-1], Image) and isinstance(element, Numeric) and element.components > 1:
            yield Finding(
                call, target, code, f"'{name}' needs a texture or typed buffer whose element is a scalar", code
            )
    elif isinstance(root := root_of(target), tree.Name) and root.variable.name != THIS:
        storage = root.variable.qualifiers.storage
        if storage in _NOT_SHARED:
            what = "is neither" if storage in (Storage.LOCAL, Storage.PRIVATE) else "is a parameter, and so a copy"
            message = f"'{name}' needs groupshared memory or a resource, and '{root.variable.name}' {what}"
            yield Finding(call, target, code, message, code)
    if isinstance(target.type, Numeric) and target.type.scalar.bits == 64 and version.shader_model < (6, 6):
        yield Finding(call, call, _MODEL, f"'{name}' needs shader model 6.6 for 64-bit integers")
