"""Warns where shaders that share a buffer each declare its struct, and the layouts differ."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, takewhile
from operator import eq
from pathlib import PurePath
from typing import NamedTuple

from shader_lsp import languages
from shader_lsp.ide.drift.buffer_sharing import (
    Holder,
    Nearness,
    holder_of,
    is_stock_name,
    memory_of,
    port_folders,
    port_name,
    telling_names,
    why_shared,
)
from shader_lsp.ide.drift.declared_structs import Declared, structs_declared_in
from shader_lsp.ide.drift.differences import Difference, Measure, Use, dimensions, on_other_target, uses_of
from shader_lsp.ide.drift.scanning import FileFacts, Tables, listing_of
from shader_lsp.ide.pipelines.neighbours import listed_pipelines, shared_settings
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.layout import SCALAR, STD140, layout_of
from shader_lsp.semantics.model.types import Array, Struct, contains
from shader_lsp.source.problems import Diagnostic, Related
from shader_lsp.source.text import SourceFile
from shader_lsp.workspace import codes
from shader_lsp.workspace.files.names import language_from_name
from shader_lsp.workspace.files.store import folder_of, joined
from shader_lsp.workspace.planning.language_detection import UnknownLanguageError
from shader_lsp.workspace.planning.plan import Plan
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace

# These bound the work for one struct, so that checking a folder stays linear.
_SHAPES_SEEN = 64
_FILES_OF_A_SHAPE = 2
_FILES_ANALYSED = 6
_KEPT = 512


class _Table(NamedTuple):
    """The declarations of some files."""

    by_name: dict[str, dict[Declared, list[str]]]
    filling: set[tuple[str, str]]  # a struct's name, with each folder where a compute stage may declare it


class _Known(NamedTuple):
    plan: Plan
    files: list[SourceFile]
    holders: dict[str, list[Holder]]  # by the struct's name


class _Mismatch(NamedTuple):
    other: Holder
    difference: Difference
    reason: str


class Copies:
    def __init__(self, workspace: Workspace, pause: Callable[[], None]) -> None:
        self._workspace = workspace
        self._declared = FileFacts(workspace.files, structs_declared_in, pause)
        self._tables = Tables[_Table]()
        self._current = Tables[dict[str, list[Holder]]]()
        self._known: dict[str, _Known] = {}

    def look_again(self) -> None:
        self._tables.look_again()
        self._current.look_again()

    def warnings(self, analysis: Analysis, plan: Plan, given: Settings, said: Sequence[Diagnostic]) -> list[Diagnostic]:
        """`said` are the pipeline's warnings, which are not repeated."""
        found: dict[Struct, Diagnostic | None] = {}
        reported = {(each.location.file.path, each.location.start) for each in said}
        has_ports = bool(port_folders(folder_of(analysis.file.path)) or listed_pipelines(plan))
        for use in uses_of(analysis):
            if not has_ports and is_stock_name(use.struct.name) and memory_of(use.block) != "storage":
                continue
            # A struct that differs moves all that follows it in the structs around it.
            if use.struct in found or (found and contains(use.struct, found.__contains__)):
                continue
            own = holder_of(use, analysis)
            if own is None or own.place.file.path != analysis.file.path:
                continue
            if mismatches := list(self._mismatches(own, analysis, plan, given)):
                buffer = analysis.declaration_of(use.block.variable or use.struct)
                is_said = buffer is not None and (buffer.file.path, buffer.start) in reported
                found[use.struct] = None if is_said else _warning(own, mismatches, analysis)
        return [each for each in found.values() if each]

    def _mismatches(self, own: Holder, analysis: Analysis, plan: Plan, given: Settings) -> Iterator[_Mismatch]:
        name = own.use.struct.name
        for path, nearness in islice(self._candidates(own, analysis, plan), _FILES_ANALYSED):
            others = self._holders(path, shared_settings(given)).get(name, [])
            judged = [(each, reason) for each in others if (reason := why_shared(own, each, nearness))]
            found = [(each, _certain_difference(own.use, each.use), reason) for each, reason in judged]
            if found and all(difference for _, difference, _ in found):
                other, difference, reason = found[0]
                assert difference
                yield _Mismatch(other, difference, reason)

    # Candidates, from the text alone

    def _candidates(self, own: Holder, analysis: Analysis, plan: Plan) -> Iterator[tuple[str, Nearness]]:
        name, seen = own.use.struct.name, set(analysis.files())
        if (ours := (self._declared.of(own.place.file.path) or {}).get(name)) is None:
            return
        for other, nearness in self._neighbours(own, ours, plan):
            theirs = None if other in seen else (self._declared.of(other) or {}).get(name)
            seen.add(other)
            is_candidate = theirs and _may_differ(own.use, ours, theirs)
            if is_candidate and not self._workspace.projects.exclude(other):
                yield other, nearness

    def _neighbours(self, own: Holder, ours: Declared, plan: Plan) -> Iterator[tuple[str, Nearness]]:
        """The nearest first."""
        path, name = own.place.file.path, own.use.struct.name
        folder, is_stock, files = folder_of(path), is_stock_name(name), self._workspace.files
        yield from ((files.meet(each), Nearness.PIPELINE) for paths in listed_pipelines(plan) for each in paths)
        for port in port_folders(folder):
            for twin in (port_name(path), *(f"{port_name(path)}.{language}" for language in languages.NAMES)):
                if os.path.isfile(other := joined(port, twin)):  # noqa: PTH113 - never raises
                    yield files.meet(other), Nearness.PORT
        if is_stock and own.memory != "storage":
            return

        def sample(table: _Table, admits: Callable[[Declared, str], bool]) -> Iterator[str]:
            for theirs, paths in islice(table.by_name.get(name, {}).items(), _SHAPES_SEEN):
                if _may_differ(own.use, ours, theirs):
                    admitted = (each for each in paths[:_SHAPES_SEEN] if admits(theirs, each))
                    yield from islice(admitted, _FILES_OF_A_SHAPE)

        def feeds(theirs: Declared, _: str) -> bool:
            return own.is_filled or (theirs.may_compute and own.memory == "storage")

        near = self._folder(folder)

        def is_complete(one: Declared) -> bool:
            """Whether both a compute stage and another declare it just so: they may be a program of their own."""
            return all(one._replace(may_compute=each) in near.by_name.get(name, ()) for each in (True, False))

        def is_beside(theirs: Declared, other: str) -> bool:
            return (not is_stock or feeds(theirs, other)) and not (is_complete(ours) and is_complete(theirs))

        yield from ((each, Nearness.FOLDER) for each in sample(near, is_beside))
        if is_stock or own.memory != "storage" or (index := self._workspace.indexes.of(path)) is None:
            return
        far = self._tables.get(index, lambda: self._table(listing_of(index).shaders))

        def is_fed_from_afar(theirs: Declared, other: str) -> bool:
            """A folder that fills its own buffer is taken for a program of its own."""
            reader = folder_of(other) if own.is_filled else folder
            return feeds(theirs, other) and (name, reader) not in far.filling

        yield from ((each, Nearness.WORKSPACE) for each in sample(far, is_fed_from_afar))

    def _folder(self, folder: str) -> _Table:
        def make() -> _Table:
            files = self._workspace.files
            try:
                with os.scandir(folder) as entries:
                    shaders = (each for each in entries if language_from_name(each.name))
                    paths = sorted(files.meet(each.path) if each.is_symlink() else each.path for each in shaders)
            except (OSError, ValueError):
                paths = []
            opened = (each for each in list(files.buffers) if folder_of(each) == folder and language_from_name(each))
            return self._table(dict.fromkeys([*paths, *opened]))

        return self._tables.get(folder, make)

    def _table(self, paths: Iterable[str]) -> _Table:
        table = _Table(defaultdict(lambda: defaultdict(list)), set())
        for path in paths:
            if declared := self._declared.of(path):
                for name, each in declared.items():
                    table.by_name[name][each].append(path)
                    table.filling.update([(name, folder_of(path))] if each.may_compute else [])
        return table

    # The other shader

    def _holders(self, path: str, given: Settings) -> dict[str, list[Holder]]:
        files = self._workspace.files

        def current() -> dict[str, list[Holder]]:
            try:
                plan = self._workspace.plan(files.read(path), given)
            except (OSError, ValueError, UnknownLanguageError):
                return {}
            known = self._known.get(path)
            if known is None or known.plan != plan or any(files.get(each.path) is not each for each in known.files):
                if plan.foreign_dialect or (analysis := self._workspace.run(plan)) is None:
                    return {}
                if len(self._known) > _KEPT:
                    self._known.clear()
                read = [each for each in analysis.files().values() if files.get(each.path) is each]
                known = self._known[path] = _Known(plan, read, _holders_in(analysis))
            return known.holders

        return self._current.get((path, repr(given)), current)


