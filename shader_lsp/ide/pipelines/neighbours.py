"""Finds the stages that belong with a file's own: those listed with it, or else those with the same stem."""

import os
import re
from collections import OrderedDict
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from shader_lsp.ide.pipelines.counterparts import Counterparts
from shader_lsp.ide.pipelines.interfaces import ORDER, Interface, interfaces
from shader_lsp.semantics.model.options import Stage
from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.files.names import language_from_name, pipeline_stem, stage_from_name, stage_from_stem
from shader_lsp.workspace.files.store import folder_of
from shader_lsp.workspace.planning.plan import Plan
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace

_KEPT = 64
_MOST_GO_BETWEENS = 8
_TESSELLATING = (Stage.TESS_CONTROL, Stage.TESS_EVALUATION)
_TESSELLATION_WORD = re.compile(r"[-_]?tess(?:ellation|ellated)?", re.IGNORECASE)


class Pipeline(NamedTuple):
    others: tuple[Interface, ...]  # of the other units in it
    go_betweens: tuple[Interface, ...] = ()  # stages that the host may put before its fragment stage


Pipelines = tuple[Pipeline, ...]


class _Known(NamedTuple):
    plan: Plan
    files: list[SourceFile]
    interfaces: list[Interface]


def _may_draw(plan: Plan) -> bool:
    return plan.options.stage in (None, *ORDER) and not plan.foreign_dialect


def _stem(name: str) -> str | None:
    return pipeline_stem(name) if language_from_name(name) else None


class _Folder(NamedTuple):
    by_stem: dict[str | None, list[str]]
    go_betweens: list[str]


@lru_cache(maxsize=256)
def _listing(folder: str, version: int) -> _Folder:
    by_stem: dict[str | None, list[str]] = {}
    for entry in os.scandir(folder):
        by_stem.setdefault(_stem(entry.name), []).append(entry.path)
    return _Folder(by_stem, _go_betweens(by_stem))


def _folder(path: str) -> _Folder:
    try:
        return _listing(path, Path(path).stat().st_mtime_ns)
    except (OSError, ValueError):
        return _Folder({}, [])


def _named_stage(path: str) -> Stage | None:
    return stage_from_name(path) or stage_from_stem(path)


def _go_betweens(by_stem: dict[str | None, list[str]]) -> list[str]:
    """Geometry and tessellation stages with no fragment stage of their own stem: they must borrow another's."""
    found = []
    for stem, paths in by_stem.items():
        stages = {path: _named_stage(path) for path in paths if stem}
        if Stage.FRAGMENT not in stages.values():
            found += [path for path, stage in stages.items() if stage in (Stage.GEOMETRY, Stage.TESS_EVALUATION)]
    return sorted(found)[:_MOST_GO_BETWEENS]


def listed_pipelines(plan: Plan) -> list[tuple[str, ...]]:
    project = plan.settings_files.project
    return [paths for paths in project.pipelines if plan.root in paths] if project else []


def _with_same_stem(path: str, workspace: Workspace) -> tuple[str, ...]:
    path = workspace.files.spelling(path)
    if (stem := _stem(path)) is None:
        return ()
    folder = folder_of(path)
    found = {each for each in list(workspace.files.buffers) if (folder_of(each), _stem(each)) == (folder, stem)}
    by_stem = _folder(folder).by_stem
    found.update(map(workspace.files.meet, by_stem.get(stem, ())))
    if any(_named_stage(each) in _TESSELLATING for each in found) and (feeder := _tessellation_feeder(stem, by_stem)):
        # Then the stem's own vertex stage is for drawing without tessellation.
        if _named_stage(path) in _TESSELLATING:
            found = {workspace.files.meet(feeder), *(each for each in found if _named_stage(each) is not Stage.VERTEX)}
        else:
            found = {each for each in found if _named_stage(each) not in _TESSELLATING}
    return tuple(sorted(found))


