"""The warnings that a unit gets for not fitting its neighbours."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from shader_lsp.ide.pipelines.interfaces import ORDER, Interface, interfaces
from shader_lsp.ide.pipelines.neighbours import Pipelines
from shader_lsp.ide.pipelines.ports import Conflict, port_conflicts
from shader_lsp.ide.pipelines.resources import resource_conflicts
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model.options import Stage
from shader_lsp.source.problems import Diagnostic, Related


def pipeline_warnings(analysis: Analysis, pipelines: Pipelines) -> list[Diagnostic]:
    if not pipelines or (not any(each.others for each in pipelines) and len(analysis.module.entry_points) < 2):
        return []
    own, found = interfaces(analysis), {}
    groups = [([*own, *others], go_betweens) for others, go_betweens in pipelines]
    if (stated := analysis.module.pipelines) is not None:
        by_function = {each.function.key: each for each in own}
        keys = dict.fromkeys(tuple(entry.function.key for entry in entries) for entries in stated)
        groups = [([by_function[key] for key in each if key in by_function], ()) for each in keys]
    for members, go_betweens in groups:
        for conflict in _conflicts(members, go_betweens):
            views = [(conflict.first, conflict.second), (conflict.second, conflict.first)]
            for here, there in views if conflict.is_mutual else views[:1]:
                if here.interface in own:
                    code, related = conflict.code, (Related(there.note, there.place),)
                    key = here.place.file.path, here.place.start, there.place.file.path, conflict.message
                    found[key] = Diagnostic(code.name, code.severity, conflict.message, here.place, related)
    return list(found.values())


def _conflicts(members: list[Interface], go_betweens: Sequence[Interface]) -> Iterator[Conflict]:
    """Where several entry points share a stage, nothing says which goes with which, so those are left alone."""
    groups = [group for stage in ORDER if (group := [each for each in members if each.stage is stage])]
    for earlier, later in pairwise(groups):
        if len(earlier) == len(later) == 1 and _can_feed(earlier[0].stage, later[0].stage):
            feeders = go_betweens if later[0].stage is Stage.FRAGMENT else ()
            if all(any(port_conflicts(each, later[0])) for each in feeders):
                yield from port_conflicts(earlier[0], later[0])
    for first, second in combinations([group[0] for group in groups if len(group) == 1], 2):
        yield from resource_conflicts(first, second)


def _can_feed(earlier: Stage, later: Stage) -> bool:
    return later is Stage.TESS_EVALUATION if earlier is Stage.TESS_CONTROL else later is not Stage.MESH
