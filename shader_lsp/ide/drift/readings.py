"""Reads a header as C++, in each way that the host's build might."""

import re
from collections import OrderedDict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from shader_lsp.ide.drift.cpp.declarations import records_in
from shader_lsp.ide.drift.cpp.library_types import GLM_ALIGNMENT_MACROS
from shader_lsp.ide.drift.cpp.model import Record
from shader_lsp.ide.drift.cpp.preprocessing import preprocess
from shader_lsp.ide.drift.host_files import Host, include_end
from shader_lsp.ide.drift.scanning import Tables
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.nodes import spell
from shader_lsp.syntax.preprocessing.macros import Macro
from shader_lsp.syntax.segments import IncludeRequest
from shader_lsp.workspace.files.listing import base_name
from shader_lsp.workspace.files.store import folder_of
from shader_lsp.workspace.planning.language_detection import code_of
from shader_lsp.workspace.workspace import Workspace

_KEPT = 128
_HOST_TEXT = 400_000  # characters of the host's own headers that are read for one header
_GCC = (("__GNUC__", "13"),)
_MSVC = (("_MSC_VER", "1940"), ("_WIN32", "1"), ("_WIN64", "1"))
_CONDITION = re.compile(r"#[ \t]*(?:el)?if(?:n?def)?\b((?:\\\n|.)*)")
_DEFINITION = re.compile(r"#[ \t]*define[ \t]+(\w+)")
_TELLS_LANGUAGE = re.compile(r"^__|^GL_|hlsl|glsl|spirv|^vulkan$|^_*(?:is_|in_)?(?:shader|gpu)_*$", re.IGNORECASE)
_LIBRARY = re.compile(r"(?:^|[/\\])(?:glm[/\\]|DirectX\w+\.h$)", re.IGNORECASE)  # we know its types by name
_PACKING_HEADERS = {f"pshpack{size}.h": f"push, {size}" for size in (1, 2, 4, 8)} | {"poppack.h": "pop"}

_Defines = tuple[tuple[str, str], ...]


class Source(NamedTuple):
    """Where a reading starts, and how far it looks."""

    header: str
    is_deep: bool = False  # it follows includes that the shader does not read
    host: Host | None = None  # it starts with the lines of this file, up to the header's `#include`


@dataclass(frozen=True, slots=True, eq=False)
class Reading:
    records: dict[str, list[Record]]  # by path
    files: dict[str, SourceFile]
    missing: list[tuple[IncludeRequest, SourceFile]]  # each with the file that asks for it
    aligns_glm: bool
    tested: frozenset[str]  # the macros that its conditions name, and that none of its files defines


@lru_cache(maxsize=256)
def _macro_names(file: SourceFile) -> tuple[frozenset[str], frozenset[str]]:
    """Those that it tests, and those that it defines."""
    code = code_of(file)
    return frozenset(re.findall(r"\w+", " ".join(_CONDITION.findall(code)))), frozenset(_DEFINITION.findall(code))


def tests_cplusplus(file: SourceFile) -> bool:
    return "__cplusplus" in file.text and "__cplusplus" in _macro_names(file)[0]


