"""Bit-fields. In the IR, those that share a word are one member, so a struct may have fewer parts than its source."""

from collections.abc import Sequence
from functools import partial
from itertools import islice

from shader_lsp.backend.ir.builder import Builder, constant
from shader_lsp.backend.ir.lowering.places import Adapted, Held, Place
from shader_lsp.backend.ir.model import Value
from shader_lsp.backend.ir.shapes import part_type, scalar_of
from shader_lsp.semantics.model import types, values
from shader_lsp.semantics.model.types import BOOL, UINT, Kind, Member, Struct, Type
from shader_lsp.source.immutable import immutable


@immutable(eq=False)
class _Word(Member):
    fields: tuple[Member, ...] = ()


def in_words(members: Sequence[Member]) -> tuple[Member, ...]:
    groups: list[list[Member]] = []
    for member in members:
        if "shares_word" in member.qualifiers.layout:
            groups[-1].append(member)
        else:
            groups.append([member])
    return tuple(_word(group) if "bits" in group[0].qualifiers.layout else group[0] for group in groups)


def _word(fields: list[Member]) -> _Word:
    first, name = fields[0], "_".join(each.name for each in fields if each.name)
    return _Word(
        name, types.scalar(Kind.UINT, scalar_of(first.type).bits), first.span, first.qualifiers, "", (*fields,)
    )


def _has_words(type_: Type) -> bool:
    return isinstance(type_, Struct) and any(isinstance(member, _Word) for member in type_.members)


def _fields(type_: Type) -> list[tuple[int, Member, bool]]:
    """For each member of the source: the part that holds it, itself, and whether it is a bit-field."""
    assert isinstance(type_, Struct)
    return [
        (index, field, isinstance(member, _Word))
        for index, member in enumerate(type_.members)
        for field in (member.fields if isinstance(member, _Word) else [member])
    ]


def _run_of(field: Member) -> tuple[int, int]:
    return field.qualifiers.layout.get("bit_offset") or 0, field.qualifiers.layout.get("bits") or 0


def _extracted(b: Builder, word: Value, field: Member) -> Value:
    (offset, width), scalar = _run_of(field), scalar_of(field.type)
    if not width:
        return constant(scalar, 0)
    raised = b.apply("shl", b.convert(word, UINT if scalar is BOOL else scalar), scalar.bits - offset - width)
    return b.convert(b.apply("shr", raised, scalar.bits - width), scalar)


def _inserted(b: Builder, word: Value, field: Member, value: Value) -> Value:
    offset, width = _run_of(field)
    mask = (1 << width) - 1
    moved = b.apply("shl", b.apply("and", b.convert(value, word.type), mask), offset)
    return b.apply("or", b.apply("and", word, ~(mask << offset)), moved)


def _store(word: Place, field: Member, b: Builder, value: Value) -> None:
    word.store(b, _inserted(b, word.load(b), field, value))


def member_of(b: Builder, whole: Place, index: int) -> Place:
    if not _has_words(whole.type):
        return whole.part(b, index)
    position, field, is_bit_field = _fields(whole.type)[index]
    part = whole.part(b, position)
    if not is_bit_field:
        return part
    return Adapted(field.type, lambda b: _extracted(b, part.load(b), field), partial(_store, part, field))


def part_types(b: Builder, type_: Type) -> list[Type]:
    if _has_words(type_):
        return [field.type for _, field, _ in _fields(type_)]
    return [part_type(type_, index) for index in b.positions(type_)]


def parts_of(b: Builder, value: Value) -> list[Value]:
    if not _has_words(value.type):
        return b.parts(value)
    return [member_of(b, Held.of(value), index).load(b) for index in range(len(_fields(value.type)))]


def joined(b: Builder, type_: Type, parts: Sequence[Value]) -> Value:
    """The inverse of `parts_of`."""
    converted = [b.convert(*each) for each in zip(parts, part_types(b, type_), strict=True)]
    if not _has_words(type_):
        return b.construct(type_, converted)
    members: dict[int, Value] = {}
    for (position, field, is_bit_field), part in zip(_fields(type_), converted, strict=True):
        if is_bit_field:
            part = _inserted(b, members.get(position) or constant(part_type(type_, position), 0), field, part)
        members[position] = part
    return b.construct(type_, [*members.values()])


def packed_constant(type_: Type, parts: Sequence[values.Value]) -> values.Value:
    if not isinstance(type_, Struct):
        return tuple(parts)
    rest = iter(parts)
    return tuple(
        sum(map(_placed, member.fields, islice(rest, len(member.fields)))) if isinstance(member, _Word) else next(rest)
        for member in type_.members
    )


def _placed(field: Member, value: values.Value) -> int:
    offset, width = _run_of(field)
    return (int(values.number(value)) & (1 << width) - 1) << offset
