"""C11 and C++11 structs, with static assertions of their offsets."""

from collections.abc import Iterator, Sequence

from shader_lsp.ide.layout.host_code.c_names import RESERVED
from shader_lsp.ide.layout.host_code.records import Field, Record, RuntimeArray, definitions
from shader_lsp.semantics.model.symbols import Block
from shader_lsp.semantics.model.types import Scalar
from shader_lsp.semantics.type_printer import TypePrinter

_FLOATS = {16: "uint16_t", 32: "float", 64: "double"}  # neither language has a portable half


def write_c(blocks: Sequence[tuple[Block, TypePrinter]]) -> str:
    return _write(blocks, ["#include <assert.h>", "#include <stddef.h>", "#include <stdint.h>"], is_cpp=False)


def write_cpp(blocks: Sequence[tuple[Block, TypePrinter]]) -> str:
    return _write(blocks, ["#include <cstddef>", "#include <cstdint>"], is_cpp=True)


def _write(blocks: Sequence[tuple[Block, TypePrinter]], heading: list[str], *, is_cpp: bool) -> str:
    parts = (
        _record(each, is_cpp) if isinstance(each, Record) else _runtime_array(each, is_cpp)
        for each in definitions(blocks, RESERVED)
    )
    return "\n\n".join("\n".join(lines) for lines in (heading, *parts)) + "\n"


def _declaration(field: Field, is_cpp: bool) -> str:
    element = field.element
    type_name = _scalar(element, is_cpp) if isinstance(element, Scalar) else element.name
    return f"{type_name} {field.name}{''.join(f'[{count}]' for count in field.shape)}"


def _scalar(scalar: Scalar, is_cpp: bool) -> str:
    name = _FLOATS[scalar.bits] if scalar.is_float else f"{scalar.kind.value}{scalar.bits}_t"
    return f"std::{name}" if is_cpp and name.endswith("_t") else name


def _record(record: Record, is_cpp: bool) -> Iterator[str]:
    name = record.name
    yield from (f"// {remark}" for remark in record.remarks)
    if record.is_packed:
        yield "#pragma pack(push, 1)"
    yield f"struct {name} {{" if is_cpp else f"typedef struct {name} {{"
    declarations = [f"{_declaration(each, is_cpp)};" for each in record.fields]
    width = max(map(len, declarations))
    for field, text in zip(record.fields, declarations, strict=True):
        yield f"    {text}" if field.is_padding else f"    {text:{width}} // {field.remark}"
    yield "};" if is_cpp else f"}} {name};"
    if record.is_packed:
        yield "#pragma pack(pop)"
    for field in record.fields:
        if not field.is_padding:
            yield f'static_assert(offsetof({name}, {field.name}) == {field.offset}, "offset of {name}.{field.name}");'
    yield f'static_assert(sizeof({name}) == {record.size}, "size of {name}");'


def _runtime_array(array: RuntimeArray, is_cpp: bool) -> Iterator[str]:
    element = array.element
    yield f"// {array.remark}"
    yield f"typedef {_declaration(element, is_cpp)};"
    for name, value in ((array.offset_name, element.offset), (array.stride_name, element.size)):
        yield f"constexpr std::size_t {name} = {value};" if is_cpp else f"enum {{ {name} = {value} }};"
    yield f'static_assert(sizeof({element.name}) == {array.stride_name}, "stride of {element.name}");'
