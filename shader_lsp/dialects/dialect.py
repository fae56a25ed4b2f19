"""What a dialect supplies: data and a few hooks over its base language."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from shader_lsp.dialects.programs import Cutter, Program
from shader_lsp.dialects.setup import Setup
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model.options import Stage
from shader_lsp.source.problems import Code, Diagnostic


class Detected(NamedTuple):
    root: str  # the folder of the host's project
    reason: str


class Detector:
    """It may look at the disk: it runs when a file is planned, never on a keystroke. `code` has no comments."""

    language: str
    codes: tuple[Code, ...] = ()
    prelude_name: str | None = None  # naming this in the setting `preludes` selects the dialect

    def detect(self, path: str, code: str) -> Detected | None:
        return None

    def detect_program(self, path: str, code: str, program: Program) -> Detected | None:
        """For one that does not name its dialect. `path` is that of its document."""
        return self.detect(path, code)

    def detect_text(self, path: str, text: str) -> Detected | None:
        """For a dialect whose sign is in a comment."""
        return None

    def included_names(self, text: str) -> Iterable[str]:
        """For the index: the files that the text brings in, where an ordinary `#include` does not show them."""
        return ()

    def prelude_users(self, path: str) -> list[str]:
        """The shaders that the host puts the file before."""
        return []

    def cutter(self, path: str, code: str) -> Cutter | None:
        """For a document that holds programs. It is asked whatever language the document seems to be in."""
        return None


class Site(NamedTuple):
    """The shader that a host is about to compile."""

    root: str
    path: str  # for a program, that of its document
    code: str  # without comments
    stage: Stage | None  # if a directive, the name or the settings say it
    program: Program | None = None
    text: str = ""
    preludes: tuple[str, ...] | None = None  # the user's
    is_stated: bool = False  # the user named the dialect


class HostVariable(NamedTuple):
    """One that the host fills, if the shader declares it."""

    name: str
    keywords: tuple[str, ...]  # that may declare it, the usual one first
    types: tuple[str, ...]  # that it may have, the usual one first
    documentation: str


class Dialect:
    called_functions: tuple[str, ...] = ()  # by the host, which knows them by these names

    def setup(self, site: Site) -> Setup:
        return Setup()

    def include_cutter(self, path: str) -> Cutter | None:
        """For an included file whose code is its first program."""
        return None

    def host_variables(self) -> Mapping[str, HostVariable]:
        return {}

    def options(self, analysis: Analysis) -> Mapping[str, Iterable[str]]:
        """Macros that the host lets its user set, with their values. Each `NAME=VALUE` can be picked as a variant."""
        return {}

    def diagnostics(
        self, analysis: Analysis, found: list[Diagnostic], virtual_paths: Mapping[str, str]
    ) -> Iterable[Diagnostic]:
        """The base language's as the host judges them, and its own. This runs on every keystroke."""
        return found
