"""Rust `#[repr(C)]` structs, with assertions that are checked at compile time."""

from collections.abc import Iterator, Sequence

from shader_lsp.ide.layout.host_code.comments import rust_comment
from shader_lsp.ide.layout.host_code.constants import Constant, constants
from shader_lsp.ide.layout.host_code.libraries import with_library_types
from shader_lsp.ide.layout.host_code.names import Names
from shader_lsp.ide.layout.host_code.records import Field, Record, RuntimeArray, definitions
from shader_lsp.ide.layout.host_code.request import Choices, Source
from shader_lsp.semantics.model.types import HALF

_KEYWORDS = """
    abstract as async await become box break const continue do dyn else enum extern false final fn for gen if impl in
    let loop macro match mod move mut override priv pub ref return static struct trait true try type typeof unsafe
    unsized use virtual where while yield
"""
RAW_KEYWORDS = frozenset(_KEYWORDS.split())  # those that `r#` makes a name
_OTHER_WORDS = "core crate f32 f64 i8 i16 i32 i64 Self self super u8 u16 u32 u64 usize"
_RESERVED = RAW_KEYWORDS.union(_OTHER_WORDS.split())
_SHADER_NAMES = "#[allow(non_camel_case_types, non_snake_case)]"


def write(sources: Sequence[Source], choices: Choices) -> str:
    names = Names(_RESERVED, choices.libraries)
    parts = [
        "\n".join(_record(each, "bytemuck" in choices.libraries) if isinstance(each, Record) else _runtime_array(each))
        for each in with_library_types(definitions(sources, names, choices), choices.libraries)
    ]
    parts.append("\n".join(line for each in constants(sources, names) for line in _constant(each)))
    return "\n\n".join(filter(None, parts)) + "\n"


def _constant(constant: Constant) -> Iterator[str]:
    yield from rust_comment(constant.doc)
    yield "#[allow(dead_code)]"
    yield f"pub const {constant.name}: u32 = {constant.value};"


def _type(field: Field) -> str:
    element = field.element
    if isinstance(element, Record):
        text = element.name
    else:
        text = "u16" if element is HALF else f"{element.kind.value[0]}{element.bits}"
    text, shape = field.library_type or (text, field.shape)
    for count in reversed(shape):
        text = f"[{text}; {count}]"
    return text


def _record(record: Record, is_pod: bool) -> Iterator[str]:
    yield from (f"// {remark}" for remark in record.remarks)
    yield from rust_comment(record.doc)
    yield "#[repr(C, packed)]" if record.is_packed else "#[repr(C)]"
    yield "#[derive(Clone, Copy, Debug)]"
    yield _SHADER_NAMES
    yield f"pub struct {record.name} {{"
    for field in record.fields:
        yield from rust_comment(field.doc, "    ")
        yield f"    pub {field.name}: {_type(field)}," + ("" if field.is_padding else f" // {field.remark}")
    yield "}"
    yield "const _: () = {"
    for field in record.fields:
        if not field.is_padding:
            yield f"    assert!(core::mem::offset_of!({record.name}, {field.name}) == {field.offset});"
    yield f"    assert!(core::mem::size_of::<{record.name}>() == {record.size});"
    yield "};"
    if is_pod:  # not derived: that needs two of the crate's features, for arrays of any length
        yield "// SAFETY: the fields are numbers, and cover every byte."
        yield from (f"unsafe impl bytemuck::{trait} for {record.name} {{}}" for trait in ("Zeroable", "Pod"))


def _runtime_array(array: RuntimeArray) -> Iterator[str]:
    element = array.element
    yield f"// {array.remark}"
    yield from rust_comment(element.doc)
    yield _SHADER_NAMES
    yield f"pub type {element.name} = {_type(element)};"
    yield f"pub const {array.offset_name}: usize = {element.offset};"
    yield f"pub const {array.stride_name}: usize = {element.size};"
    yield f"const _: () = assert!(core::mem::size_of::<{element.name}>() == {array.stride_name});"
