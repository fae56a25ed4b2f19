"""NumPy structured dtypes. They are little-endian, as GPUs are."""

import keyword
from collections.abc import Iterator, Sequence

from shader_lsp.ide.layout.host_code.records import Field, Record, RuntimeArray, definitions
from shader_lsp.semantics.model.symbols import Block
from shader_lsp.semantics.type_printer import TypePrinter

_RESERVED = frozenset([*keyword.kwlist, "np"])


def write(blocks: Sequence[tuple[Block, TypePrinter]]) -> str:
    parts = (
        _record(each) if isinstance(each, Record) else _runtime_array(each) for each in definitions(blocks, _RESERVED)
    )
    return "\n\n".join(["import numpy as np", *map("\n".join, parts)]) + "\n"


def _format(field: Field) -> str:
    element = field.element
    if field.is_padding:
        return f'"V{field.size}"'
    text = element.name if isinstance(element, Record) else f'"<{element.kind.value[0]}{element.bits // 8}"'
    return f"{text}, {field.shape}" if field.shape else text


def _record(record: Record) -> Iterator[str]:
    yield from (f"# {remark}" for remark in record.remarks)
    yield f"{record.name} = np.dtype(["
    for field in record.fields:
        remark = "" if field.is_padding else f"  # offset {field.offset}: {field.remark}"
        yield f'    ("{field.name}", {_format(field)}),{remark}'
    yield "])"
    yield f"assert {record.name}.itemsize == {record.size}"


def _runtime_array(array: RuntimeArray) -> Iterator[str]:
    element = array.element
    yield f"# {array.remark}"
    yield f"{element.name} = np.dtype({f'({_format(element)})' if element.shape else _format(element)})"
    yield f"{array.offset_name} = {element.offset}"
    yield f"{array.stride_name} = {element.size}"
