"""Sentences about built-ins: what a type is, and what would make a missing name available."""

from collections.abc import Sequence

from shader_lsp.languages.glsl.dialect import Dialect, Gate
from shader_lsp.semantics.options import Stage, Target
from shader_lsp.semantics.types import (
    VOID,
    Dimension,
    Image,
    ImageUse,
    Kind,
    Matrix,
    Opaque,
    Sampler,
    Scalar,
    Type,
    Vector,
)

_KINDS = {Kind.INT: "signed integer", Kind.UINT: "unsigned integer", Kind.FLOAT: "floating-point number"}
_SHAPES = {Dimension.CUBE: "cube", Dimension.RECT: "rectangle", Dimension.BUFFER: "buffer"}
_USES = {
    ImageUse.COMBINED: "texture with its sampler",
    ImageUse.SAMPLED: "texture without a sampler",
    ImageUse.STORAGE: "image, read and written texel by texel",
}
_HANDLES = {
    "accelerationStructure": "A scene that rays can be traced through.",
    "rayQuery": "The state of one ray that the shader traces step by step.",
    "atomic_uint": "A counter that all invocations share and change in indivisible steps.",
    "hitObjectNV": "The record of what a ray hit or missed.",
    "hitObjectEXT": "The record of what a ray hit or missed.",
}


def describe_type(type_: Type) -> str:
    match type_:
        case Scalar():
            return f"One {_noun(type_)}."
        case Vector():
            return f"A vector of {type_.components} components, each one {_noun(type_.scalar)}."
        case Matrix():
            return f"A matrix of {_noun(type_.scalar)}s, with {type_.columns} columns and {type_.rows} rows."
        case Image():
            return _describe_image(type_)
        case Sampler():
            return "How a texture is filtered and wrapped" + (", with a depth comparison." if type_.compares else ".")
        case Opaque():
            return _HANDLES.get(type_.name, "")
    return "No value." if type_ is VOID else ""


def _noun(scalar: Scalar) -> str:
    return "boolean" if scalar.kind is Kind.BOOL else f"{scalar.bits}-bit {_KINDS[scalar.kind]}"


def _describe_image(image: Image) -> str:
    words = ["multisampled"] * image.is_multisampled + ["layered"] * image.is_arrayed
    if image.dimension is Dimension.SUBPASS:
        words.append("subpass input: an attachment that is read at the current pixel")
    elif image.dimension is Dimension.EXTERNAL:
        words.append("texture from outside the API, such as a video frame")
    else:
        words += [_SHAPES.get(image.dimension, image.dimension.value), _USES[image.use]]
    assert isinstance(image.texel, Scalar)
    gives = "the result of a depth comparison" if image.is_depth else f"{_noun(image.texel)}s"
    return f"A {' '.join(words)}; it gives {gives}."


def explain_gates(
    name: str, gates: Sequence[Gate], dialect: Dialect, stage: Stage | None, target: Target | None
) -> tuple[str, bool]:
    """Why none of a name's gates admits it, and whether the stage is the obstacle."""
    in_stage = [gate for gate in gates if gate.admits_stage(stage)]
    if not in_stage:
        stages = [each.words for each in Stage if any(gate.admits_stage(each) for gate in gates)]
        return f"'{name}' is available only in {_listed(stages)} shaders", True
    on_target = [gate for gate in in_stage if gate.admits_target(target)]
    if not on_target:
        return f"'{name}' is available only for {'Vulkan' if in_stage[0].target is Target.VULKAN else 'OpenGL'}", False
    return f"'{name}' {_requirement(on_target, dialect)}", False


def _requirement(gates: Sequence[Gate], dialect: Dialect) -> str:
    suffix = " es" if dialect.is_es else ""
    versions = [first for gate in gates if (first := gate.es if dialect.is_es else gate.desktop) is not None]
    for gate in gates:
        removed = gate.removed_in_es if dialect.is_es else gate.removed_in_core
        if versions and removed is not None and dialect.version >= removed:
            where = "" if dialect.is_es else ", except in the compatibility profile"
            return f"was removed in '#version {removed}{suffix}'{where}"
    if versions:
        return f"needs '#version {min(versions)}{suffix}' or later"
    for extension in (each for gate in gates for each in gate.extensions):
        if _suits_profile(extension, dialect.is_es):
            return f"needs '#extension {extension} : enable'"
    return "is not available in GLSL ES" if dialect.is_es else "is available only in GLSL ES"


def _suits_profile(extension: str, is_es: bool) -> bool:
    return not extension.startswith(("GL_ARB_", "GL_EXT_gpu_shader4") if is_es else "GL_OES_")


def _listed(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else words[0]
