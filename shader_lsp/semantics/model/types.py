"""Types. `vec3`, `float3` and `vec3f` are one value here; each language spells it in its own way.

Scalars, vectors and matrices are interned and structs are nominal, so `is` works for them. Use `==` in general.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import field
from enum import Enum
from functools import cache

from shader_lsp.semantics.model.qualifiers import NO_QUALIFIERS, Qualifiers
from shader_lsp.source.immutable import immutable
from shader_lsp.source.spans import Span


class Type:
    __slots__ = ()


@immutable(eq=False)
class Special(Type):
    name: str


VOID = Special("void")
STRING = Special("string")
# The type of whatever has been reported already. Anything that receives it stays quiet.
ERROR = Special("<error>")


class Kind(Enum):
    BOOL = "bool"
    INT = "int"
    UINT = "uint"
    FLOAT = "float"


class Numeric(Type):
    """A scalar, vector or matrix; booleans too."""

    __slots__ = ("components", "scalar")
    scalar: Scalar
    components: int

    def with_scalar(self, scalar: Scalar) -> Numeric:
        """The same shape of another scalar."""
        raise NotImplementedError


class Scalar(Numeric):
    """`flavor` tells apart types of one kind and size: "abstract" for literals that have no size yet, and so on."""

    __slots__ = ("bits", "flavor", "is_float", "is_integer", "kind")

    def __init__(self, kind: Kind, bits: int, flavor: str) -> None:
        self.kind, self.bits, self.flavor = kind, bits, flavor
        self.is_float = kind is Kind.FLOAT
        self.is_integer = kind in (Kind.INT, Kind.UINT)
        self.scalar, self.components = self, 1

    def with_scalar(self, scalar: Scalar) -> Scalar:
        return scalar

    def __repr__(self) -> str:
        return f"{self.flavor}{self.kind.value}{self.bits}"


class Vector(Numeric):
    __slots__ = ()

    def __init__(self, scalar: Scalar, components: int) -> None:
        self.scalar, self.components = scalar, components

    def with_scalar(self, scalar: Scalar) -> Vector:
        return vector(scalar, self.components)

    def __repr__(self) -> str:
        return f"{self.scalar}x{self.components}"


class Matrix(Numeric):
    """Columns by rows, whatever its spelling. Row or column major belongs to a member, not to the type."""

    __slots__ = ("columns", "rows")

    def __init__(self, scalar: Scalar, columns: int, rows: int) -> None:
        self.scalar, self.components, self.columns, self.rows = scalar, columns * rows, columns, rows

    @property
    def column(self) -> Vector:
        return vector(self.scalar, self.rows)

    @property
    def row(self) -> Vector:
        return vector(self.scalar, self.columns)

    def with_scalar(self, scalar: Scalar) -> Matrix:
        return matrix(scalar, self.columns, self.rows)

    def __repr__(self) -> str:
        return f"{self.scalar}x{self.columns}x{self.rows}"


_interned_scalar = cache(Scalar)
vector = cache(Vector)
matrix = cache(Matrix)


def scalar(kind: Kind, bits: int, flavor: str = "") -> Scalar:
    return _interned_scalar(kind, bits, flavor)


def scalar_or_vector(element: Scalar, components: int) -> Scalar | Vector:
    return element if components == 1 else vector(element, components)


BOOL = scalar(Kind.BOOL, 32)  # the size that it takes in a buffer
INT8, INT16, INT, INT64 = (scalar(Kind.INT, bits) for bits in (8, 16, 32, 64))
UINT8, UINT16, UINT, UINT64 = (scalar(Kind.UINT, bits) for bits in (8, 16, 32, 64))
HALF, FLOAT, DOUBLE = (scalar(Kind.FLOAT, bits) for bits in (16, 32, 64))
ABSTRACT_INT = scalar(Kind.INT, 64, "abstract")
ABSTRACT_FLOAT = scalar(Kind.FLOAT, 64, "abstract")


@immutable()
class Array(Type):
    """`length` is None until a size is known, or for good in a runtime array."""

    element: Type
    length: int | None
    # The typed expression of the length, if the host can override it; `length` is then its default value.
    specialized_length: object = field(default=None, compare=False)


@immutable(eq=False)
class Member:
    name: str
    type: Type
    span: Span | None
    qualifiers: Qualifiers = NO_QUALIFIERS
    owner: str = ""  # the name of its struct or block


@immutable(eq=False)
class Struct(Type):
    name: str
    members: tuple[Member, ...]
    span: Span | None
    is_block: bool = False
    # False if a syntax error may have cost it a member, so that an unknown one is not worth reporting.
    is_complete: bool = True
    depth: int = field(init=False, repr=False)  # see `nesting_of`
    _indices: dict[str, int] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "depth", 1 + max([nesting_of(member.type) for member in self.members], default=0))
        object.__setattr__(self, "_indices", {each.name: index for index, each in [*enumerate(self.members)][::-1]})

    def index_of(self, name: str) -> int | None:
        return self._indices.get(name)


class Dimension(Enum):
    D1 = "1D"
    D2 = "2D"
    D3 = "3D"
    CUBE = "Cube"
    RECT = "2DRect"
    BUFFER = "Buffer"
    SUBPASS = "Subpass"
    EXTERNAL = "External"


class ImageUse(Enum):
    COMBINED = "combined"  # with its sampler, as GLSL's sampler2D
    SAMPLED = "sampled"
    STORAGE = "storage"


@immutable()
class Image(Type):
    use: ImageUse
    texel: Type  # the scalar that it yields; in HLSL, the element type as declared
    dimension: Dimension
    is_arrayed: bool = False
    is_multisampled: bool = False
    is_depth: bool = False
    # Only where they are part of the type; GLSL has them as qualifiers.
    format: str = ""
    access: str = ""


@immutable()
class Sampler(Type):
    compares: bool = False


@immutable()
class Opaque(Type):
    """Any other handle or built-in object: an acceleration structure, a ray query, a structured buffer."""

    name: str
    arguments: tuple[Type | int | str, ...] = ()
    # The typed expression of each number among the arguments, if the host can override any; they are then defaults.
    specialized: tuple[object, ...] = field(default=(), compare=False)


@immutable()
class Atomic(Type):
    scalar: Scalar


@immutable()
class Pointer(Type):
    pointee: Type
    space: str
    access: str


@immutable()
class BufferReference(Type):
    """The 64-bit address of a block. It holds only the name, since such a block may refer to itself."""

    name: str


def innermost(type_: Type) -> Type:
    """The type without its array dimensions."""
    while isinstance(type_, Array):
        type_ = type_.element
    return type_


def nesting_of(type_: Type) -> int:
    """How many structs and arrays deep it is."""
    if isinstance(type_, Array):
        return 1 + nesting_of(type_.element)
    return type_.depth if isinstance(type_, Struct) else 0


def is_integer_scalar(type_: Type) -> bool:
    return isinstance(type_, Scalar) and type_.is_integer


def is_opaque(type_: Type) -> bool:
    return isinstance(type_, Image | Sampler | Opaque)


def is_error(type_: Type) -> bool:
    return type_ is ERROR or (isinstance(type_, Array) and innermost(type_) is ERROR)


def contains(type_: Type, test: Callable[[Type], bool]) -> bool:
    """Whether the type, or an element or member of it at any depth, passes the test."""
    if isinstance(type_, Numeric):
        return test(type_)
    pending, seen = [type_], set()
    while pending:
        part = pending.pop()
        if test(part):
            return True
        if isinstance(part, Array):
            pending.append(part.element)
        elif isinstance(part, Struct) and part not in seen:
            seen.add(part)
            pending += [member.type for member in part.members]
    return False


def named_members(type_: Type) -> list[Member]:
    """What can follow a `.`: an unnamed struct's members stand in its place."""
    members = type_.members if isinstance(type_, Struct) else ()
    return [each for member in members for each in ([member] if member.name else named_members(member.type))]
