"""What each address space may hold."""

from shader_lsp.languages.wgsl import codes as wgsl_codes
from shader_lsp.languages.wgsl.checking.context import Context
from shader_lsp.languages.wgsl.rules import limits
from shader_lsp.languages.wgsl.types.memory_views import View, default_access
from shader_lsp.languages.wgsl.types.names import BUFFER, WIDE_ATOMIC, OverrideArray
from shader_lsp.languages.wgsl.types.traits import buffer_size, has_atomic, has_bool, is_buffer, is_handle
from shader_lsp.semantics.layout import is_runtime_sized
from shader_lsp.semantics.model.types import (
    Array,
    Matrix,
    Member,
    Pointer,
    Scalar,
    Struct,
    Type,
    Vector,
    contains,
    innermost,
)
from shader_lsp.source import codes
from shader_lsp.source.problems import Note, Problem
from shader_lsp.source.spans import Extent
from shader_lsp.syntax.nodes import Node

HOST_SPACES = ("uniform", "storage", "immediate")

_HAS_BOOL = "'bool' has no layout that the host could share; use 'u32'"
_TOO_LONG = f"only in 'storage' may an array have more than {limits.ARRAY_ELEMENTS:,} elements"
_RUNTIME_SIZED = "only 'storage' memory may be sized at run time"


def read_view(context: Context, space_node: Node, access_node: Node | None) -> View | None:
    space = context.enumerant(space_node, "address space")
    access = access_node and context.enumerant(access_node, "access mode")
    if space is None:
        return None
    space = "immediate" if space == "push_constant" else space
    if access_node is None:
        return View(space, default_access(space))
    if access and space != "storage":
        context.report(wgsl_codes.INVALID_ADDRESS_SPACE, access_node, "only 'storage' takes an access mode")
    elif access == "write":
        context.report(wgsl_codes.INVALID_ADDRESS_SPACE, access_node, "'storage' can be 'read' or 'read_write'")
    return View(space, "read" if access == "read" and space in HOST_SPACES else "read_write")


def check_stored(context: Context, where: Extent, type_: Type, view: View, *, is_variable: bool) -> bool:
    """Whether a variable or pointer with this view may have the type. Reports it if not."""
    if isinstance(type_, Scalar | Vector | Matrix) and view.space not in HOST_SPACES:
        return True
    reason = _obstacle(context, type_, view) or (is_variable and _obstacle_to_variable(type_, view.space))
    if reason == _HAS_BOOL and (member := _member_with_bool(type_)) and member.span:
        note = Note(f"'{member.owner}' is put in '{view.space}' here", context.span(where))
        message = f"'{member.name}' cannot be in '{view.space}': {reason}"
        context.problems.append(Problem(codes.INVALID_TYPE, message, member.span, (note,)))
    elif reason:
        context.report(codes.INVALID_TYPE, where, f"{context.quoted(type_)} cannot be in '{view.space}': {reason}")
    return not reason


def _member_with_bool(type_: Type) -> Member | None:
    struct = innermost(type_)
    found = next((each for each in struct.members if has_bool(each.type)), None) if isinstance(struct, Struct) else None
    return found and (_member_with_bool(found.type) or found)


def _obstacle(context: Context, type_: Type, view: View) -> str:
    space = view.space
    if isinstance(type_, Pointer):
        return "a pointer cannot be stored"
    if is_handle(type_):
        return "a texture or sampler is a module-scope 'var' with no address space"
    if is_buffer(type_) and space not in ("storage", "uniform", "workgroup"):
        return "a buffer needs 'storage', 'uniform' or 'workgroup'"
    if space in HOST_SPACES and has_bool(type_):
        return _HAS_BOOL
    if has_atomic(type_):
        if space not in ("storage", "workgroup") or (view.access == "read" and not context.is_naga):
            return "an atomic needs 'workgroup' or 'storage, read_write'"
        if space != "storage" and contains(type_, lambda part: part == WIDE_ATOMIC):
            return "'atomic<vec2u>' needs 'storage, read_write'"
    if space != "workgroup" and _is_sized_by_override(type_):
        return "only 'workgroup' memory may be sized by an override"
    if space != "storage" and _has_long_array(type_):
        return _TOO_LONG
    if space == "immediate" and not context.is_naga and contains(type_, lambda part: isinstance(part, Array)):
        return "that holds no arrays"
    return _RUNTIME_SIZED if space in ("function", "private") and is_runtime_sized(type_) else ""


def _is_sized_by_override(type_: Type) -> bool:
    return isinstance(type_, OverrideArray) or (is_buffer(type_) and buffer_size(type_) is None and type_ != BUFFER)


def _obstacle_to_variable(type_: Type, space: str) -> str:
    return _RUNTIME_SIZED if space != "storage" and (is_runtime_sized(type_) or type_ == BUFFER) else ""


def _has_long_array(type_: Type) -> bool:
    return contains(type_, lambda part: type(part) is Array and (part.length or 0) > limits.ARRAY_ELEMENTS)


def check_value_size(context: Context, where: Extent, type_: Type) -> None:
    """For the type of a value, which is in no address space."""
    if isinstance(type_, Array | Struct) and _has_long_array(type_):
        context.report(codes.INVALID_TYPE, where, f"{context.quoted(type_)} cannot be a value: {_TOO_LONG}")
