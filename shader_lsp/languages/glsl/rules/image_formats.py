"""The format of a storage image must suit its type and what is done with it."""

from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.context import Context, Layout
from shader_lsp.languages.glsl.declared import Declared, Place
from shader_lsp.languages.glsl.type_traits import is_storage_image
from shader_lsp.languages.glsl.words import layout_group
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.types import ERROR, Image, Kind, Scalar, innermost

_READ_WRITE_FORMATS = ("r32f", "r32i", "r32ui")


def format_in(layout: Layout) -> str | None:
    return next((key for key in layout if layout_group(key) == "format"), None)


def _format_kind(format_: str) -> Kind:
    return Kind.UINT if format_.endswith("ui") else Kind.INT if format_.endswith("i") else Kind.FLOAT


def check_image_format(context: Context, declared: Declared) -> None:
    image, format_ = innermost(declared.type), format_in(declared.layout)
    if image is ERROR or declared.place is Place.DEFAULT:
        return
    if format_ is None:
        is_read = is_storage_image(image) and declared.storage is Storage.UNIFORM and "writeonly" not in declared.flags
        if is_read and declared.written.is_complete:
            context.require(declared.name, "unformatted-image")
        return
    where = declared.place_of(format_)
    if not (isinstance(image, Image) and is_storage_image(image) and isinstance(image.texel, Scalar)):
        context.report(glsl_codes.INVALID_FORMAT, where, f"the format '{where.text}' is only for images")
    elif format_.startswith("size"):
        return
    elif _format_kind(format_) is not image.texel.kind or ("64" in format_) != (image.texel.bits == 64):
        context.report(
            glsl_codes.INVALID_FORMAT, where, f"the format '{where.text}' does not suit {context.quoted(image)}"
        )
    elif format_ not in _READ_WRITE_FORMATS and not declared.flags & {"readonly", "writeonly"} and "64" not in format_:
        context.require(where, "writable-format", where.text)
