"""A sentence that describes each built-in type, for hover."""

from shader_lsp.languages.glsl.types.names import MATRIX_TYPES
from shader_lsp.semantics.model.types import (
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
    **dict.fromkeys(MATRIX_TYPES, "A matrix whose components are spread over the invocations of a scope."),
    **dict.fromkeys(("attachmentEXT", "iattachmentEXT", "uattachmentEXT"), "A colour attachment, read at this pixel."),
    "vector": "A vector with any number of components.",
    "coopvecNV": "A vector that invocations multiply by matrices together.",
    "tensorARM": "An array of several dimensions that the application supplies.",
    "tensorLayoutNV": "How a tensor lies in memory.",
    "tensorViewNV": "A reshaped or permuted view of a tensor.",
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
    if scalar.flavor:
        return f"{scalar.bits}-bit {scalar.flavor} {_KINDS[scalar.kind]}"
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
