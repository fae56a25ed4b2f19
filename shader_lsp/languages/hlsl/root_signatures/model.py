"""What a root signature's text says. Offsets count in that text."""

from dataclasses import dataclass, field
from typing import NamedTuple

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.source.problems import Code

LARGEST = 0xFFFF_FFFF  # of any number; as a count it means "unbounded", and as an offset "append"
ALL = "SHADER_VISIBILITY_ALL"


class Word(NamedTuple):
    text: str
    start: int
    end: int


class Fault(NamedTuple):
    where: Word
    message: str
    other: Word | None = None  # what it conflicts with
    suggestion: str | None = None
    code: Code = hlsl_codes.INVALID_ROOT_SIGNATURE


class Setting(NamedTuple):
    """`name = value`. Of flags, `words` has each; keywords are in their usual spelling."""

    words: tuple[Word, ...]
    number: float = 0


@dataclass(slots=True)
class Clause:
    """`CBV(b0, space = 1)` or the like. Only a descriptor table has `ranges`, and it has no register."""

    keyword: Word
    register: Word | None = None
    first: int = 0
    settings: dict[str, Setting] = field(default_factory=dict)
    ranges: list["Clause"] = field(default_factory=list)

    def integer(self, name: str, default: int) -> int:
        return int(self.settings[name].number) if name in self.settings else default

    def words(self, name: str) -> tuple[Word, ...]:
        return self.settings[name].words if name in self.settings else ()


class Range(NamedTuple):
    """The registers that one clause gives."""

    letter: str
    space: int
    first: int
    last: int
    visibility: str
    is_in_table: bool
    where: Word


@dataclass(slots=True)
class RootSignature:
    flags: tuple[Word, ...] = ()
    clauses: list[Clause] = field(default_factory=list)

    def ranges(self) -> list[Range]:
        result = []
        for outer in self.clauses:
            visibility = next((word.text for word in outer.words("visibility")), ALL)
            for each in outer.ranges or [outer]:
                if where := each.register:
                    count, space = each.integer("numDescriptors", 1), each.integer("space", 0)
                    last = LARGEST if count == LARGEST else each.first + count - 1
                    result.append(Range(where.text[0], space, each.first, last, visibility, each is not outer, where))
        return result
