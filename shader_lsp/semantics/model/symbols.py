"""What names stand for."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from operator import attrgetter
from typing import NamedTuple, TypeAlias

from shader_lsp.semantics.layout import Rules
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.types import Member, Struct, Type
from shader_lsp.semantics.model.values import Value
from shader_lsp.source.immutable import immutable
from shader_lsp.source.spans import Declaration, Span


class Phase(IntEnum):
    """When a value is settled."""

    CONSTANT = 0
    SPECIALIZED = 1  # when the pipeline is built: a specialization constant, a WGSL override
    RUNTIME = 2


@dataclass(slots=True, eq=False)
class Variable:
    """Not changed once the item that declares it is checked. A built-in one has no span."""

    name: str
    type: Type
    span: Span | None
    qualifiers: Qualifiers
    phase: Phase = Phase.RUNTIME
    value: Value | None = None  # the default, for a specialized one


@immutable(eq=False)
class ExposedMember:
    """A member of a block with no instance name, which makes it a global name."""

    block: Variable
    index: int
    member: Member


@immutable(eq=False)
class Alias:
    name: str
    type: Type
    span: Span | None


_TYPE = attrgetter("type")
IN = Qualifiers(Storage.IN_PARAMETER)


@immutable()
class Parameter:
    name: str
    type: Type
    qualifiers: Qualifiers = IN
    is_optional: bool = False  # it has a default argument

    @property
    def is_written(self) -> bool:
        return self.qualifiers.storage is not Storage.IN_PARAMETER


@immutable()
class Function(Declaration):
    """A signature. It compares by value, so an edit to a function's body leaves its callers' results standing."""

    name: str
    parameters: tuple[Parameter, ...]
    result: Type
    result_qualifiers: Qualifiers | None = None
    # For a built-in: what it does, by GLSL's name where GLSL has it ("mix" for `lerp`); and the tags of its table row.
    operation: str = ""
    tags: Mapping[str, str] = field(default_factory=dict)
    # What a prototype and its definition have in common.
    key: tuple[str, tuple[Type, ...]] = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "key", (self.name, tuple(map(_TYPE, self.parameters))))

    def __hash__(self) -> int:
        return hash(self.name)


class OtherTarget(NamedTuple):
    name: str
    rules: Rules | None  # None if no rule describes it, as when the driver decides


@immutable(eq=False)
class Block:
    """A struct as it lies in a buffer."""

    name: str
    struct: Struct
    rules: Rules
    kind: str  # for people: "uniform block", "push constant block"
    variable: Variable | None = None
    is_row_major: bool = False  # for matrices whose members do not say
    remark: str = ""  # a sentence to show with the layout
    gathered: tuple[Variable, ...] = ()  # in place of `variable`: the loose uniform that each member stands for
    other_target: OtherTarget | None = None  # if the target is a guess, and the offsets depend on it
    driver_layout: str = ""  # "shared" or "packed", if the driver decides the offsets; `rules` then only stands in
    defect: str = ""  # why no host can fill it, if the compiler's code disagrees with the compiler's layout
    # If `struct` is a copy with the arrays sized by their uses: for each declared struct and member, its counterpart.
    resized: Mapping[object, Struct | Member] = field(default_factory=dict)

    def lays_out(self, type_: Type) -> bool:
        return self.resized.get(type_, type_) is self.struct

    @property
    def member_variables(self) -> tuple[Variable, ...]:
        """The variables that its members stand for, if the struct was made up to hold them."""
        variable, members = self.variable, self.struct.members
        is_wrapped = variable and len(members) == 1 and members[0].type is variable.type
        return (variable,) if variable and is_wrapped else self.gathered


class Role(Enum):
    USE = "use"
    PROTOTYPE = "prototype"
    DEFINITION = "definition"


Symbol: TypeAlias = Variable | Member | Function | Alias | Type


@dataclass(slots=True, eq=False)
class Reference:
    """A name in an item, and what it stands for. `is_written` is False if it comes from a macro's body."""

    start: int
    end: int
    symbol: Symbol
    role: Role
    is_written: bool
