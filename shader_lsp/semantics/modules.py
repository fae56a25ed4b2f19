"""Programs that are linked from modules, where other files are imported by name and not pasted in."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from shader_lsp.semantics.model.options import Options, Overlay

if TYPE_CHECKING:
    from shader_lsp.semantics.analysis import Analysis
    from shader_lsp.semantics.ide_support import CompletionCandidate
    from shader_lsp.semantics.language import Language
    from shader_lsp.semantics.model.types import Struct
    from shader_lsp.source.problems import Edit, Problem
    from shader_lsp.source.text import Location, SourceFile
    from shader_lsp.syntax.segments import IncludeResolver
    from shader_lsp.syntax.translation_unit import SegmentCache, Unit


class ModuleSystem(Overlay, ABC):
    """A dialect's syntax for imports, and the modules that a file can reach. It is part of a plan, so immutable."""

    @property
    @abstractmethod
    def language(self) -> Language:
        """The base language with the dialect's syntax."""

    @abstractmethod
    def new_linker(self, cache: SegmentCache) -> Linker: ...

    @abstractmethod
    def parse_alone(self, file: SourceFile) -> Unit:
        """With no other file read, and with as many of its branches as can be parsed together."""

    @abstractmethod
    def is_used_in(self, text: str) -> bool:
        """False for a file that is in the base language alone."""


class Linker(ABC):
    """For one root file, as an `Analyzer` is."""

    @abstractmethod
    def analyze(
        self,
        file: SourceFile,
        options: Options,
        resolve: IncludeResolver,
        pause: Callable[[], None],
        preludes: Sequence[str],
    ) -> Analysis: ...


class Linking(ABC):
    """What an analysis of a linked program can tell besides. Offsets count in the root file.

    The analysis has the whole root, and of other modules only what the root reaches. It is made under one setting of
    the flags, though the host may choose another for those that the settings leave unknown.
    """

    @abstractmethod
    def problems(self) -> Iterable[Problem]:
        """Those that hold under every setting that keeps their code."""

    @abstractmethod
    def hidden(self) -> list[Location]:
        """The code of the root that this setting leaves out, or leaves without a meaning."""

    @abstractmethod
    def excluded(self) -> list[Location]:
        """The code of the root that every setting leaves out."""

    @abstractmethod
    def showing(self, offset: int) -> Analysis | None:
        """Under a setting that gives the code there a meaning. None if this one does as well as any."""

    @abstractmethod
    def compilable(self) -> Analysis:
        """Under a setting that leaves no errors, if one is found. Its problems are those of that setting alone."""

    @abstractmethod
    def assumptions(self) -> list[str]:
        """The unknown flags and values that this setting defines, as `NAME=VALUE`."""

    @abstractmethod
    def text(self) -> list[tuple[str, Location | None]]:
        """The lines of the program in the base language, each with its source."""

    @abstractmethod
    def may_reach(self, path: str) -> bool:
        """Whether imports lead from the root to the file, under any setting."""

    @abstractmethod
    def is_installed(self, path: str) -> bool:
        """Whether the file is a package manager's or the host's, and so not the user's to edit."""

    @abstractmethod
    def qualified(self, name: str) -> str:
        """The name in the table of globals of what a name or path in the root stands for."""

    @abstractmethod
    def module_named(self, offset: int) -> SourceFile | None:
        """The module that a segment of a path in the code stands for."""

    @abstractmethod
    def completions(self, offset: int) -> tuple[int, list[CompletionCandidate]] | None:
        """In an import, a path or a condition: where the word starts, and the only words that can stand there."""

    @abstractmethod
    def further_names(self, struct: Struct | None) -> list[CompletionCandidate]:
        """The members that the struct has under other settings; for None, the further names in the root's scope."""

    @abstractmethod
    def import_edits(self, offset: int) -> list[Edit]:
        """Each would import the name at the offset. This may read the disk."""
