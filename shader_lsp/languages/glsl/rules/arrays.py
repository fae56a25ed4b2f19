"""Array rules: which may lack a size, the sizes of per-vertex arrays, and which may be indexed by a variable."""

from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.checking.context import Context, Layout
from shader_lsp.languages.glsl.checking.declared import Declared, Place
from shader_lsp.languages.glsl.checking.lvalues import member_in, qualifiers_of, storage_of, variable_in
from shader_lsp.languages.glsl.rules import redeclarations
from shader_lsp.languages.glsl.tables import builtins
from shader_lsp.languages.glsl.types.implicit_sizes import expected_length, index_key, sizes_last_member, sizing_of
from shader_lsp.languages.glsl.types.traits import has_open_size, is_handle
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Phase
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import Array, Image, Struct, Type, innermost, is_error
from shader_lsp.source import codes
from shader_lsp.source.environment import Key
from shader_lsp.source.phrases import counted
from shader_lsp.source.spans import Extent
from shader_lsp.syntax.nodes import Node

# For each layout that decides a size: the arrays that were declared before it, and their lengths.
_EARLIER_LENGTHS = Key[Layout]("sized")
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
        key = _EARLIER_LENGTHS.of(sizing)
        context.environment.set_state(key, {**context.layout_state(key), name.text: type_.length})
    else:
        _compare(context, name, name.text, type_.length, sizing)


def check_earlier_arrays(context: Context, where: Node, sizing: str) -> None:
    """For a layout that comes after arrays whose size it decides."""
    for name, length in context.layout_state(_EARLIER_LENGTHS.of(sizing)).items():
        _compare(context, where, name, length or 0, sizing)
    context.environment.set_state(_EARLIER_LENGTHS.of(sizing), None)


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


def check_index(context: Context, array: Expression, index: Expression) -> None:
    type_ = array.type
    assert isinstance(type_, Array)
    if index.phase is not Phase.RUNTIME:
        if type_.length is None and isinstance(index.constant, int):
            _note_index(context, array, index, index.constant)
        return
    element, storage = innermost(type_), storage_of(array)
    is_block = isinstance(element, Struct) and element.is_block
    if type_.length is None and not is_runtime_sized(context, array):
        if is_handle(element) or (is_block and storage in (Storage.UNIFORM, Storage.BUFFER)):
            context.require(index, "index-unsized-resources")
        elif not _is_sized_elsewhere(context, array):
            context.report(codes.INVALID_INDEX, index, "an array needs a size before a variable can index it")
    elif is_block and storage in (Storage.UNIFORM, Storage.BUFFER):
        context.require(index, f"index-{storage.value}-block")
    elif isinstance(element, Image):
        context.require(index, "index-sampler")
    elif storage is Storage.OUTPUT and context.stage is Stage.FRAGMENT and not _name_of(array).startswith("gl_"):
        context.require(index, "index-fragment-output")


def check_length(context: Context, where: Extent, array: Expression) -> None:
    """For `length()` of an array that has no size."""
    if not is_runtime_sized(context, array) and not _is_sized_elsewhere(context, array):
        context.report(codes.INVALID_ARRAY_SIZE, where, f"'{_name_of(array)}' has no size yet")


def is_runtime_sized(context: Context, array: Expression) -> bool:
    if not (isinstance(array, tree.Field) and isinstance(block := array.operand.type, Struct)):
        return False
    is_last = array.index == len(block.members) - 1
    return not block.is_complete or (is_last and sizes_last_member(context, storage_of(array)))


def _is_sized_elsewhere(context: Context, array: Expression) -> bool:
    """By the driver, or by text that we do not see."""
    name, qualifiers = _name_of(array), qualifiers_of(array)
    if name.startswith("gl_SampleMask") or name.endswith("NV") or (qualifiers and "perviewNV" in qualifiers.flags):
        return True
    is_interface = storage_of(array) in (Storage.INPUT, Storage.OUTPUT)
    return context.item.lacks_context or (is_interface and not context.is_whole_shader)


def _name_of(array: Expression) -> str:
    named = member_in(array) or variable_in(array)
    return named.name if named else ""


def _note_index(context: Context, array: Expression, where: Expression, index: int) -> None:
    name = _name_of(array)
    redeclarations.check_length(context, where, name, index + 1)
    if isinstance(array, tree.Field) and isinstance(block := array.operand.type, Struct):
        name = index_key(block.members[array.index])
    elif not isinstance(array, tree.Name) or array.variable.qualifiers.storage is Storage.LOCAL:
        return
    highest = context.summary.highest_indices
    highest[name] = max(index, highest.get(name, 0))
