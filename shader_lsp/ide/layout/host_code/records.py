"""Blocks as plain records of scalars, arrays and padding, which any host language can say."""

from __future__ import annotations

import dataclasses
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import prod

from shader_lsp.ide.layout.host_code.names import Claim, Names, clash_suffixes
from shader_lsp.ide.layout.host_code.request import Choices, Source
from shader_lsp.ide.layout.structs import is_reliable, structs_in
from shader_lsp.ide.layout.table import block_layout, caveats, used_bytes
from shader_lsp.semantics.layout import Cause, Layout, Placed, is_runtime_sized, layout_of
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

STRUCTURED_BUFFER = "structured buffer"  # the kind of block whose struct is one element


@dataclass(frozen=True, slots=True)
class Field:
    """Two are equal if they hold the same, however their languages spell it."""

    name: str
    offset: int
    element: Scalar | Record
    shape: tuple[int, ...] = ()
    remark: str = dataclasses.field(default="", compare=False)
    is_padding: bool = False
    numeric: Type | None = None  # the shader's scalar, vector or matrix
    rank: int = 0  # how many of the last dimensions are a vector's or a matrix's
    is_row_major: bool = False
    doc: str = dataclasses.field(default="", compare=False)
    label: str = ""  # the name before it was made fit for the host's language
    library_type: tuple[str, tuple[int, ...]] | None = None  # with the dimensions that it leaves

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
    doc: str = ""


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


def whole_size(block: Block) -> int:
    """The struct of a structured buffer is an element of an array, so it takes up a whole stride."""
    if block.kind != STRUCTURED_BUFFER:
        return block_layout(block).size
    return layout_of(Array(block.struct, None), block.rules, block.is_row_major).array_stride or 0


def definitions(sources: Sequence[Source], names: Names, choices: Choices) -> list[Definition]:
    """Each comes after those that it uses. `names` is the namespace of the whole file."""
    suffixes = clash_suffixes(_Builder(Names(), {}).build(sources).claims) if choices.renames_every_clash else {}
    return list(_Builder(names, suffixes).build(sources).made.values())


def block_record(source: Source, block: Block, length: int) -> Record:
    """The block with `length` elements in its runtime array, if it has one."""
    builder = _Builder(Names(), {})
    head, tail = builder.add(source, block)
    if tail is None:
        assert head is not None
        return head
    element = tail.element
    array = replace(element, label=block.struct.members[-1].name, shape=(length, *element.shape))
    fields = (*(head.fields if head else ()), array)
    return Record(block.name, fields, array.offset + array.size, 1, is_packed=True, remarks=())


def labelled(record: Record) -> list[tuple[Field, str]]:
    """The fields that hold data, for a host where any text can name one. Each has the shader's own name, if it can."""
    fields = [each for each in record.fields if not each.is_padding]
    counts = Counter(each.label for each in fields)
    return [(each, each.label if each.label and counts[each.label] == 1 else each.name) for each in fields]


