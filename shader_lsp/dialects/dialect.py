"""What a dialect supplies: data and a few hooks over its base language."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model.options import Target
from shader_lsp.source.problems import Code, Diagnostic
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.preprocessing.preprocessor import HostPreprocessor


class Detected(NamedTuple):
    root: str  # the folder of the host's project
    reason: str


class Detector(ABC):
    language: str
    codes: tuple[Code, ...] = ()

    @abstractmethod
    def detect(self, path: str) -> Detected | None:
        """It may look at the disk: it runs when a file is planned, never on a keystroke."""


@dataclass(frozen=True, slots=True)
class Setup:
    """What the host does when it compiles a file. The user's settings win over it."""

    target: Target | None = None
    defines: Mapping[str, str] = field(default_factory=dict)
    virtual_paths: Mapping[str, str] = field(default_factory=dict)
    prelude: SourceFile | None = None  # what it declares before the shader
    preprocessor: HostPreprocessor | None = None
    harmless_codes: tuple[str, ...] = ()  # diagnostics that are only notes here


class HostVariable(NamedTuple):
    """One that the host fills, if the shader declares it."""

    name: str
    keywords: tuple[str, ...]  # that may declare it, the usual one first
    types: tuple[str, ...]  # that it may have, the usual one first
    documentation: str


class Dialect(ABC):
    @abstractmethod
    def setup(self, root: str, path: str) -> Setup: ...

    def host_variables(self) -> Mapping[str, HostVariable]:
        return {}

    def options(self, analysis: Analysis) -> Mapping[str, Iterable[str]]:
        """Macros that the host lets its user set, with their values. Each `NAME=VALUE` can be picked as a variant."""
        return {}

    def diagnostics(self, analysis: Analysis, found: list[Diagnostic]) -> Iterable[Diagnostic]:
        """The base language's as the host judges them, and its own. This runs on every keystroke."""
        return found
