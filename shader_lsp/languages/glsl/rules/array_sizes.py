"""Which arrays may lack a size, and the sizes of those with an element for each vertex or primitive."""

from shader_lsp.languages.glsl import builtins
from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.context import Context
from shader_lsp.languages.glsl.declared import Declared, Place
from shader_lsp.languages.glsl.type_traits import has_open_size
from shader_lsp.languages.glsl.vertex_arrays import expected_length, sizing_of
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.types import Array, Type, is_error
from shader_lsp.source import codes
from shader_lsp.source.phrases import counted
from shader_lsp.syntax.nodes import Node

_SOURCES = {
    "primitive": "the input primitive has",
    "patch": "'gl_MaxPatchVertices' is",
    "triangle": "a triangle has",
}


def check_sizes(context: Context, declared: Declared) -> None:
    type_ = declared.type
    if is_error(type_) or declared.place not in (Place.VARIABLE, Place.BLOCK, Place.MEMBER):
        return
    sizing = None
    if declared.is_interface:
        sizing = sizing_of(context.stage, declared.storage, declared.flags, declared.name.text)
    if sizing:
        _check_vertex_count(context, declared, sizing)
    if "perviewNV" in declared.flags and not declared.is_builtin and declared.place is not Place.BLOCK:
        _check_view_count(context, declared, type_.element if sizing and isinstance(type_, Array) else type_)
    elif isinstance(type_, Array) and has_open_size(type_.element) and not declared.is_builtin:
        context.report(codes.INVALID_ARRAY_SIZE, declared.name, "only an array's first dimension may lack a size")
    elif has_open_size(type_) and not sizing and not _may_stay_open(context, declared):
        context.require(declared.name, "unsized-array")


def _may_stay_open(context: Context, declared: Declared) -> bool:
    block = declared.block
    is_runtime_sized = block is not None and block.storage is Storage.BUFFER and block.members[-1] is declared
    is_stage_unknown = context.stage is None and declared.is_interface
    return is_runtime_sized or is_stage_unknown or declared.is_builtin or declared.is_initialized


def _pending_key(sizing: str) -> str:
    return f"#sized {sizing}"


def _check_vertex_count(context: Context, declared: Declared, sizing: str) -> None:
    name, type_ = declared.name, declared.type
    if not isinstance(type_, Array):
        if "passthrough" not in declared.layout:
            each = "primitive" if sizing == "max_primitives" else "vertex"
            message = f"'{name.text}' must be an array, with an element for each {each}"
            context.report(glsl_codes.INVALID_INTERFACE, name, message)
        return
    if type_.length is None or type_.specialized_length is not None:
        return
    if expected_length(context, sizing) is None:
        key = _pending_key(sizing)
        context.environment.set(key, {**context.layout_state(key), name.text: type_.length})
    else:
        _compare(context, name, name.text, type_.length, sizing)


def check_earlier_arrays(context: Context, where: Node, sizing: str) -> None:
    """For a layout that comes after arrays whose size it decides."""
    for name, length in context.layout_state(_pending_key(sizing)).items():
        _compare(context, where, name, length or 0, sizing)
    context.environment.set(_pending_key(sizing), None)


def _compare(context: Context, where: Node, name: str, length: int, sizing: str) -> None:
    expected = expected_length(context, sizing)
    if expected is not None and length != expected and not (sizing == "triangle" and length < expected):
        source = _SOURCES.get(sizing, f"'{sizing}' is")
        message = f"'{name}' has {counted(length, 'element')}, but {source} {expected}"
        context.report(codes.INVALID_ARRAY_SIZE, where, message)


def _check_view_count(context: Context, declared: Declared, type_: Type) -> None:
    views = builtins.limit("gl_MaxMeshViewCountNV")
    if not isinstance(type_, Array) or type_.length not in (None, views) or has_open_size(type_.element):
        message = f"a 'perviewNV' output needs a dimension for the {views} views, or one with no size"
        context.report(codes.INVALID_ARRAY_SIZE, declared.name, message)
