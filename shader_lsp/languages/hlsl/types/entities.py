"""What HLSL's names can stand for, beyond the shared symbols. None changes once its item has been checked."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from shader_lsp.languages.hlsl.syntax.pragmas import ItemState
from shader_lsp.semantics.checker import Shared
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Alias, Function, Parameter, Variable
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import Member, Scalar, Struct, Type
from shader_lsp.semantics.model.values import Value
from shader_lsp.source.environment import Key
from shader_lsp.source.immutable import immutable
from shader_lsp.source.spans import Span
from shader_lsp.syntax.nodes import Node
from shader_lsp.syntax.segments import Item

TemplateArgument: TypeAlias = Type | int
THIS = "this"
METHOD: Mapping[str, str] = {"method": "true"}
CONSTANT = Qualifiers(Storage.CONSTANT, flags=frozenset(["const"]))


@immutable()
class Namespace:
    prefix: str  # of the keys of its names: "outer::inner::"


@immutable(eq=False)
class Record(Struct):
    """A struct, class or interface. `members` starts with those of its bases; `scope` has only its own names."""

    scope: Scope = field(default_factory=dict)
    ancestors: tuple[Record, ...] = ()  # its bases and theirs, the nearest first
    namespace: str = ""
    prefix: str = ""  # of the names of its methods
    origin: Origin | None = None
    converts_by_shape: bool = False  # before HLSL 2021, to and from whatever holds the same scalars

    def lineage(self) -> tuple[Record, ...]:
        return (self, *self.ancestors)

    def find(self, name: str) -> Meaning | None:
        return next((each.scope[name] for each in self.lineage() if name in each.scope), None)

    def scopes(self) -> list[Scope]:
        """What its methods see, outermost first."""
        return [each.scope for each in self.lineage()][::-1]

    def complete(self, members: list[Member], *, is_whole: bool) -> None:
        """The type has to exist before its members do, since its methods may mention it."""
        object.__setattr__(self, "members", tuple(members))
        object.__setattr__(self, "is_complete", is_whole)
        self.__post_init__()


class Enumeration(Scalar):
    __slots__ = ("is_scoped", "name", "scope", "underlying")

    def __init__(self, name: str, underlying: Scalar, *, is_scoped: bool) -> None:
        super().__init__(underlying.kind, underlying.bits, "enum")
        self.name, self.underlying, self.is_scoped = name, underlying, is_scoped
        self.scope: Scope = {}


class EffectPart(Alias):
    """A technique, a pass or a group. Its type has the keyword for a name."""


@immutable(eq=False)
class Typedef(Alias):
    order: str = ""  # "row_major" or "column_major", which it passes on to what is declared with it
    is_const: bool = False
    element_order: str = ""  # as `order`, for the matrices in a structured buffer


@immutable()
class Dependent(Qualifiers):
    """Of a declaration in a template, whose type is known only as it is written."""

    type_text: str = ""


@dataclass(slots=True, eq=False)
class LooseUniform(Variable):
    """A global that the host sets. `member` is its place in `$Globals`."""

    member: Member = field(kw_only=True)


@immutable()
class Defaulted(Parameter):
    """A constant default is kept as a value, so that the signature stays equal when the function's body is edited."""

    default: Value | Expression = 0


@immutable(eq=False)
class Surroundings:
    """Where a template was declared: all that is needed to check its text from another item."""

    item: Item[ItemState]
    namespace: str
    scopes: tuple[Scope, ...]
    owner: Record | None
    is_generic: bool
    # The signatures as first checked, by their syntax. References name these, as only they have a declaration.
    generic: dict[Node, Function]


@dataclass(slots=True, eq=False)
class Template:
    """`declaration` is the syntax after `template<...>`. For a specialization, `pattern` has its arguments."""

    name: str
    key: str  # the name with its namespace or struct
    span: Span
    parameters: list[Node]
    declaration: Node
    surroundings: Surroundings
    pattern: list[Node] | None = None
    symbol: Struct | Alias | Variable | None = None  # as first checked, with its parameters unknown

    @property
    def names(self) -> list[str]:
        """Of its parameters; one that has none gets its number."""
        return [parameter_name(each).text or f"#{index}" for index, each in enumerate(self.parameters)]


@dataclass(slots=True, eq=False)
class UsedNamespaces:
    """The `using namespace` directives of a local scope."""

    prefixes: list[str] = field(default_factory=list)


OwnMeaning: TypeAlias = Member | Namespace | Template | UsedNamespaces
Meaning: TypeAlias = Shared | OwnMeaning
Scope: TypeAlias = dict[str, Meaning]


def parameter_name(parameter: Node) -> Node:
    return parameter.name


class Origin(NamedTuple):
    """What an instance of a struct template was made from."""

    template: Template
    arguments: tuple[TemplateArgument, ...]
    suffix: str  # the arguments as text, in their brackets

    @property
    def key(self) -> Key[tuple[tuple[Origin, Meaning], ...]]:
        """Where the environment keeps the instance, so that all items have the same one."""
        return _INSTANCES.of(self.template.key + self.suffix)


_INSTANCES = Key[tuple[tuple[Origin, Meaning], ...]]("instance")


@immutable()
class FunctionTemplate(Function):
    """Its parameters' types are `ERROR` wherever they depend on the template's."""

    template: Template | None = None

    __hash__ = Function.__hash__


@immutable(eq=False)
class Instance(Function):
    """A function made from a template, or a method of a struct that was. Its body is checked when first called."""

    syntax: Node | None = None
    surroundings: Surroundings | None = None


@immutable()
class Pattern(Type):
    """Stands for several types in a table of built-ins. `tables/builtin_matching.py` says how it is matched."""

    element: Scalar | str
    shape: tuple[str, ...]


def has_object(function: Function) -> bool:
    """Whether its first parameter is the object that it is called on."""
    return "method" in function.tags


def explicit_parameters(function: Function) -> tuple[Parameter, ...]:
    return function.parameters[has_object(function) :]


@immutable()
class ConstType(Type):
    """`const T` as an argument of a user's template. Anywhere else, `const` belongs to a declaration."""

    plain: Type
