"""Rust `#[repr(C)]` structs, with assertions that are checked at compile time."""

from collections.abc import Iterator, Sequence

from shader_lsp.ide.layout.host_code.records import Field, Record, RuntimeArray, definitions
from shader_lsp.semantics.model.symbols import Block
from shader_lsp.semantics.model.types import HALF
from shader_lsp.semantics.type_printer import TypePrinter

_WORDS = """
    abstract as async await become box break const continue core crate do dyn else enum extern f32 f64 false final fn
    for gen i8 i16 i32 i64 if impl in let loop macro match mod move mut override priv pub ref return Self self static
    struct super trait true try type typeof u8 u16 u32 u64 unsafe unsized use usize virtual where while yield
"""
_RESERVED = frozenset(_WORDS.split())
_SHADER_NAMES = "#[allow(non_camel_case_types, non_snake_case)]"


def write(blocks: Sequence[tuple[Block, TypePrinter]]) -> str:
    parts = (
        _record(each) if isinstance(each, Record) else _runtime_array(each) for each in definitions(blocks, _RESERVED)
    )
    return "\n\n".join(map("\n".join, parts)) + "\n"


def _type(field: Field) -> str:
    element = field.element
    if isinstance(element, Record):
        text = element.name
    else:
        text = "u16" if element is HALF else f"{element.kind.value[0]}{element.bits}"
    for count in reversed(field.shape):
        text = f"[{text}; {count}]"
    return text


def _record(record: Record) -> Iterator[str]:
    yield from (f"// {remark}" for remark in record.remarks)
    yield "#[repr(C, packed)]" if record.is_packed else "#[repr(C)]"
    yield "#[derive(Clone, Copy, Debug)]"
    yield _SHADER_NAMES
    yield f"pub struct {record.name} {{"
    for field in record.fields:
        yield f"    pub {field.name}: {_type(field)}," + ("" if field.is_padding else f" // {field.remark}")
    yield "}"
    yield "const _: () = {"
    for field in record.fields:
        if not field.is_padding:
            yield f"    assert!(core::mem::offset_of!({record.name}, {field.name}) == {field.offset});"
    yield f"    assert!(core::mem::size_of::<{record.name}>() == {record.size});"
    yield "};"


def _runtime_array(array: RuntimeArray) -> Iterator[str]:
    element = array.element
    yield f"// {array.remark}"
    yield _SHADER_NAMES
    yield f"pub type {element.name} = {_type(element)};"
    yield f"pub const {array.offset_name}: usize = {element.offset};"
    yield f"pub const {array.stride_name}: usize = {element.size};"
    yield f"const _: () = assert!(core::mem::size_of::<{element.name}>() == {array.stride_name});"
