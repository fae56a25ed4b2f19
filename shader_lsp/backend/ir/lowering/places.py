"""Places: what an expression names, before it is read or written.

They exist only while lowering. That is how pointers, and resources held in locals, structs and parameters, all of
which SPIR-V forbids, come down to accesses of the one global variable that they stand for.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from shader_lsp.backend.ir.builder import Builder, known_integer, zero
from shader_lsp.backend.ir.model import Block, Constant, Global, Ptr, Space, UnsupportedError, Value
from shader_lsp.backend.ir.shapes import holds_rows, part_count, part_pointer, part_type, scalar_of
from shader_lsp.semantics.model.types import (
    INT,
    VOID,
    Image,
    ImageUse,
    Matrix,
    Scalar,
    Type,
    Vector,
    innermost,
    is_opaque,
    scalar_or_vector,
    vector,
)

Subscript = Value | int
_LARGEST_INDEX = (1 << 31) - 1


@dataclass(eq=False)
class Place:
    type: Type

    def load(self, b: Builder) -> Value:
        return b.construct(self.type, [self.part(b, index).load(b) for index in b.positions(self.type)])

    def store(self, b: Builder, value: Value) -> None:
        for index, part in enumerate(b.parts(value)):
            self.part(b, index).store(b, part)

    def part(self, b: Builder, index: Subscript) -> Place:
        """By way of the whole value, unless a subclass knows better."""
        return self if isinstance(self.type, Scalar) else _PartOfWhole(part_type(self.type, _known(index)), self, index)

    def resolved(self) -> Place:
        return self


def _known(index: Subscript) -> int:
    return known_integer(index) or 0


@dataclass(eq=False)
class Memory(Place):
    pointer_type: Ptr
    root: Value
    path: tuple[Value, ...] = ()

    @staticmethod
    def at(root: Value) -> Memory:
        assert isinstance(root.type, Ptr)
        return Memory(root.type.pointee, root.type, root)

    def pointer(self, b: Builder) -> Value:
        return b.emit("access", self.pointer_type, self.root, *self.path) if self.path else self.root

    def load(self, b: Builder) -> Value:
        return b.emit("load", self.type, self.pointer(b))

    def store(self, b: Builder, value: Value) -> None:
        b.do("store", self.pointer(b), value)

    def part(self, b: Builder, index: Subscript) -> Memory:
        if isinstance(self.type, Scalar):
            return self
        pointer = part_pointer(self.pointer_type, _known(index))
        step = Constant(INT, index) if isinstance(index, int) else index
        if _known(index) < 0 and pointer.space is Space.PHYSICAL:  # a step back from an address means something
            step = b.emit("add", step.type, step, zero(step.type))
        elif _known(index) < 0:  # SPIR-V takes no negative constant; this is as far out of bounds
            step = Constant(INT, _LARGEST_INDEX)
        return Memory(pointer.pointee, pointer, self.root, (*self.path, step))


@dataclass(eq=False)
class Held(Place):
    """A value that has no memory."""

    value: Value

    @staticmethod
    def of(value: Value) -> Held:
        return Held(value.type, value)

    def load(self, b: Builder) -> Value:
        return self.value

    def store(self, b: Builder, value: Value) -> None:
        raise UnsupportedError("a write to a value that is not a variable")

    def part(self, b: Builder, index: Subscript) -> Place:
        if isinstance(self.type, Scalar):
            return self
        if (known := known_integer(index)) is not None and 0 <= known < part_count(self.type):
            return Held.of(b.extract(self.value, known))
        if isinstance(self.type, Vector) and isinstance(index, Value) and known is None:
            return Held.of(b.emit("access", self.type.scalar, self.value, index))
        return spill(b, self.value).part(b, index)


NOTHING = Held.of(Constant(VOID, None))


def spill(b: Builder, value: Value, name: str = "") -> Memory:
    memory = Memory.at(b.variable(value.type, name))
    memory.store(b, value)
    return memory


@dataclass(eq=False)
class _PartOfWhole(Place):
    whole: Place
    index: Subscript

    def load(self, b: Builder) -> Value:
        return Held.of(self.whole.load(b)).part(b, self.index).load(b)

    def store(self, b: Builder, value: Value) -> None:
        copy = spill(b, self.whole.load(b))
        copy.part(b, self.index).store(b, value)
        self.whole.store(b, copy.load(b))


@dataclass(eq=False)
class Split(Place):
    """A composite whose parts lie apart."""

    parts: Sequence[Place]

    def part(self, b: Builder, index: Subscript) -> Place:
        if (known := known_integer(index)) is not None and 0 <= known < len(self.parts):
            return self.parts[known]
        return super().part(b, index)


def as_base(b: Builder, derived: Place, base: Type) -> Split:
    """A derived struct starts with the members of its base."""
    return Split(base, [derived.part(b, index) for index in b.positions(base)])


@dataclass(eq=False)
class Picked(Place):
    """A composite whose parts are found on demand."""

    pick: Callable[[Builder, Subscript], Place]

    def part(self, b: Builder, index: Subscript) -> Place:
        return self.pick(b, index)


@dataclass(eq=False)
class Adapted(Place):
    """Read and written through functions: a texel, or a built-in that SPIR-V gives another type."""

    read: Callable[[Builder], Value]
    write: Callable[[Builder, Value], object] | None = None

    def load(self, b: Builder) -> Value:
        return self.read(b)

    def store(self, b: Builder, value: Value) -> None:
        if self.write is None:
            raise UnsupportedError("a write to something that can only be read")
        self.write(b, value)


@dataclass(eq=False)
class Swizzled(Place):
    whole: Place
    indices: tuple[int, ...]

    def load(self, b: Builder) -> Value:
        return b.swizzle(self.whole.load(b), self.indices)

    def part(self, b: Builder, index: Subscript) -> Place:
        if (known := known_integer(index)) is not None and 0 <= known < len(self.indices):
            return self.whole.part(b, self.indices[known])
        choices = Held.of(Constant(vector(INT, len(self.indices)), self.indices))
        return self.whole.part(b, choices.part(b, index).load(b))


def swizzled(b: Builder, whole: Place, indices: tuple[int, ...]) -> Place:
    type_ = scalar_or_vector(scalar_of(whole.type), len(indices))
    if isinstance(whole.type, Matrix):
        rows = whole.type.rows
        parts = [line_of(b, whole, index // rows).part(b, index % rows) for index in indices]
        return Split(type_, parts) if len(parts) > 1 else parts[0]
    return Swizzled(type_, whole, indices) if len(indices) > 1 else whole.part(b, indices[0])


def line_of(b: Builder, matrix: Place, index: Subscript, is_row: bool = False) -> Place:
    """A column or a row, whichever way the matrix is stored."""
    assert isinstance(matrix.type, Matrix)
    if is_row == (isinstance(matrix, Memory) and holds_rows(matrix.pointer_type)):
        return matrix.part(b, index)
    type_ = scalar_or_vector(matrix.type.scalar, matrix.type.columns if is_row else matrix.type.rows)
    across = Picked(type_, lambda b, other: matrix.part(b, other).part(b, index))
    return across.part(b, 0) if isinstance(type_, Scalar) else across


@dataclass(eq=False)
class Combined(Place):
    """SPIR-V wants an image joined with its sampler in the very block that samples it."""

    image: Place
    sampler: Place

    def load(self, b: Builder) -> Value:
        image = self.image.load(b)
        assert isinstance(image.type, Image)
        return b.emit("combine", replace(image.type, use=ImageUse.COMBINED), image, self.sampler.load(b))


@dataclass(eq=False)
class HeapEntry(Place):
    """A descriptor, before a conversion says what it describes."""

    heap: str
    index: Value

    def load(self, b: Builder) -> Value:
        raise UnsupportedError(f"an entry of '{self.heap}' that is given no type")


@dataclass(eq=False)
class Stream(Place):
    """Where a geometry stage puts each vertex that it emits."""

    outputs: Place


@dataclass(eq=False)
class Slot(Place):
    """A variable that holds a resource or a pointer. `block` is where it was declared; None for a global."""

    block: Block | None
    target: Place | None = None

    def resolved(self) -> Place:
        if self.target is None:
            raise UnsupportedError("the use of a resource variable that was given no resource")
        return self.target

    def load(self, b: Builder) -> Value:
        return self.resolved().load(b)

    def point_to(self, b: Builder, target: Place) -> None:
        if b.block is not self.block:
            fixed = _fixed_route(target)
            if fixed is None or (self.target and fixed != _fixed_route(self.target)):
                raise UnsupportedError("a choice between resources that is made at run time")
        self.target = target


def _fixed_route(place: Place) -> tuple[Global, list[int | None]] | None:
    if not isinstance(place, Memory) or not isinstance(place.root, Global):
        return None
    path = [known_integer(step) for step in place.path]
    return None if None in path else (place.root, path)


def copy(b: Builder, target: Place, source: Place) -> None:
    """Assignment of a value that may hold resources."""
    if isinstance(target, Slot):
        if not isinstance(source, Slot) or source.target:
            target.point_to(b, source.resolved())
    elif isinstance(target, Split):
        b.budget.spend(len(target.parts))
        for index, part in enumerate(target.parts):
            copy(b, part, source.part(b, index))
    elif isinstance(target, Memory) and (target.pointer_type.is_block or is_opaque(innermost(target.type))):
        raise UnsupportedError("an assignment to a bound resource, or a copy of an object such as a ray query")
    else:
        target.store(b, source.load(b))


def memory_of(place: Place, user: str) -> Memory:
    if not isinstance(memory := place.resolved(), Memory):
        raise UnsupportedError(f"{user} on something that does not lie in memory")
    return memory
