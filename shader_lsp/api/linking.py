"""Finds the stage whose outputs an OpenGL shader reads, so that two modules agree on their locations."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from shader_lsp.backend.ir.model import UnsupportedError
from shader_lsp.backend.ir.passes.varyings import (
    Linker,
    Locations,
    Outputs,
    Varying,
    Varyings,
    lowest_free,
    placed_outputs,
)
from shader_lsp.ide.pipelines.interfaces import ORDER
from shader_lsp.ide.pipelines.neighbours import listed_pipelines, pipeline_files
from shader_lsp.ide.views.backend import NoOutputError, stage_varyings
from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.workspace.files.names import language_from_name, pipeline_stem, stage_from_name, stage_from_stem
from shader_lsp.workspace.planning.plan import Plan
from shader_lsp.workspace.planning.variants import without_stage
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace


class _Stage(NamedTuple):
    path: str
    stage: Stage
    varyings: Varyings


@dataclass
class _Linker:
    earlier: Callable[[Stage, Collection[str]], Outputs | None]
    shared: Callable[[], Locations]


class Linkers:
    def __init__(self, workspace: Workspace, given: Settings, named: Sequence[str]) -> None:
        """`named` are the files that the user gave."""
        self._workspace, self._named = workspace, named
        # What is given for one file says nothing of another's stage.
        self._shared = Settings(
            language=given.language,
            target=given.target,
            include_dirs=given.include_dirs,
            virtual_paths=given.virtual_paths,
            preludes=given.preludes,
            defines=given.defines,
            **dict(given.switches()),
        )
        self._stages_in = cache(self._read)
        self._shaders_in = cache(_shaders_in)
        self._shared_in = cache(self._shared_locations)

    def of(self, plan: Plan) -> Linker:
        folder, variant = str(Path(plan.root).parent), without_stage(plan.variant)
        return _Linker(partial(self._earlier, plan), partial(self._shared_in, folder, variant))

    def _earlier(self, plan: Plan, stage: Stage, names: Collection[str]) -> Outputs | None:
        variant = without_stage(plan.variant)

        def writers(paths: Iterable[str]) -> list[Outputs]:
            """The latest stage first."""
            found = (each for path in dict.fromkeys(paths) for each in self._stages_in(path, variant, stage))
            return [self._outputs(each, variant) for each in sorted(found, key=lambda each: -ORDER.index(each.stage))]

        listed = pipeline_files(plan, self._workspace) if plan.program else listed_pipelines(plan)
        if partners := [outputs for paths in listed for outputs in writers((plan.root, *paths))[:1]]:
            return _agreed(partners, names, "state the locations")
        beside, stem = self._shaders_in(str(Path(plan.root).parent)), pipeline_stem(plan.root)
        kin = writers([plan.root, *(each for each in beside if stem and pipeline_stem(each) == stem)])
        if kin:  # an input that nothing reads need not be written
            return max(kin, key=lambda each: len(each.locations.keys() & set(names)))

        def feeders(paths: Iterable[str]) -> list[Outputs]:
            found = writers(path for path in paths if _is_before(path, stage))
            return [each for each in found if each.locations.keys() >= set(names)]

        named = feeders(self._named)
        fitting = named if named and not _dissenter(named, names) else feeders(beside) or named
        return _agreed(fitting, names, "name just one with this file, or list it in pipelines") if fitting else None

    def _outputs(self, writer: _Stage, variant: str) -> Outputs:
        path, outputs = Path(writer.path), writer.varyings.outputs
        return Outputs(path.name, placed_outputs(outputs, self._shared_in(str(path.parent), variant)))

    def _shared_locations(self, folder: str, variant: str) -> Locations:
        """OpenGL lets a host pair any stages whose names match, so all that could feed one reader must agree."""
        paths = self._shaders_in(folder)
        if sum(_named_stage(path) is not Stage.FRAGMENT for path in paths) < 2:
            return {}
        stages = [each for path in paths for each in self._stages_in(path, variant, None)]
        writers = [each for each in stages if each.stage is not Stage.FRAGMENT]
        names: set[str] = set()
        for _, stage, (inputs, _) in stages:
            earlier = (each.varyings.outputs for each in writers if ORDER.index(each.stage) < ORDER.index(stage))
            if sum(outputs.keys() >= inputs.keys() for outputs in earlier) > 1:
                names.update(name for name, each in inputs.items() if not each.stated)
        return _common_locations(names, [each.varyings.outputs for each in writers])

    def _read(self, path: str, variant: str, reader: Stage | None) -> list[_Stage]:
        """Each stage that the file holds before the reader's, if there is one, in the variant that goes with it."""
        chosen: dict[Stage | None, Plan] = {}
        for plan in sorted(
            self._workspace.plans_of(path, self._shared), key=lambda each: without_stage(each.variant) != variant
        ):
            chosen.setdefault(plan.options.stage, plan)
        wanted = ORDER[: ORDER.index(reader)] if reader else ORDER
        return [each for plan in chosen.values() for each in self._stage(plan, wanted)]

    def _stage(self, plan: Plan, wanted: Sequence[Stage]) -> Iterator[_Stage]:
        if plan.options.stage not in (None, *wanted) or plan.foreign_dialect:
            return
        analysis = self._workspace.run(plan)
        if analysis and analysis.options.target is Target.OPENGL and (stage := analysis.options.stage) in wanted:
            assert stage
            with suppress(NoOutputError):
                yield _Stage(plan.root, stage, stage_varyings(analysis))


def _common_locations(names: Iterable[str], writers: Sequence[Mapping[str, Varying]]) -> Locations:
    """One place for each name, which is free in every stage that writes it."""
    common: dict[str, set[int]] = {}
    for name in sorted(names):
        own = [outputs for outputs in writers if name in outputs]
        others = ((other, each) for outputs in own for other, each in outputs.items() if other != name)
        taken = set[int]().union(*(each.stated or common.get(other, ()) for other, each in others))
        stated = next(filter(None, (outputs[name].stated for outputs in own)), None)
        is_free = stated and taken.isdisjoint(stated)
        common[name] = stated if stated and is_free else lowest_free(max(each[name].size for each in own), taken)
    return common


def _shaders_in(folder: str) -> list[str]:
    try:
        return sorted(str(each) for each in Path(folder).iterdir() if language_from_name(each.name))
    except OSError:
        return []


def _named_stage(path: str) -> Stage | None:
    return stage_from_name(path) or stage_from_stem(path)


def _is_before(path: str, reader: Stage) -> bool:
    return _named_stage(path) in ORDER[: ORDER.index(reader)]


def _agreed(writers: Sequence[Outputs], names: Collection[str], advice: str) -> Outputs:
    if other := _dissenter(writers, names):
        raise UnsupportedError(f"inputs that {writers[0].file} and {other.file} write at different locations; {advice}")
    return writers[0]


def _dissenter(writers: Sequence[Outputs], names: Collection[str]) -> Outputs | None:
    starts = [[min(each.locations.get(name, ()), default=None) for name in names] for each in writers]
    return next((each for each, own in zip(writers, starts, strict=True) if own != starts[0]), None)
