"""Loads modules, and finds what a name or path can stand for under any setting of the flags."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from shader_lsp.languages.wgsl import codes as wgsl_codes
from shader_lsp.languages.wgsl.modules.flags.conditions import Guard, Values
from shader_lsp.languages.wgsl.modules.project import ModuleFile, ModulePath, Project
from shader_lsp.languages.wgsl.modules.syntax.imports import WILDCARD
from shader_lsp.languages.wgsl.modules.syntax.sources import Imported, ModuleSource, source_of
from shader_lsp.source import limits
from shader_lsp.source.phrases import closest, did_you_mean
from shader_lsp.source.problems import Code, Severity
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.preprocessing.macros import NOWHERE
from shader_lsp.syntax.segments import IncludeRequest, IncludeResolver, find_include
from shader_lsp.syntax.translation_unit import SegmentCache

ROOT = ModuleFile("")
CONSTANTS = ModuleFile("<constants>", is_installed=True)
ABSENT_PACKAGE = replace(wgsl_codes.MISSING_MODULE, severity=Severity.WARNING)


class Global(NamedTuple):
    module: ModuleFile
    name: str


class Missing(NamedTuple):
    code: Code
    message: str
    from_end: int  # how many segments of the path come after the one that is at fault
    suggestion: str | None = None


class Meaning(NamedTuple):
    """What a name stands for where the guard holds."""

    guard: Guard
    target: Global | Missing
    via: Imported | None = None


_Met = dict[ModulePath, list[Meaning]]  # in the search for one name, so that each re-export is followed once
_CIRCLE = Missing(wgsl_codes.MISSING_ITEM, "this name is only exported again and again, in a circle", 0)


@dataclass
class Loaded:
    """It stays good while the other files, and the root outside its functions' bodies, do not change."""

    files: dict[ModuleFile, tuple[SourceFile | None, str]] = field(default_factory=dict)  # or why there is none
    sources: dict[ModuleFile, ModuleSource | None] = field(default_factory=dict)
    meanings: dict[tuple[ModuleFile, str], list[Meaning]] = field(default_factory=dict)


def unknown_value(name: str) -> Missing:
    message = f"the host gives '{name}' its value, so what depends on it is not checked; set it in 'defines'"
    return Missing(wgsl_codes.UNKNOWN_VALUE, message, 0)