def _may_differ(use: Use, ours: Declared, theirs: Declared) -> bool:
    if ours.shape == theirs.shape or (ours.outline == theirs.outline and _lies_alike_everywhere(use)):
        return False
    names = telling_names(use)
    shared = len(names & theirs.members)
    return shared >= 2 and shared * 3 >= len(names) * 2


def _lies_alike_everywhere(use: Use) -> bool:
    """Every rule lies between the loosest and the tightest."""
    loose, tight = (layout_of(Array(use.struct, 2), rules) for rules in (STD140, SCALAR))
    uses = [use._replace(layout=each.innermost, stride=use.stride and each.array_stride) for each in (loose, tight)]
    return _difference(*uses) is None and _difference(use, uses[0]) is None


def _holders_in(analysis: Analysis) -> dict[str, list[Holder]]:
    found = defaultdict(list)
    for use in uses_of(analysis):
        if (holder := holder_of(use, analysis)) and holder.place.file.path == analysis.file.path:
            found[use.struct.name].append(holder)
    return found


def _certain_difference(ours: Use, theirs: Use) -> Difference | None:
    """Where a target is a guess, they must differ on each."""
    pairs = [(one, other) for one in (ours, *on_other_target(ours)) for other in (theirs, *on_other_target(theirs))]
    found = [_difference(*pair) for pair in pairs]
    return found[0] if all(found) else None


