"""What each function does, kept with its item, and what follows from that across calls.

Everything is worked out when it is first asked for, so a function that nothing reaches costs nothing.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple, TypeVar

from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.flow.assignments import Assignments, Written, assignments_of
from shader_lsp.semantics.flow.exits import NESTING, live_nodes
from shader_lsp.semantics.flow.loops import changes_in
from shader_lsp.semantics.flow.regions import Region, regions_from
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Function, Role, Variable
from shader_lsp.semantics.stretches import merged
from shader_lsp.source.problems import Severity
from shader_lsp.source.spans import Anchor, Extent, Span

_K = TypeVar("_K")
_V = TypeVar("_V")
OWN_STORAGE = frozenset((Storage.LOCAL, Storage.IN_PARAMETER, Storage.OUT_PARAMETER, Storage.INOUT_PARAMETER))
_LIVE_CALLEES, _NAMED_CALLEES = attrgetter("callees"), attrgetter("named_keys")
_UNSET_GLOBALS = (Storage.PRIVATE, Storage.OUTPUT)
_OUT, _USE, _DEFINITION = Storage.OUT_PARAMETER, Role.USE, Role.DEFINITION  # looking a member up in its enum is slow


class FunctionFlow:
    """Of one function's own body. It leaves out what a jump or a constant condition keeps from running."""

    def __init__(
        self,
        definition: tree.FunctionDefinition,
        anchor: Anchor,
        checked: CheckedItem | None = None,
        name: Extent | None = None,
    ) -> None:
        self.definition = definition
        self.function = definition.function
        self.anchor = anchor
        self.tokens = checked.item.tokens if checked else ()
        self.is_sound = not checked or not has_fault(checked)  # if not, the tree may lack some of its code
        self._calls = checked.calls if checked and len(checked.nodes) == 1 else None
        self._calls_by_caller = checked.calls_by_caller if checked and self._calls is None else {}
        self._references = checked.references if checked else []
        self._log = checked.log if checked and name else None
        self._name = name or definition
        self.is_instance = bool(checked) and not name  # of a template, made for a use in this item
        self.memo: dict[object, object] = {}  # what rules have worked out from this function alone

    @property
    def name(self) -> Span:
        return self.span(self._name)

    @cached_property
    def named_calls(self) -> list[tuple[Function, Span]]:
        """What the checker noted, dead code included. These cost no walk."""
        if self._calls is None:
            return self._calls_by_caller.get(self.function.key, [])
        return [(callee, span) for caller, callee, span in self._calls if caller and caller.key == self.function.key]

    @cached_property
    def named_keys(self) -> set[Hashable]:
        return {callee.key for callee, _ in self.named_calls}

    def span(self, where: Extent) -> Span:
        return Span(self.anchor, where.start, where.end)

    @cached_property
    def operations(self) -> set[str]:
        """Of the built-ins that it may call: all that its item names."""
        if self.is_instance:
            return {call.function.operation for call in self.calls}
        return {each.symbol.operation for each in self._references if type(each.symbol) is Function}

    @cached_property
    def changed(self) -> set[Variable]:
        """All that it may write to, dead code included."""
        return {variable for _, variable in changes_in(self.definition)}

    @cached_property
    def nodes(self) -> list[tree.TreeNode]:
        """In source order, parents first."""
        return live_nodes(self.definition.body, self._log.memo.setdefault(live_nodes, {}) if self._log else None)

    @cached_property
    def calls(self) -> list[tree.Call]:
        """Of built-ins too."""
        return [node for node in self.nodes if type(node) is tree.Call]

    @cached_property
    def callees(self) -> dict[Hashable, tree.Call]:
        """The first call of each user's function, by its key."""
        return _first_of((call.function.key, call) for call in self.calls if not call.function.operation)

    @cached_property
    def globals(self) -> dict[Variable, tree.Name]:
        """The first use of each variable that outlives the call."""
        names = [node for node in self.nodes if type(node) is tree.Name]
        return _first_of((each.variable, each) for each in names if each.variable.qualifiers.storage not in OWN_STORAGE)

    @cached_property
    def assignments(self) -> Assignments:
        return assignments_of(self.definition)


def _first_of(pairs: Iterable[tuple[_K, _V]]) -> dict[_K, _V]:
    found: dict[_K, _V] = {}
    for key, value in pairs:
        found.setdefault(key, value)
    return found


def has_fault(checked: CheckedItem) -> bool:
    if checked.item.is_broken or not checked.problems:
        return checked.item.is_broken
    return any(each.code.severity is Severity.ERROR for each in checked.problems)


def flows_in(checked: CheckedItem) -> dict[Hashable, FunctionFlow]:
    """For each function that the item defines, by its key."""
    if checked.flows is None:
        checked.flows, names = {}, {}
        for each in checked.function_declarations:
            if each.role is _DEFINITION:
                names[id(each.symbol)] = each
        for node in checked.nodes:
            if type(node) is tree.FunctionDefinition:
                name = names.get(id(node.function))
                checked.flows[node.function.key] = FunctionFlow(node, checked.item.anchor, checked, name)
    return checked.flows


class Leads(NamedTuple):
    """The little of an item that may hold an unset value, so that lints need not look at the rest on every edit."""

    functions: list[FunctionFlow]  # with no error, and with an unset read or an `out` parameter that may stay unset
    globals: list[Variable]  # private variables and outputs with no initializer