class Modules:
    """The root goes by `ROOT`, whatever path it is reached by."""

    def __init__(
        self,
        project: Project,
        root: ModuleSource,
        cache: SegmentCache,
        resolve: IncludeResolver,
        pause: Callable[[], None],
        preludes: Sequence[str],
    ) -> None:
        self.project = project
        self.syntax = project.language.syntax
        self.root = root
        self.pause = pause
        self.constants: Values = {}
        self.loaded = Loaded()
        self._cache = cache
        self._resolve = resolve
        self._preludes = [ModuleFile(path) for path in preludes]

    def is_current(self, loaded: Loaded) -> bool:
        return all(self._read(module) == before for module, before in loaded.files.items())

    def source(self, module: ModuleFile) -> ModuleSource | None:
        if module is ROOT:
            return self.root
        sources = self.loaded.sources
        if module not in sources:
            file = self._file(module)
            sources[module] = source_of(file, self.syntax, self._cache, self.pause) if file else None
        return sources[module]

    def path_of(self, module: ModuleFile) -> ModulePath:
        if module is ROOT:
            return self.project.own
        if module in self._preludes:
            return (f"prelude{self._preludes.index(module) + 1}",)
        return self.project.names.get(module, ("constants",))

    def prefix_of(self, module: ModuleFile) -> str:
        return "" if module is ROOT else "::".join((*self.path_of(module), ""))

    def module_at(self, path: ModulePath) -> ModuleFile | None:
        module = self.project.modules.get(path)
        if module is None:
            return CONSTANTS if path in self.project.constant_modules else None
        return ROOT if module.path == self.root.file.path else module

    def meanings(self, module: ModuleFile, written: str) -> list[Meaning]:
        """In the order in which they hide each other."""
        found = self.loaded.meanings.get((module, written))
        if found is None:
            found = self.loaded.meanings[module, written] = list(self._meanings(module, tuple(written.split("::"))))
        return found

    def imported(self, module: ModuleFile, via: Imported, rest: ModulePath = ()) -> Iterator[Meaning]:
        """For the imported name, with further segments after it."""
        return self._imported(module, via, rest, {})

    def _imported(self, module: ModuleFile, via: Imported, rest: ModulePath, met: _Met) -> Iterator[Meaning]:
        path = via.leaf.segments[: -1 if via.leaf.path[-1].text == WILDCARD else None] + rest
        for guard, target, _ in self._at_path(module, path, met, is_imported=True):
            yield Meaning(via.statement.guard + guard, target, via)

    def namespace_of(self, module: ModuleFile, via: Imported) -> ModulePath | None:
        """The path of the module, or the folder of modules, that is imported."""
        segments = via.leaf.segments[: -1 if via.leaf.path[-1].text == WILDCARD else None]
        path = self.project.absolute(self.path_of(module), segments)
        return path if path and (path in self.project.children or self.module_at(path)) else None

    def named_in(self, module: ModuleFile) -> Iterator[ModuleFile]:
        """The modules that it can use directly, under any setting."""
        if (source := self.source(module)) is None:
            return
        paths = {word for chunk in source.chunks for word in chunk.words if "::" in word}
        for name in (*source.imports, *paths):
            yield from (each.target.module for each in self.meanings(module, name) if isinstance(each.target, Global))
        namespaces = (self.namespace_of(module, via) for via in source.imports.get(WILDCARD, ()))
        yield from filter(None, (self.module_at(path) for path in namespaces if path))

    def _meanings(self, module: ModuleFile, path: ModulePath) -> Iterator[Meaning]:
        source, name = self.source(module), path[0]
        assert source
        if len(path) == 1 and name in source.exports:
            yield Meaning((), Global(module, name))
        for via in source.imports.get(name, ()):
            yield from self.imported(module, via, path[1:])
        if len(path) > 1:
            yield from self._at_path(module, path, {}, is_imported=False)
            return
        for via in source.imports.get(WILDCARD, ()):
            yield from (each for each in self.imported(module, via, path) if isinstance(each.target, Global))
        joined = [ROOT, *self._preludes]
        for other in joined if module in joined else ():
            if other != module and (text := self.source(other)) and name in text.exports:
                yield Meaning((), Global(other, name))

    def _at_path(self, importer: ModuleFile, written: ModulePath, met: _Met, *, is_imported: bool) -> list[Meaning]:
        path = self.project.absolute(self.path_of(importer), written)
        if path is None:
            message = "'super' leads out of the package"
            return [Meaning((), Missing(wgsl_codes.MISSING_MODULE, message, len(written) - 1))]
        if path not in met:
            met[path] = [Meaning((), _CIRCLE)]
            met[path] = self._exported(path, met) or [Meaning((), self._missing(path, is_imported=is_imported))]
        return met[path]

    def _exported(self, path: ModulePath, met: _Met) -> list[Meaning]:
        found: list[Meaning] = []
        for length in range(len(path) - 1, 0, -1):
            module = self.module_at(path[:length])
            if module is None or (source := self.source(module)) is None:
                continue
            if length == len(path) - 1 and path[-1] in source.exports:
                found.append(Meaning((), Global(module, path[-1])))
            for via in source.imports.get(path[length], ()) if len(met) <= limits.IMPORT_NESTING else ():
                if via.statement.is_public:
                    found += self._imported(module, via, path[length + 1 :], met)
            if found:
                return [each._replace(via=None) for each in found[: limits.IMPORT_NESTING]]
        return []

    def _missing(self, path: ModulePath, *, is_imported: bool) -> Missing:
        children = self.project.children
        if self.module_at(path[:-1]) is CONSTANTS:
            return unknown_value(path[-1])
        known = next((length for length in range(len(path), 0, -1) if path[:length] in children), 0)
        if known == len(path):
            return Missing(wgsl_codes.MISSING_ITEM, f"'{'::'.join(path)}' is a module; name an item in it", 0)
        name, from_end, parent = path[known], len(path) - known - 1, "::".join(path[:known])
        module = self.module_at(path[:known])
        # A project can add a module to a package whose other modules are not here.
        reason = self.project.absent.get(path[0]) if known else self.project.why_absent(name, is_imported=is_imported)
        if reason and not (module and from_end == 0):
            message = f"cannot find {_quoted(path[0])}, so what comes from it is not checked: {reason}"
            return Missing(ABSENT_PACKAGE, message, len(path) - 1)
        source = module and self.source(module)
        if module and not source:
            message = f"cannot read the module {_quoted(parent)}: {self.loaded.files[module][1]}"
            return Missing(wgsl_codes.MISSING_MODULE, message, from_end + 1)
        if source and from_end == 0 and source.has_global_gap:
            message = f"the host writes code into {_quoted(parent)}, which may declare '{name}'; it is not checked"
            return Missing(wgsl_codes.UNKNOWN_VALUE, message, 0)
        if source and from_end == 0:
            near = closest(name, [*source.exports, *children[path[:known]]])
            hint = "; it only imports that" if name in source.imports else did_you_mean(near)
            return Missing(wgsl_codes.MISSING_ITEM, f"{_quoted(parent)} declares no '{name}'{hint}", 0, near)
        near = closest(name, children.get(path[:known], ()))
        what = (
            f"the module {_quoted('::'.join(path[: known + 1]))}" if known else f"a module or package {_quoted(name)}"
        )
        return Missing(wgsl_codes.MISSING_MODULE, f"cannot find {what}{did_you_mean(near)}", from_end, near)

    def _file(self, module: ModuleFile) -> SourceFile | None:
        if module is CONSTANTS:
            return _constants_file(tuple(self.constants.items()))
        file, _ = self.loaded.files[module] = self._read(module)
        if file and module.member and (file := self.project.unbundled(file, module.member)) is None:
            self.loaded.files[module] = None, "its bundle is malformed"
        return file

    def _read(self, module: ModuleFile) -> tuple[SourceFile | None, str]:
        file, failure = find_include(self._resolve, IncludeRequest(module.path, False, NOWHERE), self.root.file)
        return file, failure and (failure.rpartition("': ")[2] if "': " in failure else "its file has gone")


def _quoted(name: str) -> str:
    return name if name.startswith('"') else f"'{name}'"


@lru_cache(maxsize=16)
def _constants_file(constants: tuple[tuple[str, str | None], ...]) -> SourceFile:
    lines = (f"const {name} = {' '.join(value.split())};\n" for name, value in constants if value)
    return SourceFile(CONSTANTS.path, "".join(lines))
