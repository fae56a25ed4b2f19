"""The pragmas that `#include_with_pragmas` brings. They are read when a file is planned, not on a keystroke."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from shader_lsp.dialects.unity.pragmas import WITH_PRAGMAS, Pragma, arguments_of, pragmas_in
from shader_lsp.dialects.unity.project import Project, project_of, text_of
from shader_lsp.source import limits


@dataclass(frozen=True, slots=True)
class Surroundings:
    """What the disk says of a document."""

    version: str | None  # of the project's editor
    included: Mapping[str, tuple[Pragma, ...]]  # by the name in the document

    def with_included(self, pragmas: Iterable[Pragma]) -> Iterator[Pragma]:
        for pragma in pragmas:
            yield from self.included.get(pragma.words[0], ()) if pragma.name.text == WITH_PRAGMAS else (pragma,)


def surroundings_of(path: str, code: str) -> Surroundings:
    project, folder = project_of(path), Path(path).parent
    names = {row[0] for row in arguments_of(pragmas_in(code), WITH_PRAGMAS)}
    return Surroundings(project.version, {name: tuple(_read(project, name, folder, set())) for name in names})


def _read(project: Project, name: str, folder: Path, seen: set[Path]) -> Iterator[Pragma]:
    if (file := project.locate(name, folder)) is None or file in seen or len(seen) >= limits.INCLUDE_DEPTH:
        return
    seen.add(file)
    for pragma in pragmas_in(text_of(file)):
        yield from _read(project, pragma.words[0], file.parent, seen) if pragma.name.text == WITH_PRAGMAS else (pragma,)
