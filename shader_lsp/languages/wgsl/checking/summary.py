"""A function's summary: what the whole-module rules need, so that they never walk its body."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from shader_lsp.languages.wgsl.rules.accesses import Access, accesses_in
from shader_lsp.languages.wgsl.types.memory_views import Origin
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.flow.uniformity_graph import Graph
from shader_lsp.semantics.language import EntryPoint
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Function, Variable
from shader_lsp.source.spans import Anchor, Span


class StageLimit(NamedTuple):
    what: str
    stages: str  # as in the tables: "frag|comp"
    span: Span


class PointerArgument(NamedTuple):
    position: int
    origin: Origin
    span: Span


@dataclass(eq=False)
class Summary:
    anchor: Anchor
    definition: tree.FunctionDefinition | None = None
    is_callable: bool = False  # a function that got its name, which a second one of that name does not
    entry_point: EntryPoint | None = None
    # The first use of each module-scope `var`, and the first call of each function.
    variables: dict[Variable, Span] = field(default_factory=dict)
    callees: dict[str, Span] = field(default_factory=dict)
    stage_limits: list[StageLimit] = field(default_factory=list)
    pointers: dict[Variable, Origin] = field(default_factory=dict)  # what each `let` of a pointer points into
    pointer_calls: list[tuple[Function, list[PointerArgument]]] = field(default_factory=list)
    view_sizes: dict[Variable, int] = field(default_factory=dict)  # the bytes that its views need of each buffer
    uniformity: Graph | None = None  # if something in it must be uniform

    @property
    def parameters(self) -> list[Variable]:
        return self.definition.parameters if self.definition else []

    @cached_property
    def accesses(self) -> dict[Variable, Access]:
        """Found on first use, as few functions are ever given a pointer that could alias."""
        return accesses_in(self.definition, self.anchor, self.pointers) if self.definition else {}


def function_summaries(items: list[CheckedItem[list[Summary]]]) -> dict[str, Summary]:
    """By name, with callees before their callers. Every function that any of them calls is among them."""
    summaries = (each for checked in items for each in checked.summary or ())
    return {each.definition.function.name: each for each in summaries if each.definition and each.is_callable}
