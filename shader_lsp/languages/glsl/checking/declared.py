"""A declaration as the rules see it."""

from dataclasses import dataclass, field
from enum import Enum

from shader_lsp.languages.glsl.tables.words import keywords
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.types import Type
from shader_lsp.syntax.nodes import ABSENT, Node


@dataclass(slots=True)
class Written:
    """Qualifiers as they stand in the source. `places` has the token of each word, `layout_places` of each name."""

    storage: Storage | None = None
    storage_word: Node = ABSENT
    precision: str = ""
    flags: set[str] = field(default_factory=set)
    layout: dict[str, int | None] = field(default_factory=dict)
    places: dict[str, Node] = field(default_factory=dict)
    layout_places: dict[str, Node] = field(default_factory=dict)
    subroutine: Node | None = None
    spirv: dict[str, Node] = field(default_factory=dict)  # the token of each `spirv_...` qualifier
    is_complete: bool = True  # False if something was dropped, because it was wrong or unknown

    @property
    def tokens(self) -> list[Node]:
        return [*self.layout_places.values(), *self.places.values()]

    def of_group(self, *groups: str) -> list[Node]:
        return [token for word, token in self.places.items() if keywords()[word].tags["group"] in groups]


class Place(Enum):
    """What qualifiers stand on. The values are for messages."""

    VARIABLE = "a variable"
    BLOCK = "a block"
    MEMBER = "a block's member"
    FIELD = "a struct's member"
    PARAMETER = "a parameter"
    RESULT = "a function's result"
    DEFAULT = "a declaration with no name"


@dataclass(slots=True)
class Declared:
    """A block has its own name, and the type of its instance."""

    place: Place
    name: Node
    type: Type
    storage: Storage
    written: Written
    is_initialized: bool = False
    members: list["Declared"] = field(default_factory=list)
    block: "Declared | None" = None

    @property
    def flags(self) -> set[str]:
        return self.written.flags | self.block.written.flags if self.block else self.written.flags

    @property
    def layout(self) -> dict[str, int | None]:
        return self.written.layout

    @property
    def is_builtin(self) -> bool:
        return self.name.text.startswith("gl_")

    @property
    def is_interface(self) -> bool:
        return self.storage in (Storage.INPUT, Storage.OUTPUT) and self.place in (Place.VARIABLE, Place.BLOCK)

    def place_of(self, key: str) -> Node:
        """The token of a layout name, or failing that of the declared name."""
        return self.written.layout_places.get(key, self.name)
