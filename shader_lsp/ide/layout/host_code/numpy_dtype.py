"""NumPy structured dtypes, as code or as data. They are little-endian, as GPUs are."""

import keyword
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, TypeVar

from shader_lsp.ide.layout.host_code.comments import python_comment
from shader_lsp.ide.layout.host_code.constants import Constant, constants
from shader_lsp.ide.layout.host_code.names import Names
from shader_lsp.ide.layout.host_code.records import Field, Record, RuntimeArray, definitions, labelled
from shader_lsp.ide.layout.host_code.request import Choices, Source
from shader_lsp.semantics.model.types import Scalar

_RESERVED = frozenset([*keyword.kwlist, "np"])
_T = TypeVar("_T")


def write(sources: Sequence[Source], choices: Choices) -> str:
    names = Names(_RESERVED)
    parts = [
        "\n".join(_record(each) if isinstance(each, Record) else _runtime_array(each))
        for each in definitions(sources, names, choices)
    ]
    parts.append("\n".join(line for each in constants(sources, names) for line in _constant(each)))
    return "\n\n".join(filter(None, ["import numpy as np", *parts])) + "\n"


def dtype_of(record: Record, make: Callable[[Any], _T]) -> _T:
    """`make` is `numpy.dtype`. The fields have the shader's names, and padding is left between them, unnamed."""

    @cache
    def of(element: Scalar | Record) -> _T:
        if isinstance(element, Scalar):
            return make(_code(element))
        fields, labels = zip(*labelled(element), strict=True)
        return make(
            {
                "names": labels,
                "formats": [(of(each.element), each.shape) for each in fields],
                "offsets": [each.offset for each in fields],
                "itemsize": element.size,
            }
        )

    return of(record)


def _code(scalar: Scalar) -> str:
    return f"<{scalar.kind.value[0]}{scalar.bits // 8}"


def _constant(constant: Constant) -> Iterator[str]:
    yield from python_comment(constant.doc)
    yield f"{constant.name} = {constant.value}"


def _format(field: Field) -> str:
    element = field.element
    if field.is_padding:
        return f'"V{field.size}"'
    text = element.name if isinstance(element, Record) else f'"{_code(element)}"'
    return f"{text}, {field.shape}" if field.shape else text


def _record(record: Record) -> Iterator[str]:
    yield from (f"# {remark}" for remark in record.remarks)
    yield from python_comment(record.doc)
    yield f"{record.name} = np.dtype(["
    for field in record.fields:
        remark = "" if field.is_padding else f"  # offset {field.offset}: {field.remark}"
        yield from python_comment(field.doc, "    ")
        yield f'    ("{field.name}", {_format(field)}),{remark}'
    yield "])"
    yield f"assert {record.name}.itemsize == {record.size}"


def _runtime_array(array: RuntimeArray) -> Iterator[str]:
    element = array.element
    yield f"# {array.remark}"
    yield from python_comment(element.doc)
    yield f"{element.name} = np.dtype({f'({_format(element)})' if element.shape else _format(element)})"
    yield f"{array.offset_name} = {element.offset}"
    yield f"{array.stride_name} = {element.size}"
