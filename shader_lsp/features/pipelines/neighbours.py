"""Finds the stages that belong with a file's own: those listed with it, or else those with the same stem."""

import os
from collections import OrderedDict
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from shader_lsp.features.pipelines.interfaces import ORDER, Interface, interfaces
from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.file_names import language_from_name, pipeline_stem
from shader_lsp.workspace.files import folder_of
from shader_lsp.workspace.plan import Plan
from shader_lsp.workspace.settings import Settings
from shader_lsp.workspace.variants import without_stage
from shader_lsp.workspace.workspace import Workspace

_KEPT = 64

Pipelines = tuple[tuple[Interface, ...], ...]  # for each pipeline that a unit is in, the interfaces of the other units


class _Known(NamedTuple):
    plan: Plan
    files: list[SourceFile]
    interfaces: list[Interface]


def _may_draw(plan: Plan) -> bool:
    return plan.options.stage in (None, *ORDER) and not plan.dialect


def _stem(name: str) -> str | None:
    return pipeline_stem(name) if language_from_name(name) else None


@lru_cache(maxsize=256)
def _names_by_stem(folder: str, version: int) -> dict[str | None, list[str]]:
    result: dict[str | None, list[str]] = {}
    for entry in os.scandir(folder):
        result.setdefault(_stem(entry.name), []).append(entry.path)
    return result


class Neighbours:
    """Gives the same objects again while their files are unchanged."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._known: OrderedDict[tuple[str, str | None], _Known] = OrderedDict()

    def of(self, plan: Plan, given: Settings) -> Pipelines:
        if plan.path != plan.root or not _may_draw(plan):
            return ()
        project = plan.settings_files.project
        listed = [paths for paths in project.pipelines if plan.root in paths] if project else []
        # What is given for this file says nothing of another's stage.
        shared = Settings(
            language=given.language,
            target=given.target,
            include_dirs=given.include_dirs,
            defines=given.defines,
            **dict(given.switches()),
        )
        return tuple(
            tuple(
                interface
                for path in dict.fromkeys((plan.root, *paths))
                for other in self._plans(path, plan, shared)
                for interface in self._interfaces(other)
            )
            for paths in listed or [self._with_same_stem(plan.root)]
        )

    def _with_same_stem(self, path: str) -> tuple[str, ...]:
        if (stem := _stem(path)) is None:
            return ()
        folder = folder_of(path)
        found = {
            each for each in list(self._workspace.files.buffers) if (folder_of(each), _stem(each)) == (folder, stem)
        }
        with suppress(OSError, ValueError):
            found.update(_names_by_stem(folder, Path(folder).stat().st_mtime_ns).get(stem, ()))
        return tuple(sorted(found))

    def _plans(self, path: str, own: Plan, given: Settings) -> list[Plan]:
        """For each stage that the file holds, the variant that goes with our own."""
        if path == own.root and not own.variants:
            return []
        chosen: dict[object, Plan] = {}
        plans = self._workspace.plans_of(path, given)
        for plan in sorted(plans, key=lambda plan: without_stage(plan.variant) != without_stage(own.variant)):
            chosen.setdefault((plan.options.stage, plan.options.entry), plan)
        if path == own.root:
            chosen.pop((own.options.stage, own.options.entry), None)
        return [plan for plan in chosen.values() if _may_draw(plan)]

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
