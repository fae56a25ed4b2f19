"""Every block of a shader, as text or as the data of `layout --format json`."""

from typing import Any

from shader_lsp.ide.layout.table import block_layout, caveats, rows_of, size_phrase, table_lines
from shader_lsp.ide.views.listing import Listing
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.layout import Layout
from shader_lsp.semantics.model.symbols import Block
from shader_lsp.semantics.type_printer import TypePrinter


def layout_view(analysis: Analysis, blocks: list[Block] | None = None) -> Listing:
    listing = Listing()
    for block in analysis.blocks if blocks is None else blocks:
        layout, place = block_layout(block), analysis.declaration_of(block.struct)
        if listing.lines:
            listing.add("")
        listing.add(f"{block.name}: {block.kind}, {block.rules.name}, {size_phrase(block.struct, layout)}", place)
        for remark in filter(None, [block.remark, *caveats(block.struct)]):
            listing.add(remark, place)
        rows = rows_of(layout)
        heading, *lines = table_lines(rows, analysis.language.printer)
        listing.add(f"  {heading}", place)
        for row, line in zip(rows, lines, strict=True):
            listing.add(f"  {line}", analysis.declaration_of(row.member) if row.member else None)
    if not analysis.blocks:
        listing.add("No blocks lie in memory here.")
    return listing


def block_data(block: Block, printer: TypePrinter) -> dict[str, Any]:
    layout = block_layout(block)
    data = {"name": block.name, "kind": block.kind, "rule": block.rules.name, "size": layout.size}
    remarks = [remark for remark in (block.remark, *caveats(block.struct)) if remark]
    return {**data, **({"remarks": remarks} if remarks else {}), "members": _members_data(layout, printer)}


def _members_data(layout: Layout, printer: TypePrinter) -> list[dict[str, Any]]:
    levels: list[list[dict[str, Any]]] = [[]]
    for row in rows_of(layout):
        if row.member is None or row.layout is None:
            continue
        members: list[dict[str, Any]] = []
        strides = {"arrayStride": row.layout.array_stride, "matrixStride": row.layout.matrix_stride}
        levels[row.depth].append(
            {
                "name": row.member.name,
                "type": printer.type(row.member.type),
                "offset": row.offset,
                "size": row.size,
                "align": row.align,
                **{name: stride for name, stride in strides.items() if stride is not None},
                **({"rowMajor": True} if row.layout.is_row_major else {}),
                "members": members,
            }
        )
        levels[row.depth + 1 :] = [members]
    return levels[0]
