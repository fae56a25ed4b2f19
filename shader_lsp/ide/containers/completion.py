"""Completion in a container's own text."""

from dataclasses import dataclass

from shader_lsp.dialects.programs import Container
from shader_lsp.ide.markup import Part, Prose
from shader_lsp.semantics.ide_support import CompletionCandidate
from shader_lsp.source.text import Location


@dataclass(frozen=True, slots=True)
class OuterCompletions:
    """As `Completions`."""

    replaced: Location
    groups: list[list[CompletionCandidate]]
    is_partial = False

    @property
    def follows_opener(self) -> bool:
        """Only there does a typed sign ask for words."""
        return self.replaced.file.text[self.replaced.start - 1 : self.replaced.start] in ("[", '"')

    def describe(self, name: str) -> list[Part]:
        named = (each for group in self.groups for each in group if each.name == name)
        return [Prose(each.documentation) for each in named if each.documentation]


def outer_completions(container: Container, offset: int) -> OuterCompletions | None:
    if (found := container.suggest(offset)) is None:
        return None
    candidates = list({each.name: each for each in found.candidates}.values())
    return OuterCompletions(Location(container.file, found.start, offset), [candidates] if candidates else [])
