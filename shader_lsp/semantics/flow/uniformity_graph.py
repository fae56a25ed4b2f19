"""The graph of one function. A node stands for a value, or for the control flow at some point."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from shader_lsp.semantics.model.symbols import Function
from shader_lsp.source.problems import Note
from shader_lsp.source.spans import Anchor, Extent, Span

# A node's `mask` has a bit for each thing that could make it differ between invocations.
BETWEEN_SUBGROUPS, BETWEEN_INVOCATIONS, CALL_SITE = 1, 2, 4
SOURCES = BETWEEN_SUBGROUPS | BETWEEN_INVOCATIONS

_NOTES_SHOWN = 12


def value_bit(position: int) -> int:
    return 8 << 2 * position


def contents_bit(position: int) -> int:
    """For what a pointer parameter points to."""
    return 16 << 2 * position


class Cause(NamedTuple):
    """A step worth showing in a chain of causes."""

    where: Extent
    text: str


class Node:
    __slots__ = ("cause", "inputs", "mask", "own")

    def __init__(self, inputs: list[Node], cause: Cause | None, own: int) -> None:
        self.inputs = inputs
        self.cause = cause
        self.own = self.mask = own
        for each in inputs:
            self.mask |= each.mask


class Demand(NamedTuple):
    """How strictly something must be uniform. `forbidden` are the source bits that break it."""

    forbidden: int
    severity: str


class Requirement(NamedTuple):
    node: Node
    demand: Demand
    call: Extent
    callee: Function
    bit: int  # what of the callee's this is: its call site, or one of its parameters

    @property
    def argument(self) -> str:
        """In words, where `bit` is not the call site."""
        position, name = next(
            (position, parameter.name)
            for position, parameter in enumerate(self.callee.parameters)
            if self.bit in (value_bit(position), contents_bit(position))
        )
        return f"'{name}'" if self.bit == value_bit(position) else f"what '{name}' points to"


@dataclass(frozen=True, slots=True)
class Tags:
    """All that a caller needs to know, as masks. It compares by value, so most edits leave the callers standing."""

    required: tuple[tuple[Demand, int], ...] = ()
    result: int = 0
    contents: tuple[int, ...] = ()  # of each parameter, afterwards


@dataclass(slots=True)
class Graph:
    anchor: Anchor
    nodes: list[Node] = field(default_factory=list)
    requirements: list[Requirement] = field(default_factory=list)

    def __del__(self) -> None:
        for node in self.nodes:
            node.inputs.clear()  # loops make cycles, which would wait for the collector

    def add(self, inputs: list[Node], cause: Cause | None = None, own: int = 0) -> Node:
        node = Node(inputs, cause, own)
        self.nodes.append(node)
        return node

    def require(self, tags: Tags, given: dict[int, Node], call: Extent, callee: Function) -> None:
        """Takes on what a callee requires. `given` has the caller's node for each of the callee's bits."""
        for demand, mask in tags.required:
            self.requirements += (
                Requirement(node, demand, call, callee, bit) for bit, node in given.items() if mask & bit
            )

    def substitute(self, mask: int, given: dict[int, Node], cause: Cause) -> Node:
        """The caller's node for one of a callee's masks."""
        inputs = [given[CALL_SITE], *(node for bit, node in given.items() if mask & bit)]
        return self.add(inputs, cause, mask & SOURCES)

    def span(self, where: Extent) -> Span:
        return Span(self.anchor, where.start, where.end)

    def broken(self) -> list[Requirement]:
        """In non-uniform control flow every argument is non-uniform too; the first of a call says it all."""
        broken = [each for each in self.requirements if each.node.mask & each.demand.forbidden]
        return list({(id(each.call), each.demand): each for each in reversed(broken)}.values())

    def settle(self) -> None:
        """Carries the masks along the edges that were added late, such as those that close a loop."""
        pending = [(node, each.mask) for node in self.nodes for each in node.inputs if each.mask & ~node.mask]
        users: dict[Node, list[Node]] = {}
        for node in self.nodes if pending else ():
            for each in node.inputs:
                users.setdefault(each, []).append(node)
        while pending:
            node, mask = pending.pop()
            if mask & ~node.mask:
                node.mask |= mask
                pending += ((user, node.mask) for user in users.get(node, ()))


def causes(start: Node, bits: int) -> list[Cause]:
    """Those on a shortest way from the node to one that itself has one of the bits."""
    before: dict[Node, Node | None] = {start: None}
    reached = [start]
    for node in reached:
        if node.own & bits:
            break
        for each in node.inputs:
            if each.mask & bits and each not in before:
                before[each] = node
                reached.append(each)
    way: list[Node] = [node]
    while previous := before[way[-1]]:
        way.append(previous)
    return [each.cause for each in reversed(way) if each.cause]


def _notes(graph: Graph, requirement: Requirement, bits: int) -> list[Note]:
    return [Note(cause.text, graph.span(cause.where)) for cause in causes(requirement.node, bits)]


def chain_of(
    graph: Graph, requirement: Requirement, graph_of: Callable[[Function], Graph | None]
) -> tuple[list[tuple[Graph, Requirement]], tuple[Note, ...]]:
    """For a broken requirement: the calls down to the built-in, and notes from there back to what differs."""
    demand, calls = requirement.demand, [(graph, requirement)]
    notes = _notes(graph, requirement, demand.forbidden)
    while not requirement.callee.operation and (inner := graph_of(requirement.callee)):
        name, bit = requirement.callee.name, requirement.bit
        text = f"'{name}' is called here" if bit == CALL_SITE else f"{requirement.argument} of '{name}' is given here"
        call = Note(text, graph.span(requirement.call))
        candidates = (each for each in inner.requirements if each.demand == demand and each.node.mask & bit)
        graph, requirement = inner, next(each for each in candidates if not each.node.mask & demand.forbidden)
        calls.append((graph, requirement))
        notes = [*(_notes(graph, requirement, bit) if bit != CALL_SITE else []), call, *notes]
    if len(notes) > _NOTES_SHOWN:
        notes = notes[: _NOTES_SHOWN // 2] + notes[-_NOTES_SHOWN // 2 :]
    return calls, tuple(notes)
