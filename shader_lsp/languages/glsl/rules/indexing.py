"""Which arrays may be indexed by a variable, and what an index says about an array that has no size."""

from shader_lsp.languages.glsl.context import Context
from shader_lsp.languages.glsl.implicit_sizes import index_key, sizes_last_member
from shader_lsp.languages.glsl.places import member_in, qualifiers_of, storage_of, variable_in
from shader_lsp.languages.glsl.rules import redeclarations
from shader_lsp.languages.glsl.type_traits import is_handle
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Phase
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import Array, Image, Struct, innermost
from shader_lsp.source import codes
from shader_lsp.source.spans import Extent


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
