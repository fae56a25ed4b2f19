"""The few choices that the formatter leaves open."""

from dataclasses import dataclass, fields, replace
from typing import Literal, Self

Braces = Literal["keep", "same-line", "next-line"]
WIDEST_INDENT = 16


@dataclass(frozen=True, slots=True)
class Style:
    """None leaves it to the next source, and at last to the file itself."""

    uses_tabs: bool | None = None
    indent_size: int | None = None
    tab_width: int | None = None
    ends_with_newline: bool | None = None
    braces: Braces | None = None
    base_level: int | None = None  # of declarations, for code that stands inside other text

    def over(self, other: Self) -> Self:
        given = {each.name: value for each in fields(self) if (value := getattr(self, each.name)) is not None}
        return replace(other, **given)


@dataclass(frozen=True, slots=True)
class Indent:
    """A style's indentation, with nothing left open."""

    uses_tabs: bool
    size: int  # columns for each level
    tab_width: int
    base_level: int = 0

    def text(self, width: int, alignment: int = 0) -> str:
        """`alignment` is the part of the width that lines up with text above, which tabs cannot do."""
        tabs = (width - alignment) // self.tab_width if self.uses_tabs else 0
        return "\t" * tabs + " " * (width - tabs * self.tab_width)
