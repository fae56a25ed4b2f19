"""The functions that an entry point reaches, and whether a piece of them survives inlining and optimizing."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, partial
from weakref import proxy

from shader_lsp.languages.hlsl.validation.dataflow import (
    Argument,
    End,
    Flow,
    Guard,
    Path,
    Slot,
    choices_of,
    overlap,
    variable_of,
)
from shader_lsp.languages.hlsl.validation.likeness import are_alike, cancels
from shader_lsp.languages.hlsl.validation.usage import Usage
from shader_lsp.languages.hlsl.validation.witness import Witnesses, folded
from shader_lsp.semantics.flow.summaries import OWN_STORAGE, FunctionFlow, UnitFlow
from shader_lsp.semantics.language import EntryPoint
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Phase, Variable
from shader_lsp.semantics.model.tree import Expression, Op, TreeNode
from shader_lsp.semantics.model.types import UINT, Kind, Numeric
from shader_lsp.semantics.model.values import Value

# Past these, a question is left open, and the fault is no more than a warning.
_MOST_CHAINS, _MOST_DEPTH, _MOST_STEPS = 8, 40, 20_000
_ABSORBING = (Op.LOGICAL_AND, Op.LOGICAL_OR, Op.BIT_AND, Op.BIT_OR, Op.MULTIPLY)  # one operand can settle the result
_NARROWING = (Op.BIT_AND, Op.REMAINDER, Op.SHIFT_RIGHT)  # from which the optimizer learns a range


class Survival(IntEnum):
    REMOVED = 0
    DOUBTFUL = 1
    KEPT = 2


@dataclass(slots=True, eq=False)
class Frame:
    """A function, as one chain of calls inlines it."""

    usage: Usage
    caller: tuple[Frame, tree.Call] | None = None


class _Used:
    """The part of a `Reach` that one region gives."""

    def __init__(self, usage_of: Callable[[FunctionFlow], Usage], flows: Mapping[Hashable, FunctionFlow]) -> None:
        self.usages = {key: usage_of(flow) for key, flow in flows.items()}
        self.notable = {key: it for key, it in self.usages.items() if it.findings or it.evaluations or it.counter_calls}
        self.globals = set[Variable]().union(*(each.globals for each in self.usages.values()))


class Reach:
    def __init__(self, entry: EntryPoint, unit: UnitFlow, usage_of: Callable[[FunctionFlow], Usage]) -> None:
        self.entry = entry
        self.roots = [each.key for each in (entry.function, entry.patch_function) if each]
        self.usages: dict[Hashable, Usage] = {}
        self.notable: dict[Hashable, Usage] = {}  # those with findings, evaluations or calls of counters
        self.globals: set[Variable] = set()
        self._frames: dict[tuple[Frame, tree.Call], Frame] = {}
        self._passed: dict[tuple[Guard, Frame], Survival] = {}
        this = proxy(self)  # a cycle would keep outdated trees until the collector runs
        self._witnesses = Witnesses[Frame](lambda name, frame: this._meaning_of(name, frame))
        self._possible: dict[tuple[tuple[Guard, Frame], ...], bool] = {}
        self._steps = _MOST_STEPS
        regions, self.is_whole = unit.live_regions(self.roots)  # whether each function has a body
        for region in regions:
            used = region.remembered(_Used, partial(_Used, usage_of))
            self.usages |= used.usages
            self.notable |= used.notable
            self.globals |= used.globals

    def survival_of(self, variable: Variable) -> Survival:
        """Of the surest use of a global."""
        best = Survival.REMOVED
        for usage in self.usages.values():
            for name in usage.names if variable in usage.globals else ():
                if name.variable is variable and (best := max(best, self.survival(usage, name)[0])) is Survival.KEPT:
                    return best
        return best

    def survival(self, usage: Usage, node: TreeNode, varying: Expression | None = None) -> tuple[Survival, Frame]:
        """By the chain of calls that is surest. With `varying`, only chains count in which that is a run-time value."""
        best = Survival.REMOVED, Frame(usage)
        for frame in self.frames_of(usage):
            self._steps = _MOST_STEPS
            found = self.runs(node, frame)
            if found and varying and not self.varies(varying, frame, is_unbounded=True):
                continue
            if found is Survival.KEPT and isinstance(node, Expression) and not self._matters(node, frame):
                found = Survival.DOUBTFUL
            if found > best[0]:
                best = found, frame
            if found is Survival.KEPT:
                break
        return best

    def frames_of(self, usage: Usage) -> list[Frame]:
        """The shortest chains of calls that lead to it. None do if each call is in code that cannot run."""
        return self._chains.get(usage, [])

    @cached_property
    def _chains(self) -> dict[Usage, list[Frame]]:
        pending = [Frame(self.usages[key]) for key in self.roots if key in self.usages]
        chains = {each.usage: [each] for each in pending}
        for frame in pending:
            for call in filter(frame.usage.dataflow.guards.__contains__, frame.usage.calls):
                inner = self._inlined(call, frame)
                if inner and len(known := chains.setdefault(inner.usage, [])) < _MOST_CHAINS:
                    known.append(inner)
                    pending.append(inner)
        return chains

    def _inlined(self, call: tree.Call, frame: Frame) -> Frame | None:
        usage = self.usages.get(call.function.key)
        if usage is None:
            return None
        return self._frames.setdefault((frame, call), Frame(usage, (frame, call)))

    def guards(self, node: TreeNode, frame: Frame) -> list[tuple[Guard, Frame]] | None:
        """All the way from the entry point; None if the node cannot run."""
        found: list[tuple[Guard, Frame]] = []
        while (own := frame.usage.dataflow.guards.get(node)) is not None:
            found += [(each, frame) for each in own]
            if frame.caller is None:
                return found
            frame, node = frame.caller
        return None

    def runs(self, node: TreeNode, frame: Frame) -> Survival:
        guards = self.guards(node, frame)
        if guards is None:
            return Survival.REMOVED
        found = min((self._passes(*each) for each in guards), default=Survival.KEPT)
        return Survival.DOUBTFUL if found is Survival.KEPT and not self._can_all_pass(guards) else found

    def _passes(self, guard: Guard, frame: Frame) -> Survival:
        if (guard, frame) not in self._passed:
            self._passed[guard, frame] = self._outcome(guard, frame)
        return self._passed[guard, frame]

    def _outcome(self, guard: Guard, frame: Frame) -> Survival:
        value = self.value(guard.condition, frame, at_first=guard.is_loop)
        if guard.is_factor:  # with no outcome, of one minus it
            is_static = (variable := variable_of(guard.condition)) and variable.qualifiers.storage is Storage.PRIVATE
            drops = value is not None and set(_numbers(value)) == {0 if guard.outcome else 1}
            return Survival.DOUBTFUL if drops or is_static else Survival.KEPT
        if isinstance(value, int | float) and guard.outcome is not None:
            return Survival.KEPT if bool(value) == guard.outcome else Survival.REMOVED
        return Survival.KEPT if self.varies(guard.condition, frame) else Survival.DOUBTFUL

    def _is_spent(self, depth: int) -> bool:
        self._steps -= 1
        return self._steps < 0 or depth > _MOST_DEPTH

    def value(self, node: Expression, frame: Frame, depth: int = 0, *, at_first: bool = False) -> Value | None:
        """What inlining makes it, if a constant. `at_first` takes each variable's first value, as a loop starts."""
        if node.constant is not None or self._is_spent(depth):
            return node.constant
        if isinstance(node, tree.Name):
            origins = list(self.origins(node, frame))
            if not origins or (len(origins) > 1 and not at_first):
                return None
            path, source, place = origins[0]
            is_whole = source and not path and source.type is node.type
            return self.value(source, place, depth + 1) if source and is_whole else None
        if not isinstance(node, tree.Unary | tree.Binary | tree.Convert):
            return None
        values = []
        for each in node.children():
            if (value := self.value(each, frame, depth + 1, at_first=at_first)) is None:
                return None
            values.append(value)
        return folded(node, values)

    def _meaning_of(self, name: tree.Name, frame: Frame) -> tuple[Hashable, Frame | None]:
        if name.variable.qualifiers.storage not in OWN_STORAGE:
            return name.variable, None
        match list(self.origins(name, frame)):
            case [((), Expression() as source, place)] if source.type is name.type:
                return source, place
        return frame.usage.dataflow.slots.get(name, name.variable), frame

    def _can_all_pass(self, guards: Sequence[tuple[Guard, Frame]]) -> bool:
        if (key := tuple(guards)) not in self._possible:
            self._possible[key] = self._witnesses.exist(key)
        return self._possible[key]

    def origins(self, name: tree.Name, frame: Frame) -> Iterator[tuple[Path, Expression | None, Frame]]:
        """What each part of a variable is given; None for an input of the entry point, or what is not known."""
        dataflow, parameters = frame.usage.dataflow, frame.usage.definition.parameters
        slot = dataflow.slots.get(name)
        if slot and slot.version == 0 and slot.variable in parameters:
            if frame.caller:
                yield (), frame.caller[1].operands[parameters.index(slot.variable)], frame.caller[0]
            else:
                yield (), None, frame
        if name.variable.qualifiers.storage is Storage.PRIVATE:  # any function may have written it
            yield (), None, frame
        yield from ((path, source, frame) for path, source in (dataflow.sources.get(slot, ()) if slot else ()))

    def varies(self, node: Expression, frame: Frame, *, is_unbounded: bool = False) -> bool:
        """Whether it surely depends on something that is known only when the shader runs."""
        open_: set[object] = set()

        def ask(node: Expression, frame: Frame, path: Path, depth: int) -> bool:
            if node.phase is not Phase.RUNTIME or (node, frame) in open_ or self._is_spent(depth):
                return False
            open_.add((node, frame))
            found = answer(node, frame, path, depth + 1)
            open_.remove((node, frame))
            return found

        def answer(node: Expression, frame: Frame, path: Path, depth: int) -> bool:
            match node:
                case tree.Name():
                    if node.variable.qualifiers.storage is Storage.UNIFORM or _is_input(node, frame):
                        return True
                    given = [each for each in self.origins(node, frame) if overlap(each[0], path)]
                    found = (src and ask(src, place, path[len(part) :], depth) for part, src, place in given)
                    return bool(given) and all(found) if is_unbounded else any(found)
                case tree.Field() | tree.Index() | tree.Swizzle():
                    rest = () if isinstance(node, tree.Swizzle) else path
                    if all(ask(node.operand, frame, (*each, *rest), depth) for each in choices_of(node)):
                        return True
                    return isinstance(node, tree.Index) and not path and ask(node.index, frame, (), depth)
                case tree.Construct() | tree.Flatten() if path:
                    return bool(node.operands) and all(ask(each, frame, (), depth) for each in node.operands)
                case tree.Binary(op=Op.LESS | Op.GREATER_EQUAL) if node.left.type is UINT and node.right.constant == 0:
                    return False
                case tree.Call() if not node.function.operation:
                    inner = self._inlined(node, frame)
                    results = inner.usage.dataflow.results if inner else []
                    return bool(inner and results and all(ask(each, inner, path, depth) for each in results))
                case tree.Call(operands=[left, right, addend]) if node.function.name == "mad":
                    is_product = 0 not in (self.value(left, frame), self.value(right, frame))
                    return any(ask(each, frame, (), depth) for each in (node.operands if is_product else [addend]))
                case tree.Call(operands=[]):
                    return True
                case tree.Binary() if cancels(node):
                    return False
                case tree.Conditional(operands=[test, *results]):
                    if not are_alike(*results) and ask(test, frame, (), depth):
                        return not is_unbounded
                    return all(ask(each, frame, path, depth) for each in results)
            if is_unbounded and _has_known_range(node):
                return False
            operands = [each for each in node.children() if each.constant is None]
            if isinstance(node, tree.Binary) and node.op in _ABSORBING:
                settles = node.op in (Op.LOGICAL_OR, Op.BIT_OR)
                constants = [each.constant for each in node.children() if each.constant is not None]
                is_open = all(bool(each) != settles for each in constants)
                return is_open and all(ask(each, frame, (), depth) for each in operands)
            return any(ask(each, frame, (), depth) for each in operands)

        return ask(node, frame, (), 0)

    def _matters(self, node: Expression, frame: Frame) -> bool:
        """Whether the value reaches an output or has an effect."""
        pending: list[tuple[Hashable, Path, Frame]] = [(node, (), frame)]
        seen, own = set(pending), self.guards(node, frame) or []

        def is_open(flow: Flow, place: Frame) -> bool:
            guards = [(each, place) for each in flow.guards]
            is_each_kept = all(self._passes(*each) is Survival.KEPT for each in guards)
            return is_each_kept and (not guards or self._can_all_pass([*dict.fromkeys(own + guards)]))

        while pending and not self._is_spent(0):
            sink, path, frame = pending.pop()
            if sink is End.EFFECT or (frame.caller is None and _leaves(sink, frame)):
                return True
            found = [
                (flow.sink, flow.into if flow.mixes else flow.into + path[len(flow.taken) :], place)
                for flow, place in self._onward(sink, frame)
                if overlap(flow.taken, path) and is_open(flow, place)
            ]
            pending += [each for each in found if each not in seen]
            seen.update(found)
        return False

    def _onward(self, sink: Hashable, frame: Frame) -> Iterator[tuple[Flow, Frame]]:
        if isinstance(sink, Argument):
            if inner := self._inlined(sink.call, frame):
                yield Flow(Slot(inner.usage.definition.parameters[sink.position], 0)), inner
            return
        yield from ((each, frame) for each in frame.usage.dataflow.flows.get(sink, ()))
        if frame.caller and _leaves(sink, frame):
            outer, call = frame.caller
            parameters = frame.usage.definition.parameters
            key = Argument(call, parameters.index(sink.variable)) if isinstance(sink, Slot) else call
            yield from ((each, outer) for each in outer.usage.dataflow.flows.get(key, ()))


def _is_input(name: tree.Name, frame: Frame) -> bool:
    slot, storage = frame.usage.dataflow.slots.get(name), name.variable.qualifiers.storage
    is_read = storage in (Storage.IN_PARAMETER, Storage.INOUT_PARAMETER)
    return frame.caller is None and is_read and slot is not None and slot.version == 0


def _leaves(sink: Hashable, frame: Frame) -> bool:
    """Whether the caller gets what goes there."""
    return sink is End.RESULT or sink in frame.usage.dataflow.leaving


def _numbers(value: Value) -> Iterator[Value]:
    if isinstance(value, tuple):
        for each in value:
            yield from _numbers(each)
    else:
        yield value


def _has_known_range(node: Expression) -> bool:
    if isinstance(node, tree.Convert):
        return isinstance(node.operand.type, Numeric) and node.operand.type.scalar.kind is Kind.BOOL
    return isinstance(node, tree.Binary) and node.op in _NARROWING
