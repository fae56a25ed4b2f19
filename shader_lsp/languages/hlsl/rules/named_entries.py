"""The entry points that a host's pragmas name."""

from collections.abc import Mapping

from shader_lsp.languages.hlsl.checking.summary import Summary
from shader_lsp.semantics.language import EntryPoint
from shader_lsp.semantics.model.options import Stage
from shader_lsp.syntax.preprocessing.preprocessor import NAMED_ENTRIES


def named_entry_points(
    macros: Mapping[str, object], symbols: Mapping[str, object], summaries: list[Summary]
) -> list[EntryPoint]:
    """A later pragma for a stage replaces an earlier one, but there may be many compute kernels."""
    if not (named := NAMED_ENTRIES.read(macros)):
        return []
    guesses = (candidate.entry_point for summary in summaries for candidate in summary.candidates)
    known = (*guesses, *(entry for summary in summaries for entry in summary.entry_points))
    described = {(each.stage, each.function.name): each for each in known}
    wanted = {(stage, name) if stage == Stage.COMPUTE else stage: (Stage(stage), name) for stage, name in named}
    return [
        described.get((stage, name)) or EntryPoint(overloads[-1], stage)
        for stage, name in wanted.values()
        if isinstance(overloads := symbols.get(name), tuple)
    ]
