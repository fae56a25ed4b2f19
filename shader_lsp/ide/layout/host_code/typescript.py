"""TypeScript constants with each member's offset, for use with a `DataView` or typed arrays."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from shader_lsp.ide.layout.host_code.names import Names
from shader_lsp.ide.layout.host_code.records import block_remarks
from shader_lsp.ide.views.layout import block_data
from shader_lsp.semantics.model.symbols import Block
from shader_lsp.semantics.type_printer import TypePrinter

_FACTS = ("type", "offset", "size", "arrayStride", "matrixStride", "rowMajor")


def write(blocks: Sequence[tuple[Block, TypePrinter]]) -> str:
    names = Names(())
    parts = ["// Offsets are in bytes from the start of the block. An array of structs lists its first element."]
    distinct = {json.dumps(data := block_data(block, printer)): (block, data) for block, printer in blocks}
    for block, data in distinct.values():
        lines = [
            *(f"// {remark}" for remark in block_remarks(block)),
            f"export const {names.new(f'{block.name}Layout')} = {{",
            f"  size: {data['size']},",
            *_members(data["members"], "  "),
            "} as const;",
        ]
        parts.append("\n".join(lines))
    return "\n\n".join(parts) + "\n"


def _members(members: list[dict[str, Any]], indent: str) -> Iterator[str]:
    yield f"{indent}members: {{"
    for member in members:
        name = member["name"]
        # A plain `__proto__` key would set the object's prototype.
        key = name if name.isascii() and name.isidentifier() and name != "__proto__" else f"[{json.dumps(name)}]"
        facts = ", ".join(f"{fact}: {json.dumps(member[fact])}" for fact in _FACTS if fact in member)
        if member["members"]:
            yield f"{indent}  {key}: {{"
            yield f"{indent}    {facts},"
            yield from _members(member["members"], f"{indent}    ")
            yield f"{indent}  }},"
        else:
            yield f"{indent}  {key}: {{ {facts} }},"
    yield f"{indent}}},"
