"""Which strings of a host file are stages of one pipeline."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable

from shader_lsp.dialects.setup import Omitted
from shader_lsp.semantics.model.options import Stage
from shader_lsp.workspace.embedding.recognition import without_stage
from shader_lsp.workspace.embedding.scan import HostString

_BETWEEN = (Stage.TESS_CONTROL, Stage.TESS_EVALUATION, Stage.GEOMETRY)

_Stages = dict[HostString, Stage | None]


def pipelines_of(strings: list[HostString]) -> dict[HostString, list[str]]:
    """Those that are given to one call or object; failing that, those whose names differ only in the stage."""
    stages = {each: each.shader.likely_stage for each in strings if each.shader}
    whole = {each: stages[each] for each in strings if each.shader and each.shader.omitted in Omitted.FEW_NAMES}
    pipelines = _grouped(whole, lambda each: dict.fromkeys(each.usage.groups))
    placed = {each for members in pipelines for each in members}
    rest = {each: stage for each, stage in whole.items() if each not in placed}
    pipelines += _grouped(rest, lambda each: [without_stage(each.usage.name)])
    placed.update(*pipelines)
    # A stage whose place is not known may belong between any two others.
    if any(stage in _BETWEEN and each not in placed for each, stage in stages.items()):
        return defaultdict(list)
    result: dict[HostString, list[str]] = defaultdict(list)
    for number, members in enumerate(pipelines, 1):
        for each in members:
            result[each].append(f"pipeline {number}")
    return result


def _grouped(stages: _Stages, keys: Callable[[HostString], Iterable[Hashable]]) -> list[list[HostString]]:
    groups: dict[Hashable, list[HostString]] = defaultdict(list)
    for each in stages:
        for key in keys(each):
            groups[key].append(each)
    return [members for members in groups.values() if _is_pipeline([stages[each] for each in members])]


def _is_pipeline(stages: list[Stage | None]) -> bool:
    return len(set(stages)) == len(stages) > 1 and Stage.VERTEX in stages and None not in stages