class _Builder:
    _source: Source
    _printer: TypePrinter
    _rule: str

    def __init__(self, names: Names, suffixes: Mapping[int, str]) -> None:
        """`suffixes` are for the names of definitions, by their places in the order."""
        self.made: dict[object, Definition] = {}
        self._names, self._suffixes = names, suffixes
        self.claims: list[Claim] = []
        self._wanted: set[str] = set()
        self._structs: dict[tuple[Struct, int], tuple[Record, Layout]] = {}

    def build(self, sources: Sequence[Source]) -> _Builder:
        for source in sources:
            for block in source.blocks:
                self.add(source, block)
        return self

    def add(self, source: Source, block: Block) -> tuple[Record | None, RuntimeArray | None]:
        self._source, self._printer, self._rule = source, source.analysis.language.printer, block.rules.name
        layout, last, head = block_layout(block), block.struct.members[-1], None
        if _stored(layout):
            # These have the place of a variable, whose comment is not about a type.
            doc = "" if block.member_variables else source.doc(block.struct)
            head = self._struct(block.name, replace(layout, size=whole_size(block)), doc, block_remarks(block))
        if not isinstance(last.type, Array) or last.type.length is not None:
            return head, None
        placed = layout.members[-1]
        element = self._element(last.type, placed.layout)
        key = block.name, last.name, placed.offset, element
        if not isinstance(tail := self.made.get(key), RuntimeArray):
            remark = f"{block_remarks(block)[0]}: an element of '{last.name}', whose length the buffer sets"
            name = self._claim(f"{block.name}_{last.name}")
            element = replace(element, name=self._names.new(name), offset=placed.offset, doc=source.doc(last))
            constants = (self._names.new(f"{name}_{part}".upper()) for part in ("offset", "stride"))
            tail = self.made[key] = RuntimeArray(element, next(constants), next(constants), remark)
        return head, tail

    def _claim(self, name: str) -> str:
        suffix = self._suffixes.get(len(self.claims))
        self.claims.append(Claim(name, self._rule, self._source.analysis.unit.root.path))
        return f"{name}_{suffix}" if suffix else name

    def _struct(self, name: str, layout: Layout, doc: str, remarks: tuple[str, ...] = ()) -> Record:
        members, fields = _stored(layout), []
        for placed, end in zip(members, [*(each.offset for each in members[1:]), layout.size], strict=True):
            first, *rest = self._fields(placed.member.name, placed.member.type, placed.layout, placed.offset, end)
            fields += [replace(first, doc=self._source.doc(placed.member)), *rest]
        return self._record(name, name, fields, layout.size, doc, remarks)

    def _record(
        self, name: str, identity: object, fields: list[Field], size: int, doc: str = "", remarks: tuple[str, ...] = ()
    ) -> Record:
        key = identity, size, *fields
        if not isinstance(record := self.made.get(key), Record):
            name = self._claim(name)
            unique = self._names.new(f"{name}_{self._rule}" if name in self._wanted else name)
            self._wanted.add(name)
            # In C++, a field cannot take the name of a type that the record uses.
            names = self._names.inner({each.element.name for each in fields if isinstance(each.element, Record)})
            fields = [replace(each, name=names.new(each.name), label=each.name) for each in fields]
            align = max(each.align for each in fields)
            is_packed = size % align > 0 or any(each.offset % each.align for each in fields)
            padded = tuple(_with_padding(fields, size, names))
            record = self.made[key] = Record(unique, padded, size, 1 if is_packed else align, is_packed, remarks, doc)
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
            yield replace(head, rank=1) if isinstance(type_, Matrix) else head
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
                self._structs[key] = self._struct(type_.name, layout, self._source.doc(type_)), layout
            return Field("", 0, self._structs[key][0])
        if isinstance(type_, Array):
            element = self._element(type_, layout)
            return replace(element, shape=(type_.length or 0, *element.shape))
        if not isinstance(type_, Numeric | Atomic):
            return Field("", 0, UINT64)  # a buffer's address
        kind, bits = type_.scalar.kind, type_.scalar.bits
        is_foreign = bits < 32 and type_.scalar.is_float and type_.scalar is not HALF  # no host has the format
        part = Field("", 0, scalar(Kind.UINT if kind is Kind.BOOL or is_foreign else kind, bits), numeric=type_)
        if isinstance(type_, Matrix) and layout.matrix_stride:
            count = type_.rows if layout.is_row_major else type_.columns
            shape = count, layout.matrix_stride // part.size
            return replace(part, shape=shape, rank=2, is_row_major=layout.is_row_major)
        return replace(part, shape=(type_.components,), rank=1) if isinstance(type_, Vector | Matrix) else part

    def _element(self, array: Array, layout: Layout) -> Field:
        """One stride of the array."""
        assert layout.element is not None and layout.array_stride is not None
        element = self._whole(array.element, layout.element)
        if element.size == layout.array_stride:
            return element
        spelled = self._printer.type(array.element)
        value = replace(element, name="value", remark=self._remark(array.element, layout.element))
        return Field("", 0, self._record(f"Padded_{spelled}", None, [value], layout.array_stride))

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
