"""One line about each built-in type, for hovers."""

from shader_lsp.languages.wgsl.types.conversions import is_abstract
from shader_lsp.languages.wgsl.types.naga import BindingArray
from shader_lsp.languages.wgsl.types.printer import PRINTER
from shader_lsp.languages.wgsl.types.traits import has_bool, has_error, is_buffer, layout
from shader_lsp.semantics.layout import is_runtime_sized
from shader_lsp.semantics.model.types import (
    BOOL,
    DOUBLE,
    FLOAT,
    HALF,
    INT,
    INT64,
    UINT,
    UINT64,
    Array,
    Atomic,
    Image,
    ImageUse,
    Matrix,
    Pointer,
    Sampler,
    Scalar,
    Type,
    Vector,
)
from shader_lsp.source.phrases import counted

_SCALARS = {
    BOOL: "True or false",
    INT: "A signed 32-bit integer",
    UINT: "An unsigned 32-bit integer",
    FLOAT: "A 32-bit floating-point number",
    HALF: "A 16-bit floating-point number",
    INT64: "A signed 64-bit integer",
    UINT64: "An unsigned 64-bit integer",
    DOUBLE: "A 64-bit floating-point number",
}


def describe_type(type_: Type) -> str:
    match type_:
        case Scalar() if type_ in _SCALARS:
            return _with_layout(_SCALARS[type_], type_)
        case Vector():
            return _with_layout(f"A vector of {type_.components} {PRINTER.type(type_.scalar)}", type_)
        case Matrix():
            return _with_layout(f"A matrix of {type_.columns} columns and {type_.rows} rows", type_)
        case BindingArray():
            return "Many resources of one type at one binding."
        case Array():
            return _with_layout("An array" if type_.length else "An array whose buffer decides its length", type_)
        case Atomic():
            return _with_layout("An integer that only the atomic functions may read and write", type_)
        case Pointer():
            return f"A pointer into {type_.space} memory."
        case Sampler():
            return "Says how a depth texture is compared." if type_.compares else "Says how a texture is filtered."
        case Image(use=ImageUse.STORAGE):
            return "A texture whose texels are read or written one by one."
        case Image():
            return "A texture of depths." if type_.is_depth else "A read-only texture."
    return "Bytes with no type, which bufferView gives one." if is_buffer(type_) else ""


def _with_layout(text: str, type_: Type) -> str:
    if has_bool(type_) or has_error(type_) or is_abstract(type_):
        return f"{text}."
    found = layout(type_)
    facts = [] if is_runtime_sized(type_) else [counted(found.size, "byte")]
    facts.append(f"aligned to {found.align}")
    if found.array_stride:
        facts.append(f"with a stride of {found.array_stride}")
    return f"{text}: {', '.join(facts)}."
