"""What each item's check leaves for the rules across items, so that they never walk a body."""

from dataclasses import dataclass, field
from typing import NamedTuple

from shader_lsp.languages.hlsl.types.entities import LooseUniform
from shader_lsp.semantics.language import EntryPoint
from shader_lsp.semantics.model.symbols import Function
from shader_lsp.source.problems import Problem
from shader_lsp.source.spans import Span


class Candidate(NamedTuple):
    """A function that reads as an entry point, with the problems that it has if it is one."""

    entry_point: EntryPoint
    span: Span
    problems: list[Problem]


@dataclass(slots=True)
class Summary:
    """What the rules across items need of one."""

    uniforms: list[LooseUniform] = field(default_factory=list)
    entry_points: list[EntryPoint] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)
    is_library: bool = False  # it has a `[shader(...)]`, so all entry points are marked
    # Each entry point whose patch constant function was not declared yet, with that one's name and where it is given.
    patch_names: list[tuple[Function, str, Span]] = field(default_factory=list)
    exports: list[Function] = field(default_factory=list)
    early_calls: list[Function] = field(default_factory=list)  # of functions whose bodies had not ended
