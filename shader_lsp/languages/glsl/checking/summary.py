"""What each item records for the whole-shader rules, so that they never walk a body."""

from dataclasses import dataclass, field
from typing import NamedTuple

from shader_lsp.semantics.model.symbols import Function
from shader_lsp.source.spans import Span


class Claim(NamedTuple):
    """A run of locations or bytes that a variable takes. Claims in one `space` must not overlap."""

    space: str
    start: int
    end: int
    name: str
    span: Span
    components: range = range(4)
    # What two claims must have in common to share a location.
    kind: object = None


class Redeclaration(NamedTuple):
    """It must come before any use of `names`; with a `length`, only before the use of an index from there on."""

    names: tuple[str, ...]
    span: Span
    length: int | None = None


@dataclass(slots=True)
class Summary:
    # A cycle of calls needs a function that is called before its body ends: by itself, or through a prototype.
    early_functions: list[Function] = field(default_factory=list)
    main: tuple[Function, Span] | None = None  # the entry point, if this item defines it
    locations: list[Claim] = field(default_factory=list)
    byte_ranges: list[Claim] = field(default_factory=list)
    redeclarations: list[Redeclaration] = field(default_factory=list)
    used: dict[str, Span] = field(default_factory=dict)  # the first use of each built-in variable and output
    highest_indices: dict[str, int] = field(default_factory=dict)  # the constant ones, of unsized global arrays
    modes: dict[str, Span] = field(default_factory=dict)
    derivatives: list[Span] = field(default_factory=list)  # the calls that need a derivative group
    push_constants: list[Span] = field(default_factory=list)


EMPTY = Summary()
