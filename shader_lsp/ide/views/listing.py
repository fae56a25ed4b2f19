"""A read-only view of a shader: lines of text, each of which may lead back to a line of source."""

from dataclasses import dataclass, field

from shader_lsp.source.interludes import interlude
from shader_lsp.source.text import Location


@dataclass(slots=True)
class Listing:
    lines: list[str] = field(default_factory=list)
    sources: list[Location | None] = field(default_factory=list)

    def add(self, line: str, source: Location | None = None) -> None:
        interlude()
        self.lines.append(line)
        self.sources.append(source)

    @property
    def text(self) -> str:
        return "\n".join(self.lines)
