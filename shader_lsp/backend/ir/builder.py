"""Appends instructions to a block. Its helpers bring operands into the few shapes that the IR allows."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from shader_lsp.backend.ir.model import (
    Block,
    Constant,
    Cooperative,
    Detail,
    Function,
    Instruction,
    Ptr,
    Space,
    SpecializedArray,
    UnsupportedError,
    Value,
    is_ended,
)
from shader_lsp.backend.ir.shapes import is_native, numeric, part_count, part_type, scalar_of, width_of
from shader_lsp.semantics.constants.arithmetic import WRAPPING
from shader_lsp.semantics.model import values
from shader_lsp.semantics.model.types import (
    BOOL,
    INT,
    UINT,
    VOID,
    Array,
    Matrix,
    Numeric,
    Scalar,
    Struct,
    Type,
    Vector,
    scalar_or_vector,
)
from shader_lsp.source.interludes import interlude
from shader_lsp.source.spans import Span

COMPARISONS = frozenset({"eq", "neq", "lt", "lte", "gt", "gte"})
MOST_STEPS = 1_000_000  # for a module; inlining and whole arrays can multiply a short text
_DEEPEST = 500  # SPIR-V allows 1,023 levels, and a loop can count for two


def constant(type_: Type, number: values.Number) -> Constant:
    """The number in every component."""
    if isinstance(type_, Scalar):
        return Constant(type_, WRAPPING.fit(type_, number))
    part = constant(part_type(type_), number).value
    assert part is not None
    return Constant(type_, (part,) * part_count(type_))


def uint(number: int) -> Constant:
    return Constant(UINT, int(number))


def zero(type_: Type) -> Constant:
    return constant(type_, 0) if isinstance(type_, Scalar | Vector) else Constant(type_, None)


def known_integer(value: Value | int) -> int | None:
    if isinstance(value, Constant) and isinstance(value.value, int):
        return value.value
    return value if isinstance(value, int) else None


class Budget:
    """Shared by all the builders of a module."""

    def __init__(self) -> None:
        self._left = MOST_STEPS

    def spend(self, steps: int = 1) -> None:
        interlude()
        self._left -= steps
        if self._left < 0:
            raise UnsupportedError(f"code that grows to more than {MOST_STEPS:,} steps")


class Builder:
    def __init__(self, function: Function, budget: Budget) -> None:
        self.function = function
        self.budget = budget
        self.block = function.body
        self.source: Span | None = function.source
        self._depth = 0

    @property
    def is_ended(self) -> bool:
        return is_ended(self.block)

    def emit(self, op: str, type_: Type, *operands: Value, detail: Detail = ()) -> Instruction:
        self.budget.spend()
        instruction = Instruction(type_, op, list(operands), detail, source=self.source)
        if not self.is_ended:
            self.block.append(instruction)
        return instruction

    def do(self, op: str, *operands: Value, detail: Detail = ()) -> Instruction:
        return self.emit(op, VOID, *operands, detail=detail)

    def variable(self, type_: Type, name: str = "") -> Instruction:
        self.budget.spend()
        variable = Instruction(Ptr(type_, Space.FUNCTION), "var", [], name=name, source=self.source)
        self.function.variables.append(variable)
        return variable

    @contextmanager
    def inside(self, block: Block) -> Iterator[None]:
        if self._depth == _DEEPEST:
            raise UnsupportedError(f"branches and loops that are nested more than {_DEEPEST} deep")
        outer, self.block = self.block, block
        self._depth += 1
        try:
            yield
        finally:
            self.block = outer
            self._depth -= 1

    def fork(self, condition: Value, type_: Type = VOID, detail: Detail = ()) -> Instruction:
        instruction = self.emit("if", type_, condition, detail=detail)
        instruction.with_blocks(2)
        return instruction

    def choose(self, type_: Type, condition: Value, yes: Callable[[], Value], no: Callable[[], Value]) -> Value:
        """Evaluates only the one that the condition picks."""
        fork = self.fork(condition, type_)
        for block, result in zip(fork.blocks, (yes, no), strict=True):
            with self.inside(block):
                value = result()
                if type_ is not VOID:
                    self.do("exit_if", value)
        return fork

    def extract(self, value: Value, index: int) -> Value:
        if isinstance(value.type, Scalar):
            return value
        type_ = part_type(value.type, index)
        if isinstance(value, Constant):
            return zero(type_) if value.value is None else Constant(type_, values.parts(value.value)[index])
        if isinstance(value, Instruction) and value.op == "construct" and len(value.operands) == part_count(value.type):
            return value.operands[index]
        return self.emit("access", type_, value, Constant(INT, index))

    def parts(self, value: Value) -> list[Value]:
        if isinstance(value.type, Scalar):
            return [value]
        return [self.extract(value, index) for index in self.positions(value.type)]

    def positions(self, type_: Type) -> range:
        """Of its parts, for work that goes through them one by one."""
        if isinstance(type_, Array) and (type_.length is None or isinstance(type_, SpecializedArray)):
            raise UnsupportedError("work on each element of an array whose length the host decides")
        self.budget.spend(count := part_count(type_))
        return range(count)

    def scalars(self, value: Value) -> list[Value]:
        """All of them in order; a matrix goes column by column."""
        if not isinstance(value.type, Vector | Matrix | Array | Struct):
            return [value]
        return [each for part in self.parts(value) for each in self.scalars(part)]

    def construct(self, type_: Type, parts: Sequence[Value]) -> Value:
        if len(parts) == 1 and parts[0].type == type_:
            return parts[0]
        known = [part.value for part in parts if isinstance(part, Constant) and part.value is not None]
        if len(known) == len(parts):
            whole = tuple(known)
            return Constant(type_, tuple(values.components(whole)) if isinstance(type_, Vector) else whole)
        return self.emit("construct", type_, *parts)

    def assemble(self, type_: Type, scalars: Iterator[Value]) -> Value:
        """The inverse of `scalars`. It converts each as needed."""
        if not isinstance(type_, Vector | Matrix | Array | Struct):
            return self.convert(next(scalars), type_)
        parts = [self.assemble(part_type(type_, index), scalars) for index in self.positions(type_)]
        return self.construct(type_, parts)

    def join(self, *parts: Value) -> Value:
        """One vector from scalars and vectors."""
        width = sum(width_of(part.type) for part in parts)
        return self.construct(scalar_or_vector(scalar_of(parts[0].type), width), parts)

    def swizzle(self, value: Value, indices: Sequence[int]) -> Value:
        if list(indices) == list(range(width_of(value.type))):
            return value
        if len(indices) == 1 or isinstance(value, Constant) or isinstance(value.type, Scalar):
            return self.join(*[self.extract(value, index) for index in indices])
        return self.emit("swizzle", scalar_or_vector(scalar_of(value.type), len(indices)), value, detail=tuple(indices))

    def splat(self, value: Value, shape: Type) -> Value:
        """A scalar in each component of the shape; anything else as it is."""
        if isinstance(value.type, Scalar) and isinstance(shape, Cooperative):
            return self.emit("construct", shape.with_scalar(value.type), value)
        if not isinstance(value.type, Scalar) or not isinstance(shape, Vector | Matrix):
            return value
        part = self.splat(value, part_type(shape))
        return self.construct(shape.with_scalar(value.type), [part] * part_count(shape))

    def each(self, op: str, type_: Type, *operands: Value) -> Value:
        """An operation on each component. Scalars pair with all components, and a matrix goes column by column."""
        if isinstance(type_, Matrix):
            columns = [
                self.each(op, part_type(type_), *[self.extract(operand, index) for operand in operands])
                for index in range(type_.columns)
            ]
            return self.construct(type_, columns)
        return self.emit(op, type_, *[self.splat(operand, type_) for operand in operands])

    def apply(self, op: str, *operands: Value | values.Number) -> Value:
        """`each`, where the result has the first value's scalar, or is a comparison's. Numbers take that scalar too."""
        given = [numeric(operand.type) for operand in operands if isinstance(operand, Value)]
        element = given[0].scalar
        shape = next((each for each in given if not isinstance(each, Scalar)), element)
        made = [operand if isinstance(operand, Value) else constant(element, operand) for operand in operands]
        type_ = shape.with_scalar(BOOL if op in COMPARISONS else element)
        is_scalable = element.is_float and (is_native(type_) if isinstance(type_, Matrix) else type_ is not element)
        if (
            op == "mul"
            and (is_scalable or isinstance(type_, Cooperative))
            and any(operand.type is element for operand in made)
        ):
            return self.emit("scale", type_, *sorted(made, key=lambda operand: operand.type is element))
        return self.each(op, type_, *made)

    def select(self, condition: Value, yes: Value, no: Value) -> Value:
        if not isinstance(yes.type, Numeric):
            return self.choose(yes.type, condition, lambda: yes, lambda: no)
        shapes = [each.type for each in (yes, no, condition) if isinstance(each.type, Vector | Matrix)]
        return self.each("select", shapes[0].with_scalar(yes.type.scalar) if shapes else yes.type, condition, yes, no)

    def convert(self, value: Value, type_: Type) -> Value:
        if value.type == type_:
            return value
        if isinstance(type_, Array | Struct):
            parts = [self.convert(part, part_type(type_, index)) for index, part in enumerate(self.parts(value))]
            return self.construct(type_, parts)
        if not isinstance(type_, Numeric) or not isinstance(value.type, Numeric):
            return self.emit("convert", type_, value)
        source, target = value.type.scalar, type_.scalar
        if source is target:
            return self.splat(value, type_)
        if isinstance(value, Constant) and value.value is not None:
            converted = values.map_components(lambda each: WRAPPING.convert(source, target, each), value.value)
            return self.splat(Constant(value.type.with_scalar(target), converted), type_)
        return self.each("convert", type_, value)

    def cast(self, value: Value, scalar: Scalar) -> Value:
        return self.convert(value, numeric(value.type).with_scalar(scalar))

    def bitcast(self, value: Value, type_: Type) -> Value:
        if value.type == type_:
            return value
        return self.each("bitcast", type_, value) if isinstance(type_, Matrix) else self.emit("bitcast", type_, value)

    def reduce(self, op: str, parts: Sequence[Value]) -> Value:
        total = parts[0]
        for part in parts[1:]:
            total = self.apply(op, total, part)
        return total