def _tessellation_feeder(stem: str, by_stem: dict[str | None, list[str]]) -> str | None:
    """`terrain_tess.vert` for the stem of `terrain.tesc`, unless it has a tessellation stage of its own."""
    for other, paths in by_stem.items():
        if other and other != stem and _TESSELLATION_WORD.sub("", other) == stem:
            stages = {_named_stage(each): each for each in paths}
            return stages.get(Stage.VERTEX) if stages.keys().isdisjoint(_TESSELLATING) else None
    return None


def _sibling_programs(plan: Plan, workspace: Workspace) -> list[tuple[str, ...]]:
    programs = workspace.files.programs
    if not ((cut := programs.latest(plan.root)) and (own := cut.parts.get(plan.root))):
        return []
    groups = (
        tuple(path for path, part in cut.parts.items() if name in part.program.pipelines)
        for name in own.program.pipelines
    )
    return list(dict.fromkeys(groups))


def pipeline_files(plan: Plan, workspace: Workspace) -> list[tuple[str, ...]]:
    """For each pipeline that the shader is in, all its files."""
    if plan.program:
        return _sibling_programs(plan, workspace) or [(plan.root,)]
    return listed_pipelines(plan) or [_with_same_stem(plan.root, workspace) or (plan.root,)]


def shared_settings(given: Settings) -> Settings:
    """What is given for one file says nothing of another's stage."""
    return Settings(
        language=given.language,
        target=given.target,
        include_dirs=given.include_dirs,
        defines=given.defines,
        undefines=given.undefines,
        **dict(given.switches()),
    )


class Neighbours:
    """Gives the same objects again while their files are unchanged."""

    def __init__(self, workspace: Workspace, *, are_files_fixed: bool = False) -> None:
        self._workspace = workspace
        self._are_files_fixed = are_files_fixed
        self._planned: dict[str, Counterparts] = {}
        self._known: OrderedDict[tuple[str, str | None], _Known] = OrderedDict()

    def of(self, plan: Plan, given: Settings) -> Pipelines:
        if plan.path != plan.root or not _may_draw(plan):
            return ()
        shared = shared_settings(given)

        def interfaces_in(*paths: str) -> tuple[Interface, ...]:
            plans = (other for path in dict.fromkeys(paths) for other in self._plans(path, plan, shared))
            return tuple(interface for other in plans for interface in self._interfaces(other))

        if plan.program:
            return tuple(Pipeline(interfaces_in(*paths)) for paths in _sibling_programs(plan, self._workspace))
        if listed := listed_pipelines(plan):
            return tuple(Pipeline(interfaces_in(plan.root, *paths)) for paths in listed)
        spelt = self._workspace.files.spelling(plan.root)
        others = interfaces_in(plan.root, *_with_same_stem(plan.root, self._workspace))
        return (Pipeline(others, interfaces_in(*_folder(folder_of(spelt)).go_betweens) if others else ()),)

    def _plans(self, path: str, own: Plan, given: Settings) -> list[Plan]:
        """For each stage that the file holds, the variant that goes with our own."""
        path = self._workspace.files.meet(path)
        if path == own.root and not own.variants:
            return []
        if (others := self._planned.get(path)) is None:
            others = Counterparts(self._workspace, path, given)
        if self._are_files_fixed:
            self._planned[path] = others
            if len(self._planned) > _KEPT:
                del self._planned[next(iter(self._planned))]
        return [plan for plan in others.going_with(own) if _may_draw(plan)]

    def _interfaces(self, plan: Plan) -> list[Interface]:
        key, files = (plan.root, plan.variant), self._workspace.files
        known = self._known.get(key)
        if known is None or known.plan != plan or any(files.get(each.path) is not each for each in known.files):
            if (analysis := self._workspace.run(plan)) is None:
                return []
            read = [
                analysis.file,
                *(file for _, file in analysis.unit.includes if file and files.get(file.path) is file),
            ]
            known = self._known[key] = _Known(plan, read, interfaces(analysis))
            if len(self._known) > _KEPT:
                self._known.popitem(last=False)
        self._known.move_to_end(key)
        return known.interfaces
