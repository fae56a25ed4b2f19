"""The built-in functions that take any type of some kind, which no row of a table can list."""

from dataclasses import replace

from shader_lsp.languages.wgsl.types.conversions import concrete_type, conversion_rank, is_abstract
from shader_lsp.languages.wgsl.types.names import WIDE_ATOMIC
from shader_lsp.languages.wgsl.types.traits import is_buffer, is_constructible, is_runtime_array
from shader_lsp.semantics.model.symbols import Function
from shader_lsp.semantics.model.types import (
    ABSTRACT_INT,
    BOOL,
    HALF,
    INT,
    UINT,
    Atomic,
    Numeric,
    Pointer,
    Scalar,
    Type,
    Vector,
)

TEMPLATED = ("bitcast", "bufferView", "bufferArrayView")  # they take a type in angle brackets


def instantiate(row: Function, chosen: Type, types: list[Type]) -> Function | None:
    """The version of the function for these arguments. `chosen` is the type in angle brackets, if it takes one."""
    if len(types) != len(row.parameters):
        return None
    first, result = types[0], None
    if row.name == "bitcast":
        first = _bitcast_source(first, chosen)
        result = chosen if _bits(first) and _bits(first) == _bits(chosen) else None
    elif isinstance(first, Pointer):
        result = _result_through(row.name, first, chosen)
    offsets = [INT if type_ is INT or type_ is ABSTRACT_INT else UINT for type_ in types[1:]]
    if result is None or None in map(conversion_rank, types[1:], offsets):
        return None
    parameters = (replace(each, type=type_) for each, type_ in zip(row.parameters, [first, *offsets], strict=True))
    return replace(row, parameters=tuple(parameters), result=result)


def _bits(type_: Type) -> int:
    if isinstance(type_, Scalar | Vector) and type_.scalar is not BOOL:
        return type_.components * (32 if is_abstract(type_) else type_.scalar.bits)
    return 0


def _bitcast_source(given: Type, target: Type) -> Type:
    """An abstract integer goes straight to `u32`, so that it may be above the largest `i32`."""
    is_direct = isinstance(given, Numeric) and given.scalar is ABSTRACT_INT and given.with_scalar(UINT) is target
    if is_direct:
        return given
    if isinstance(given, Numeric) and is_abstract(given) and _bits(given) != _bits(target):
        return given.with_scalar(HALF)
    return concrete_type(given)


def _result_through(name: str, pointer: Pointer, chosen: Type) -> Type | None:
    pointee = pointer.pointee
    if name == "arrayLength":
        return UINT if is_runtime_array(pointee) else None
    if name == "workgroupUniformLoad":
        if pointer.space != "workgroup" or pointee == WIDE_ATOMIC:
            return None
        return pointee.scalar if isinstance(pointee, Atomic) else pointee if is_constructible(pointee) else None
    if not is_buffer(pointee):
        return None
    return UINT if name == "bufferLength" else replace(pointer, pointee=chosen)