def leads_in(items: list[CheckedItem]) -> Iterator[Leads]:
    """For a language that does not start each variable at zero."""
    for checked in items:
        functions, blank = [], []
        for flow in flows_in(checked).values():
            if flow.is_sound and not flow.is_instance and _may_lack_a_value(checked, flow.definition):
                functions += [flow] if flow.assignments.unset_reads or flow.assignments.unset_parameters else []
        for node in checked.nodes:
            if (
                type(node) is tree.Declare
                and not node.initializer
                and node.variable.qualifiers.storage in _UNSET_GLOBALS
            ):
                blank += [node.variable]
        if functions or blank:
            yield Leads(functions, blank)


def _may_lack_a_value(checked: CheckedItem, definition: tree.FunctionDefinition) -> bool:
    """Spares the walk of expressions, unless there is an `out` parameter, or a local starts unset or reads itself."""
    for parameter in definition.parameters:
        if parameter.qualifiers.storage is _OUT:
            return True
    ends: dict[int, int] = {}
    nodes: list[tree.TreeNode] = [*definition.body.statements]
    for node in nodes:
        if type(node) is tree.Declare:
            if node.initializer is None:
                return True
            ends[id(node.variable)] = max(node.end, node.initializer.end)
        elif type(node) in NESTING:
            nodes += node.children()
    return bool(ends) and any(
        each.role is _USE and each.start < ends.get(id(each.symbol), 0) for each in checked.references
    )


def faulty(items: list[CheckedItem]) -> Iterator[CheckedItem]:
    return filter(has_fault, items)


def _flows(items: list[CheckedItem]) -> dict[Hashable, FunctionFlow]:
    found: dict[Hashable, FunctionFlow] = {}
    for checked in items:
        found |= flows_in(checked)
    return found


def _operations(flows: Mapping[Hashable, FunctionFlow]) -> set[str]:
    return set[str]().union(*(each.operations for each in flows.values()))


class Reach(NamedTuple):
    """What can run, starting from some functions."""

    functions: dict[Hashable, FunctionFlow]  # by key, the nearest first
    is_complete: bool  # False if a function that is called has no body

    def globals(self) -> dict[Variable, Span]:
        """Each with a use."""
        flows = self.functions.values()
        return _first_of((variable, flow.span(name)) for flow in flows for variable, name in flow.globals.items())


class UnitFlow:
    """Joins the functions of a unit. Make one for each analysis; all that is costly is kept with the items."""

    def __init__(self, items: list[CheckedItem]) -> None:
        self._items = items
        self._named: dict[Hashable, list[Region[FunctionFlow]]] = {}
        self._outputs: dict[Hashable, dict[Variable, Written]] = {}

    @cached_property
    def functions(self) -> dict[Hashable, FunctionFlow]:
        return merged(self._items, _flows)

    def of(self, function: Function) -> FunctionFlow | None:
        return self.functions.get(function.key)

    def reach(self, *roots: Function) -> Reach:
        known = self.functions
        functions: dict[Hashable, FunctionFlow] = {root.key: known[root.key] for root in roots if root.key in known}
        pending, is_complete = list(functions.values()), True
        for caller in pending:
            for key in caller.callees:
                if key in functions:
                    continue
                if key in known:
                    functions[key] = known[key]
                    pending.append(known[key])
                else:
                    is_complete = False
        return Reach(functions, is_complete)

    def live_regions(self, roots: Iterable[Hashable]) -> tuple[list[Region[FunctionFlow]], bool]:
        """As `reach`, in no order, for rules that run on every edit."""
        return regions_from(self._items, roots, _flows, _LIVE_CALLEES)

    def named_from(self, root: Function) -> list[FunctionFlow]:
        """It and all that it may call, dead code included. Unlike `reach`, this walks no body."""
        return list({flow: None for each in self._named_regions(root) for flow in each.functions.values()})

    def may_use(self, root: Function, operations: frozenset[str]) -> bool:
        """Whether any of `named_from` names such a built-in."""
        named = (each.remembered(_operations, _operations) for each in self._named_regions(root))
        return not all(map(operations.isdisjoint, named))

    def _named_regions(self, root: Function) -> list[Region[FunctionFlow]]:
        if root.key not in self._named:
            self._named[root.key], _ = regions_from(self._items, [root.key], _flows, _NAMED_CALLEES)
        return self._named[root.key]

    def outputs(self, function: Function) -> dict[Variable, Written]:
        """What it and its callees write of each output variable. One that none of them writes is left out."""
        return self._outputs_of(function.key)

    def _outputs_of(self, caller: Hashable) -> dict[Variable, Written]:
        if caller not in self._outputs:
            found = self._outputs[caller] = {}  # first, as a shader with errors may recurse
            if flow := self.functions.get(caller):
                own = flow.assignments
                found |= own.outputs
                for key in flow.named_keys:
                    for variable, more in [*self._outputs_of(key).items()]:
                        always, sometimes = found.get(variable, (0, 0))
                        always |= more.always if key in [each.key for each in own.certain_calls] else 0
                        found[variable] = Written(always, sometimes | more.sometimes)
        return self._outputs[caller]
