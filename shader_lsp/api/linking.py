"""Finds the stage whose outputs an OpenGL shader reads, so that two modules agree on their locations."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from shader_lsp.backend.ir.model import UnsupportedError
from shader_lsp.backend.ir.passes.varyings import Linker, Outputs
from shader_lsp.ide.pipelines.interfaces import ORDER
from shader_lsp.ide.pipelines.neighbours import listed_pipelines, pipeline_files
from shader_lsp.ide.views.backend import NoOutputError, outputs_of
from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.workspace.files.names import language_from_name, pipeline_stem, stage_from_name, stage_from_stem
from shader_lsp.workspace.planning.plan import Plan
from shader_lsp.workspace.planning.variants import without_stage
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace

_Writer = tuple[Stage, Outputs]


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
        self._writers_in = cache(self._read)
        self._shaders_in = cache(_shaders_in)

    def of(self, plan: Plan) -> Linker:
        return partial(self._earlier, plan)

    def _earlier(self, plan: Plan, stage: Stage, names: Collection[str]) -> Outputs | None:
        def writers(paths: Iterable[str]) -> list[_Writer]:
            found = (
                each
                for path in dict.fromkeys(paths)
                for each in self._writers_in(path, without_stage(plan.variant), stage)
            )
            return sorted(found, key=lambda each: ORDER.index(each[0]), reverse=True)

        listed = pipeline_files(plan, self._workspace) if plan.program else listed_pipelines(plan)
        if partners := [outputs for paths in listed for _, outputs in writers((plan.root, *paths))[:1]]:
            if other := _dissenter(partners, names):
                files = f"{partners[0].file} and {other.file}"
                raise UnsupportedError(f"inputs that {files} write at different locations; state the locations")
            return partners[0]
        beside, stem = self._shaders_in(str(Path(plan.root).parent)), pipeline_stem(plan.root)
        kin = writers([plan.root, *(each for each in beside if stem and pipeline_stem(each) == stem)])
        if kin:  # an input that nothing reads need not be written
            return max((outputs for _, outputs in kin), key=lambda each: len(each.locations.keys() & set(names)))
        for paths in (self._named, beside):
            fitting = [
                each
                for _, each in writers(path for path in paths if _is_before(path, stage))
                if each.locations.keys() >= set(names)
            ]
            if fitting and not _dissenter(fitting, names):
                return fitting[0]
        return None

    def _read(self, path: str, variant: str, reader: Stage) -> list[_Writer]:
        """Each stage that the file holds before the reader's, in the variant that goes with it."""
        chosen: dict[Stage | None, Plan] = {}
        for plan in sorted(
            self._workspace.plans_of(path, self._shared), key=lambda each: without_stage(each.variant) != variant
        ):
            chosen.setdefault(plan.options.stage, plan)
        return [each for plan in chosen.values() for each in self._writer(plan, reader)]

    def _writer(self, plan: Plan, reader: Stage) -> Iterator[_Writer]:
        if plan.options.stage not in (None, *ORDER[: ORDER.index(reader)]) or plan.foreign_dialect:
            return
        analysis = self._workspace.run(plan)
        if (
            analysis
            and analysis.options.target is Target.OPENGL
            and (stage := analysis.options.stage) in ORDER[: ORDER.index(reader)]
        ):
            assert stage
            with suppress(NoOutputError):
                yield stage, Outputs(Path(plan.root).name, outputs_of(analysis))


def _shaders_in(folder: str) -> list[str]:
    try:
        return sorted(str(each) for each in Path(folder).iterdir() if language_from_name(each.name))
    except OSError:
        return []


def _is_before(path: str, reader: Stage) -> bool:
    return (stage_from_name(path) or stage_from_stem(path)) in ORDER[: ORDER.index(reader)]


def _dissenter(writers: Sequence[Outputs], names: Collection[str]) -> Outputs | None:
    first = writers[0].locations
    return next((each for each in writers if any(each.locations.get(name) != first.get(name) for name in names)), None)
