"""Blocks as plain records of scalars, arrays and padding, which any host language can say."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import prod

from shader_lsp.ide.layout.host_code.names import Names
from shader_lsp.ide.layout.structs import is_reliable, structs_in
from shader_lsp.ide.layout.table import block_layout, caveats, used_bytes
from shader_lsp.semantics.layout import Cause, Layout, Placed, is_runtime_sized
from shader_lsp.semantics.model.symbols import Block
from shader_lsp.semantics.model.types import (
    HALF,
    UINT8,
    UINT64,
    Array,
    Atomic,
    BufferReference,
    Kind,
    Matrix,
    Numeric,
    Scalar,
    Struct,
    Type,
    Vector,
    innermost,
    scalar,
)
from shader_lsp.semantics.type_printer import TypePrinter


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    offset: int
    element: Scalar | Record
    shape: tuple[int, ...] = ()
    remark: str = ""
    is_padding: bool = False

    @property
    def size(self) -> int:
        return prod(self.shape) * (self.element.size if isinstance(self.element, Record) else self.element.bits // 8)

    @property
    def align(self) -> int:
        """What a C compiler would give it."""
        return self.element.align if isinstance(self.element, Record) else self.element.bits // 8


@dataclass(frozen=True, slots=True, eq=False)
class Record:
    """Its fields cover every byte. It is packed if a compiler would otherwise add padding of its own."""

    name: str
    fields: tuple[Field, ...]
    size: int
    align: int
    is_packed: bool
    remarks: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class RuntimeArray:
    """It follows its block's record. `element` has the array's offset, and its size is the stride."""

    element: Field
    offset_name: str
    stride_name: str
    remark: str


Definition = Record | RuntimeArray


def why_not_expressible(block: Block) -> str | None:
    if not is_reliable(block.struct):
        return "a member has an error"
    if block.other_target:
        other = block.other_target.name
        return f"no target is set, and its offsets may differ on {other}; give --target or --rule, or set 'target'"
    if block.driver_layout:
        return f"the driver decides the offsets of a '{block.driver_layout}' block; declare it 'std140' or 'std430'"
    if block.defect:
        return block.defect
    for struct, layout, *_ in structs_in(block):
        for placed in layout.members:
            is_tail = struct is block.struct and placed is layout.members[-1] and isinstance(placed.member.type, Array)
            if not isinstance(innermost(placed.member.type), Numeric | Atomic | BufferReference | Struct):
                return f"'{placed.member.name}' has no form in memory"
            if is_runtime_sized(placed.member.type) and not (is_tail and placed.layout.array_stride):
                return f"'{placed.member.name}' has no size"
        for first, second in pairwise(_stored(layout)):
            if first.offset + first.size > second.offset:
                return f"'{first.member.name}' and '{second.member.name}' overlap"
    return None if used_bytes(block.struct) or is_runtime_sized(block.struct) else "it holds nothing"


def _stored(layout: Layout) -> list[Placed]:
    """By offset. Bit-fields that share a word go by the first one, and what holds nothing is left out."""
    own = (each for each in layout.members if each.cause is not Cause.SHARED_WORD and each.size)
    own = (each for each in own if used_bytes(each.member.type))
    return sorted(own, key=lambda each: each.offset)


def block_remarks(block: Block) -> tuple[str, ...]:
    return tuple(
        filter(None, (f"{block.name}: {block.kind}, {block.rules.name}", block.remark, *caveats(block.struct)))
    )


def definitions(blocks: Sequence[tuple[Block, TypePrinter]], reserved: Container[str]) -> list[Definition]:
    """Each comes after those that it uses."""
    builder = _Builder(reserved)
    for block, printer in blocks:
        builder.add(block, printer)
    return list(builder.made.values())


class _Builder:
    _printer: TypePrinter
    _rule: str

    def __init__(self, reserved: Container[str]) -> None:
        self.made: dict[object, Definition] = {}
        self._reserved = reserved
        self._names = Names(reserved)
        self._wanted: set[str] = set()
        self._structs: dict[tuple[Struct, int], tuple[Record, Layout]] = {}

    def add(self, block: Block, printer: TypePrinter) -> None:
        self._printer, self._rule = printer, block.rules.name
        layout, last = block_layout(block), block.struct.members[-1]
        if _stored(layout):
            self._struct(block.name, layout, block_remarks(block))
        if isinstance(last.type, Array) and last.type.length is None:
            placed = layout.members[-1]
            element = self._element(last.type, placed.layout)
            name, key = f"{block.name}_{last.name}", (block.name, last.name, placed.offset, element)
            if key not in self.made:
                remark = f"{block_remarks(block)[0]}: an element of '{last.name}', whose length the buffer sets"
                element = replace(element, name=self._names.new(name), offset=placed.offset)
                constants = (self._names.new(f"{name}_{part}".upper()) for part in ("offset", "stride"))
                self.made[key] = RuntimeArray(element, next(constants), next(constants), remark)

    def _struct(self, name: str, layout: Layout, remarks: tuple[str, ...] = ()) -> Record:
        members = _stored(layout)
        ends = [*(each.offset for each in members[1:]), layout.size]
        fields = [
            field
            for placed, end in zip(members, ends, strict=True)
            for field in self._fields(placed.member.name, placed.member.type, placed.layout, placed.offset, end)
        ]
        return self._record(name, fields, layout.size, remarks)

    def _record(self, name: str, fields: list[Field], size: int, remarks: tuple[str, ...] = ()) -> Record:
        key = name, size, *fields
        if not isinstance(record := self.made.get(key), Record):
            # In C++, a field cannot take the name of a type that the record uses.
            names = Names(self._reserved, {each.element.name for each in fields if isinstance(each.element, Record)})
            fields = [replace(each, name=names.new(each.name)) for each in fields]
            align = max(each.align for each in fields)
            is_packed = size % align > 0 or any(each.offset % each.align for each in fields)
            unique = self._names.new(f"{name}_{self._rule}" if name in self._wanted else name)
            self._wanted.add(name)
            padded = tuple(_with_padding(fields, size, names))
            record = self.made[key] = Record(unique, padded, size, 1 if is_packed else align, is_packed, remarks)
        return record

    def _fields(self, name: str, type_: Type, layout: Layout, offset: int, end: int) -> Iterator[Field]:
        """Where the next member starts within an array's or matrix's last stride, the last part stands alone."""
        whole = replace(self._whole(type_, layout), name=name, offset=offset, remark=self._remark(type_, layout))
        if offset + whole.size <= end:
            yield whole
            return
        count, *inner = whole.shape
        head = replace(whole, shape=(count - 1, *inner), remark=f"{whole.remark}; all but the last part")
        if count > 1:
            yield head
            name += "_last"
        if isinstance(type_, Array) and layout.element:
            yield from self._fields(name, type_.element, layout.element, offset + head.size, end)
        elif isinstance(type_, Matrix):
            yield from self._fields(
                name, type_.row if layout.is_row_major else type_.column, layout, offset + head.size, end
            )

    def _whole(self, type_: Type, layout: Layout) -> Field:
        """With no name, and with every stride in full."""
        if isinstance(type_, Struct):
            key = type_, id(layout.members)
            if key not in self._structs:
                self._structs[key] = self._struct(type_.name, layout), layout
            return Field("", 0, self._structs[key][0])
        if isinstance(type_, Array):
            element = self._element(type_, layout)
            return replace(element, shape=(type_.length or 0, *element.shape))
        if not isinstance(type_, Numeric | Atomic):
            return Field("", 0, UINT64)  # a buffer's address
        kind, bits = type_.scalar.kind, type_.scalar.bits
        is_foreign = bits < 32 and type_.scalar.is_float and type_.scalar is not HALF  # no host has the format
        part = Field("", 0, scalar(Kind.UINT if kind is Kind.BOOL or is_foreign else kind, bits))
        if isinstance(type_, Matrix) and layout.matrix_stride:
            count = type_.rows if layout.is_row_major else type_.columns
            return replace(part, shape=(count, layout.matrix_stride // part.size))
        return replace(part, shape=(type_.components,)) if isinstance(type_, Vector | Matrix) else part

    def _element(self, array: Array, layout: Layout) -> Field:
        """One stride of the array."""
        assert layout.element is not None and layout.array_stride is not None
        element = self._whole(array.element, layout.element)
        if element.size == layout.array_stride:
            return element
        spelled = self._printer.type(array.element)
        value = replace(element, name="value", remark=self._remark(array.element, layout.element))
        return Field("", 0, self._record(f"Padded_{spelled}", [value], layout.array_stride))

    def _remark(self, type_: Type, layout: Layout) -> str:
        spelled = self._printer.type(type_)
        if not isinstance(innermost(type_), Matrix) or not layout.matrix_stride:
            return spelled
        return f"{spelled}, {'rows' if layout.is_row_major else 'columns'} {layout.matrix_stride} bytes apart"


def _with_padding(fields: list[Field], size: int, names: Names) -> Iterator[Field]:
    end = 0
    for field in (*fields, None):
        start = field.offset if field else size
        if start > end:
            yield Field(names.new(f"_pad{end}"), end, UINT8, (start - end,), is_padding=True)
        if field:
            yield field
            end = start + field.size
