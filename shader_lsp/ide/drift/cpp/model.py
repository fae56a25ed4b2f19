"""C++ types, as far as their layout goes."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from shader_lsp.source.text import Location


class Sized(NamedTuple):
    size: int
    align: int
    is_overaligned: bool = False  # by an attribute, which compilers weigh differently against `#pragma pack`
    is_glm: bool = False  # a macro of the build can realign it


class Undeclared(NamedTuple):
    """A type whose declaration we have not seen. With no name, it stands for text that we could not follow."""

    name: str = ""


class ArrayOf(NamedTuple):
    element: CppType
    length: int | None  # None if unknown


@dataclass(frozen=True, slots=True)
class Field:
    name: str  # empty for a base, an anonymous struct or union, and an unnamed bit-field
    type: CppType
    place: Location | None = None  # of the name
    start: Location | None = None  # the first token of its declaration, if it is the first that this declares
    align: int = 0  # as declared
    bits: int | None = None
    is_base: bool = False


@dataclass(slots=True, eq=False)
class Record:
    name: str
    place: Location
    is_union: bool = False
    fields: list[Field] = field(default_factory=list)
    align: int | None = 0  # as declared; None if unknown
    pack: int = 0
    end: Location | None = None  # the closing brace


CppType: TypeAlias = Sized | Undeclared | ArrayOf | Record

UNREADABLE = Field("", Undeclared())
POINTER = Sized(8, 8)
