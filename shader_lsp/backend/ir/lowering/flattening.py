"""Lowers `tree.Flatten`: splits values into scalars and resources, and rebuilds them as another type."""

from collections.abc import Iterator, Sequence
from itertools import cycle

from shader_lsp.backend.ir.builder import Builder, known_integer, zero
from shader_lsp.backend.ir.lowering import bit_fields
from shader_lsp.backend.ir.lowering.concrete_types import holds_handle, is_handle
from shader_lsp.backend.ir.lowering.frame import Frame
from shader_lsp.backend.ir.lowering.places import Held, Place, Slot, Split
from shader_lsp.backend.ir.model import Value
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.types import Array, Matrix, Numeric, Scalar, Struct, Type
from shader_lsp.semantics.model.values import part_types


def flatten(b: Builder, type_: Type, operands: Sequence[Value]) -> Value:
    if len(operands) == 1 and isinstance(operands[0].type, Scalar) and isinstance(type_, Numeric):
        return b.convert(operands[0], type_)
    if len(operands) == 1 and known_integer(operands[0]) == 0:
        return zero(type_)
    return fill(b, type_, cycle([each for operand in operands for each in scalars_by_row(b, operand)]))


def scalars_by_row(b: Builder, value: Value) -> list[Value]:
    if isinstance(value.type, Matrix):
        scalars, rows = b.scalars(value), value.type.rows
        return [each for row in range(rows) for each in scalars[row::rows]]
    if isinstance(value.type, Array | Struct):
        return [each for part in bit_fields.parts_of(b, value) for each in scalars_by_row(b, part)]
    return b.scalars(value)


def fill(b: Builder, type_: Type, scalars: Iterator[Value]) -> Value:
    if isinstance(type_, Matrix):
        taken, columns = [next(scalars) for _ in range(type_.components)], type_.columns
        return b.assemble(type_, (each for column in range(columns) for each in taken[column::columns]))
    if isinstance(type_, Array | Struct):
        return bit_fields.joined(b, type_, [fill(b, part, scalars) for part in bit_fields.part_types(b, type_)])
    return b.assemble(type_, scalars)


def flatten_places(frame: Frame, node: tree.Flatten) -> Place:
    """Where the operands or the result hold resources."""
    leaves = [leaf for operand in node.operands for leaf in _leaves(frame.b, operand.type, frame.place(operand))]
    return _filled(frame, node.type, cycle(leaves))


def _leaves(b: Builder, type_: Type, place: Place) -> Iterator[Place]:
    if is_handle(type_):
        yield place
    elif holds_handle(type_):
        b.positions(type_)
        for index, part in enumerate(part_types(type_)):
            yield from _leaves(b, part, place.part(b, index))
    else:
        yield from map(Held.of, scalars_by_row(b, place.load(b)))


def _filled(frame: Frame, type_: Type, leaves: Iterator[Place]) -> Place:
    if is_handle(type_):  # a number, as in `(S)0`, leaves it unset
        return Slot(type_, frame.b.block) if isinstance(leaf := next(leaves), Held) else leaf
    if holds_handle(type_):
        frame.b.positions(type_)
        return Split(frame.type(type_), [_filled(frame, part, leaves) for part in part_types(type_)])
    return Held.of(fill(frame.b, frame.type(type_), (leaf.load(frame.b) for leaf in leaves)))
