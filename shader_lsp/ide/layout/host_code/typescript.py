"""TypeScript: constants with each member's offset, and functions that give typed views onto an `ArrayBuffer`.

The types of parameters follow from their defaults, so without its `as const` the code is JavaScript too.
"""

import json
from collections.abc import Iterator, Sequence
from math import prod
from typing import Any

from shader_lsp.ide.layout.host_code.comments import typescript_comment
from shader_lsp.ide.layout.host_code.constants import Constant, constants
from shader_lsp.ide.layout.host_code.names import Claim, Names, clash_suffixes
from shader_lsp.ide.layout.host_code.records import Field, Record, RuntimeArray, block_remarks, definitions, labelled
from shader_lsp.ide.layout.host_code.request import Choices, Source
from shader_lsp.ide.views.layout import block_data
from shader_lsp.semantics.model.symbols import Block
from shader_lsp.semantics.model.types import HALF, Scalar

_FACTS = ("type", "offset", "size", "arrayStride", "matrixStride", "rowMajor")


def write(sources: Sequence[Source], choices: Choices) -> str:
    names = Names()
    made = definitions(sources, names, choices)
    parts = [
        "// Offsets are in bytes from the start of the block. An array of structs lists its first element.",
        *_layouts(sources, choices),
        *("\n".join(_record(each) if isinstance(each, Record) else _runtime_array(each)) for each in made),
        "\n".join(line for each in constants(sources, names) for line in _constant(each)),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _layouts(sources: Sequence[Source], choices: Choices) -> Iterator[str]:
    distinct: dict[str, tuple[Block, dict[str, Any], Claim]] = {}
    for source in sources:
        for block in source.blocks:
            data = block_data(block, source.analysis.language.printer)
            claim = Claim(block.name, block.rules.name, source.analysis.unit.root.path)
            distinct.setdefault(json.dumps(data), (block, data, claim))
    suffixes = clash_suffixes([claim for *_, claim in distinct.values()]) if choices.renames_every_clash else {}
    names = Names()
    for index, (block, data, _) in enumerate(distinct.values()):
        name = f"{block.name}_{suffixes[index]}" if index in suffixes else block.name
        lines = [
            *(f"// {remark}" for remark in block_remarks(block)),
            f"export const {names.new(f'{name}Layout')} = {{",
            f"  size: {data['size']},",
            *_members(data["members"], "  "),
            "} as const;",
        ]
        yield "\n".join(lines)


def _key(name: str) -> str:
    """A plain `__proto__` key would set the object's prototype."""
    return name if name.isascii() and name.isidentifier() and name != "__proto__" else f"[{json.dumps(name)}]"


def _members(members: list[dict[str, Any]], indent: str) -> Iterator[str]:
    yield f"{indent}members: {{"
    for member in members:
        key = _key(member["name"])
        facts = ", ".join(f"{fact}: {json.dumps(member[fact])}" for fact in _FACTS if fact in member)
        if member["members"]:
            yield f"{indent}  {key}: {{"
            yield f"{indent}    {facts},"
            yield from _members(member["members"], f"{indent}    ")
            yield f"{indent}  }},"
        else:
            yield f"{indent}  {key}: {{ {facts} }},"
    yield f"{indent}}},"


def _record(record: Record) -> Iterator[str]:
    yield from typescript_comment(record.doc)
    yield f"export function view{record.name}(buffer = new ArrayBuffer({record.size}), byteOffset = 0) {{"
    yield "  return {"
    for field, key in labelled(record):
        yield from typescript_comment(field.doc, "    ")
        yield f"    {_key(key)}: {_view(field, f'byteOffset + {field.offset}')}, // {field.remark}"
    yield "  };"
    yield "}"


def _runtime_array(array: RuntimeArray) -> Iterator[str]:
    element = array.element
    yield f"// {array.remark}"
    yield f"export const {array.offset_name} = {element.offset};"
    yield f"export const {array.stride_name} = {element.size};"
    yield from typescript_comment(element.doc)
    buffer = f"buffer = new ArrayBuffer({element.offset + element.size})"
    yield f"export function view{element.name}({buffer}, index = 0, byteOffset = 0) {{"
    yield f"  return {_view(element, f'byteOffset + {element.offset} + index * {element.size}')};"
    yield "}"


def _view(field: Field, start: str) -> str:
    """Numbers lie in one flat array, whatever their shape."""
    element = field.element
    if isinstance(element, Scalar):
        if field.offset % field.align:  # a typed array cannot start there
            return f"new DataView(buffer, {start}, {field.size})"
        kind = "Uint" if element is HALF else element.kind.value.title()
        big = "Big" if element.is_integer and element.bits == 64 else ""
        return f"new {big}{kind}{element.bits}Array(buffer, {start}, {prod(field.shape)})"
    steps = (f" + i{depth} * {element.size * prod(field.shape[depth + 1 :])}" for depth in range(len(field.shape)))
    text = f"view{element.name}(buffer, {start}{''.join(steps)})"
    for depth, count in reversed([*enumerate(field.shape)]):
        text = f"Array.from({{ length: {count} }}, (_, i{depth}) => {text})"
    return text


def _constant(constant: Constant) -> Iterator[str]:
    yield from typescript_comment(constant.doc)
    yield f"export const {constant.name} = {constant.value};"
