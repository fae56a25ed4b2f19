"""What a container says of its own text, for the editor's features. Offsets count in the document."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from shader_lsp.semantics.ide_support import CompletionCandidate, NameKind


class Explanation(NamedTuple):
    start: int
    end: int
    code: str
    text: str


class Suggestions(NamedTuple):
    start: int  # of what has been typed of the word
    candidates: Sequence[CompletionCandidate]


class Section(NamedTuple):
    """An entry of the outline. Those of its programs go below the innermost one that holds them."""

    name: str
    kind: NameKind
    detail: str
    heading: tuple[int, int]
    whole: tuple[int, int]


class Link(NamedTuple):
    """A place outside the code that names a global of the programs, such as a material's property."""

    name: str
    start: int
    programs: tuple[str, ...]
    is_declaration: bool = False
    derived: Callable[[str], Sequence[str]] = lambda _: ()  # the other names that the host makes of such a name
    other_users: str = ""  # what else may know it by this name, and is not changed by a rename

    @property
    def end(self) -> int:
        return self.start + len(self.name)


class CodeRange(NamedTuple):
    """Code that is formatted, and indented as a whole to a level."""

    start: int
    end: int
    language: str | None  # None leaves it as it is
    level: int = 0


class Layout(NamedTuple):
    code: Sequence[CodeRange]
    levels: Sequence[tuple[int, int]] = ()  # the first token of each other line that is indented, and its level
    left: Sequence[int] = ()  # where text starts that does not parse, and stays as it is
