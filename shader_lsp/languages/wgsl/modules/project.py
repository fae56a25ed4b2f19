"""What a dialect tells the linker: where each module is, how paths are spelt, and what the host usually sets."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar, NamedTuple

from shader_lsp.languages.wgsl.language import Wgsl
from shader_lsp.languages.wgsl.modules.flags.conditions import Values
from shader_lsp.languages.wgsl.modules.syntax.chunks import ModuleSyntax
from shader_lsp.semantics.modules import ModuleSystem
from shader_lsp.source.text import SourceFile

ModulePath = tuple[str, ...]


class ModularWgsl(Wgsl):
    syntax: ModuleSyntax

    def __init__(self, syntax: ModuleSyntax) -> None:
        self.syntax = syntax


class ModuleFile(NamedTuple):
    path: str  # a file's identity
    member: str = ""  # if that file is a bundle of several modules
    is_installed: bool = False  # by a package manager, so not the user's to mend


@dataclass(frozen=True)
class Project(ModuleSystem):
    modules: Mapping[ModulePath, ModuleFile]  # a file may have several paths; its first is its name
    own: ModulePath  # the root file's
    absent: Mapping[str, str] = field(default_factory=dict)  # the packages whose files are not here, with the reason
    # What the host usually sets. They choose the setting that is shown.
    usual_flags: Values = field(default_factory=dict)
    usual_constants: Mapping[str, str] = field(default_factory=dict)

    # The modules that the host makes of its constants.
    constant_modules: ClassVar[tuple[ModulePath, ...]] = ()
    forbids_hiding_imports: ClassVar[bool] = False
    tool_attributes: ClassVar[frozenset[str]] = frozenset()  # that the linker drops

    def __hash__(self) -> int:
        return hash(self.own)

    @property
    @abstractmethod
    def language(self) -> ModularWgsl: ...

    @abstractmethod
    def absolute(self, importer: ModulePath, path: ModulePath) -> ModulePath | None:
        """None if it leads out of its package."""

    @abstractmethod
    def import_line(self, path: ModulePath) -> str:
        """The statement with which the root imports this."""

    @abstractmethod
    def first_segments(self) -> Iterable[str]:
        """What a path in the root can start with."""

    @abstractmethod
    def declarers(self, name: str) -> Iterable[ModulePath]:
        """The modules that may declare the name. This reads the disk."""

    def why_absent(self, package: str, *, is_imported: bool) -> str | None:
        """For a package that we have no module of: why it may exist all the same."""
        return self.absent.get(package)

    def unbundled(self, bundle: SourceFile, member: str) -> SourceFile | None:
        return None

    @cached_property
    def names(self) -> dict[ModuleFile, ModulePath]:
        return {file: path for path, file in reversed(list(self.modules.items()))}

    @cached_property
    def children(self) -> dict[ModulePath, dict[str, None]]:
        """For each module and each folder of modules."""
        found: dict[ModulePath, dict[str, None]] = {}
        for path in self.modules:
            found.setdefault(path, {})
            for length in range(len(path)):
                found.setdefault(path[:length], {})[path[length]] = None
        return found
