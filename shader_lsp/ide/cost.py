"""Static counts of the costly things that a function does, its calls included. They are not times."""

from collections import Counter
from collections.abc import Hashable, Iterator
from enum import Enum
from typing import NamedTuple

from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.flow import builtin_kinds
from shader_lsp.semantics.flow.components import root_of
from shader_lsp.semantics.flow.summaries import FunctionFlow
from shader_lsp.semantics.language import EntryPoint
from shader_lsp.semantics.layout import SCALAR, STD430, layout_of
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Function, Phase
from shader_lsp.semantics.model.types import BufferReference, Dimension, Image, Opaque, Pointer, Type, is_error
from shader_lsp.source.source_map import has_hole

CAVEAT = "These are counts before optimization, not times."


class Work(Enum):
    """The key in JSON, and the words for one and for several."""

    SAMPLE = "samples", "texture sample", "texture samples"
    TEXEL = "texelAccesses", "texel access", "texel accesses"
    BUFFER = "bufferAccesses", "buffer access", "buffer accesses"
    BRANCH = "branches", "branch", "branches"
    LOOP = "loops", "loop", "loops"
    TRANSCENDENTAL = "transcendentals", "transcendental operation", "transcendental operations"
    BARRIER = "barriers", "barrier", "barriers"

    @property
    def key(self) -> str:
        return self.value[0]

    def counted(self, count: int) -> str:
        return f"{count:,} {self.value[1 if count == 1 else 2]}"


class Cost(NamedTuple):
    counts: Counter[Work]
    is_complete: bool  # False if some of the code has an error, a hole or no body, so that there may be more

    @property
    def words(self) -> str:
        listed = ", ".join(each.counted(self.counts[each]) for each in Work if self.counts[each])
        return listed if self.is_complete or not listed else f"at least {listed}"


class Usage(NamedTuple):
    """What an entry point can reach."""

    stage: Stage | None
    resources: list[str]
    shared_bytes: int


class Costs:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._known: dict[Hashable, Cost] = {}

    def of(self, function: Function) -> Cost:
        """A callee counts once for each call of it, and a loop's body once."""
        if function.key not in self._known:
            self._known[function.key] = Cost(Counter(), is_complete=False)  # a shader with errors may recurse
            if flow := self._analysis.flow.of(function):
                code = self._analysis.unit.locate(flow.span(flow.definition))
                counts, is_complete = Counter(_own_work(flow)), flow.is_sound and not (code and has_hole(code))
                for callee in (self.of(each.function) for each in flow.calls if not each.function.operation):
                    counts.update(callee.counts)
                    is_complete &= callee.is_complete
                self._known[function.key] = Cost(counts, is_complete)
        return self._known[function.key]

    def usage(self, function: Function) -> Usage | None:
        """None unless it is an entry point."""
        entries = (each for each in self._analysis.module.entry_points if each.function.key == function.key)
        return next(map(self._usage, entries), None)

    def _usage(self, entry: EntryPoint) -> Usage:
        analysis = self._analysis
        used = analysis.flow.reach(*filter(None, (entry.function, entry.patch_function))).globals()
        blocks = {each.variable: each.name for each in analysis.blocks if each.struct.is_block}
        bound = (each for each in used if each.qualifiers.storage in (Storage.UNIFORM, Storage.BUFFER))
        shared = (
            each.type for each in used if each.qualifiers.storage is Storage.WORKGROUP and not is_error(each.type)
        )
        rules = SCALAR if analysis.options.target is Target.D3D else STD430
        names = sorted({blocks.get(each, each.name) for each in bound})
        return Usage(entry.stage, names, sum(layout_of(each, rules).size for each in shared))


def _own_work(flow: FunctionFlow) -> Counter[Work]:
    if _own_work not in flow.memo:
        flow.memo[_own_work] = Counter(_work_in(flow.nodes))
    found = flow.memo[_own_work]
    assert isinstance(found, Counter)
    return found


def _work_in(nodes: list[tree.TreeNode]) -> Iterator[Work]:
    untouched = set()  # buffers of which only the address or the length is taken
    for node in nodes:
        match node:
            case tree.If() | tree.Switch() | tree.Conditional() if not _is_settled(node):
                yield Work.BRANCH
            case tree.Loop():
                yield Work.LOOP
            case tree.AddressOf() | tree.Length():
                untouched.add(root_of(node.operand))
            case tree.Name() if node.variable.qualifiers.storage is Storage.BUFFER and node not in untouched:
                yield Work.BUFFER
            case tree.Index() | tree.Dereference() if node not in untouched:
                yield from _access_through(node.operand.type)
            case tree.Call() if node.function.operation and node.phase is Phase.RUNTIME:
                yield from _builtin_work(node)


def _is_settled(choice: tree.If | tree.Switch | tree.Conditional) -> bool:
    test = choice.children()[0]
    return isinstance(test, tree.Expression) and test.phase is Phase.CONSTANT


def _access_through(handle: Type) -> Iterator[Work]:
    if isinstance(handle, Image):
        yield Work.BUFFER if handle.dimension is Dimension.BUFFER else Work.TEXEL
    elif (
        isinstance(handle, BufferReference)
        or (isinstance(handle, Opaque) and handle.name.endswith(("StructuredBuffer", "AddressBuffer")))
        or (isinstance(handle, Pointer) and handle.space == "storage")
    ):
        yield Work.BUFFER


def _builtin_work(call: tree.Call) -> Iterator[Work]:
    operation = call.function.operation
    if builtin_kinds.samples(operation):
        yield Work.SAMPLE
    elif builtin_kinds.is_transcendental(operation):
        yield Work.TRANSCENDENTAL
    elif builtin_kinds.is_barrier(operation):
        yield Work.BARRIER
    elif call.operands and (builtin_kinds.fetches(operation) or not builtin_kinds.only_reads(operation)):
        yield from _access_through(call.operands[0].type)
