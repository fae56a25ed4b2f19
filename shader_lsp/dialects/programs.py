"""The programs in a document that is no plain shader: stages in sections, an engine's passes, strings in host code."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from shader_lsp.dialects.outer_text import Explanation, Layout, Link, Section, Suggestions
from shader_lsp.dialects.setup import Setup
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source.problems import Diagnostic
from shader_lsp.source.source_map import ProgramText
from shader_lsp.source.text import SourceFile


@dataclass(frozen=True, slots=True)
class Program:
    """Two are equal if they need the same plan, whatever their texts."""

    name: str  # for people. It is also the key of caches, so an edit elsewhere should not change it
    text: ProgramText = field(compare=False)
    language: str
    reason: str  # for the language, and for the stage if the setup has one
    dialect: str | None = None  # None leaves it to detection
    setup: Setup = field(default_factory=Setup)  # it wins over the dialect's
    pipelines: tuple[str, ...] = ()  # programs that share one are stages that are checked against each other
    is_piece: bool = False  # the host joins it to code that we do not see, which may use its names
    # What the host's code tells the detectors: `host` (`web` for a page or a script), `callee` (what the text is given
    # to), `imports` (modules, with spaces between), and options beside the text, such as `glslVersion`.
    clues: Mapping[str, str] = field(default_factory=dict)


@dataclass(eq=False)
class Container:
    """One version of a document, cut up. A dialect with a language of its own around the programs extends this."""

    file: SourceFile
    programs: Sequence[Program]
    diagnostics: Sequence[Diagnostic] = ()  # of the text around the programs

    def cross_check(self, analyses: Mapping[str, Analysis]) -> Iterable[Diagnostic]:
        """What takes the analyses of all the programs, by their names. This runs on every keystroke."""
        return ()

    def written(self, text: str, offset: int) -> str | None:
        """How new text of a program must be written at that offset of the document. None if it cannot be."""
        return text

    def judge(self, found: list[Diagnostic]) -> list[Diagnostic]:
        """The last word on the diagnostics of the whole document."""
        return found

    def explain(self, offset: int) -> Explanation | None:
        """For a hover. It is asked before the programs are, even within one."""
        return None

    def suggest(self, offset: int) -> Suggestions | None:
        """For completion. It is asked before the programs are, even within one."""
        return None

    def sections(self) -> Iterable[Section]:
        return ()

    def foldable(self) -> Iterable[tuple[int, int]]:
        """The lines of the start and of the end stay visible."""
        return ()

    def comments(self) -> Iterable[tuple[int, int]]:
        """Those outside the programs."""
        return ()

    def links(self) -> Iterable[Link]:
        return ()

    def is_read_only(self, path: str) -> bool:
        """Whether an included file is the host's, so that no rename may change it."""
        return False

    def layout(self) -> Layout | None:
        """None for a document that is never formatted, such as a host's code."""
        return None


# It runs on every keystroke, and touches no disk.
Cutter: TypeAlias = Callable[[SourceFile], Container]
