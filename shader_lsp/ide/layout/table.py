"""A layout as rows, padding included, and as an aligned table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from shader_lsp.semantics.layout import Layout, is_runtime_sized, layout_of
from shader_lsp.semantics.model.symbols import Block, Variable
from shader_lsp.semantics.model.types import ERROR, Array, Atomic, Member, Numeric, Struct, Type, contains, innermost
from shader_lsp.semantics.type_printer import TypePrinter
from shader_lsp.source.phrases import counted

_HEADINGS = ("member", "type", "offset", "size", "stride")
_LONGEST_TYPE = 24
_MOST_ROWS = 10_000  # structs that hold structs can describe billions


@dataclass(frozen=True, slots=True)
class Row:
    """A member, or padding if `member` is None. An array of structs is followed by its first element's rows."""

    depth: int
    offset: int
    size: int
    member: Member | None = None
    layout: Layout | None = None
    align: int = 1


def block_layout(block: Block) -> Layout:
    return layout_of(block.struct, block.rules, block.is_row_major)


def variable_layouts(blocks: list[Block]) -> dict[Variable, Layout]:
    """Of the variables that are a block, or an array of blocks, or that stand for one's member."""
    layouts = {}
    for block in blocks:
        layout = block_layout(block)
        if block.variable and block.lays_out(innermost(block.variable.type)):
            layouts[block.variable] = layout
        layouts.update(zip(block.member_variables, (placed.layout for placed in layout.members), strict=False))
    return layouts


def rows_of(layout: Layout) -> list[Row]:
    return list(islice(_rows(layout, 0, 0), _MOST_ROWS))


def _rows(layout: Layout, base: int, depth: int) -> Iterator[Row]:
    end = 0
    for placed in sorted(layout.members, key=lambda each: each.offset):
        if placed.offset > end:
            yield Row(depth, base + end, placed.offset - end)
        yield Row(depth, base + placed.offset, placed.size, placed.member, placed.layout, placed.align)
        if placed.layout.members:
            yield from _rows(placed.layout.innermost, base + placed.offset, depth + 1)
        end = max(end, placed.offset + placed.size)
    if layout.size > end:
        yield Row(depth, base + end, layout.size - end)


def used_bytes(type_: Type, known: dict[Type, int] | None = None) -> int:
    """The bytes that hold data, a runtime array aside."""
    known = {} if known is None else known
    if isinstance(type_, Array):
        return (type_.length or 0) * used_bytes(type_.element, known)
    if isinstance(type_, Struct):
        if type_ not in known:
            known[type_] = sum(used_bytes(member.type, known) for member in type_.members)
        return known[type_]
    if isinstance(type_, Numeric | Atomic):
        return (type_.components if isinstance(type_, Numeric) else 1) * type_.scalar.bits // 8
    return 0 if type_ is ERROR else 8


def size_phrase(struct: Struct, layout: Layout, quote: Callable[[str], str] = str) -> str:
    padding = layout.size - used_bytes(struct)
    phrase = counted(layout.size, "byte") + (f" ({padding} of padding)" if padding > 0 else "")
    if not is_runtime_sized(struct):
        return phrase
    last = layout.members[-1]
    while last.layout.array_stride is None:
        last = last.layout.members[-1]
    each = f"{counted(last.layout.array_stride or 0, 'byte')} for each element of {quote(last.member.name)}"
    return f"{phrase}, then {each}" if layout.size else each


def caveats(struct: Struct) -> list[str]:
    notes = []
    if contains(struct, lambda part: part is ERROR or (isinstance(part, Struct) and not part.is_complete)):
        notes.append("A member has an error, so the offsets after it are not reliable.")
    if contains(struct, lambda part: isinstance(part, Array) and part.specialized_length is not None):
        notes.append("An array's size can be specialized; this is with its default.")
    return notes


def table_lines(rows: list[Row], printer: TypePrinter) -> list[str]:
    """A heading, and then one line for each row."""
    return _aligned([_HEADINGS, *(_cells(row, printer) for row in rows)])


def narrow_table_lines(rows: list[Row], printer: TypePrinter, width: int) -> list[str]:
    """A name that would make the table too wide gets a line of its own, above its numbers."""
    cells = [_HEADINGS, *(_cells(row, printer) for row in rows)]
    cells = [(name, _shortened(type_, _LONGEST_TYPE), *numbers) for name, type_, *numbers in cells]
    room = width - max(map(len, _aligned([("", *rest) for _, *rest in cells])))
    room = max(room, len("(padding)"))
    lines = _aligned([(name if len(name) <= room else "", *rest) for name, *rest in cells])
    return [
        part
        for (name, *_), line in zip(cells, lines, strict=True)
        for part in ([line] if len(name) <= room else [_shortened(name, width), line])
    ]


def _shortened(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width // 2]}…{text[len(text) - (width - 1) // 2 :]}"


def _aligned(cells: list[tuple[str, ...]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    aligns = "<<>>>" if any(each[-1] for each in cells[1:]) else "<<>>"
    return [
        "  ".join(f"{cell:{align}{width}}" for cell, align, width in zip(each, aligns, widths, strict=False)).rstrip()
        for each in cells
    ]


def _cells(row: Row, printer: TypePrinter) -> tuple[str, ...]:
    indent, member, layout = "  " * row.depth, row.member, row.layout
    if member is None or layout is None:
        return f"{indent}(padding)", "", str(row.offset), str(row.size), ""
    order = " row-major" if layout.is_row_major else ""
    strides = []
    level: Layout | None = layout
    while level and level.array_stride is not None:
        strides.append(level.array_stride)
        level = level.element
    if layout.matrix_stride is not None:
        strides.append(layout.matrix_stride)
    is_open = isinstance(member.type, Array) and member.type.length is None
    type_name, size = printer.type(member.type) + order, "..." if is_open else str(row.size)
    return indent + (member.name or "(unnamed)"), type_name, str(row.offset), size, ", ".join(map(str, strides))
