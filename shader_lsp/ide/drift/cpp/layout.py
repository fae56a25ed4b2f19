"""Where C++ puts a struct's members. It stops at the first that is unknown, or on which compilers disagree."""

from dataclasses import dataclass, field
from typing import NamedTuple

from shader_lsp.ide.drift.cpp.model import ArrayOf, CppType, Field, Record, Sized, Undeclared
from shader_lsp.ide.drift.cpp.preprocessing import UNKNOWN_PACK
from shader_lsp.semantics.layout import round_up
from shader_lsp.semantics.model.types import Kind, Matrix, Struct, Type, Vector, innermost


class Vectors(NamedTuple):
    """One way in which libraries store vectors, counted in scalars."""

    aligns: tuple[int, int, int]  # of 2, 3 and 4 components
    size_of_three: int = 3


# Plain structs; Eigen; CUDA; SIMD registers; an aligned typedef.
USUAL_VECTORS = (Vectors((1, 1, 1)), Vectors((1, 1, 4)), Vectors((2, 1, 4)), Vectors((2, 4, 4), 4), Vectors((2, 4, 4)))


class Slot(NamedTuple):
    field: Field
    offset: int
    after: int  # where the member before it ends
    size: int | None  # None if unknown
    strides: tuple[tuple[int | None, int], ...] = ()  # each dimension's length and stride, outermost first


@dataclass(slots=True)
class RecordLayout:
    slots: dict[str, Slot] = field(default_factory=dict)
    end: int = 0  # of the last member
    whole: Sized | None = None  # None if it had to stop


class Layouter:
    """The shader's struct tells which undeclared types are vectors, and these then lie as `vectors` says."""

    def __init__(self, vectors: Vectors, *, trusts_glm: bool) -> None:
        self.guessed: set[str] = set()
        self.has_met_glm = False
        self._vectors = vectors
        self._trusts_glm = trusts_glm
        self._known: dict[tuple[Record, Struct | None], RecordLayout] = {}

    def record(self, record: Record, struct: Struct | None) -> RecordLayout:
        if (record, struct) not in self._known:
            self._known[record, struct] = layout = RecordLayout()
            if record.pack != UNKNOWN_PACK:
                self._fill(layout, record, struct)
        return self._known[record, struct]

    def _fill(self, layout: RecordLayout, record: Record, struct: Struct | None) -> None:
        align, is_overaligned = 1, bool(record.align)
        word: tuple[int, int] | None = None  # the size of an unfilled word of bit-fields, and the bits left in it
        for each in record.fields:
            twin = _twin(each, struct)
            element, lengths = _dimensions(each.type)
            if (sized := self._sized(element, twin)) is None:
                return
            needed, is_explicit = max(sized.align, each.align), sized.is_overaligned or each.align > 0
            if record.pack and record.pack < needed:
                if is_explicit or each.bits not in (None, sized.size * 8):  # MSVC and GCC differ
                    return
                needed = record.pack
            after = 0 if record.is_union else layout.end
            offset = round_up(after, needed)
            if word and each.bits and sized.size == word[0] and each.bits <= word[1]:
                offset, word = after - sized.size, (sized.size, word[1] - each.bits)
            elif (word and word[1] >= 8 and needed < word[0]) or not _is_portable(each, sized, word, offset - after):
                return
            else:
                word = (sized.size, sized.size * 8 - each.bits) if each.bits and not record.is_union else None
            size, strides = _repeated(sized.size, lengths)
            if each.name:
                layout.slots[each.name] = Slot(each, offset, after, size, strides)
            elif isinstance(element, Record):
                inner = self.record(element, struct)
                if each.is_base and inner.end != sized.size:  # only some compilers reuse the rest
                    return
                for name, slot in inner.slots.items():
                    layout.slots[name] = slot._replace(offset=offset + slot.offset, after=offset + slot.after)
            if size is None:
                return
            layout.end, is_overaligned = max(layout.end, offset + size), is_overaligned or is_explicit
            align = max(align, needed)
        if record.align is not None:
            align = max(align, record.align)
            layout.whole = Sized(round_up(max(layout.end, 1), align), align, is_overaligned)

    def _sized(self, type_: CppType, twin: Type | None) -> Sized | None:
        if isinstance(type_, Record):
            return self.record(type_, twin if isinstance(twin, Struct) else None).whole
        if isinstance(type_, Sized):
            self.has_met_glm |= type_.is_glm
            return self._guess("glm's vectors", twin) if type_.is_glm and not self._trusts_glm else type_
        return self._guess(f"'{type_.name}'", twin) if isinstance(type_, Undeclared) and type_.name else None

    def _guess(self, name: str, twin: Type | None) -> Sized | None:
        self.guessed.add(name)
        if not isinstance(twin, Vector | Matrix) or twin.scalar.kind is Kind.BOOL or twin.scalar.flavor:
            return None
        length, count = (twin.rows, twin.columns) if isinstance(twin, Matrix) else (twin.components, 1)
        if not 2 <= length <= 4 or count not in (1, length):  # a library may store an oblong matrix either way
            return None
        scalar, align = twin.scalar.bits // 8, self._vectors.aligns[length - 2]
        stored = self._vectors.size_of_three if length == 3 else length
        return Sized(scalar * (round_up(stored, align) * count if count > 1 else stored), scalar * align)


def _twin(field: Field, struct: Struct | None) -> Type | None:
    if not field.name:
        return struct
    index = struct.index_of(field.name) if struct else None
    return innermost(struct.members[index].type) if struct and index is not None else None


def _is_portable(field: Field, sized: Sized, word: tuple[int, int] | None, gap: int) -> bool:
    """GCC puts a bit-field in any spare bits before it, where MSVC starts a new word."""
    if field.bits is None or field.bits == sized.size * 8:
        return True
    return 0 < field.bits < sized.size * 8 and gap == 0 and not (word and word[1] and word[0] != sized.size)


def _dimensions(type_: CppType) -> tuple[CppType, list[int | None]]:
    lengths = []
    while isinstance(type_, ArrayOf):
        lengths.append(type_.length)
        type_ = type_.element
    return type_, lengths


def _repeated(element: int, lengths: list[int | None]) -> tuple[int | None, tuple[tuple[int | None, int], ...]]:
    size, strides = element, list[tuple[int | None, int]]()
    for length in reversed(lengths):
        strides.insert(0, (length, size))
        if length is None or length <= 0:
            return None, tuple(strides) if len(strides) == len(lengths) else ()
        size *= length
    return size, tuple(strides)