class Readings:
    def __init__(self, workspace: Workspace, pause: Callable[[], None]) -> None:
        self._workspace = workspace
        self.pause = pause
        self._known: OrderedDict[tuple[Source, _Defines], Reading] = OrderedDict()
        self._verdicts = Tables[bool]()  # of what only the host's own files can change

    def look_again(self) -> None:
        self._verdicts.look_again()

    def first(self, source: Source, files: Mapping[str, SourceFile]) -> Reading:
        """The likeliest. `files` are those of the analysis."""
        if source.is_deep and not source.host:
            shallow = self._reading(Source(source.header), _GCC, files)
            if not self._finds_more(shallow, source, files):
                return shallow
        return self._reading(source, _GCC, files)

    def all(self, source: Source, analysis: Analysis, files: Mapping[str, SourceFile]) -> list[Reading]:
        """The host may or may not share the macros that the shader is given."""
        first = self.first(source, files)
        macros = analysis.unit.final_state
        shared = tuple(
            (name, spell(macro.body))
            for name in sorted(first.tested)
            if isinstance(macro := macros.get(name), Macro) and not _TELLS_LANGUAGE.search(name)
        )
        compilers = (_GCC,) if first.tested.isdisjoint(dict(_GCC + _MSVC)) else (_GCC, _MSVC)
        builds = dict.fromkeys(compiler + more for compiler in compilers for more in ((), shared))
        return [first, *(self._reading(source, each, files) for each in builds if each != _GCC)]

    def _reading(self, source: Source, defines: _Defines, files: Mapping[str, SourceFile]) -> Reading:
        known = self._known.get((source, defines))
        if known is None or not self._is_current(known, source, files):
            self.pause()
            known = self._known[source, defines] = self._read(source, defines, files)
            if len(self._known) > _KEPT:
                self._known.popitem(last=False)
        self._known.move_to_end((source, defines))
        return known

    def _is_current(self, reading: Reading, source: Source, files: Mapping[str, SourceFile]) -> bool:
        def is_unchanged(path: str, now: SourceFile | None) -> bool:
            return now is not None and now.text == reading.files[path].text

        def are_others_unchanged() -> bool:
            return all(
                is_unchanged(path, self._workspace.files.get(path)) for path in reading.files if path not in files
            )

        if not all(is_unchanged(path, files[path]) for path in reading.files if path in files):
            return False
        return self._verdicts.get(reading, are_others_unchanged) and not self._finds_more(reading, source, files)

    def _finds_more(self, reading: Reading, source: Source, files: Mapping[str, SourceFile]) -> bool:
        def search() -> bool:
            return any(self._find(*each, source, files) for each in reading.missing)

        return self._verdicts.get((reading, source), search) if source.is_deep else search()

    def _find(
        self, request: IncludeRequest, includer: SourceFile, source: Source, files: Mapping[str, SourceFile]
    ) -> SourceFile | None:
        name, store = request.name, self._workspace.files
        if _LIBRARY.search(name):
            return None
        last = base_name(name)
        own = [file for path, file in files.items() if path[-len(last) :].lower() == last == base_name(path)]
        if not (own or source.is_deep):
            return None
        found = store.find(name, [folder_of(includer.path)])
        if found is None and own:
            return own[0] if len(own) == 1 else None
        if found is None and not request.is_system and (index := self._workspace.indexes.of(source.header)):
            paths = index.find(name, includer.path)
            found = store.get(paths[0]) if len(paths) == 1 else None
        return found and files.get(found.path, found if source.is_deep else None)

    def _read(self, source: Source, defines: _Defines, files: Mapping[str, SourceFile]) -> Reading:
        start = files[source.header]
        read, missing, left = {start.path: start}, list[tuple[IncludeRequest, SourceFile]](), _HOST_TEXT
        host = source.host and self._workspace.files.get(source.host.path)
        if source.host and host and (end := include_end(host, source.host.name)):
            read[host.path], start = host, SourceFile(host.path, host.text[:end])

        def resolve(request: IncludeRequest, includer: SourceFile) -> SourceFile | None:
            nonlocal left
            self.pause()
            if packing := _PACKING_HEADERS.get(request.name.lower()):
                return SourceFile(request.name, f"#pragma pack({packing})\n")
            if (file := self._find(request, includer, source, files)) is None:
                missing.append((request, includer))
                return None
            if file.path not in files:
                if file.path in read or len(file.text) > left:
                    return None
                left -= len(file.text)
            return read.setdefault(file.path, file)

        preprocessed, records = preprocess(start, dict(defines), resolve), dict[str, list[Record]]()
        for record in records_in(preprocessed):
            records.setdefault(record.place.file.path, []).append(record)
        tested, defined = (
            frozenset[str]().union(*each) for each in zip(*map(_macro_names, read.values()), strict=True)
        )
        aligns_glm = any(each in preprocessed.macros for each in GLM_ALIGNMENT_MACROS)
        return Reading(records, read, missing, aligns_glm, tested - defined)
