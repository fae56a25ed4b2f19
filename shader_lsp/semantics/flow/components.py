"""Numbers the scalars of a type, so that a set of them is the bits of an integer.

Members and elements go in order, and a matrix column by column. A handle has none. The elements of a long array
share their bits, and a huge struct has one.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import Array, Matrix, Member, Numeric, Struct, Type, Vector

_MOST_IN_ARRAY, _MOST_IN_STRUCT = 256, 4096
PARTS = (tree.Field, tree.Swizzle, tree.Index)


class Place(NamedTuple):
    variable: Variable
    mask: int
    is_exact: bool  # False if it is only some of `mask`, as when an index is not constant


def size_of(type_: Type) -> int:
    if isinstance(type_, Numeric):
        return type_.components
    if isinstance(type_, Array):
        size = size_of(type_.element)
        return size * _told_apart(type_, size)
    if isinstance(type_, Struct):
        return size if (size := _offsets(type_)[-1]) <= _MOST_IN_STRUCT else 1
    return 0


def full_mask(type_: Type) -> int:
    return (1 << size_of(type_)) - 1


def _told_apart(array: Array, element_size: int) -> int:
    """How many elements have bits of their own."""
    is_short = array.length and array.length * (element_size or 1) <= _MOST_IN_ARRAY
    return array.length if array.length and is_short and not array.specialized_length else 1


@lru_cache(maxsize=256)
def _offsets(struct: Struct) -> list[int]:
    offsets = [0]
    for member in struct.members:
        offsets.append(offsets[-1] + size_of(member.type))
    return offsets


def members_of(struct: Struct, mask: int) -> Iterator[tuple[Member, int]]:
    """Each member, with its own part of the mask."""
    offsets = _offsets(struct)
    for member, offset in zip(struct.members, offsets, strict=False):
        yield member, (mask >> offset if offsets[-1] <= _MOST_IN_STRUCT else -(mask & 1)) & full_mask(member.type)


def root_of(expression: Expression) -> Expression:
    """What is left without members, swizzles and indices."""
    while isinstance(expression, PARTS):
        expression = expression.operand
    return expression


def place_of(expression: Expression) -> Place | None:
    if type(expression) is tree.Name:
        return Place(expression.variable, (1 << size_of(expression.type)) - 1, is_exact=True)
    steps = []
    while isinstance(expression, PARTS):
        steps.append(expression)
        expression = expression.operand
    if type(expression) is not tree.Name:
        return None
    slots: Sequence[int] = range(size_of(expression.type))
    copies, is_exact = 1, True  # `copies` has a bit for each element that an unknown index may pick
    for step in reversed(steps):
        holder = step.operand.type
        if type(step) is tree.Index and isinstance(holder, Array):
            size, index = size_of(holder.element), step.index.constant
            count = _told_apart(holder, size)
            if count == holder.length and isinstance(index, int) and 0 <= index < count:
                slots = slots[index * size : (index + 1) * size]
            else:
                slots, is_exact = slots[:size], False
                copies *= sum(1 << each * size for each in range(count))
        elif (part := _part(step, slots)) is not None:
            slots = part
        else:
            is_exact = False
            break
    if isinstance(slots, range) and slots.step == 1:
        mask = (1 << len(slots)) - 1 << slots.start
    else:
        mask = sum(1 << slot for slot in set(slots))
    return Place(expression.variable, mask * copies, is_exact)


def _part(step: tree.Field | tree.Swizzle | tree.Index, slots: Sequence[int]) -> Sequence[int] | None:
    holder = step.operand.type
    if isinstance(step, tree.Swizzle):
        return [slots[index] for index in step.indices] if max(step.indices) < len(slots) else None
    if isinstance(step, tree.Field):
        if not isinstance(holder, Struct) or (offsets := _offsets(holder))[-1] > _MOST_IN_STRUCT:
            return None
        return slots[offsets[step.index] : offsets[step.index + 1]]
    if not isinstance(index := step.index.constant, int) or index < 0:
        return None
    if isinstance(holder, Matrix):
        rows = holder.rows
        return (slots[index::rows] if step.selects_row else slots[index * rows : (index + 1) * rows]) or None
    return slots[index : index + 1] or None


def spelled(name: str, type_: Type, mask: int) -> list[str]:
    """The parts that a mask stands for, as code: `["light.color.w", "light.range"]`."""
    if not mask:
        return []
    if mask != full_mask(type_):
        if isinstance(type_, Vector) and type_.components <= 4:
            return [f"{name}.{''.join(letter for index, letter in enumerate('xyzw') if mask >> index & 1)}"]
        if isinstance(type_, Struct):
            parts = [(f"{name}.{each.name}".strip("."), each.type, own) for each, own in members_of(type_, mask)]
            return [text for part in parts for text in spelled(*part)]
        if isinstance(type_, Array) and (count := _told_apart(type_, size_of(type_.element))) > 1:
            element, size, whole = type_.element, size_of(type_.element), full_mask(type_.element)
            return [
                text for at in range(count) for text in spelled(f"{name}[{at}]", element, mask >> at * size & whole)
            ]
    return [name]
