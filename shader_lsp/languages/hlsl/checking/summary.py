"""What each item's check leaves for the rules across items, so that they never walk a body."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from shader_lsp.languages.hlsl.types.entities import LooseUniform
from shader_lsp.semantics.language import EntryPoint
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Function, Variable
from shader_lsp.source.problems import Problem
from shader_lsp.source.spans import Span


class Candidate(NamedTuple):
    """A function that reads as an entry point, with the problems that it has if it is one."""

    entry_point: EntryPoint
    span: Span
    problems: list[Problem]


class Heading(NamedTuple):
    """Of a function that is, or may be, an entry point."""

    function: Function
    name: Span
    is_chosen: bool  # by a setting or an attribute
    launch: str = ""  # of a work graph's node


class Setting(NamedTuple):
    """A state of an effect, as it is set."""

    name: Span
    value: tree.Expression | EntryPoint | str | None  # a word is in its usual spelling


class Pass(NamedTuple):
    keyword: Span
    settings: Mapping[str, Setting]  # by the usual spelling of each state
    entry_points: tuple[EntryPoint, ...]  # empty if a shader is given in a way that does not show its function


@dataclass(slots=True)
class Summary:
    """What the rules across items need of one."""

    uniforms: list[LooseUniform] = field(default_factory=list)
    entry_points: list[EntryPoint] = field(default_factory=list)
    compiled: list[EntryPoint] = field(default_factory=list)  # those that an effect names
    interface_problems: list[Problem] = field(default_factory=list)  # of those; several passes may find one
    passes: list[Pass] = field(default_factory=list)
    views: list[tuple[Variable, Variable]] = field(default_factory=list)  # each sampler with its state's texture
    candidates: list[Candidate] = field(default_factory=list)
    is_library: bool = False  # it has a `[shader(...)]`, so all entry points are marked
    # Each entry point whose patch constant function was not declared yet, with that one's name and where it is given.
    patch_names: list[tuple[Function, str, Span]] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)
    unrolled: list[tree.Loop] = field(default_factory=list)  # those that have an `[unroll]` with no count
    # Each well-formed root signature, with its function and its attribute.
    root_signatures: list[tuple[Function, str, Span]] = field(default_factory=list)
    if_used: list[tuple[Variable, Problem]] = field(default_factory=list)  # faults only if an entry point uses it
    exports: list[Function] = field(default_factory=list)
    early_calls: list[Function] = field(default_factory=list)  # of functions whose bodies had not ended
