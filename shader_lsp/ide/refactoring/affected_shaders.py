"""Finds and analyses every shader that an edit to a file could affect, be it excluded from checking or not."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from itertools import product
from pathlib import PurePath
from typing import Protocol

from shader_lsp.ide.inactive_branches import all_variants_showing, includes_written
from shader_lsp.ide.pipelines.neighbours import pipeline_files
from shader_lsp.ide.refactoring.speculative_edits import RefusalError, Replacement, Steps, where
from shader_lsp.ide.refactoring.unresolved_occurrences import unresolved_occurrences
from shader_lsp.ide.symbol_target import macros_named
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source.text import Location
from shader_lsp.syntax.preprocessing.macros import NOWHERE
from shader_lsp.syntax.segments import IncludeRequest, find_include
from shader_lsp.workspace.files.importers import importers_naming
from shader_lsp.workspace.files.index import Index
from shader_lsp.workspace.files.listing import MOST_FILES, base_name
from shader_lsp.workspace.files.names import is_shader_name
from shader_lsp.workspace.files.store import folder_of
from shader_lsp.workspace.planning.plan import Plan
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace

# For a shader that is open: the settings that the user chose for it, and the editor's word on its language.
Chosen = Callable[[str], tuple[Settings, str | None] | None]

_UNDECODED = re.compile("[\udc80-\udcff]")


class Sieve(Protocol):
    """Passes over the shaders for which others can stand."""

    def is_needed(self, root: str) -> bool: ...

    def likeness(self, root: str) -> Hashable: ...

    def note(self, root: str, units: list[Analysis]) -> None: ...


class Readers:
    """For one edit. It analyses each shader once."""

    def __init__(self, workspace: Workspace, chosen: Chosen = lambda _: None) -> None:
        self.workspace = workspace
        self._chosen = chosen
        self._scanned: set[Index] = set()
        self._by_root: dict[str, list[Analysis]] = {}
        self._plans: dict[str, list[Plan]] = {}

    def indexes(self, path: str) -> Steps[list[Index]]:
        """Those for the file, as the disk is now."""
        indexes = self.workspace.indexes.all_for(path)
        for index in (each for each in indexes if each not in self._scanned):
            self._scanned.add(index)
            yield from index.rescan()
        return indexes

    def alone(self, root: str) -> Steps[list[Analysis]]:
        """The file as a compiler would be given it, in each variant."""
        if root not in self._by_root:
            yield partial(self._analyze, root)
        return self._by_root[root]

    def plans(self, root: str) -> Steps[list[Plan]]:
        """For each variant, the active one first."""
        if root not in self._plans:
            yield partial(self._plan, root)
        return self._plans[root]

    def of(self, path: str, name: str, *, is_local: bool = False, sieve: Sieve | None = None) -> Steps[list[Analysis]]:
        """The units that read the file. One that does so only in an inactive branch comes with and without it.

        `name` is what the edit is about. With `is_local`, only the function that declares it can name it.
        """
        indexes = self.workspace.indexes.all_for(path)
        if not (is_local and all(index.is_read for index in indexes)):
            yield from self.indexes(path)
        leads = self.possible_includers(indexes, [path])
        own = yield from self.alone(path)
        is_closed = is_local or any(not each.language.syntax.has_preprocessor for each in own)
        is_whole = any(each.module.entry_points for each in own)
        if not (is_closed or is_whole or all(index.listing.is_whole for index in indexes)):
            raise RefusalError(f"the workspace has over {MOST_FILES:,} files, too many to find every includer")
        yield None
        opaque = [] if is_closed else self._with_opaque_includes(indexes, path, name, is_whole=is_whole)
        found, indexed, blind_alleys = list[Analysis](), set(leads), set[Hashable]()
        for root in dict.fromkeys([*leads, *opaque]):
            yield None
            is_shader = root == path or is_shader_name(root) or self._chosen(root)
            # Where the unknown includes of one shader do not lead to the file, neither do those of its like.
            alley = sieve and root not in indexed and (folder_of(root), sieve.likeness(root))
            if not is_shader or alley in blind_alleys or (sieve and root in indexed and not sieve.is_needed(root)):
                continue
            known = len(found)
            for analysis in (yield from self.alone(root)):
                found += yield from self._reading(root, analysis, path, name, indexes, leads)
            if sieve:
                sieve.note(root, found[known:])
            if alley and len(found) == known:
                blind_alleys.add(alley)
        for root in () if is_local else importers_naming(indexes, self.workspace.files, path, name):
            found += (each for each in (yield from self.alone(root)) if each.linking and each.linking.may_reach(path))
        return found

    def other_stages(self, analysis: Analysis) -> Steps[list[list[Analysis]]]:
        """For each pipeline that the unit's shader is in, all the units."""
        root, groups = analysis.unit.root.path, []
        yield from self.alone(root)
        plans = self._plans[root]
        for roots in dict.fromkeys(each for plan in plans for each in pipeline_files(plan, self.workspace)):
            group: list[Analysis] = []
            for each in roots:
                group += yield from self.alone(each)
            groups.append(group)
        return groups

    def in_real_files(self, replacements: Iterable[Replacement]) -> list[Replacement]:
        """Once each, and no longer in a text with forced branches. Refuses those that an editor could misplace."""
        found, files = {}, self.workspace.files
        for place, text in replacements:
            path, name = place.file.path, PurePath(place.file.path).name
            file = files.get(path)
            if not (
                file and len(file.text) == len(place.file.text) and file.text[place.start : place.end] == place.text
            ):
                raise RefusalError(f"{name} changed meanwhile")
            if path not in files.buffers and (byte := _UNDECODED.search(file.text)):
                raise RefusalError(
                    f"{name} is not UTF-8 (line {file.line_of(byte.start()) + 1}), so an edit could garble it;"
                    " open it in its own encoding first"
                )
            found[path, place.start] = Replacement(Location(file, place.start, place.end), text)
        return [found[key] for key in sorted(found)]

    def _plan(self, root: str) -> None:
        if root not in self._plans:
            self._plans[root] = self.workspace.plans_of(root, *self._chosen(root) or (Settings(), None))

    def _analyze(self, root: str) -> None:
        self._plan(root)
        self._by_root[root] = [analysis for analysis in map(self.workspace.run, self._plans[root]) if analysis]
        self.workspace.release(root)

    def possible_includers(self, indexes: list[Index], paths: Iterable[str]) -> list[str]:
        """An include chain can pass from one index to another, and through a prelude."""
        found, known = dict.fromkeys(paths), 0
        while len(found) > known:
            fresh, known = list(found)[known:], len(found)
            for index in indexes:
                found |= dict.fromkeys(index.possible_includers(fresh))
            found |= dict.fromkeys(user for each in fresh for user in self.workspace.prelude_users(each))
        return list(found)

    def _with_opaque_includes(self, indexes: list[Index], path: str, name: str, *, is_whole: bool) -> list[str]:
        """The files that may reach the path by a way that no index can see."""
        found = []
        for index in indexes:
            unknown = index.possible_includers(index.with_unknown_includes())
            if (is_whole or index.listing.lists(path)) and unknown:
                # Headers from outside seldom include ours, so it takes a sign: the name itself.
                files = map(self.workspace.files.get, index.included_by(unknown))
                word = re.compile(rf"{re.escape(name)}\b(?<!\w{re.escape(name)})")  # the literal first, for speed
                naming = {file.path for file in files if file and file.path != path and word.search(file.text)}
                unknown = sorted({*unknown} & {*index.possible_includers(naming)})
            found += [*index.with_computed_includes(), *unknown]
        return self.possible_includers(indexes, found)

    def _reading(
        self, root: str, analysis: Analysis, path: str, name: str, indexes: list[Index], leads: list[str]
    ) -> Steps[list[Analysis]]:
        if path in analysis.files():
            return [analysis]
        names = {base_name(each) for index in indexes for lead in leads for each in index.listing.spellings(lead)}

        def may_lead(place: Location, included: str | None) -> bool:
            if not included or base_name(included) in names:
                return True
            return not any(index.listing.named(included) for index in indexes) and self._exists(root, place, included)

        variants = yield from all_variants_showing([analysis], partial(_includes, may_lead))
        if reading := [each for each in variants if path in each.files()]:
            return [*reading, analysis]
        _check_not_blind(analysis, variants, name)
        return []

    def _exists(self, root: str, place: Location, name: str) -> bool:
        """Whether the shader would find the include. Many are for platforms whose headers are not there."""
        requests = (IncludeRequest(name, is_system, NOWHERE) for is_system in (False, True))
        asked = product(map(self.workspace.includes_for, self._plans[root]), requests)
        return any(find_include(includes.resolve, request, place.file)[0] for includes, request in asked)


def _includes(is_wanted: Callable[[Location, str | None], bool], analysis: Analysis) -> Iterator[Location]:
    return (place for place, name in includes_written(analysis) if is_wanted(place, name))


def _check_not_blind(analysis: Analysis, variants: list[Analysis], name: str) -> None:
    """A shader whose `#include MACRO` gets its file from the build may be an includer."""
    for unit in (analysis, *variants):
        computed = next((place for place, included in includes_written(unit) if included is None), None)
        if computed and any(item.lacks_context for item in unit.unit.items) and not macros_named(unit, name):
            for use, _, _ in unresolved_occurrences([analysis, *variants], name, members=True):
                raise RefusalError(
                    f"'{name}' {where(use)} may come from the #include {where(computed)}, whose file is not known;"
                    " define its macro in the settings"
                )