def _difference(ours: Use, theirs: Use) -> Difference | None:
    """A shader may declare just the start of a buffer, but not of an array's element."""
    others, names = {each.member.name: each for each in theirs.layout.members}, telling_names(ours)
    for placed in ours.layout.members:
        if (name := placed.member.name) not in names or (other := others.get(name)) is None:
            continue
        if placed.offset != other.offset:
            return Difference(Measure.OFFSET, name, placed.offset, other.offset)
        here, there = list(dimensions(placed)), list(dimensions(other))
        is_comparable = len(here) == len(there) == 1 and (here[0][0] == there[0][0] or placed.size != other.size)
        if is_comparable and here[0][1] != there[0][1]:
            return Difference(Measure.STRIDE, name, here[0][1], there[0][1])
        strides = placed.layout.matrix_stride, other.layout.matrix_stride
        if strides[0] and strides[1] and strides[0] != strides[1]:
            measure = Measure.ROWS if placed.layout.is_row_major else Measure.COLUMNS
            return Difference(measure, name, strides[0], strides[1])
    if ours.stride and theirs.stride and ours.stride != theirs.stride:
        return Difference(Measure.ELEMENT, ours.struct.name, ours.stride, theirs.stride)
    return None


def _warning(own: Holder, mismatches: list[_Mismatch], analysis: Analysis) -> Diagnostic:
    other, difference, _ = mismatches[0]
    member = None if difference.measure is Measure.ELEMENT else own.use.member(difference.name)
    here, there = PurePath(own.place.file.path), PurePath(other.place.file.path)
    name = "/".join(there.parts[len(list(takewhile(bool, map(eq, here.parts, there.parts)))) :])
    message = f"the copies of '{own.use.struct.name}' differ: {difference.words('this one', f'that in {name}')}"
    notes = tuple(Related(f"a copy that differs; {each.reason}", each.other.place) for each in mismatches)
    code, place = codes.COPY_MISMATCH, (member and analysis.declaration_of(member)) or own.place
    return Diagnostic(code.name, code.severity, message, place if place.file is own.place.file else own.place, notes)
