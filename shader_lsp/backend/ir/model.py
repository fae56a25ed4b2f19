"""The IR's data structures: values, instructions, blocks, functions and programs."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from functools import lru_cache

from shader_lsp.semantics.layout import Layout
from shader_lsp.semantics.model import values
from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.semantics.model.qualifiers import NO_QUALIFIERS, Qualifiers
from shader_lsp.semantics.model.types import Array, Numeric, Scalar, Type
from shader_lsp.source.immutable import immutable
from shader_lsp.source.interludes import interlude
from shader_lsp.source.spans import Span


class UnsupportedError(Exception):
    """A construct has no form in the IR or in SPIR-V. `what` names it: "the built-in 'noise1'"."""

    def __init__(self, what: str, source: Span | None = None) -> None:
        super().__init__(what)
        self.what, self.source = what, source


class Space(Enum):
    """Where memory lies. The values are the words of the text form."""

    FUNCTION = "function"
    PRIVATE = "private"
    WORKGROUP = "workgroup"
    UNIFORM = "uniform"
    STORAGE = "storage"
    HANDLE = "handle"
    INPUT = "in"
    OUTPUT = "out"
    PUSH_CONSTANT = "push_constant"
    PHYSICAL = "physical"
    IMAGE = "image"
    SHADER_RECORD = "shader_record"
    TASK_PAYLOAD = "task_payload"
    RAY_PAYLOAD = "ray_payload"
    INCOMING_RAY_PAYLOAD = "incoming_ray_payload"
    HIT_ATTRIBUTE = "hit_attribute"
    CALLABLE_DATA = "callable_data"
    INCOMING_CALLABLE_DATA = "incoming_callable_data"
    HIT_OBJECT_ATTRIBUTE = "hit_object_attribute"
    HIT_OBJECT_ATTRIBUTE_NV = "hit_object_attribute_nv"


class Scope(IntEnum):
    """Which invocations take part, by SPIR-V's numbers."""

    DEVICE = 1
    WORKGROUP = 2
    SUBGROUP = 3
    INVOCATION = 4
    QUEUE_FAMILY = 5
    SHADER_CALL = 6


@dataclass(frozen=True, slots=True)
class Ptr(Type):
    """Values have no layout; memory has. A load or store moves a value out of or into the pointer's `layout`."""

    pointee: Type
    space: Space
    layout: Layout | None = field(default=None, compare=False)
    is_block: bool = False  # the pointee, or each element of it, is the outermost struct of an interface


@immutable()
class SpecializedArray(Array):
    """The host settles `size`; `length` is its default."""

    size: Value | None = None


class Cooperative(Numeric):
    """A matrix of which each invocation holds some components. `shape` is its scope, rows, columns and use."""

    __slots__ = ("shape",)

    def __init__(self, scalar: Scalar, shape: tuple[int | Value, ...]) -> None:
        self.scalar, self.components, self.shape = scalar, 0, shape

    def with_scalar(self, scalar: Scalar) -> Cooperative:
        return cooperative(scalar, self.shape)


cooperative = lru_cache(maxsize=1024)(Cooperative)  # numeric types compare by identity


@dataclass(eq=False, slots=True)
class Value:
    type: Type
    name: str = field(default="", kw_only=True)
    source: Span | None = field(default=None, kw_only=True)


@dataclass(eq=False, slots=True)
class Constant(Value):
    value: values.Value | None  # None: all zero


@dataclass(eq=False, slots=True)
class Override(Value):
    """A specialization constant."""

    default: values.Number
    id: int | None


@dataclass(eq=False, slots=True)
class Parameter(Value):
    pass


@dataclass(eq=False, slots=True)
class Global(Value):
    type: Ptr
    qualifiers: Qualifiers = NO_QUALIFIERS
    initializer: Constant | None = None
    is_arrayed: bool = False  # an input or output with an element for each vertex or primitive
    shares_binding: Global | None = None  # with an earlier view of the same descriptor heap


Block = list["Instruction"]
Detail = tuple[str | int, ...]


@dataclass(eq=False, slots=True)
class Instruction(Value):
    """`detail` is what is not a value: a swizzle's indices, the roles of image operands, hints.

    `if` has two blocks, `loop` a body and a continuing block, and `switch` one for each of its `cases`, in which
    None stands for the default. A block that does not end in a terminator runs on: out of an `if`, round a `loop`,
    or into the next case.
    """

    op: str
    operands: list[Value]
    detail: Detail = ()
    blocks: tuple[Block, ...] = ()
    cases: tuple[tuple[int | None, ...], ...] = ()

    def with_blocks(self, count: int) -> tuple[Block, ...]:
        self.blocks = tuple([] for _ in range(count))
        return self.blocks


@dataclass(eq=False, slots=True)
class Function(Value):
    """Its `type` is that of its result. `variables` are the `var` instructions of all its locals."""

    parameters: list[Parameter] = field(default_factory=list)
    variables: Block = field(default_factory=list)
    body: Block = field(default_factory=list)
    lacks_constants: bool = False  # it has a variable where SPIR-V wants a constant, which a caller may supply
    rank: float = math.inf  # its place among the source's functions, if it is one of them


@dataclass(eq=False, slots=True)
class Entry:
    function: Function
    stage: Stage
    modes: Mapping[str, int | None]  # by GLSL's layout words
    workgroup_size: tuple[Value, ...] = ()
    declared: list[Global] = field(default_factory=list)  # part of its interface even if unused


@dataclass(eq=False, slots=True)
class Program:
    notes: list[str] = field(default_factory=list)  # what was chosen for the user
    overrides: list[Override] = field(default_factory=list)
    specialized: Block = field(default_factory=list)  # sizes that are worked out from overrides
    globals: list[Global] = field(default_factory=list)
    references: dict[str, Ptr] = field(default_factory=dict)  # what each buffer reference type points to
    functions: list[Function] = field(default_factory=list)  # callees first
    entries: list[Entry] = field(default_factory=list)
    target: Target | None = None  # stated or guessed
    native_api: Target = Target.VULKAN  # whose meaning the source has
    is_precise: bool = False  # operations must not be fused
    needs_memory_model: bool = False  # Vulkan's, in which each access says how it is shared

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)


# `exit_if` gives an `if` its value, and `repeat_if` ends a continuing block.
TERMINATORS = frozenset(
    {"ret", "break", "continue", "exit_if", "repeat_if", "unreachable"}
    | {"kill", "terminate_invocation", "terminate_ray", "ignore_intersection", "EmitMeshTasksEXT"}
)


def is_ended(block: Block) -> bool:
    return bool(block) and block[-1].op in TERMINATORS


def instructions(block: Block) -> Iterator[Instruction]:
    """All of them, at any depth, in order."""
    pending = block[::-1]
    while pending:
        interlude()
        instruction = pending.pop()
        yield instruction
        for inner in reversed(instruction.blocks):
            pending += reversed(inner)


def reachable(function: Function) -> Iterator[Instruction]:
    """The instructions of the function and of all that it calls."""
    pending, seen = [function], {function}
    while pending:
        for instruction in instructions(pending.pop().body):
            yield instruction
            if (
                instruction.op == "call"
                and isinstance(callee := instruction.operands[0], Function)
                and callee not in seen
            ):
                seen.add(callee)
                pending.append(callee)


def globals_used_by(function: Function) -> Iterator[Global]:
    return (each for instruction in reachable(function) for each in instruction.operands if isinstance(each, Global))


def interface_of(entry: Entry) -> list[Global]:
    """The variables that the entry point declares or can reach."""
    return list(dict.fromkeys((*entry.declared, *globals_used_by(entry.function))))
