"""Resource rules: bindings, sets, push constants, input attachments, atomic counters and image formats."""

from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.checking.context import Context, Layout
from shader_lsp.languages.glsl.checking.declared import Declared, Place
from shader_lsp.languages.glsl.checking.summary import Claim
from shader_lsp.languages.glsl.overlay import assigns_slots
from shader_lsp.languages.glsl.tables import builtins
from shader_lsp.languages.glsl.tables.words import layout_group
from shader_lsp.languages.glsl.types.names import ATOMIC_COUNTER
from shader_lsp.languages.glsl.types.traits import element_count, has_open_size, is_storage_image
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.types import (
    ERROR,
    Array,
    Dimension,
    Image,
    ImageUse,
    Kind,
    Sampler,
    Scalar,
    contains,
    innermost,
    is_opaque,
)
from shader_lsp.source import codes
from shader_lsp.source.environment import Key
from shader_lsp.source.problems import Code

# Blocks with these are reached in another way than through a binding.
_UNBOUND = (
    "push_constant",
    "buffer_reference",
    "shaderrecordext",
    "shaderrecordnv",
    "hitobjectshaderrecordext",
    "hitobjectshaderrecordnv",
    "descriptor_heap",
)
_COUNTER_BYTES = 4
_NEXT_COUNTER_OFFSET = Key[int]("counters")  # for each binding


def check_binding(context: Context, declared: Declared) -> None:
    is_resource = declared.storage in (Storage.UNIFORM, Storage.BUFFER) and not declared.written.subroutine
    element = innermost(declared.type)
    if not is_resource or declared.place not in (Place.VARIABLE, Place.BLOCK) or element is ERROR:
        return
    if element == ATOMIC_COUNTER:
        _check_counter(context, declared)
        return
    if "offset" in declared.layout:
        _reject(context, declared, "offset", "is only for atomic counters and the members of blocks")
    if isinstance(element, Image):
        _check_image(context, declared, element)
    elif "input_attachment_index" in declared.layout:
        _reject(context, declared, "input_attachment_index", "is only for subpass inputs")
    if special := next(filter(declared.layout.__contains__, _UNBOUND), None):
        _check_unbound(context, declared, special)
    elif "binding" in declared.layout:
        if declared.place is Place.VARIABLE and not contains(element, is_opaque) and not context.is_vulkan:
            _reject(context, declared, "binding", "is only for blocks, samplers, images and atomic counters")
    elif _needs_binding(context, declared):
        _report_missing(context, declared, "binding")
    if "descriptor_stride" in declared.layout and "descriptor_heap" not in declared.layout:
        _reject(context, declared, "descriptor_stride", "needs 'descriptor_heap'")


def _needs_binding(context: Context, declared: Declared) -> bool:
    is_bound = declared.place is Place.BLOCK or isinstance(innermost(declared.type), Image | Sampler)
    is_bound = is_bound and not assigns_slots(context.options)
    return is_bound and context.is_vulkan and not context.has_extension("EXT_descriptor_heap")


def _reject(context: Context, declared: Declared, key: str, problem: str) -> None:
    token = declared.place_of(key)
    context.report(glsl_codes.INVALID_BINDING, token, f"'{token.text}' {problem}")


def _report_missing(context: Context, declared: Declared, key: str) -> None:
    if context.version.is_declared and declared.written.is_complete:
        message = f"{'in Vulkan, ' * context.is_vulkan}'{declared.name.text}' needs 'layout({key} = ...)'"
        context.report(glsl_codes.MISSING_BINDING, declared.name, message)


def _check_unbound(context: Context, declared: Declared, special: str) -> None:
    if special not in ("buffer_reference", "descriptor_heap"):
        for key in filter(declared.layout.__contains__, ("binding", "set")):
            _reject(context, declared, key, f"cannot be combined with '{declared.place_of(special).text}'")
    if special == "push_constant":
        context.summary.push_constants.append(context.span(declared.place_of(special)))
        if isinstance(declared.type, Array):
            _reject(context, declared, special, "cannot be combined with an array of blocks")


def _check_image(context: Context, declared: Declared, image: Image) -> None:
    has_index, binding = "input_attachment_index" in declared.layout, declared.layout.get("binding")
    if image.dimension is not Dimension.SUBPASS:
        if has_index:
            _reject(context, declared, "input_attachment_index", "is only for subpass inputs")
    elif context.has_extension("EXT_shader_tile_image"):
        context.report(codes.INVALID_TYPE, declared.name, "a shader with tile images cannot have subpass inputs")
    elif not has_index and not context.has_extension("EXT_optional_input_attachment_index"):
        _report_missing(context, declared, "input_attachment_index")
    if image.use is ImageUse.COMBINED and "descriptor_heap" in declared.layout:
        _reject(context, declared, "descriptor_heap", "needs a separate texture and sampler")
    if binding is not None and not context.is_vulkan:
        needed = binding + element_count(declared.type)
        _check_units(context, declared, needed, "gl_MaxCombinedTextureImageUnits", glsl_codes.RESOURCE_LIMIT)


def _check_units(context: Context, declared: Declared, needed: int, limit_name: str, code: Code) -> None:
    most = builtins.limit(limit_name)
    if needed > most:
        message = f"binding {needed - 1} is above the highest, {most - 1} (see '{limit_name}')"
        context.report(code, declared.place_of("binding"), message)


def _check_counter(context: Context, declared: Declared) -> None:
    """`layout(binding = 0, offset = 8) uniform atomic_uint;` only moves the offset that the next counter gets."""
    binding, is_named = declared.layout.get("binding"), bool(declared.name.text)
    if binding is None:
        if is_named:
            _report_missing(context, declared, "binding")
        return
    _check_units(context, declared, binding + 1, "gl_MaxAtomicCounterBindings", glsl_codes.DRIVER_LIMIT)
    key = _NEXT_COUNTER_OFFSET.of(binding)
    start = declared.layout.get("offset", context.environment.state(key)) or 0
    end = start + is_named * _COUNTER_BYTES * element_count(declared.type)
    context.environment.set_state(key, end)
    if start % _COUNTER_BYTES and "offset" in declared.layout:
        _reject(context, declared, "offset", f"must be a multiple of {_COUNTER_BYTES} for an atomic counter")
    elif has_open_size(declared.type):
        context.report(codes.INVALID_ARRAY_SIZE, declared.name, "an array of atomic counters needs a size")
    elif is_named:
        span, space = context.span(declared.name), f"binding {binding}"
        claim = Claim(space, start, end, declared.name.text, span, kind=glsl_codes.INVALID_BINDING)
        context.summary.byte_ranges.append(claim)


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
