"""C11 and C++11 structs, with static assertions of their offsets."""

from collections.abc import Iterator, Sequence
from hashlib import sha256

from shader_lsp.ide.layout.host_code.c_names import RESERVED
from shader_lsp.ide.layout.host_code.comments import c_comment
from shader_lsp.ide.layout.host_code.constants import Constant, constants
from shader_lsp.ide.layout.host_code.libraries import with_library_types
from shader_lsp.ide.layout.host_code.names import Names
from shader_lsp.ide.layout.host_code.records import Field, Record, RuntimeArray, definitions
from shader_lsp.ide.layout.host_code.request import Choices, Source
from shader_lsp.semantics.model.types import Scalar

_FLOATS = {16: "uint16_t", 32: "float", 64: "double"}  # neither language has a portable half
_HEADERS = {"glm": "glm/glm.hpp", "directxmath": "DirectXMath.h"}
_LARGEST_ENUMERATOR = (1 << 31) - 1


def write_c(sources: Sequence[Source], choices: Choices) -> str:
    return _write(sources, choices, ["assert.h", "stddef.h", "stdint.h"], is_cpp=False)


def write_cpp(sources: Sequence[Source], choices: Choices) -> str:
    return _write(sources, choices, ["cstddef", "cstdint", *map(_HEADERS.__getitem__, choices.libraries)], is_cpp=True)


def guarded(code: str) -> str:
    """The guard is named after the code. One named after the file could hide another folder's file of that name."""
    guard = f"SHADER_LSP_{sha256(code.encode()).hexdigest()[:12].upper()}"
    return f"#ifndef {guard}\n#define {guard}\n\n{code}\n#endif\n"


def _write(sources: Sequence[Source], choices: Choices, headers: list[str], *, is_cpp: bool) -> str:
    names = Names(RESERVED, ("glm", "DirectX") if choices.libraries else ())
    parts = [
        "\n".join(_record(each, is_cpp) if isinstance(each, Record) else _runtime_array(each, is_cpp))
        for each in with_library_types(definitions(sources, names, choices), choices.libraries)
    ]
    parts.append("\n".join(line for each in constants(sources, names) for line in _constant(each, is_cpp)))
    if spaces := choices.namespace:
        parts = [" ".join(f"namespace {each} {{" for each in spaces), *parts, "}" * len(spaces)]
    return "\n\n".join(filter(None, ["\n".join(f"#include <{each}>" for each in headers), *parts])) + "\n"


def _constant(constant: Constant, is_cpp: bool) -> Iterator[str]:
    name, value, doc = constant
    yield from c_comment(doc)
    if is_cpp:
        yield f"constexpr std::uint32_t {name} = {value};"
    else:
        yield f"enum {{ {name} = {value} }};" if value <= _LARGEST_ENUMERATOR else f"#define {name} {value}u"


def _declaration(field: Field, is_cpp: bool) -> str:
    element = field.element
    type_name = _scalar(element, is_cpp) if isinstance(element, Scalar) else element.name
    type_name, shape = field.library_type or (type_name, field.shape)
    return f"{type_name} {field.name}{''.join(f'[{count}]' for count in shape)}"


def _scalar(scalar: Scalar, is_cpp: bool) -> str:
    name = _FLOATS[scalar.bits] if scalar.is_float else f"{scalar.kind.value}{scalar.bits}_t"
    return f"std::{name}" if is_cpp and name.endswith("_t") else name


def _record(record: Record, is_cpp: bool) -> Iterator[str]:
    name = record.name
    yield from (f"// {remark}" for remark in record.remarks)
    yield from c_comment(record.doc)
    if record.is_packed:
        yield "#pragma pack(push, 1)"
    yield f"struct {name} {{" if is_cpp else f"typedef struct {name} {{"
    declarations = [f"{_declaration(each, is_cpp)};" for each in record.fields]
    width = max(map(len, declarations))
    for field, text in zip(record.fields, declarations, strict=True):
        yield from c_comment(field.doc, "    ")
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
    yield from c_comment(element.doc)
    yield f"typedef {_declaration(element, is_cpp)};"
    for name, value in ((array.offset_name, element.offset), (array.stride_name, element.size)):
        yield f"constexpr std::size_t {name} = {value};" if is_cpp else f"enum {{ {name} = {value} }};"
    yield f'static_assert(sizeof({element.name}) == {array.stride_name}, "stride of {element.name}");'
