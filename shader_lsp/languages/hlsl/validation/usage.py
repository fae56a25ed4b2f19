"""The summary of one function that validation reads. It is made when an entry point first reaches the function."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

from shader_lsp.languages.hlsl.validation.dataflow import Dataflow
from shader_lsp.semantics.flow.summaries import FunctionFlow
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.tree import Expression, TreeNode
from shader_lsp.source.problems import Code
from shader_lsp.source.spans import Extent, Span

_N = TypeVar("_N", bound=TreeNode)
_COUNTING = ("IncrementCounter", "DecrementCounter")
_SHARED = (Storage.UNIFORM, Storage.WORKGROUP)


class Finding(NamedTuple):
    """A fault, if `node` survives the optimizer."""

    node: TreeNode
    where: Extent
    code: Code
    message: str
    on_vulkan: Code | None = None  # what it is there, if anything
    unless_in: Sequence[str] = ()  # the stages that allow it; the message is then only its name
    if_varying: Expression | None = None  # it is a fault only if this is not known before the shader runs
    also: Sequence[TreeNode] = ()  # if it is in doubt whether one of these runs, so is the fault


class Usage:
    def __init__(self, flow: FunctionFlow) -> None:
        self.anchor, self.definition, self.nodes = flow.anchor, flow.definition, flow.nodes
        self.calls = [each for each in flow.calls if not each.function.operation]
        self.intrinsics = [each for each in flow.calls if each.function.operation]
        self.names = [each for each in self.all_of(tree.Name) if each.variable.qualifiers.storage in _SHARED]
        self.globals: set[Variable] = {each.variable for each in self.names}
        self.findings: list[Finding] = []
        self.counter_calls = [each for each in self.intrinsics if each.function.name in _COUNTING]
        self.evaluations = [each for each in self.intrinsics if "pulls" in each.function.tags]

    def all_of(self, kind: type[_N]) -> list[_N]:
        return [each for each in self.nodes if type(each) is kind]

    def span(self, where: Extent) -> Span:
        return Span(self.anchor, where.start, where.end)

    @cached_property
    def dataflow(self) -> Dataflow:
        """Costs more than all the rest, and is needed only to judge a fault."""
        return Dataflow(self.definition)
